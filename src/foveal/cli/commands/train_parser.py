"""`foveal train parser`: fit a grammar to treebanks."""

from pathlib import Path
from typing import Annotated

import typer

from foveal.cli.app import train_app
from foveal.cli.options import Out, Seed
from foveal.cli.output import print_note
from foveal.errors import InputError, require_extra


@train_app.command("parser")
def train_parser(
    out: Out,
    treebanks: Annotated[
        list[Path] | None,
        typer.Argument(metavar="TREEBANK...", help="Penn brackets: files, folders or zip files."),
    ] = None,
    data: Annotated[
        Path | None,
        typer.Option(
            help="In place of treebanks: the data folder, to rebuild the shipped grammar."
        ),
    ] = None,
    support: Annotated[
        list[Path] | None,
        typer.Option(help="A treebank of another domain, to learn structure but no words from."),
    ] = None,
    dev: Annotated[Path | None, typer.Option(help="Held-out trees to report F1 on.")] = None,
    english_words: Annotated[
        bool,
        typer.Option(
            "--english-words",
            help="Add common English words and pretrained vectors (downloads DistilGPT2 once).",
        ),
    ] = False,
    epochs: Annotated[int | None, typer.Option(min=1, help="Passes over the trees.")] = None,
    seed: Seed = 0,
) -> None:
    """Fit the parser's grammar to any Penn-style treebank."""
    if bool(data) == bool(treebanks) or (data and (support or dev)):
        raise InputError("give treebanks (with any --support and --dev), or else --data alone")
    require_extra("train", "sklearn")
    from foveal.training.corpora.treebanks import read_treebanks, shipped_treebanks
    from foveal.training.parser import recipe
    from foveal.training.parser.learner import Settings

    trees = shipped_treebanks(data) if data else read_treebanks(treebanks or [], support or [], dev)
    settings = Settings(epochs=epochs or Settings.epochs, seed=seed)
    english = english_words or data is not None
    recipe.train_parser(trees, out, settings, english, print_note)
    print(out)
