"""Parquet, read a few rows at a time. Parquet output keeps its types."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from foveal.batch.sources.base import Row, Source, require_column
from foveal.batch.tasks import Document
from foveal.errors import InputError

_BATCH_BYTES = 4_000_000


class Parquet(Source):
    """One Parquet file."""

    def __init__(self, path: Path, text_column: str, encoding: str | None) -> None:
        self._path = path
        with self._open() as file:
            self._schema, self.count = file.schema_arrow, file.metadata.num_rows
            size = sum(
                file.metadata.row_group(n).total_byte_size for n in range(file.num_row_groups)
            )
        self._batch_rows = max(1, min(1000, _BATCH_BYTES * self.count // max(size, 1)))
        self.columns = self._schema.names
        self._text = require_column(path, self.columns, text_column)

    def schema(self) -> pa.Schema:
        return self._schema

    def tables(self, schema: pa.Schema) -> Iterator[pa.Table]:
        return (pa.table(batch) for batch in self._batches())

    def documents(self) -> Iterator[Document]:
        for batch in self._batches([self.columns[self._text]]):
            yield from map(Document.of_cell, batch.column(0).to_pylist())

    def rows(self) -> Iterator[Row]:
        for batch in self._batches():
            columns = [_plain(column).to_pylist() for column in batch.columns]
            for cells in zip(*columns, strict=True):
                yield Row(Document.of_cell(cells[self._text]), cells)

    def _batches(self, columns: list[str] | None = None) -> Iterator[pa.RecordBatch]:
        with self._open() as file:
            yield from file.iter_batches(self._batch_rows, columns=columns, use_threads=False)

    @contextmanager
    def _open(self) -> Iterator[pq.ParquetFile]:
        # With a buffer, Arrow reads a page at a time, not a whole row group.
        with self._path.open("rb") as raw:
            try:
                yield pq.ParquetFile(raw, buffer_size=1 << 20, pre_buffer=False)
            except (pa.ArrowException, OSError) as error:
                raise InputError(f"{self._path} is damaged or not Parquet ({error})") from None


def _plain(column: pa.Array) -> pa.Array:
    """Times as text, since Python's own types have no nanoseconds; and 0.1f as 0.1."""
    if pa.types.is_temporal(column.type):
        return column.cast(pa.string())
    if pa.types.is_float32(column.type):
        return column.cast(pa.string()).cast(pa.float64())
    return column
