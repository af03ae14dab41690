"""Pictures of a measure for each word of one text, averaged over the readers in a table."""

from typing import Literal

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import Normalize
from matplotlib.figure import Figure

from foveal.errors import InputError
from foveal.gaze.plots import canvas
from foveal.gaze.schema import BOX, SCANPATH, TRIAL
from foveal.text.inert import for_terminal

PREDICTED = ("first_pass_ms", "go_past_ms", "total_ms")
_LINE_EMS = 52.0
_WORDS_A_ROW = 40
_MAX_ROWS = 25


def heat_map(
    table: pl.DataFrame,
    measure: str = "total_ms",
    *,
    ax: Axes | None = None,
    title: str | None = None,
    limit: float | None = None,
) -> Figure:
    """The text with each word coloured by `measure`, from 0 to `limit`.

    `table` needs area, label and the measure. Without boxes, the words are set as a paragraph.
    The default `limit` is the 98th percentile. A word with no value stays white.
    """
    words = _means(table, [pl.col(_numeric(table, measure)).mean().alias("_value")])
    if not set(BOX) <= set(words.columns) or words.select(BOX).null_count().sum_horizontal()[0]:
        words = _as_paragraph(words)
    boxes, values = words.select(BOX).to_numpy(), words["_value"].cast(pl.Float64).to_numpy()
    if limit is None:
        limit = float(np.nanquantile(values, 0.98)) or float(np.nanmax(values)) or 1.0
    figure, ax = canvas.screen_axes(ax, boxes, title)
    cells = PolyCollection(
        canvas.corners(boxes),
        array=values,
        cmap=canvas.HEAT,
        norm=Normalize(min(0.0, float(np.nanmin(values))), limit),
        edgecolors="white",
        linewidths=0.8,
    )
    ax.add_collection(cells)
    canvas.draw_words(ax, words)
    canvas.colour_bar(ax, cells, _spoken(measure), extend=bool(np.nanmax(values) > limit))
    return figure


def observed_and_predicted(
    table: pl.DataFrame,
    measure: str = "total_ms",
    *,
    readers: Literal["native", "learner"] = "native",
    title: str | None = None,
) -> Figure:
    """Each word's observed time beside foveal's prediction, with a skip counted as 0 in both.

    `table` comes from `foveal.readability.predictors.add_predictors`. As in the model, first-pass
    and go-past time start at a word's first fixation, in whichever pass that came.
    """
    if measure not in PREDICTED:
        raise InputError(f"foveal predicts {', '.join(PREDICTED)}, not {measure}")
    predicted = f"predicted_{readers}_{measure}"
    if predicted not in table.columns or table[predicted].is_null().all():
        raise InputError("there are no predicted times for this text; it must be English prose")
    any_pass = {"first_pass_ms": "first_run_ms", "go_past_ms": "regression_path_ms"}
    name = any_pass[measure] if any_pass.get(measure) in table.columns else measure
    seen = pl.when(pl.col("total_ms").is_not_null()).then(
        pl.col(_numeric(table, name)).fill_null(0)
    )
    words = _means(table, [seen.mean().alias("_seen"), pl.col(predicted).mean().alias("_model")])
    rows = -(-len(words) // _WORDS_A_ROW)
    if rows > _MAX_ROWS:
        raise InputError(
            f"this picture holds at most {_MAX_ROWS * _WORDS_A_ROW:,} words; split the text"
        )
    each = -(-len(words) // rows)
    figure = Figure(figsize=(canvas.WIDTH_INCHES, 0.5 + 2.1 * rows), layout="constrained")
    axes = figure.subplots(rows, squeeze=False, sharey=True)[:, 0]
    for ax, part in zip(axes, words.iter_slices(each), strict=True):
        at = np.arange(len(part))
        ax.bar(at - 0.2, part["_seen"].to_numpy(), 0.4, color=canvas.BLUE, label="observed")
        label = f"predicted for {readers}s"
        ax.bar(at + 0.2, part["_model"].to_numpy(), 0.4, color="#f0a45d", label=label)
        labels = [for_terminal(label or "")[:20] for label in part["label"]]
        slanted = {"rotation": 55, "ha": "right", "rotation_mode": "anchor"}
        ax.set_xticks(at, labels, fontsize=8, parse_math=False, **slanted)
        ax.set_xlim(-0.7, each - 0.3)
        ax.set_ylabel(_spoken(measure), fontsize=8)
        ax.tick_params(axis="y", labelsize=8)
        ax.spines[["top", "right"]].set_visible(False)
    r = words.select(pl.corr("_seen", "_model")).item()
    fit = f"r = {r:.2f} over {len(words)} words" if r is not None and np.isfinite(r) else ""
    canvas.set_title(axes[0], ": ".join(filter(None, [title, fit])))
    axes[0].legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=2, frameon=False, fontsize=8)
    return figure


def _numeric(table: pl.DataFrame, measure: str) -> str:
    usable = [c.name for c in table if c.dtype.is_numeric() or c.dtype == pl.Boolean]
    if measure not in usable or table[measure].is_null().all():
        raise InputError(f"the table has no values of {measure} for this text; try total_ms")
    return measure


def _means(table: pl.DataFrame, values: list[pl.Expr]) -> pl.DataFrame:
    """One row for each area of the one text in `table`."""
    eyes = pl.col("eye").n_unique().over(TRIAL).max()
    if set(SCANPATH) <= set(table.columns) and table.select(eyes).item() > 1:
        raise InputError("the table has both eyes of a trial; keep one of them")
    kept = [name for name in ("label", *BOX) if name in table.columns]
    words = table.group_by("area", maintain_order=True).agg(
        pl.col(kept).first(), *values, _labels=pl.col("label").n_unique()
    )
    if (words["_labels"] > 1).any():
        raise InputError("the table holds different texts; keep the rows of one of them")
    return words


def _as_paragraph(words: pl.DataFrame) -> pl.DataFrame:
    boxes, left, top = [], 0.0, 0.0
    for label in words["label"]:
        width = canvas.ink_width(label) + 0.55
        if left and left + width > _LINE_EMS:
            left, top = 0.0, top + 1.9
        boxes.append((left, top, left + width, top + 1.7))
        left += width
    return words.with_columns(pl.DataFrame(boxes, BOX, orient="row"))


def _spoken(measure: str) -> str:
    """A column's name in words, for an axis."""
    name = measure.removesuffix("_ms").replace("_", " ")
    return f"{name} time (ms)" if measure.endswith("_ms") else name
