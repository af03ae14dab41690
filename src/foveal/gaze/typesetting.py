"""Word boxes for a text that was shown in a known font at a known place."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

import polars as pl

from foveal.errors import InputError
from foveal.gaze.schema import BOX

_MEASURING_SIZE = 2048  # large, so that rounding to whole pixels does not add up along a line
_LONGEST_LINE = 2_000


def layout(
    text: str,
    *,
    font: str | Path,
    size_px: float,
    left_px: float,
    top_px: float,
    line_height_px: float,
    width_px: float | None = None,
) -> pl.DataFrame:
    """Set left-aligned text, and give area (from 1), label and box for each word.

    `font` is an installed family or a font file, and `size_px` its em size. `left_px` is where
    the first letter starts and `top_px` the top of the first line's box. Lines break where the
    text does, and between words at `width_px`. A box is a line high and takes in half of the
    space on each side, so that the boxes of a line touch.
    """
    if not (size_px > 0 and line_height_px > 0):
        raise InputError("the font size and the line height must be above 0")
    measure = _ruler(font, size_px)
    half_space = measure(" ") / 2
    rows: list[tuple[int, str, float, float, float, float]] = []
    for number, line in enumerate(_lines(text, measure, width_px)):
        top = top_px + number * line_height_px
        words = list(re.finditer(r"\S+", line))
        starts = [left_px + measure(line[: word.start()]) for word in words]
        ends = [left_px + measure(line[: word.end()]) for word in words]
        between = [(end + start) / 2 for end, start in zip(ends, starts[1:], strict=False)]
        edges = [starts[0] - half_space, *between, ends[-1] + half_space] if words else []
        for word, left, right in zip(words, edges, edges[1:], strict=False):
            rows.append((len(rows) + 1, word[0], left, top, right, top + line_height_px))
    if not rows:
        raise InputError("the text has no words to lay out")
    columns = {"area": pl.Int64, "label": pl.String, **dict.fromkeys(BOX, pl.Float64)}
    return pl.DataFrame(rows, columns, orient="row").with_columns(pl.col(BOX).round(2))


def _ruler(font: str | Path, size_px: float) -> Callable[[str], float]:
    """A function that gives the width of a string in pixels."""
    from matplotlib.font_manager import FontProperties, findfont
    from PIL import ImageFont

    try:
        if not Path(font).is_file():
            font = findfont(FontProperties(family=[str(font)]), fallback_to_default=False)
        face = ImageFont.truetype(str(font), _MEASURING_SIZE)
    except (ValueError, OSError) as error:
        raise InputError(
            f"{font} is neither an installed font nor a font file; give the path of its .ttf"
        ) from error

    def width(string: str) -> float:
        if len(string) > _LONGEST_LINE:
            raise InputError(
                f"a line has over {_LONGEST_LINE:,} characters, which no screen shows; break the "
                "lines as they were shown, or give their width"
            )
        return face.getlength(string) * size_px / _MEASURING_SIZE

    return width


def _lines(text: str, measure: Callable[[str], float], width_px: float | None) -> Iterator[str]:
    for line in text.expandtabs().splitlines():
        start = 0
        for word in re.finditer(r"\S+", line) if width_px is not None else ():
            too_long = width_px is not None and measure(line[start : word.end()]) > width_px
            if too_long and line[start : word.start()].strip():
                yield line[start : word.start()]
                start = word.start()
        yield line[start:]
