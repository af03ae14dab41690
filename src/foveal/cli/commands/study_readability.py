"""`foveal study readability`: rerun González-Garduño and Søgaard (2018)."""

from typing import Annotated

import typer

from foveal.cli.app import study_app
from foveal.cli.options import Data, Norms, Out, Seed
from foveal.cli.output import print_note
from foveal.errors import require_extra


@study_app.command("readability")
def study_readability(
    data: Data,
    out: Out,
    quick: Annotated[
        bool, typer.Option("--quick", help="Try the set-up on small samples; no result is usable.")
    ] = False,
    aoa: Norms = None,
    seed: Seed = 0,
    threads: Annotated[int | None, typer.Option(min=1, help="By default, one a core.")] = None,
) -> None:
    """Rerun "Learning to Predict Readability Using Eye-Movement Data from Natives and Learners"."""
    require_extra("train", "scipy", "sklearn")
    from foveal.studies.readability.study import run_study

    page = run_study(
        data,
        out,
        quick=quick,
        norms=aoa,
        seed=seed,
        threads=threads,
        log=print_note,
    )
    print(page)
