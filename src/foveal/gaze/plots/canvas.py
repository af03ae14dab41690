"""Axes in screen pixels, the words of a text on them, and saving."""

import pathlib
import warnings
from functools import lru_cache
from typing import Any

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.transforms import ScaledTranslation

from foveal.errors import InputError
from foveal.gaze.schema import BOX
from foveal.text.inert import for_terminal

SUFFIXES = (".png", ".svg", ".pdf")
INK, BLUE, ORANGE = "#23262e", "#0072b2", "#d55e00"
# Light enough at its hottest for dark text to stay legible.
HEAT = LinearSegmentedColormap.from_list(
    "heat", ["#ffffff", "#fff3cd", "#ffdf8e", "#ffbc62", "#f98f4c", "#ea6248"]
)
WIDTH_INCHES = 10.0
MAX_WORDS = 5000
_LONGEST_LABEL = 200


def screen_axes(ax: Axes | None, boxes: np.ndarray, title: str | None) -> tuple[Figure, Axes]:
    """Axes with y downwards that show all `boxes`: rows of left, top, right and bottom."""
    (left, top), (right, bottom) = boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)
    margin = 0.02 * max(right - left, bottom - top, 1)
    if ax is None:
        shape = (bottom - top + 2 * margin) / (right - left + 2 * margin)
        height = min(0.97 * WIDTH_INCHES * shape, 30) + 1.0
        ax = Figure(figsize=(WIDTH_INCHES, height), layout="compressed").subplots()
    ax.set(xlim=(left - margin, right + margin), ylim=(bottom + margin, top - margin))
    ax.set_aspect("equal")
    ax.set_axis_off()
    set_title(ax, title)
    return figure_of(ax), ax


def corners(boxes: np.ndarray) -> list[np.ndarray]:
    """The four corners of each box."""
    return list(boxes[:, [[0, 1], [2, 1], [2, 3], [0, 3]]])


def figure_of(ax: Axes) -> Figure:
    figure = ax.get_figure(root=True)
    assert figure is not None
    return figure


def set_title(ax: Axes, title: str | None) -> None:
    if title:
        ax.set_title(for_terminal(title)[:120], loc="left", fontsize=10, parse_math=False)


def colour_bar(ax: Axes, colours: Any, label: str, *, extend: bool = False) -> None:
    """A scale of fixed size under the lower left corner, whatever the shape of the text."""
    figure = figure_of(ax)
    corner = figure.dpi_scale_trans + ScaledTranslation(0, 0, ax.transAxes)  # type: ignore[arg-type]
    place = ax.inset_axes((0.18, -0.14, 2.6, 0.1), transform=corner)
    bar = figure.colorbar(
        colours, place, orientation="horizontal", extend="max" if extend else "neither"
    )
    bar.set_label(label, fontsize=8, parse_math=False)
    bar.ax.tick_params(labelsize=8)


@lru_cache(20_000)
def outline(label: str, family: str = "sans-serif") -> Path:
    """A label's letters at a font size of 1, with y downwards and x from 0."""
    text = for_terminal(label.replace("_", " "))[:_LONGEST_LABEL]
    if not text:
        return Path(np.zeros((1, 2)))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # a letter that the font lacks is drawn as a box
        letters = TextPath(
            (0, 0), text.replace("$", r"\$"), size=100, prop=FontProperties([family])
        )
    points = np.asarray(letters.vertices) * (0.01, -0.01)
    if not len(points):
        return Path(np.zeros((1, 2)))
    drawn = np.asarray(letters.codes) != Path.CLOSEPOLY
    points[~drawn] = points[drawn][0]
    return Path(points - (points[:, 0].min(), 0), letters.codes)


def ink_width(label: str | None) -> float:
    return float(np.asarray(outline(label or "").vertices)[:, 0].max())


def draw_words(ax: Axes, areas: pl.DataFrame) -> None:
    """Each label in the middle of its box, as outlines that scale with the axes."""
    if len(areas) > MAX_WORDS:
        raise InputError(f"a picture holds at most {MAX_WORDS:,} areas; split the trial")
    areas = areas.drop_nulls("label")
    if areas.is_empty():
        return
    left, top, right, bottom = areas.select(BOX).to_numpy().T
    pitch = (right - left) / (areas["label"].str.len_chars().to_numpy() + 1)
    even = np.mean(np.abs(pitch - np.median(pitch)) <= 0.03 * pitch) > 0.7
    letters = [outline(label, "monospace" if even else "sans-serif") for label in areas["label"]]
    widths = np.array([max(np.asarray(path.vertices)[:, 0].max(), 0.01) for path in letters])
    fitting = (right - left) / (widths + (0.7 if even else 0.4))
    size = min(float(np.quantile(fitting, 0.2)), 0.7 * float(np.median(bottom - top)))
    across = np.minimum(size, fitting)
    x, y = (left + right - across * widths) / 2, (top + bottom) / 2 + 0.3 * size
    paths = [
        Path(np.asarray(path.vertices) * (scale, size) + place, path.codes)
        for path, scale, place in zip(letters, across, np.column_stack([x, y]), strict=True)
    ]
    ax.add_collection(PathCollection(paths, facecolors=INK, linewidths=0, zorder=3), autolim=False)


def save(figure: Figure, path: str | pathlib.Path) -> None:
    """Write a figure as PNG (at 200 dots an inch), SVG or PDF, by the suffix."""
    path = pathlib.Path(path)
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"{path}: name the picture .png, .svg or .pdf")
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=200, facecolor="white")
