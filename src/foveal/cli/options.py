"""Options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"
    CSV = "csv"


FormatOption = Annotated[
    Format, typer.Option("--format", case_sensitive=False, help="JSON is one object a line.")
]
Model = Annotated[
    str, typer.Option("--model", metavar="MODEL", help="default, fast or a model folder.")
]
Device = Annotated[
    str, typer.Option("--device", metavar="DEVICE", help="cpu, or cuda with onnxruntime-gpu.")
]
Data = Annotated[
    Path, typer.Option("--data", metavar="DIR", help="The folder of corpora.", show_default=False)
]
Out = Annotated[
    Path,
    typer.Option("--output", "-o", metavar="DIR", help="The folder to write.", show_default=False),
]
Seed = Annotated[int, typer.Option("--seed", min=0, help="Seed of all random choices.")]
