"""Pictures of one trial's fixations: their order, and their density."""

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from foveal.errors import InputError
from foveal.gaze.assignment import in_reading_order
from foveal.gaze.plots import canvas
from foveal.gaze.plots.canvas import BLUE, ORANGE
from foveal.gaze.recording import Recording
from foveal.gaze.schema import BOX, count
from foveal.gaze.word_measures import Eye, one_eye

_POINTS_PER_MS = 0.55  # of a circle's area
_CELLS = 400


def scanpath(
    recording: Recording,
    reader: str | None = None,
    trial: str | int | None = None,
    *,
    eye: Eye = "auto",
    ax: Axes | None = None,
    title: str | None = None,
) -> Figure:
    """The fixations of one trial over its text. A circle's area is the duration.

    A regression, which is a move straight to a lower area, is dashed and orange.
    """
    figure, ax, fixations, areas = _stage(recording, reader, trial, eye, ax, title)
    x, y, duration = fixations.select("x_px", "y_px", "duration_ms").to_numpy().T
    rank = {area: number for number, area in enumerate(areas["area"])}
    place = np.array([rank.get(area, np.nan) for area in fixations["area"]])
    back = np.diff(place, prepend=np.nan) < 0
    for kind, colour, style in ((~back, BLUE, "-"), (back, ORANGE, "--")):
        ends = np.flatnonzero(kind[1:]) + 1
        gaps = np.full(len(ends), np.nan)
        lines = (np.column_stack([axis[ends - 1], axis[ends], gaps]).ravel() for axis in (x, y))
        ax.plot(*lines, style, color=colour, linewidth=0.8, alpha=0.6, zorder=2)
        area = _POINTS_PER_MS * duration[kind]
        ax.scatter(x[kind], y[kind], area, colour, alpha=0.38, linewidths=0, zorder=2)
    ax.plot(x[:1], y[:1], ">", color=BLUE, markersize=6, zorder=4)

    def key(label: str, marker: str, size: float, colour: str = BLUE, line: str = "") -> Line2D:
        look = {"marker": marker, "markersize": size, "markeredgewidth": 0, "linestyle": line}
        return Line2D([], [], label=label, color=colour, alpha=0.4 if marker == "o" else 1, **look)  # type: ignore[arg-type]

    keys = [key("first fixation", ">", 6)]
    keys += [key(f"{ms} ms", "o", (_POINTS_PER_MS * ms) ** 0.5) for ms in (100, 200, 400)]
    keys += [key("regression", "", 0, ORANGE, "--")] if len(areas) else []
    ax.legend(
        handles=keys, loc="upper left", bbox_to_anchor=(0, 0), ncols=5, frameon=False, fontsize=8
    )
    return figure


def density_map(
    recording: Recording,
    reader: str | None = None,
    trial: str | int | None = None,
    *,
    spread_px: float = 25.0,
    eye: Eye = "auto",
    ax: Axes | None = None,
    title: str | None = None,
) -> Figure:
    """Where one trial's fixation time fell, each fixation blurred by an SD of `spread_px`."""
    figure, ax, fixations, _ = _stage(recording, reader, trial, eye, ax, title)
    x, y, duration = fixations.select("x_px", "y_px", "duration_ms").to_numpy().T
    (left, right), (bottom, top) = ax.get_xlim(), ax.get_ylim()
    across, down = (
        np.exp(-0.5 * ((np.linspace(low, high, _CELLS)[:, None] - axis) / spread_px) ** 2)
        for low, high, axis in ((left, right, x), (top, bottom, y))
    )
    heat = (down * duration) @ across.T
    image = ax.imshow(heat, canvas.HEAT, extent=(left, right, bottom, top), vmin=0)
    canvas.colour_bar(ax, image, "fixation time nearby (ms)")
    return figure


def _stage(
    recording: Recording,
    reader: str | None,
    trial: str | int | None,
    eye: Eye,
    ax: Axes | None,
    title: str | None,
) -> tuple[Figure, Axes, pl.DataFrame, pl.DataFrame]:
    """Axes that show the trial's text, with its fixations and areas."""
    trials = choose_trials(recording.trials, reader, trial)
    if len(trials) > 1:
        raise InputError(f"{count(len(trials), 'trial')} match; name one reader and trial")
    if eye == "each":
        raise InputError("a picture shows one eye; choose auto, left or right")
    reader, trial = trials.row(0)[:2]
    here = (pl.col("reader") == reader) & (pl.col("trial") == trial)
    fixations = one_eye(recording.fixations.filter(pl.col("reader") == reader), eye)
    fixations = fixations.filter(here).drop_nulls(["x_px", "y_px"])
    if fixations.is_empty():
        raise InputError(
            f"reader {reader}, trial {trial} has no fixations with coordinates to draw"
        )
    areas = in_reading_order(recording.areas.filter(here))
    boxed = areas.drop_nulls(BOX)
    boxes = boxed.select(BOX).to_numpy()
    points = fixations.select("x_px", "y_px").to_numpy()
    if recording.screen_px:  # one wild fixation must not shrink the text
        points = points.clip(0, recording.screen_px)
        boxes = boxes if len(boxes) else np.array([[0, 0, *recording.screen_px]])
    shown = [boxes, np.hstack([points - 10, points + 10])]
    title = f"Reader {reader}, trial {trial}" if title is None else title
    figure, ax = canvas.screen_axes(ax, np.vstack(shown), title)
    frames = canvas.corners(boxes)
    ax.add_collection(
        PolyCollection(frames, facecolors="none", edgecolors="#dddddd", linewidths=0.4)
    )
    canvas.draw_words(ax, boxed)
    return figure, ax, fixations, areas


def choose_trials(frame: pl.DataFrame, reader: str | None, trial: str | int | None) -> pl.DataFrame:
    """The rows of this reader and trial; None stands for all."""
    for name, wanted in (("reader", reader), ("trial", trial)):
        if wanted is not None:
            ids = frame[name].cast(pl.String)
            if not (ids == str(wanted)).any():
                some = ", ".join(ids.drop_nulls().unique(maintain_order=True).head(12))
                raise InputError(f"there is no {name} {wanted}; there are {some}")
            frame = frame.filter(ids == str(wanted))
    return frame
