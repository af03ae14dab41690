"""One picture for each trial or text of a study, and the files that they go to."""

import re
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import polars as pl
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from foveal.errors import InputError
from foveal.gaze.features import texts
from foveal.gaze.plots.canvas import SUFFIXES, save
from foveal.gaze.recording import Recording
from foveal.gaze.schema import TRIAL, count


class Picture(NamedTuple):
    """A picture that is drawn when it is needed, so that a study's are never all in memory."""

    name: str
    draw: Callable[[], Figure]


def of_trials(
    recording: Recording, trials: pl.DataFrame, plot: Callable[..., Figure]
) -> list[Picture]:
    """`plot` for each of `trials` that has fixations with coordinates."""
    placed = recording.fixations.drop_nulls(["x_px", "y_px"]).select(TRIAL).unique()
    drawable = trials.select(TRIAL).join(placed, TRIAL, "semi", maintain_order="left")
    return [
        Picture(f"{reader}_{trial}", partial(plot, recording, reader, trial))
        for reader, trial in drawable.rows()
    ]


def of_tables(table: pl.DataFrame, plot: Callable[..., Figure], *, average: bool) -> list[Picture]:
    """`plot` for each reading in a table of measures, or for each text with all its readings."""
    table = table.drop_nulls("total_ms") if table["total_ms"].is_not_null().any() else table
    groups = list(texts(table).values())
    if not average:
        groups = sorted((rows[None] for group in groups for rows in group), key=lambda g: g[0, 0])
    pictures = []
    for number, rows in enumerate(groups, 1):
        part = table[rows.ravel()].with_columns(area=pl.int_range(pl.len()) % rows.shape[1])
        reader, trial = part.select(TRIAL).row(0)
        name, title = f"{reader}_{trial}", f"Reader {reader}, trial {trial}"
        if len(rows) > 1:
            name = f"trial_{trial}" if part["trial"].n_unique() == 1 else f"text_{number}"
            title = f"{name.replace('_', ' ', 1).capitalize()}, mean of {len(rows)} readings"
        pictures.append(Picture(name, partial(plot, part, title=title)))
    return pictures


def write(
    pictures: list[Picture], output: Path, ending: str, progress: Callable[[int, int], None]
) -> None:
    """Write to one file, to the pages of a PDF, or into a folder under names with this `ending`."""
    suffix = output.suffix.lower()
    if not pictures:
        raise InputError("there is nothing to draw: no trial has fixations with coordinates")
    if suffix in SUFFIXES and len(pictures) == 1:
        save(pictures[0].draw(), output)
    elif suffix == ".pdf":
        output.parent.mkdir(parents=True, exist_ok=True)
        with PdfPages(output) as pages:
            for done, picture in enumerate(pictures, 1):
                pages.savefig(picture.draw())
                progress(done, len(pictures))
    elif suffix in SUFFIXES:
        raise InputError(
            f"{count(len(pictures), 'picture')} cannot go into {output}; choose one with --reader "
            "and --trial, or give -o a folder or a .pdf file"
        )
    elif re.fullmatch(r"\.[a-z]{3,4}", suffix) and not output.is_dir():
        raise InputError(f"{output}: name the picture .png, .svg or .pdf, or give a folder")
    else:
        used: Counter[str] = Counter()
        for done, picture in enumerate(pictures, 1):
            name = re.sub(r"[^\w-]+", "-", picture.name)[:60]
            used[name.casefold()] += 1
            again = f"~{used[name.casefold()]}" if used[name.casefold()] > 1 else ""
            save(picture.draw(), output / f"{name}{again}_{ending}")
            progress(done, len(pictures))
