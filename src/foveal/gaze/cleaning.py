"""Optional merging and dropping of fixations by their duration."""

from dataclasses import replace

import numpy as np
import polars as pl

from foveal.errors import InputError
from foveal.gaze.recording import Recording
from foveal.gaze.schema import SCANPATH, count


def clean(
    recording: Recording,
    *,
    min_duration_ms: float = 80,
    max_duration_ms: float | None = None,
    merge_within_px: float | None = None,
) -> Recording:
    """Drop fixations under `min_duration_ms`, and over `max_duration_ms` if that is given.

    With `merge_within_px`, a short fixation first adds its duration to the nearer of the
    fixations before and after it, if that one is so close and is not short itself. The longer
    fixation keeps its place and area. The result's `notes` say what was merged and dropped.
    """
    if max_duration_ms is not None and max_duration_ms <= min_duration_ms:
        raise InputError("the longest duration to keep must be above the shortest")
    fixations = recording.fixations
    duration = fixations["duration_ms"].to_numpy().copy()
    short = duration < min_duration_ms
    merged = np.zeros(len(fixations), bool)
    notes = []
    if merge_within_px is not None:
        if len(fixations) and fixations["x_px"].is_null().all():
            raise InputError("merging needs the fixations' coordinates; export them too")
        before, after = (_distance_to_long(fixations, step, min_duration_ms) for step in (1, -1))
        merged = short & (np.minimum(before, after) <= merge_within_px)
        source = np.flatnonzero(merged)
        target = source + np.where(before <= after, -1, 1)[source]
        np.add.at(duration, target, duration[source])
        start = fixations["start_ms"].to_numpy().copy()
        np.fmin.at(start, target, start[source])
        fixations = fixations.with_columns(
            duration_ms=duration, start_ms=pl.Series(start, nan_to_null=True)
        )
        notes.append(f"merged {count(len(source), 'fixation')} into a neighbour")
    dropped = {f"under {min_duration_ms:g} ms": short & ~merged}
    keep = ~short
    if max_duration_ms is not None:
        dropped[f"over {max_duration_ms:g} ms"] = duration > max_duration_ms
        keep &= duration <= max_duration_ms
    for reason, rows in dropped.items():
        notes.append(
            f"dropped {int(rows.sum()):,} of {count(len(rows), 'fixation')} {reason} "
            f"({duration[rows].sum():,.0f} ms in all)"
        )
    return replace(recording, fixations=fixations.filter(keep)).noting(*notes)


def _distance_to_long(fixations: pl.DataFrame, step: int, min_duration_ms: float) -> np.ndarray:
    """Pixels to the fixation `step` places back, or infinity if that one cannot take a merge."""
    across, down = (pl.col(axis).diff(step) for axis in ("x_px", "y_px"))
    long = pl.col("duration_ms").shift(step) >= min_duration_ms
    distance = pl.when(long).then((across**2 + down**2).sqrt()).over(SCANPATH)
    return fixations.select(distance.fill_null(np.inf)).to_series().to_numpy()
