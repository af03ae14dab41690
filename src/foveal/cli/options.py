"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

import typer

Format = Annotated[
    Literal["table", "json", "csv"],
    typer.Option("--format", case_sensitive=False, help="JSON is one object a line."),
]
MODEL = typer.Option("--model", metavar="MODEL", help="default, fast or a model folder.")
Model = Annotated[str, MODEL]
Device = Annotated[
    Literal["cpu", "cuda"],
    typer.Option("--device", case_sensitive=False, help="cuda needs onnxruntime-gpu."),
]
Lines = Annotated[bool, typer.Option("--lines", help="Take each line as one sentence.")]
Norms = Annotated[
    Path | None,
    typer.Option(
        "--aoa",
        metavar="FILE",
        help="A table of ages of acquisition, such as Kuperman et al.'s. "
        "Words that it lacks get the shipped estimate.",
    ),
]
Areas = Annotated[
    Path | None,
    typer.Option(
        metavar="PATH", help="Word boxes or an interest-area report, if the recording lacks them."
    ),
]
Data = Annotated[
    Path, typer.Option("--data", metavar="DIR", help="The folder of corpora.", show_default=False)
]
Out = Annotated[
    Path,
    typer.Option("--output", "-o", metavar="DIR", help="The folder to write.", show_default=False),
]
Seed = Annotated[int, typer.Option("--seed", min=0, help="Seed of all random choices.")]
