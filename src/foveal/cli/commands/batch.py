"""`foveal batch`."""

import math
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from foveal.cli.app import app
from foveal.cli.inputs import Encoding
from foveal.errors import InputError
from foveal.text.inert import for_terminal

_LOG_SECONDS = 15


def _grade_range(text: str) -> tuple[float, float]:
    try:
        low, high = text.split(":")
        ends = float(low or -math.inf), float(high or math.inf)
    except ValueError:
        ends = math.nan, math.nan
    if not ends[0] <= ends[1]:
        raise InputError(f"--keep-grade takes LOW:HIGH, such as 4:8, :6 or 10:, not {text!r}")
    return ends


@contextmanager
def _progress() -> Iterator[Callable[[int, int], None]]:
    """A bar in a terminal, and now and then a line in a log."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    console, logged = Console(stderr=True), time.monotonic()
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("Scoring", total=None)

        def show(done: int, total: int) -> None:
            nonlocal logged
            bar.update(task, completed=done, total=total)
            if bar.disable and time.monotonic() > logged + _LOG_SECONDS:
                print(f"Scored {done:,} of {total:,} rows", file=sys.stderr)
                logged = time.monotonic()

        yield show


@app.command()
def batch(
    source: Annotated[
        Path,
        typer.Argument(metavar="INPUT", help="A CSV, JSON Lines or Parquet file, or a folder."),
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="A .csv, .tsv, .jsonl or .parquet file.")
    ],
    text_column: Annotated[str, typer.Option(help="The column to score.")] = "text",
    model: Annotated[str, typer.Option(help="default, fast or a model folder.")] = "default",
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
) -> None:
    """Score a table or a folder of documents. After a stop, the same command resumes."""
    # Arrow's own allocator holds on to freed batches, which costs 30 MB and gains nothing here.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    from foveal.batch import score_corpus

    with _progress() as show:
        summary = score_corpus(
            source,
            output,
            text_column=text_column,
            model=model,
            workers=workers,
            ray_address=ray,
            keep_grade=None if keep_grade is None else _grade_range(keep_grade),
            encoding=encoding,
            on_progress=show,
        )
    notes = [f"Wrote {summary.written:,} of {summary.rows:,} rows to {for_terminal(str(output))}."]
    if summary.resumed:
        notes.append(f"{summary.resumed:,} had been scored already.")
    if summary.unscored:
        where = "and were left out" if keep_grade else "(see the unscored column)"
        notes.append(f"{summary.unscored:,} got no score {where}.")
    print(*notes, file=sys.stderr)
