"""Tables as users save them: any separator, title rows, decimal commas, gzip, Excel.

`read_table` keeps every cell as text, so that a word such as "NA" or "." survives. Its caller
says which columns are numbers, and a cell that is not one is reported with its line.
"""

import csv
import gzip
import re
import zlib
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import BinaryIO, cast

import polars as pl

from foveal.errors import InputError
from foveal.text.files import decode

MAX_BYTES = 4 << 30
MISSING = ("", ".", "-", "na", "n/a", "#n/a", "nan", "null", "none")
BINARY_TABLES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1")
_SEPARATORS = "\t;,|"
_SNIFFED_ROWS = 300
_CHUNK_ROWS = 20_000
_LINE_END = re.compile(r"\r\n?")
# "1,234" and "1.234" can be read in two ways, so they are evidence for neither decimal mark.
_EITHER = r"^[-+]?[1-9]\d{0,2}[.,]\d{3}$"
_GROUPED = r"^[-+]?(\d*|[1-9]\d{{0,2}}([{group} \x{{a0}}\x{{202f}}']\d{{3}})+)([{mark}]\d*)?$"


def name_key(name: str) -> str:
    """A column name without letter case, spaces or punctuation: `Start ms` equals `start_ms`."""
    return re.sub(r"[^\w%]|_", "", name.casefold())


@dataclass(frozen=True)
class Layout:
    """Where a table starts in its text. `header_line` counts from 0."""

    separator: str
    header_line: int
    names: list[str]


@dataclass(frozen=True)
class Table:
    """A table's cells as text (null where empty), and the line of the file that each row is on."""

    path: Path
    frame: pl.DataFrame
    lines: pl.Series
    separator: str = ","
    preamble: str = ""

    def find(self, *names: str) -> str | None:
        """The table's spelling of the first of `names` that it has."""
        for name in names:
            if name in self.frame.columns:
                return name
            if found := self._columns_by_key.get(name_key(name)):
                return found
        return None

    def require(self, *names: str, remedy: str = "add it") -> str:
        """As `find`, but a missing column is an error."""
        if (found := self.find(*names)) is not None:
            return found
        columns = ", ".join(self.frame.columns[:12]) + (", …" if self.frame.width > 12 else "")
        raise InputError(f"{self.path} has no {names[0]} column (it has {columns}); {remedy}")

    def filter(self, keep: pl.Series) -> "Table":
        """The rows where `keep` is true."""
        frame, lines = self.frame.filter(keep), self.lines.filter(keep)
        return Table(self.path, frame, lines, self.separator, self.preamble)

    def text(self, column: str) -> pl.Series:
        """A column without the spaces around its cells."""
        return self.frame[column].str.strip_chars()

    def numbers(self, column: str, *, required: bool = False) -> pl.Series:
        """A column as finite floats, null where a cell is one of `MISSING`."""
        values, bad = self._parse(column)
        bad = bad | values.is_infinite().fill_null(False)
        if bad.any():
            either = re.match(_EITHER, self.text(column).filter(bad)[0])
            problem = "may hold a decimal or a thousands mark" if either else "is not a number"
            self.refuse(bad, column, f"{problem}; write it plainly, as in 1234.5")
        if required:
            self.refuse(values.is_null(), column, "is not a number; fill it in or remove the row")
        return values

    def typed(self, column: str) -> pl.Series:
        """A column as integers or floats if all its cells are, and else as text."""
        cells = self.text(column)
        if re.search(r"[^\W\d]{5}", str(cells.first())) and "inf" not in cells[0].lower():
            return cells  # a word in the first cell settles it
        values, bad = self._parse(column)
        if bad.any() or cells.str.contains(r"^0\d|^\d{16}").any():  # 007 is a name
            return cells
        whole = values.is_finite() & (values == values.round()) & (values.abs() < 2**53)
        return values.cast(pl.Int64) if whole.all() else values

    def refuse(self, bad: pl.Series, column: str, problem: str) -> None:
        """Raise an error for the first row where `bad` is true, if there is one."""
        if bad.any():
            row = bad.arg_true()[0]
            cell = self.frame[column][row]
            shown = "an empty cell" if cell is None else repr(cell[:40])
            raise InputError(f"{self.path}, line {self.lines[row]}: {shown} in {column} {problem}")

    def _parse(self, column: str) -> tuple[pl.Series, pl.Series]:
        """The numbers of a column, and which cells are neither a number nor missing."""
        raw = self.frame[column]
        values = raw.cast(pl.Float64, strict=False)
        plain = values.null_count() == raw.null_count() + (raw == ".").sum()
        if plain and (self.separator == "," or self._decimal_mark != ","):
            return values.fill_nan(None), pl.repeat(False, len(raw), eager=True)
        cells = raw.str.strip_chars().str.replace("−", "-", literal=True)
        mark = _decimal_mark(cells)
        if mark is None and (self.separator != "," or cells.str.contains(",").any()):
            mark = self._decimal_mark
        if mark is not None:
            group = "." if mark == "," else ","
            grouped = cells.str.contains(_GROUPED.format(group=group, mark=mark))
            bare = cells.str.replace_all(rf"[{group}\s']", "")
            cells = bare.zip_with(grouped.fill_null(False), cells).str.replace(",", mark)
            cells = cells.str.replace(",", ".") if mark == "," else cells
        values = cells.cast(pl.Float64, strict=False).fill_nan(None)
        missing = raw.str.strip_chars().str.to_lowercase().is_in(MISSING).fill_null(True)
        return values, values.is_null() & ~missing

    @cached_property
    def _columns_by_key(self) -> dict[str, str]:
        return {name_key(name): name for name in reversed(self.frame.columns)}

    @cached_property
    def _decimal_mark(self) -> str | None:
        """The decimal mark of the columns that show theirs, if they agree."""
        some = self.frame.gather_every(max(1, self.frame.height // 500))
        return _decimal_mark(some.unpivot(value_name="\0", variable_name="\1")["\0"])


def _decimal_mark(cells: pl.Series) -> str | None:
    cells = cells.filter(cells.str.contains(r"\d[.,]\d") & ~cells.str.contains(_EITHER))
    marks = [
        mark
        for mark, group in (".,", ",.")
        if cells.str.replace(r"[eE][-+]?\d+$", "")
        .str.contains(_GROUPED.format(group=group, mark=mark))
        .any()
    ]
    return marks[0] if len(marks) == 1 else None


@contextmanager
def open_bytes(path: Path) -> Iterator[BinaryIO]:
    """Open a file for reading, through gzip if it is compressed."""
    with path.open("rb") as file:
        if file.peek(2)[:2] != b"\x1f\x8b":
            yield file
            return
        try:
            with gzip.open(file) as unpacked:
                yield cast(BinaryIO, unpacked)
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise InputError(f"{path} is a damaged gzip file ({error}); copy it again") from error


def load_text(path: Path, encoding: str | None = None) -> str:
    """A table file as text with `\\n` line ends. A workbook's first sheet or Parquet gives CSV."""
    with open_bytes(path) as file:
        data = bytearray()
        while block := file.read(1 << 24):
            data += block
            if len(data) > MAX_BYTES:
                raise InputError(f"{path} holds over {MAX_BYTES >> 30} GB; split it into parts")
    if data.startswith(BINARY_TABLES):
        return _binary_table_as_csv(path, bytes(data))
    text = text_of(path, bytes(data), encoding)
    return _LINE_END.sub("\n", text) if "\r" in text else text


def text_of(path: Path, data: bytes, encoding: str | None = None) -> str:
    """`decode`, with the file's name in any error."""
    if data.isascii() and b"\0" not in data:  # as most exports are; spares a slow import
        return data.decode()
    try:
        return decode(data, encoding)
    except InputError as error:
        raise InputError(f"{path} {error}") from error


def _binary_table_as_csv(path: Path, data: bytes) -> str:
    try:
        if data.startswith(b"PAR1"):
            return pl.read_parquet(data).write_csv()
        sheet = pl.read_excel(data, has_header=False, infer_schema_length=0, drop_empty_rows=False)
        return sheet.write_csv(include_header=False)
    except Exception as error:  # the two readers share no narrower type of error
        raise InputError(f"{path} cannot be read as a table; save it as CSV") from error


def _records(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each row that holds anything, with the line where it starts, counted from 0."""
    csv.field_size_limit(2**31 - 1)
    lines = (line[0] for line in re.finditer(r".*\n|.+", text))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    start = 0
    for cells in reader:
        if any(cell.strip() for cell in cells):
            yield start, cells
        start = reader.line_num


def sniff(text: str, expect: Collection[str] = ()) -> Layout | None:
    """Find the separator and the header in the start of a text; None if it holds no row.

    The header is the row with the most names from `expect`. Failing that, it is the first row
    that is as full as most, under the separator that gives the most regular rows.
    """
    wanted = {name_key(name) for name in expect}
    head = _LINE_END.sub("\n", text[: 1 << 20])
    best: tuple[tuple[float, ...], Layout] | None = None
    for separator in _SEPARATORS:
        rows = list(islice(_records(head, separator), _SNIFFED_ROWS))
        if not rows:
            return None
        hits = [
            len(wanted.intersection(name_key(c) for c in cells if c[:1] not in "-0123456789"))
            if wanted
            else 0
            for _, cells in rows
        ]
        filled = [sum(bool(cell.strip()) for cell in cells) for _, cells in rows]
        if max(hits):
            at = hits.index(max(hits))
            if filled[at] == 1 and (
                later := [i for i, h in enumerate(hits) if h and filled[i] > 1]
            ):
                at = later[0] if later[0] < at + 5 else at  # the first was a title such as "Text"
        else:
            usual = max(Counter(filled).items(), key=lambda pair: (pair[1], pair[0]))[0]
            unnamed = [len(cells) > 2 and not cells[0] for _, cells in rows]  # R's row names
            at = next(i for i, count in enumerate(filled) if count + unnamed[i] >= usual)
        line, names = rows[at]
        regular = sum(len(cells) == len(names) for _, cells in rows[at:]) / (len(rows) - at)
        rank = (max(hits), len(names) > 1 and (regular > 0.6 or max(hits) > 0), regular, -at)
        if best is None or rank > best[0]:
            best = rank, Layout(separator, line, _unique(names))
    return best[1] if best else None


def _unique(names: list[str]) -> list[str]:
    """Column names without spaces around them, numbered where they are empty or repeated."""
    names = [name.strip() for name in names]
    while names and not names[-1]:
        names.pop()
    unique: dict[str, None] = {}
    for number, name in enumerate(names, 1):
        name = name or f"column_{number}"
        while name in unique:
            name = f"{name}_{number}"
        unique[name] = None
    return list(unique)


def read_table(
    path: str | Path, *, expect: Collection[str] = (), encoding: str | None = None
) -> Table:
    """Read a delimited table, a workbook's first sheet or a Parquet file.

    `expect` holds column names that the table may have. They find the header under any title.
    """
    path = Path(path)
    text = load_text(path, encoding)
    layout = sniff(text, expect)
    if layout is None:
        raise InputError(f"{path} is empty; export it again")
    return parse_table(path, text, layout)


def parse_table(path: Path, text: str, layout: Layout, *, ragged: bool = False) -> Table:
    """The rows of `text` under its header. With `ragged`, a row may end early.

    A `header_line` of -1 stands for a table whose names come from elsewhere.
    """
    *above, body = text.split("\n", layout.header_line + 1) if layout.header_line >= 0 else [text]
    if len(above) <= layout.header_line:
        above, body = [*above, body], ""
    first_line = layout.header_line + 2
    frame, lines = _regular_rows(body, layout) or _any_rows(path, body, layout, first_line, ragged)
    return Table(path, frame, lines + first_line, layout.separator, "\n".join(above[:-1]))


def _regular_rows(body: str, layout: Layout) -> tuple[pl.DataFrame, pl.Series] | None:
    """Parse with Polars if every line is one whole row, as in any tracker's own export."""
    separator, width = layout.separator, len(layout.names)
    mark = re.escape(separator) if separator == "|" else separator
    lines = pl.Series([body]).str.split("\n").explode()
    used = lines.str.contains(rf'[^\s"{mark}]')
    lines = lines.filter(used)
    if lines.is_empty():
        return None
    counts = lines.str.count_matches(separator, literal=True)
    quote: str | None = None
    if '"' in body:
        cell = rf'(?:"(?:[^"]|"")*"|[^"{mark}]*)'
        if lines.str.contains(rf"^{cell}(?:{mark}{cell})*$").all():
            quote = '"'
            counts = lines.str.replace_all('"[^"]*"', "").str.count_matches(separator, literal=True)
        elif separator != "\t" or width < 3:
            return None  # Between tabs, a lone quotation mark is part of a word such as "Yes,
    spare = counts[0] + 1 - width
    if counts.n_unique() > 1 or spare < 0 or not lines.str.ends_with(separator * spare).all():
        return None
    frame = pl.read_csv(
        lines.str.join("\n").cast(pl.Binary)[0],
        has_header=False,
        separator=separator,
        quote_char=quote,
        infer_schema=False,
    )
    columns = []
    for name, cells in zip(layout.names, frame, strict=False):
        if not quote and '"' in body and cells.str.contains(r'^(".*"|\.)$').all():
            cells = cells.str.replace(r'^"(.*)"$', "$1")
        columns.append(cells.replace("", None).alias(name) if quote else cells.alias(name))
    return pl.DataFrame(columns), used.arg_true().cast(pl.Int64)


def _any_rows(
    path: Path, body: str, layout: Layout, first_line: int, ragged: bool
) -> tuple[pl.DataFrame, pl.Series]:
    width = len(layout.names)
    schema = dict.fromkeys(layout.names, pl.String)
    records = _records(body, layout.separator)
    frames, lines = [pl.DataFrame(schema=schema)], []
    while chunk := list(islice(records, _CHUNK_ROWS)):
        for line, cells in chunk:
            if (len(cells) < width and not ragged) or any(c.strip() for c in cells[width:]):
                remedy = "is cut off" if len(cells) < width else "has a stray separator or quote"
                raise InputError(
                    f"{path}, line {line + first_line}: {len(cells)} cells under {width} column "
                    f"names, so the line {remedy}; mend it or export the file again"
                )
            lines.append(line)
        rows = [[c or None for c in row[:width]] + [None] * (width - len(row)) for _, row in chunk]
        frames.append(pl.DataFrame(rows, schema=schema, orient="row"))
    return pl.concat(frames), pl.Series(lines, dtype=pl.Int64)
