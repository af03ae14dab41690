"""A file on its way to a reader, with what the user said about it."""

import math
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

import polars as pl

from foveal.errors import InputError
from foveal.text import tables
from foveal.text.files import decode
from foveal.text.tables import Table, name_key

Origin = Literal["top-left", "bottom-left", "centre-up", "centre-down"]
_HEAD_BYTES = 1 << 16
_SUMMARY = re.compile(r"\s*(grand )?(total|sum|mean|average)s?:?\s*", re.IGNORECASE)
_LABELS = ("word", "text", "IA_LABEL", "CURRENT_FIX_INTEREST_AREA_LABEL")


class UnknownFormatError(InputError):
    """The file is no recording. A folder may hold such files."""


@dataclass(frozen=True)
class Options:
    """The arguments of `foveal.gaze.read` that readers need."""

    screen_px: tuple[float, float] | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    origin: Origin | None = None
    encoding: str | None = None
    period: tuple[str, str] | None = None
    ias_folder: Path | None = None
    wants_areas: bool = True


@dataclass(frozen=True)
class Source:
    """`reader` names the participant where the file does not."""

    path: Path
    reader: str
    options: Options

    @cached_property
    def head_bytes(self) -> bytes:
        with tables.open_bytes(self.path) as file:
            return file.read(_HEAD_BYTES)

    @cached_property
    def head(self) -> str:
        """The start of the file, good enough to find ASCII signatures in; empty if binary."""
        data = self.head_bytes
        try:
            if data.startswith(tables.BINARY_TABLES):
                return self.text[:_HEAD_BYTES]
            text = decode(data, self.options.encoding) if b"\0" in data else data.decode("latin-1")
        except InputError:
            return ""
        return text.removeprefix("ï»¿").replace("\r\n", "\n").replace("\r", "\n")

    @cached_property
    def text(self) -> str:
        return tables.load_text(self.path, self.options.encoding)

    @cached_property
    def _cells(self) -> frozenset[str]:
        cells = set(re.findall(r"[A-Za-z][^\t;,|\n]*", self.head))
        return frozenset(name_key(cell) for cell in cells)

    def has(self, *names: str) -> bool:
        """Whether one of the first cells is one of `names`, however it is spelled."""
        return not self._cells.isdisjoint(name_key(name) for name in names)

    def mentions(self, *names: str) -> bool:
        """As `has`, but the cell need only start with the name."""
        keys = tuple(name_key(name) for name in names)
        return any(cell.startswith(keys) for cell in self._cells)

    def table(self, expect: Collection[str], *, ragged: bool = False) -> Table:
        """The file as a table under the header that has the most names from `expect`."""
        layout = tables.sniff(self.text, [*expect, *self.options.columns.values()])
        if layout is None:
            raise UnknownFormatError(f"{self.path} is empty; export it again")
        table = tables.parse_table(self.path, self.text, layout, ragged=ragged)
        _refuse_summary(table, table.find(self.options.columns.get("label", "label"), *_LABELS))
        return table

    def fresh(self) -> "Source":
        """The same file without its contents, to keep for reading samples later."""
        return Source(self.path, self.reader, self.options)

    def screen(self, why: str, known: tuple[float, float] | None = None) -> tuple[float, float]:
        """The size that the user gave, or else the file. `why` says what needs it."""
        size = self.options.screen_px or known
        if size is None:
            raise InputError(
                f"{self.path} {why}; give its size in pixels with --screen 1920x1080 "
                "(screen_px= in Python)"
            )
        return size

    def from_top_left(
        self, frame: pl.DataFrame, origin: Origin, known: tuple[float, float] | None = None
    ) -> pl.DataFrame:
        """`frame` with x_px and y_px counted from the top left, and not from `origin`."""
        if origin == "top-left":
            return frame
        width, height = self.screen(f"counts positions from the screen's {origin}", known)
        x, y = pl.col("x_px"), pl.col("y_px")
        if origin == "bottom-left":
            return frame.with_columns(y_px=height - y)
        down = y if origin == "centre-down" else -y
        return frame.with_columns(x_px=x + width / 2, y_px=down + height / 2)


def _refuse_summary(table: Table, labels: str | None) -> None:
    """Refuse a spreadsheet's last row of totals or means. `labels` is the column of words."""
    first, *others = table.frame.columns
    cells = table.frame[first]
    if len(cells) < 2 or not _SUMMARY.fullmatch(str(cells[-1])) or not cells.is_unique()[-1]:
        return
    if first == labels:  # a text may end in such a word, so the numbers have to add up as well
        numbers = [table.typed(name) for name in others]
        sums = [(n[-1], n[:-1].sum()) for n in numbers if n.dtype.is_numeric() and n[-1]]
        if not sums or not all(math.isclose(last, total) for last, total in sums):
            return
    table.refuse(table.lines == table.lines[-1], first, "marks a summary; remove the row")


def reader_name(path: Path) -> str:
    """A file's name without its suffix, as in "p07" for p07.asc.gz."""
    return Path(path.stem).stem if path.suffix.lower() == ".gz" else path.stem
