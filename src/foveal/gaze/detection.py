"""Finds fixations in samples, by velocity or by dispersion (Salvucci and Goldberg, 2000)."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from foveal.errors import InputError
from foveal.gaze import schema
from foveal.gaze.assignment import Floats, Ints, assign
from foveal.gaze.recording import Recording, assemble
from foveal.gaze.schema import SCANPATH

_NOISE_MULTIPLE = 5.0
_SLOWEST_SACCADE_PX_S = 900.0  # about 30 degrees a second on a desktop screen
_SACCADE_EVERY_MS = 280.0
_SACCADE_MS = 35.0
_MAX_GAP_MS = 75.0
_FAR_PX = 1e5  # trackers write such positions for a lost eye


@dataclass(frozen=True)
class IVT:
    """A fixation is a stretch of samples that move slower than `velocity_px_s`.

    Velocity is taken over `window_ms`, or between neighbours where samples are further apart.
    Without a threshold, each reader's eye gets 5 times its median velocity, which measures the
    tracker's noise, but at least 900 px/s. Both are lowered for a tracker as slow as a webcam.
    """

    velocity_px_s: float | None = None
    min_duration_ms: float = 50.0
    window_ms: float = 12.0

    def spans(self, track: "_Track") -> tuple[Ints, Ints, str]:
        """The first and last sample of each fixation, and the setting that was used."""
        reach = int(self.window_ms / 2 / track.interval_ms)
        link = np.arange(len(track.time) - 1)
        before = np.maximum(link - reach, track.first[:-1])
        after = np.minimum(link + 1 + reach, track.last[:-1])
        joined = track.last[:-1] > link
        elapsed = np.maximum(track.time[after] - track.time[before], track.interval_ms / 2)
        moved = np.hypot(track.x[after] - track.x[before], track.y[after] - track.y[before])
        speed = 1000 * moved / elapsed
        limit = self.velocity_px_s
        if limit is None:
            limit = _threshold(speed[joined], track.interval_ms)
        edges = np.flatnonzero(np.diff(joined & (speed < limit), prepend=False, append=False))
        return edges[::2], edges[1::2], f"I-VT at {limit:,.0f} px/s"


@dataclass(frozen=True)
class IDT:
    """A fixation is a stretch of samples whose width plus height is at most `dispersion_px`."""

    dispersion_px: float
    min_duration_ms: float = 80.0

    def spans(self, track: "_Track") -> tuple[Ints, Ints, str]:
        """The first and last sample of each fixation, and the setting that was used."""
        span_ms = float(self.min_duration_ms - track.interval_ms)
        found = _compiled()(
            track.time, track.x, track.y, track.last, float(self.dispersion_px), span_ms
        )
        return found[:, 0], found[:, 1], f"I-DT at {self.dispersion_px:g} px"


@dataclass(frozen=True)
class _Track:
    """One eye's valid samples. `first` and `last` bound the unbroken stretch that each is in."""

    time: Floats
    x: Floats
    y: Floats
    first: Ints
    last: Ints
    interval_ms: float


def _threshold(speeds: Floats, interval_ms: float) -> float:
    # Between far samples a saccade looks slower, and so many steps hold one that the median
    # overstates the noise.
    least = _SLOWEST_SACCADE_PX_S * min(1.0, _SACCADE_MS / interval_ms)
    if not len(speeds):
        return least
    noise, saccadic = np.quantile(speeds, [0.5, max(1 - interval_ms / _SACCADE_EVERY_MS, 0.5)])
    return max(float(min(_NOISE_MULTIPLE * noise, saccadic)), least)


def _dispersion_spans(
    time: Floats, x: Floats, y: Floats, last: Ints, limit: float, span_ms: float
) -> NDArray[np.int64]:
    spans = np.empty((len(time), 2), np.int64)
    found = start = 0
    while start < len(time):
        left = right = x[start]
        top = bottom = y[start]
        end = start
        while end < last[start]:
            left, right = min(left, x[end + 1]), max(right, x[end + 1])
            top, bottom = min(top, y[end + 1]), max(bottom, y[end + 1])
            if right - left + bottom - top > limit:
                break
            end += 1
        if end > start and time[end] - time[start] >= span_ms:
            spans[found, 0], spans[found, 1] = start, end
            found += 1
            start = end
        start += 1
    return spans[:found]


@cache
def _compiled() -> Any:
    from foveal.compiling import compiled  # Numba takes longer to import than most files to read

    return compiled()(_dispersion_spans)


def detect_fixations(recording: Recording, detector: IVT | IDT | None = None) -> Recording:
    """`recording` with fixations found in its samples, in place of any that it had.

    A fixation lies at the mean of its samples and lasts to the end of its last sample. Lost
    samples end one if they span over 75 ms and over three sampling intervals. Where a file has
    the average of both eyes beside each eye, only the average is used.
    """
    detector = detector or IVT()
    if any(value is not None and not 0 <= value < np.inf for value in vars(detector).values()):
        raise InputError("a threshold for detecting fixations cannot be negative")
    samples = recording.samples.drop_nulls("time_ms")
    samples = samples.filter(pl.col("x_px").abs() < _FAR_PX, pl.col("y_px").abs() < _FAR_PX)
    if recording.samples.is_empty():
        raise InputError("the recording has no samples to detect fixations in")
    averaged = pl.col("eye").eq_missing("average")
    samples = samples.filter(averaged | ~averaged.any().over("reader"))
    found, settings = [], []
    for rows in samples.partition_by("reader", "eye"):
        rows = rows.sort(schema.first_rows(rows, ["trial"]), "time_ms", maintain_order=True)
        track = _track(rows)
        start, end, setting = detector.spans(track)
        duration = track.time[end] - track.time[start] + track.interval_ms
        sums = [np.concatenate([[0], np.cumsum(axis)]) for axis in (track.x, track.y)]
        x, y = ((total[end + 1] - total[start]) / (end + 1 - start) for total in sums)
        fixations = rows[start].select(*SCANPATH, start_ms="time_ms")
        fixations = fixations.with_columns(
            duration_ms=duration.round(3), x_px=x.round(3), y_px=y.round(3)
        )
        found.append(fixations.filter(pl.col("duration_ms") >= detector.min_duration_ms))
        settings.append(setting)
    fixations = assemble(pl.concat(found) if found else None, trials=recording.trials).fixations
    if len(recording.areas) and len(fixations):
        fixations = assign(fixations, recording.areas)
    readers = ", ".join(recording.trials["reader"].unique(maintain_order=True).head(3))
    used = ", ".join(list(dict.fromkeys(settings))[:3]) or "no valid samples"
    note = f"{readers}: detected {schema.count(len(fixations), 'fixation')} in the samples ({used})"
    fixations = fixations.with_columns(pl.col("area").cast(recording.areas["area"].dtype))
    return replace(recording, fixations=fixations).noting(note)


def _track(rows: pl.DataFrame) -> _Track:
    time, x, y = (rows[name].to_numpy(writable=True) for name in ("time_ms", "x_px", "y_px"))
    steps = np.diff(time)
    same_trial = np.diff(rows["trial"].rle_id().to_numpy()) == 0
    usual = steps[same_trial & (steps > 0)]
    interval = float(np.median(usual)) if len(usual) else 1.0
    breaks = ~same_trial | (steps > max(_MAX_GAP_MS, 3 * interval))
    starts = np.flatnonzero(np.concatenate([[True], breaks]))
    lengths = np.diff(starts, append=len(time))
    first = np.repeat(starts, lengths)
    return _Track(time, x, y, first, first + np.repeat(lengths, lengths) - 1, interval)
