"""What every kind of input offers."""

import io
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
from charset_normalizer.utils import identify_sig_or_bom

from foveal.batch.tasks import Document
from foveal.errors import InputError
from foveal.text.files import decode
from foveal.text.files.decoding import check_encoding
from foveal.text.tables import load_text, name_key, open_bytes

MAX_LINE_CHARACTERS = 50_000_000
MAX_COLUMNS = 10_000


class Row(NamedTuple):
    """A row's document and its value for each column. `json` is its line in a JSON Lines file."""

    document: Document
    cells: Sequence[Any]
    json: str | None = None


class Source(ABC):
    """An input that can be read again and again. Opening it checks it and counts its rows."""

    columns: list[str]  # unique names
    count: int

    @abstractmethod
    def rows(self) -> Iterator[Row]:
        """Every row, in order."""

    def documents(self) -> Iterator[Document]:
        """Every row's document, in order."""
        return (row.document for row in self.rows())

    def header(self) -> list[str]:
        """The column names as the input spells them, where they may be empty or repeated."""
        return self.columns

    def schema(self) -> pa.Schema:
        """The types of the columns, for Parquet output."""
        return pa.schema([(name, pa.string()) for name in self.columns])

    def tables(self, schema: pa.Schema) -> Iterator[pa.Table]:
        """Every row, in order, in small tables."""
        for rows in in_groups(self.rows()):
            columns = zip(*(row.cells for row in rows), strict=True)
            arrays = [self.array(c, field.type) for c, field in zip(columns, schema, strict=True)]
            yield pa.table(arrays, schema=schema)

    def array(self, cells: Sequence[Any], kind: pa.DataType) -> pa.Array:
        """One column's cells in Arrow."""
        return pa.array(cells, kind)


def in_groups(rows: Iterator[Row]) -> Iterator[list[Row]]:
    """Rows in groups that are small in memory."""
    group, size = [], 0
    for row in rows:
        group.append(row)
        size += len(row.json or row.document.data)
        if len(group) == 1000 or size > 4_000_000:
            yield group
            group, size = [], 0
    if group:
        yield group


def find_column(columns: list[str], wanted: str) -> int | None:
    """The place of a column, by its exact name or else without case and punctuation."""
    if wanted in columns:
        return columns.index(wanted)
    keys = [name_key(name) for name in columns]
    return keys.index(name_key(wanted)) if name_key(wanted) in keys else None


def require_column(path: Path, columns: list[str], wanted: str) -> int:
    """As `find_column`, but a missing column is an error."""
    if len(columns) > MAX_COLUMNS:
        raise InputError(f"{path} has over {MAX_COLUMNS:,} columns, which is the limit")
    if (found := find_column(columns, wanted)) is None:
        shown = ", ".join(name[:40] for name in columns[:12]) + ", …" * (len(columns) > 12)
        raise InputError(
            f"{path} has no column {wanted!r} (it has: {shown or 'none'}); "
            "name the one to score with --text-column"
        )
    return found


@contextmanager
def open_lines(path: Path, encoding: str | None) -> Iterator[Iterator[str]]:
    """The lines of a text file that may be compressed, with their line ends.

    A workbook gives its first sheet as CSV.
    """
    if path.suffix.lower() == ".xlsx":
        yield io.StringIO(load_text(path))
        return
    with open_bytes(path) as file:
        marked, _ = identify_sig_or_bom(file.read(4))
        file.seek(0)
        named = check_encoding(encoding) if encoding else marked
        errors = "replace" if named else "surrogateescape"
        with io.TextIOWrapper(file, named or "utf-8", errors, newline="") as text:
            yield _lines(path, text)


def _lines(path: Path, text: io.TextIOWrapper) -> Iterator[str]:
    for number, line in enumerate(iter(lambda: text.readline(MAX_LINE_CHARACTERS + 1), ""), 1):
        if len(line) > MAX_LINE_CHARACTERS:
            raise InputError(
                f"{path}, line {number}: over the limit of {MAX_LINE_CHARACTERS:,} characters"
            )
        if number == 1 and "\0" in line:
            raise InputError(f"{path} is binary, or in an encoding to be named with --encoding")
        line = line if line.isascii() else _decoded(line)
        yield line.removeprefix("\ufeff")  # joined files have one at the start of each


def _decoded(line: str) -> str:
    """A line that was read as UTF-8, decoded anew if it is not.

    A stream cannot be judged whole, and its first Windows-1252 letter may come a gigabyte in.
    """
    data = line.encode(errors="surrogateescape")
    if (valid := data.decode(errors="replace")) == line:
        return line
    try:
        return decode(data)
    except InputError:
        return valid
