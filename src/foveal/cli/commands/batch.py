"""`foveal batch`."""

import math
import os
from pathlib import Path
from typing import Annotated

import typer

from foveal.cli.app import app
from foveal.cli.inputs import Encoding
from foveal.cli.options import Device, Model
from foveal.cli.output import print_note
from foveal.cli.progress import progress
from foveal.errors import InputError


def _grade_range(text: str) -> tuple[float, float]:
    try:
        low, high = text.split(":")
        ends = float(low or -math.inf), float(high or math.inf)
    except ValueError:
        ends = math.nan, math.nan
    if not ends[0] <= ends[1]:
        raise InputError(f"--keep-grade takes LOW:HIGH, such as 4:8, :6 or 10:, not {text!r}")
    return ends


@app.command()
def batch(
    source: Annotated[
        Path,
        typer.Argument(
            metavar="INPUT", help="A CSV, Excel, JSON Lines or Parquet file, or a folder."
        ),
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="A .csv, .tsv, .jsonl or .parquet file.")
    ],
    text_column: Annotated[str, typer.Option(help="The column to score.")] = "text",
    model: Model = "default",
    workers: Annotated[
        int | None,
        typer.Option(min=1, help="Models run side by side, one core each (1; on Ray, all cores)."),
    ] = None,
    ray: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Score on Ray: HOST:PORT, auto or local.")
    ] = None,
    keep_grade: Annotated[
        str | None, typer.Option(metavar="LOW:HIGH", help="Write only rows in this grade range.")
    ] = None,
    encoding: Encoding = None,
    device: Device = "cpu",
) -> None:
    """Score a table or a folder of documents. After a stop, the same command resumes."""
    # Arrow's own allocator holds on to freed batches, which costs 30 MB and gains nothing here.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    from foveal.batch import score_corpus

    with progress("Scoring rows") as show:
        summary = score_corpus(
            source,
            output,
            text_column=text_column,
            model=model,
            workers=workers,
            ray_address=ray,
            keep_grade=None if keep_grade is None else _grade_range(keep_grade),
            encoding=encoding,
            device=device,
            on_progress=show,
        )
    notes = [f"Wrote {summary.written:,} of {summary.rows:,} rows to {output}."]
    if summary.resumed:
        notes.append(f"{summary.resumed:,} had been scored already.")
    if summary.unscored:
        where = "and were left out" if keep_grade else "(see the unscored column)"
        notes.append(f"{summary.unscored:,} got no score {where}.")
    print_note(" ".join(notes))
