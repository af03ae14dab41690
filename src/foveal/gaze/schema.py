"""The columns that every tracker's data is converted to, and the handling of ids."""

from collections.abc import Mapping, Sequence
from typing import Any

import polars as pl

TRIAL = ["reader", "trial"]
SCANPATH = ["reader", "trial", "eye"]
BOX = ["left_px", "top_px", "right_px", "bottom_px"]

# None marks an id, which is an integer if all its values are, and else text.
Schema = Mapping[str, Any]
TRIALS: Schema = {"reader": pl.String, "trial": None}
FIXATIONS: Schema = {
    **TRIALS,
    "eye": pl.String,
    **dict.fromkeys(["start_ms", "duration_ms", "x_px", "y_px"], pl.Float64),
    "area": None,
}
AREAS: Schema = {**TRIALS, "area": None, "label": pl.String, **dict.fromkeys(BOX, pl.Float64)}
SAMPLES: Schema = {
    **TRIALS,
    "eye": pl.String,
    **dict.fromkeys(["time_ms", "x_px", "y_px", "pupil"], pl.Float64),
}
OTHER_AREAS_SEPARATOR = "|"


def as_ids(values: pl.Series) -> pl.Series:
    """Integers if every value is written as one ("12" or "12.0", not "012"), and else text."""
    if values.dtype.is_integer() or values.null_count() == len(values):
        return values.cast(pl.Int64)
    text = values.cast(pl.String)
    if text.unique().str.contains(r"^(0|-?[1-9][0-9]{0,17})(\.0+)?$").all():
        return text.str.split(".").list.first().cast(pl.Int64)
    return text


def conform(frame: pl.DataFrame | None, schema: Schema) -> pl.DataFrame:
    """`frame` with the schema's columns first and in its types, null where it lacks them."""
    frame = pl.DataFrame() if frame is None else frame
    columns = []
    for name, dtype in schema.items():
        if name not in frame.columns:
            columns.append(
                pl.Series(name, dtype=dtype or pl.Int64).extend_constant(None, len(frame))
            )
        elif dtype is None:
            columns.append(as_ids(frame[name]))
        else:
            column = frame[name].cast(dtype)
            columns.append(column.fill_nan(None) if dtype == pl.Float64 else column)
    return pl.DataFrame([*columns, *(c for c in frame if c.name not in schema)])


def align(frames: Sequence[pl.DataFrame], *columns: str) -> list[pl.DataFrame]:
    """The frames, with each of `columns` as text wherever they disagree on its type."""
    aligned = list(frames)
    for column in columns:
        if len({f[column].dtype for f in aligned if column in f.columns}) > 1:
            text = pl.col(column).cast(pl.String)
            aligned = [f.with_columns(text) if column in f.columns else f for f in aligned]
    return aligned


def first_rows(frame: pl.DataFrame, keys: Sequence[str]) -> pl.Series:
    """For each row, the number of the first row with the same `keys`."""
    numbered = frame.select(keys).with_row_index("_first")
    return numbered.select(pl.col("_first").first().over(keys)).to_series()


def name_trials(trials: pl.DataFrame) -> str:
    """A count and the first few of some trials, for a message."""
    rows = trials.select(TRIAL).unique(maintain_order=True)
    some = "; ".join(f"reader {reader}, trial {trial}" for reader, trial in rows.head(3).rows())
    more = "; …" if len(rows) > 3 else ""
    return f"{count(len(rows), 'trial')} ({some}{more})"


def count(number: int, noun: str) -> str:
    """As in "1 trial" and "1,200 trials"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
