"""Which areas each fixation lies in."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from foveal.errors import InputError
from foveal.gaze.schema import BOX, OTHER_AREAS_SEPARATOR, TRIAL, first_rows

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
_MAX_PIECES = 50_000_000


def assign(fixations: pl.DataFrame, areas: pl.DataFrame) -> pl.DataFrame:
    """`fixations` with `area` set from their coordinates.

    A box holds its left and top edges, not its right and bottom ones. Of overlapping areas, the
    lowest goes into `area` and the rest into `other_areas`.
    """
    areas = in_reading_order(areas.drop_nulls(BOX))
    trials = areas.select(TRIAL).unique(maintain_order=True).with_row_index("_trial")
    boxes = areas.select(*TRIAL, *BOX).join(trials, on=TRIAL, maintain_order="left")
    points = (
        fixations.select(*TRIAL, "x_px", "y_px")
        .with_row_index("_fixation")
        .join(trials, on=TRIAL, maintain_order="left")
        .drop_nulls()
    )
    x, y = points["x_px"].to_numpy(), points["y_px"].to_numpy()
    left, top, right, bottom = (boxes[side].to_numpy() for side in BOX)

    # Cut each trial into horizontal strips at the boxes' edges, then each strip into cells.
    strip, box, box_strip = _cut(_ints(points["_trial"]), y, _ints(boxes["_trial"]), top, bottom)
    cell, piece, box_cell = _cut(strip, x, box_strip, left[box], right[box])
    order = np.argsort(box_cell, kind="stable")
    box_cell, box = box_cell[order], box[piece[order]]
    point, at = _spread(np.searchsorted(box_cell, cell), np.searchsorted(box_cell, cell, "right"))
    box = box[at]
    if "shape" in areas.columns:
        inside = _inside_shapes(areas, box, x[point], y[point])
        point, box = point[inside], box[inside]

    hits = pl.DataFrame(
        {"_fixation": points["_fixation"].gather(point), "area": areas["area"][box]}
    )
    first = hits["_fixation"].is_first_distinct()
    area = areas["area"].clear(len(fixations))
    area.scatter(hits["_fixation"].filter(first), hits["area"].filter(first))
    fixations = fixations.drop("other_areas", strict=False).with_columns(area)
    if first.all():
        return fixations
    listed = pl.col("area").cast(pl.String).str.join(OTHER_AREAS_SEPARATOR)
    others = hits.filter(~first).group_by("_fixation").agg(other_areas=listed)
    numbered = fixations.with_row_index("_fixation")
    return numbered.join(others, "_fixation", "left", maintain_order="left").drop("_fixation")


def in_reading_order(areas: pl.DataFrame) -> pl.DataFrame:
    """Each trial's areas in one stretch: by id if ids are numbers, and else as they came."""
    order = [pl.lit(first_rows(areas, TRIAL))]
    ids = areas["area"].cast(pl.Float64, strict=False)
    if not ids.has_nulls():
        order.append(pl.lit(ids))
    return areas.sort(order, maintain_order=True)


def _ints(column: pl.Series) -> Ints:
    return column.to_numpy().astype(np.int64)


def _cut(
    point_group: Ints, point: Floats, span_group: Ints, low: Floats, high: Floats
) -> tuple[Ints, Ints, Ints]:
    """Cut an axis, in each group, at the ends of the spans `[low, high)`.

    Returns each point's piece, and then the span and piece of each piece that a span covers.
    """
    edges, ranks = np.unique(np.concatenate([low, high]), return_inverse=True)
    width = len(edges) + 1
    cuts, ends = np.unique(np.tile(span_group, 2) * width + ranks + 1, return_inverse=True)
    keys = point_group * width + np.searchsorted(edges, point, "right")
    return np.searchsorted(cuts, keys, "right") - 1, *_spread(ends[: len(low)], ends[len(low) :])


def _spread(start: Ints, stop: Ints) -> tuple[Ints, Ints]:
    """For ranges `[start, stop)`: the number of the range and the value, for each value in one."""
    lengths = np.maximum(stop - start, 0)
    if lengths.sum() > _MAX_PIECES:
        raise InputError(
            "thousands of areas overlap within one trial; if they belong to different texts, "
            "give them a trial column"
        )
    owner = np.repeat(np.arange(len(start)), lengths)
    return owner, np.arange(len(owner)) + (start - (np.cumsum(lengths) - lengths))[owner]


def _inside_shapes(areas: pl.DataFrame, box: Ints, x: Floats, y: Floats) -> NDArray[np.bool_]:
    """Which of the points, each within the bounds of area `box`, are within its shape too."""
    inside = np.ones(len(box), bool)
    shaped = pl.DataFrame({"box": box}).with_row_index("at")
    shaped = shaped.filter(areas["shape"].is_not_null()[box]).group_by("box").agg("at")
    for number, at in shaped.rows():
        area = areas.row(number, named=True)
        if area["shape"] == "ellipse":
            left, top, right, bottom = (area[side] for side in BOX)
            across = (2 * x[at] - left - right) / (right - left)
            down = (2 * y[at] - top - bottom) / (bottom - top)
            inside[at] = across**2 + down**2 <= 1
        else:
            from matplotlib.path import Path

            corners = [[float(v) for v in corner.split(",")] for corner in area["shape"].split()]
            inside[at] = Path(corners).contains_points(np.column_stack([x[at], y[at]]))
    return inside
