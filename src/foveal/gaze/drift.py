"""Moves fixations onto the lines of a text when the tracker's vertical position has drifted."""

from dataclasses import replace

import numpy as np
import polars as pl

from foveal.errors import InputError
from foveal.gaze.assignment import Floats, assign, in_reading_order
from foveal.gaze.recording import Recording
from foveal.gaze.schema import BOX, SCANPATH, TRIAL, count, name_trials

_MAX_LINES = 200
_OFF_TEXT_LINES = 2.0


def correct_drift(recording: Recording) -> Recording:
    """Put each fixation at the height of the line that was most likely being read, and reassign.

    The measured height stays in `raw_y_px`. A fixation more than two line spacings above or
    below the text is left where it is, as is a trial with one line or several columns.
    """
    from foveal.gaze.line_model import likeliest_lines  # imports Numba

    fixations, areas = recording.fixations, in_reading_order(recording.areas.drop_nulls(BOX))
    if areas.is_empty() or fixations["y_px"].is_null().all():
        raise InputError("drift correction needs word boxes and the fixations' coordinates")
    if "raw_y_px" not in fixations.columns:
        fixations = fixations.with_columns(raw_y_px=pl.col("y_px"))
    x, raw = fixations["x_px"].to_numpy(), fixations["raw_y_px"].to_numpy()
    y = raw.copy()
    texts = _lines(areas).partition_by(TRIAL, as_dict=True)
    paths = fixations.with_row_index().drop_nulls(["x_px", "raw_y_px"]).group_by(SCANPATH)
    passed_over, changed = [], 0
    for reader, trial, _, rows in paths.agg("index").sort(pl.col("index").list.first()).rows():
        if (lines := texts.get((reader, trial))) is None:
            continue
        middle: Floats = lines["middle"].to_numpy()
        if not 1 < len(middle) <= _MAX_LINES or np.diff(middle).min() <= 0:
            passed_over.append((reader, trial))
            continue
        spacing = float(np.median(np.diff(middle)))
        at = np.array(rows)
        margin = _OFF_TEXT_LINES * spacing
        at = at[(raw[at] > middle[0] - margin) & (raw[at] < middle[-1] + margin)]
        left, right = lines["left_px"].to_numpy(), lines["right_px"].to_numpy()
        across = x[at]
        if lines["leftwards"].sum() > len(lines) / 2:  # Hebrew or Arabic: mirror it
            across, left, right = -across, -right, -left
        chosen = likeliest_lines(across, raw[at], left, right, middle, spacing)
        y[at] = middle[chosen]
        changed += int((chosen != np.abs(raw[at, None] - middle).argmin(axis=1)).sum())
    fixations = assign(fixations.with_columns(y_px=pl.Series(y, nan_to_null=True)), areas)
    notes = [
        f"drift correction moved {changed:,} of {count(len(y), 'fixation')} to another line than "
        f"the nearest; {fixations['area'].null_count():,} are now outside every area"
    ]
    if passed_over:
        trials = pl.DataFrame(passed_over, TRIAL, orient="row")
        notes.append(f"not corrected, as not one column of several lines: {name_trials(trials)}")
    return replace(recording, fixations=fixations).noting(*notes)


def _lines(areas: pl.DataFrame) -> pl.DataFrame:
    """The lines of each trial in reading order. A box starts one if it clears the box before."""
    middle = (pl.col("top_px") + pl.col("bottom_px")) / 2
    beside = middle.is_between(pl.col("top_px").shift(), pl.col("bottom_px").shift(), "none")
    return (
        areas.with_columns(_line=(~beside).fill_null(True).cum_sum())
        .group_by(*TRIAL, "_line", maintain_order=True)
        .agg(
            pl.col("left_px").min(),
            pl.col("right_px").max(),
            middle=middle.median(),
            leftwards=pl.col("left_px").last() < pl.col("left_px").first(),
        )
    )
