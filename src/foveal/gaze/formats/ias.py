"""EyeLink interest areas, as lines of an `.ias` file or as messages."""

import math
import re
from functools import lru_cache
from pathlib import Path, PureWindowsPath

import polars as pl

from foveal.errors import InputError
from foveal.gaze.formats.source import Source
from foveal.gaze.schema import BOX
from foveal.text.tables import load_text

Area = tuple[int, str | None, float, float, float, float, str | None]
_COLUMNS = {
    "area": pl.Int64,
    "label": pl.String,
    **dict.fromkeys(BOX, pl.Float64),
    "shape": pl.String,
}
_NUMBER = r"[-+]?[0-9]*\.?[0-9]+"
_SHAPE = r"\s*(?:-?[0-9]+\s+)?(?:!V\s+IAREA\s+)?(RECTANGLE|ELLIPSE|FREEHAND)\s+(-?[0-9]{1,15})"
_BOXED = re.compile(_SHAPE + rf"\s+({_NUMBER})" * 4 + r"(?:\s+(.*))?$", re.IGNORECASE)
_DRAWN = re.compile(_SHAPE + rf"((?:\s+{_NUMBER},\s*{_NUMBER}){{3,}})(?:\s+(.*))?$", re.IGNORECASE)


def recognises(source: Source) -> bool:
    return re.search(f"^{_SHAPE}", source.head[:4000], re.MULTILINE | re.IGNORECASE) is not None


def parse(line: str) -> Area:
    """One area. Raises `ValueError` for a line that is none."""
    line = line.rstrip()
    if (match := _BOXED.match(line)) and match[1].upper() != "FREEHAND":
        left, top, right, bottom = map(float, match.group(3, 4, 5, 6))
        xs, ys, label = [left, right], [top, bottom], match[7]
        shape = "ellipse" if match[1].upper() == "ELLIPSE" else None
    elif match := _DRAWN.match(line):
        values = [float(value) for value in re.findall(_NUMBER, match[3])]
        xs, ys, label = values[::2], values[1::2], match[4]
        shape = " ".join(f"{x},{y}" for x, y in zip(xs, ys, strict=True))
    else:
        raise ValueError(line)
    if not math.isfinite(sum(xs) + sum(ys)):
        raise ValueError(line)
    return int(match[2]), label, min(xs), min(ys), max(xs), max(ys), shape


def read(path: Path, encoding: str | None) -> list[Area]:
    """The areas of an `.ias` file."""
    areas: dict[int, Area] = {}
    for number, line in enumerate(load_text(path, encoding).split("\n"), 1):
        if line.strip() and not line.lstrip().startswith("#"):
            try:
                area = parse(line)
            except ValueError:
                raise InputError(
                    f"{path}, line {number}: {line[:60]!r} is not an interest area; write it as "
                    "RECTANGLE id left top right bottom label"
                ) from None
            if areas.setdefault(area[0], area) != area:
                raise InputError(f"{path}, line {number}: the id {area[0]} is taken; renumber it")
    return list(areas.values())


def to_frame(areas: list[Area]) -> pl.DataFrame:
    """area, label and box, and `shape` if any is not a rectangle."""
    by_column = zip(*areas, strict=True) if areas else [()] * len(_COLUMNS)
    frame = pl.DataFrame(dict(zip(_COLUMNS, by_column, strict=True)), _COLUMNS)
    frame = frame.with_columns(pl.col("label").str.normalize("NFC"))
    return frame.drop("shape") if frame["shape"].is_null().all() else frame


class Finder:
    """Reads the `.ias` files that one recording names, each once."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self.areas = lru_cache(maxsize=None)(self._areas)

    def _areas(self, stored: str) -> dict[int, Area] | None:
        """The areas at `stored`, or at the longest ending of that path beside the recording."""
        written = PureWindowsPath(stored.strip('"'))
        parts = written.parts[1:] if written.anchor else written.parts
        if written.suffix.lower() != ".ias":
            return None
        folder = self._source.options.ias_folder or self._source.path.parent
        for start in range(len(parts)):
            path = folder.joinpath(*parts[start:])
            if len(stored) < 250 and path.is_file():
                return {area[0]: area for area in read(path, self._source.options.encoding)}
        return None
