"""Writes the input's rows with their scores. None in place of a row's scores leaves it out."""

import csv
import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from foveal.batch.sources.base import Row, Source
from foveal.batch.tasks import Scores
from foveal.batch.values import as_json, as_text
from foveal.errors import InputError
from foveal.readability.results import DOCUMENT_FIELDS
from foveal.text.inert import for_spreadsheet

Writer = Callable[[Path, Source, Iterator[Scores | None]], None]

_NUMBER = re.compile(r"[-+](\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?", re.ASCII)
_SCORE_TYPES = {
    "grade_interval": pa.list_(pa.float64()),
    "cefr": pa.string(),
    "word_count": pa.int64(),
    "sentence_count": pa.int64(),
    "unscored": pa.string(),
}
_GROUP_ROWS = 10_000
_GROUP_BYTES = 32_000_000


def score_names(columns: list[str]) -> list[str]:
    """The added columns' names, with `foveal_` before any that the input has already."""
    names = []
    for name in DOCUMENT_FIELDS:
        while name in columns:
            name = f"foveal_{name}"
        names.append(name)
    return names


def _kept(source: Source, scores: Iterator[Scores | None]) -> Iterator[tuple[Row, Scores]]:
    pairs = zip(source.rows(), scores, strict=False)
    return ((row, values) for row, values in pairs if values is not None)


def _cell(value: object) -> str:
    text = "" if value is None else as_text(value)
    return text if _NUMBER.fullmatch(text) else for_spreadsheet(text)  # -5 is no formula


def _write_csv(
    path: Path, source: Source, scores: Iterator[Scores | None], separator: str = ","
) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter=separator)
        writer.writerow(map(_cell, [*source.header(), *score_names(source.columns)]))
        for row, values in _kept(source, scores):
            writer.writerow(map(_cell, [*row.cells, *values]))


def _write_json_lines(path: Path, source: Source, scores: Iterator[Scores | None]) -> None:
    names = score_names(source.columns)
    # For half of a surrogate pair, Python's escape is also JSON's.
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
        for row, values in _kept(source, scores):
            # A JSON line is copied, not parsed and written again, so 1.10 stays 1.10.
            given = row.json or as_json(dict(zip(source.columns, row.cells, strict=True)))
            added = as_json(dict(zip(names, values, strict=True)))
            start = given[:-1].rstrip()
            file.write(f"{start}{'' if start == '{' else ', '}{added[1:]}\n")


def _write_parquet(path: Path, source: Source, scores: Iterator[Scores | None]) -> None:
    given = source.schema()
    kinds = [_SCORE_TYPES.get(name, pa.float64()) for name in DOCUMENT_FIELDS]
    added = map(pa.field, score_names(source.columns), kinds)
    schema = pa.schema([*given, *added], given.metadata)
    group: list[pa.Table] = []
    with path.open("wb") as file, pq.ParquetWriter(file, schema, compression="zstd") as writer:
        for table in source.tables(given):
            rows = list(islice(scores, len(table)))
            kept = [row for row in rows if row is not None]
            if len(kept) < len(table):
                table = table.filter([row is not None for row in rows])
            arrays = [pa.array([row[at] for row in kept], kind) for at, kind in enumerate(kinds)]
            group.append(pa.table([*table.columns, *arrays], schema=schema))
            if sum(map(len, group)) >= _GROUP_ROWS or sum(t.nbytes for t in group) >= _GROUP_BYTES:
                writer.write_table(pa.concat_tables(group))
                group = []
        if group:
            writer.write_table(pa.concat_tables(group))


_BY_SUFFIX: dict[str, Writer] = {
    ".csv": _write_csv,
    ".tsv": partial(_write_csv, separator="\t"),
    ".jsonl": _write_json_lines,
    ".ndjson": _write_json_lines,
    ".parquet": _write_parquet,
}


def writer_for(output: Path) -> Writer:
    """The writer of the format that `output`'s suffix names."""
    if output.suffix.lower() not in _BY_SUFFIX:
        raise InputError(f"{output}: the output must end in .csv, .tsv, .jsonl or .parquet")
    return _BY_SUFFIX[output.suffix.lower()]
