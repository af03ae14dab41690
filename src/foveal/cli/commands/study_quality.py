"""`foveal study quality`: the experiments of Mathias et al. (2018)."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from foveal.cli.app import study_app
from foveal.cli.commands import train_quality as options
from foveal.cli.inputs import Encoding
from foveal.cli.options import Areas, Out, Seed
from foveal.cli.output import print_note
from foveal.errors import InputError, require_extra


@study_app.command("quality")
def study_quality(
    output: Out,
    texts: Annotated[Path | None, options.TEXTS] = None,
    ratings: Annotated[Path | None, options.RATINGS] = None,
    recordings: options.Recordings = None,
    areas: Areas = None,
    corpus: Annotated[
        Literal["sbsat", "asap_gaze"] | None,
        typer.Option(help="Run on a public set in --data, not on your own files."),
    ] = None,
    data: Annotated[Path | None, typer.Option(metavar="DIR", help="The folder of corpora.")] = None,
    vectors: options.Vectors = None,
    language_corpus: options.LanguageCorpus = None,
    repeats: Annotated[int, typer.Option(min=2, max=1000, help="How many 70/30 splits.")] = 10,
    as_published: options.AsPublished = False,
    seed: Seed = 0,
    encoding: Encoding = None,
) -> None:
    """Test whether gaze helps to predict readers' ratings, and write one HTML page."""
    require_extra("train", "sklearn", "scipy")
    from foveal.studies.quality.corpora import CORPORA
    from foveal.studies.quality.experiment import Experiment
    from foveal.studies.quality.study import analyse, finding, write_study
    from foveal.training.quality.lab import load_features
    from foveal.training.quality.network import AS_PUBLISHED, Schedule
    from foveal.training.quality.trials import load_trials

    if corpus and data and not (texts or ratings or recordings):
        trials = CORPORA[corpus](data)
    elif texts and ratings and not (corpus or data):
        trials = load_trials(texts, ratings, recordings or (), areas, encoding)
    else:
        raise InputError("give --texts, --ratings and any --gaze; or else --corpus and --data")
    experiment = Experiment(trials, repeats, AS_PUBLISHED if as_published else Schedule(), seed)
    analyses = analyse(experiment, load_features(vectors, language_corpus))
    page = write_study(analyses, output, lambda heading: print_note(f"done: {heading}"))
    print(finding(analyses), page, sep="\n")
