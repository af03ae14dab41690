"""`foveal train quality` and `foveal train rater`, with the options that the study shares."""

from pathlib import Path
from typing import Annotated

import typer

from foveal.cli.app import train_app
from foveal.cli.inputs import Encoding
from foveal.cli.options import Areas, Data, Out, Seed
from foveal.cli.output import print_note
from foveal.errors import require_extra

TEXTS = typer.Option(
    metavar="PATH", help="A folder of texts, named by their file names; or a table of id and text."
)
RATINGS = typer.Option(
    metavar="FILE",
    help="A table of reader, text, organization, coherence, cohesion and comprehension.",
)
Recordings = Annotated[
    list[Path] | None,
    typer.Option(
        "--gaze",
        metavar="PATH",
        help="A recording, a folder of them, or saved word measures. Repeatable.",
    ),
]
Vectors = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="GloVe or word2vec vectors, in place of foveal's own."),
]
LanguageCorpus = Annotated[
    Path | None,
    typer.Option("--lm-corpus", metavar="PATH", help="Prose to build the 5-gram model from."),
]
AsPublished = Annotated[
    bool,
    typer.Option("--as-published", help="Train for 10,000 epochs without regularising. Very slow."),
]


@train_app.command("quality")
def train_quality(
    texts: Annotated[Path, TEXTS],
    ratings: Annotated[Path, RATINGS],
    output: Out,
    recordings: Recordings = None,
    areas: Areas = None,
    vectors: Vectors = None,
    corpus: LanguageCorpus = None,
    as_published: AsPublished = False,
    seed: Seed = 0,
    encoding: Encoding = None,
) -> None:
    """Fit a rating model to your readers' ratings and gaze, for `foveal rate --model`."""
    require_extra("train", "sklearn")
    from foveal.training.quality.lab import check_new_folder, load_features, train_lab_model
    from foveal.training.quality.network import AS_PUBLISHED, Schedule
    from foveal.training.quality.trials import load_trials

    check_new_folder(output)
    trials = load_trials(texts, ratings, recordings or (), areas, encoding)
    schedule = AS_PUBLISHED if as_published else Schedule()
    print(train_lab_model(trials, load_features(vectors, corpus), output, schedule, seed), end="")


@train_app.command("rater")
def train_rater(
    data: Data,
    output: Out,
    cache: Annotated[
        Path, typer.Option(metavar="DIR", help="Keeps 2 GB of encoded sentences for a rerun.")
    ],
    word_lists: Annotated[
        Path, typer.Option(metavar="DIR", help="Holds wordnet/ and dict/, as Debian installs them.")
    ] = Path("/usr/share"),
    export_encoder: Annotated[
        bool,
        typer.Option("--export-encoder", help="Download MiniLM and export it anew, not copy it."),
    ] = False,
    seed: Seed = 0,
) -> None:
    """Rebuild the rating model that ships with foveal."""
    require_extra("train", "torch", "transformers", "onnx", "scipy")
    from foveal.training.quality import recipe
    from foveal.training.quality.lab import check_new_folder

    check_new_folder(output)
    recipe.train_rater(data, word_lists, output, cache, seed, print_note, export_encoder)
