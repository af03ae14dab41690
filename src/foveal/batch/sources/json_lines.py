"""JSON Lines: one object a line, whose keys may differ from line to line."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa

from foveal.batch.sources.base import (
    MAX_COLUMNS,
    Row,
    Source,
    in_groups,
    open_lines,
    require_column,
)
from foveal.batch.tasks import Document
from foveal.batch.values import as_text
from foveal.errors import InputError
from foveal.text.files.limits import MAX_NESTING

_NO_FIT = (pa.ArrowException, OverflowError, UnicodeError)


class JsonLines(Source):
    """Its columns are the keys of all lines, in the order in which they first appear."""

    def __init__(self, path: Path, text_column: str, encoding: str | None) -> None:
        self._path, self._encoding = path, encoding
        keys: dict[str, Any] = {}
        self.count = 0
        for _, line, record in self._records():
            if line == "[" and not self.count:
                raise InputError(f"{path} is one JSON array; convert it with: jq -c '.[]'")
            self.count += 1
            keys.update(dict.fromkeys(record or ()))
            if len(keys) > MAX_COLUMNS:
                break
        if self.count and not keys:
            raise InputError(f"{path} is not JSON Lines, which has one {{...}} object on each line")
        self.columns = list(keys) or [text_column]
        self._text = self.columns[require_column(path, self.columns, text_column)]

    def rows(self) -> Iterator[Row]:
        for number, line, record in self._records():
            if record is None:
                problem = f"line {number}: not a JSON object"
                yield Row(Document(problem=problem), [None] * len(self.columns), "{}")
                continue
            document = Document.of_cell(record.get(self._text))
            if self._text not in record:
                document = Document(problem=f"line {number}: no {self._text!r} key")
            yield Row(document, [record.get(name) for name in self.columns], line)

    def schema(self) -> pa.Schema:
        """The type that holds all of a column's values exactly, or else text."""
        kinds = [pa.null()] * len(self.columns)
        # The second pass finds early values that do not fit a type widened later.
        for fit in (_widened, _checked):
            for rows in in_groups(self.rows()):
                for at, cells in enumerate(zip(*(row.cells for row in rows), strict=True)):
                    try:
                        kinds[at] = kinds[at] if kinds[at] == pa.string() else fit(kinds[at], cells)
                    except _NO_FIT:
                        kinds[at] = pa.string()
        return pa.schema(zip(map(as_text, self.columns), kinds, strict=True))

    def array(self, cells: Sequence[Any], kind: pa.DataType) -> pa.Array:
        if kind == pa.string():
            cells = [None if cell is None else as_text(cell) for cell in cells]
        return pa.array(cells, kind)

    def _records(self) -> Iterator[tuple[int, str, dict[str, Any] | None]]:
        with open_lines(self._path, self._encoding) as lines:
            for number, line in enumerate(lines, 1):
                if line := line.strip():
                    yield number, line, _parse(line)


def _parse(line: str) -> dict[str, Any] | None:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        return None
    if line.count("[") + line.count("{") > MAX_NESTING and _is_deeper(record, MAX_NESTING):
        return None
    return record if isinstance(record, dict) else None


def _is_deeper(value: object, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    children = value.values() if isinstance(value, dict) else value
    return levels == 0 or any(_is_deeper(child, levels - 1) for child in children)


def _widened(kind: pa.DataType, cells: Sequence[Any]) -> pa.DataType:
    both = [pa.schema([("", each)]) for each in (kind, pa.array(cells).type)]
    return pa.unify_schemas(both, promote_options="permissive").field(0).type


def _checked(kind: pa.DataType, cells: Sequence[Any]) -> pa.DataType:
    pa.array(cells, kind)
    flags = kind != pa.bool_() and any(isinstance(cell, bool) for cell in cells)
    # Arrow would take true for 1.0, and Parquet has no type for an empty object.
    return pa.string() if flags or "struct<>" in str(kind) else kind
