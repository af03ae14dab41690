"""The one type that every tracker's file becomes."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property

import polars as pl

from foveal.errors import InputError
from foveal.gaze import schema
from foveal.gaze.schema import SCANPATH, TRIAL, align, conform


class GazeWarning(UserWarning):
    """A result leaves out part of a recording."""


@dataclass(frozen=True, eq=False)
class Recording:
    """Fixations and interest areas, in milliseconds and in pixels from the top left.

    Attributes:
        fixations: reader, trial, eye, start_ms, duration_ms, x_px, y_px, area; in time order for
            each eye in each trial. `area` is null outside every area. Where areas overlap,
            `other_areas` lists the rest.
        areas: reader, trial, area, label, left_px, top_px, right_px, bottom_px, then any
            variables of the areas. `shape` describes those that are not rectangles.
        trials: reader, trial and the trial variables.
        reported: an interest-area report's measures, for trials whose fixations are not known.
        screen_px: the screen's width and height, if known.
        notes: what was inferred, changed or left out on the way here.
    """

    fixations: pl.DataFrame
    areas: pl.DataFrame
    trials: pl.DataFrame
    reported: pl.DataFrame | None = None
    screen_px: tuple[float, float] | None = None
    notes: tuple[str, ...] = ()
    load_samples: Callable[[], pl.DataFrame] | None = field(default=None, repr=False)

    @cached_property
    def samples(self) -> pl.DataFrame:
        """reader, trial, eye, time_ms, x_px, y_px, pupil. Read from the file on first use."""
        samples = conform(self.load_samples() if self.load_samples else None, schema.SAMPLES)
        return samples.with_columns(pl.col("trial").cast(self.trials["trial"].dtype))

    @classmethod
    def from_frames(cls, fixations: pl.DataFrame, areas: pl.DataFrame | None = None) -> "Recording":
        """Build a recording from tables in memory.

        `fixations` needs duration_ms, with area or with x_px and y_px. `areas` needs label or
        area; if it has no reader or trial column, it applies to every reader or trial.
        """
        from foveal.gaze.areas import areas_of_fixations, attach_areas

        if not isinstance(fixations, pl.DataFrame) or not isinstance(areas, pl.DataFrame | None):
            raise TypeError("from_frames takes Polars tables; convert yours with pl.DataFrame")
        if "duration_ms" not in fixations.columns:
            raise InputError("the fixations have no duration_ms column; add it")
        defaults = {"reader": pl.lit("1"), "trial": pl.lit(1)}
        fixations = fixations.with_columns(
            **{name: value for name, value in defaults.items() if name not in fixations.columns}
        )
        try:
            recording = assemble(fixations)
        except pl.exceptions.InvalidOperationError as error:
            raise InputError(f"the fixations hold text in place of a number: {error}") from error
        durations = recording.fixations["duration_ms"]
        if not (durations.is_finite() & (durations >= 0)).all(ignore_nulls=False):
            raise InputError("a duration_ms is missing, negative or infinite; remove that fixation")
        return areas_of_fixations(recording) if areas is None else attach_areas(recording, areas)

    def noting(self, *notes: str) -> "Recording":
        """A copy with more notes."""
        return replace(self, notes=(*self.notes, *notes))

    def __repr__(self) -> str:
        sizes = {
            "reader": self.trials["reader"].n_unique(),
            "trial": len(self.trials),
            "fixation": len(self.fixations),
            "area": len(self.areas),
        }
        summary = ", ".join(schema.count(size, noun) for noun, size in sizes.items())
        return "\n  ".join([f"Recording of {summary}", *self.notes])


def assemble(
    fixations: pl.DataFrame | None = None,
    areas: pl.DataFrame | None = None,
    trials: pl.DataFrame | None = None,
    *,
    reported: pl.DataFrame | None = None,
    screen_px: tuple[float, float] | None = None,
    notes: tuple[str, ...] | list[str] = (),
    load_samples: Callable[[], pl.DataFrame] | None = None,
) -> Recording:
    """A `Recording` of loose tables: typed, in order, and with every trial listed."""
    fixations, areas, trials, measured = align(
        [
            conform(fixations, schema.FIXATIONS),
            conform(areas, schema.AREAS),
            conform(trials, schema.TRIALS),
            conform(reported, {**schema.TRIALS, "area": None}),
        ],
        "trial",
        "area",
    )
    seen = [frame.select(TRIAL).unique(maintain_order=True) for frame in (fixations, areas)]
    trials = pl.concat([trials, *seen], how="diagonal")
    trials = trials.drop_nulls("trial").unique(TRIAL, keep="first", maintain_order=True)
    return Recording(
        _in_order(fixations),
        areas,
        trials,
        None if measured.is_empty() else measured,
        screen_px,
        tuple(notes),
        load_samples,
    )


def _in_order(fixations: pl.DataFrame) -> pl.DataFrame:
    """Each scanpath in one stretch, by start time if all its fixations have one."""
    fixations = fixations.with_columns(_path=schema.first_rows(fixations, SCANPATH))
    timed = pl.col("start_ms").is_not_null().all().over("_path")
    order = ["_path", pl.when(timed).then(pl.col("start_ms"))]
    return fixations.sort(order, maintain_order=True).drop("_path")
