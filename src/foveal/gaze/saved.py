"""Writes tables of measures, and reads them back."""

import io
import re
import sys
from pathlib import Path

import polars as pl

from foveal.drafts import replacing
from foveal.errors import InputError
from foveal.gaze.formats.source import Options, Source
from foveal.gaze.reading import holds_measures, read
from foveal.gaze.schema import BOX, as_ids
from foveal.gaze.word_measures import IDENTITY, MEASURES, measures
from foveal.text.inert import FORMULA_STARTS

SUFFIXES = (".csv", ".tsv", ".parquet")
# A dash alone is a word of the text and no formula, so it stays as it is.
_FORMULA = "[" + "".join(rf"\x{ord(start):02x}" for start in FORMULA_STARTS) + r"].*\w"


def check_suffix(path: Path) -> None:
    """Refuse a name that `write_table` has no format for."""
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"{path}: name the table {', '.join(SUFFIXES[:-1])} or {SUFFIXES[-1]}")


def write_table(table: pl.DataFrame, path: str | Path | None) -> None:
    """Write CSV, TSV or Parquet, by the suffix; or CSV to standard output if `path` is None.

    Missing values are empty cells. In CSV and TSV, text that a spreadsheet would run as a
    formula gets a `'` before it. An existing file is replaced only by a complete one.
    """
    if path is None:
        sys.stdout.flush()
        sys.stdout.buffer.write(_inert(table).write_csv().encode())
        return
    path = Path(path)
    check_suffix(path)
    with replacing(path) as draft:
        if path.suffix.lower() == ".parquet":
            packed = io.BytesIO()  # Polars would report a full disk as a fault of its own
            table.write_parquet(packed)
            draft.write_bytes(packed.getbuffer())
        else:
            _inert(table).write_csv(draft, separator="\t" if path.suffix.lower() == ".tsv" else ",")


def _inert(table: pl.DataFrame) -> pl.DataFrame:
    table = table.with_columns(pl.col(pl.String).str.replace(f"(?s)^({_FORMULA})", "'$1"))
    return table.rename(lambda name: f"'{name}" if re.match(_FORMULA, name) else name)


def is_measures_file(path: Path, encoding: str | None = None) -> bool:
    """Whether `path` is a table of word measures, and not a recording or a folder."""
    return not path.is_dir() and holds_measures(Source(path, "", Options(encoding=encoding)))


def read_measures(path: str | Path, *, encoding: str | None = None) -> pl.DataFrame:
    """The table that `foveal gaze measures` saved, or the measures of any recording."""
    path = Path(path)
    if not is_measures_file(path, encoding):
        return measures(read(path, encoding=encoding))
    table = Source(path, "", Options(encoding=encoding)).table([*IDENTITY, *MEASURES])
    for name in ("reader", "trial", "area", "label", "total_ms"):
        table.require(name, remedy="write the table again with foveal gaze measures")
    known = {found: name for name in (*IDENTITY, *MEASURES, *BOX) if (found := table.find(name))}
    columns = []
    for column in table.frame.columns:
        name = known.get(column, column)
        if name == "skipped":
            truth = {"true": True, "1": True, "1.0": True, "false": False, "0": False, "0.0": False}
            values = table.text(column).str.to_lowercase().replace_strict(truth, default=None)
        elif name in ("trial", "area"):
            values = as_ids(table.text(column))
        elif name in IDENTITY:
            values = table.text(column)
        elif name in (*MEASURES, *BOX):
            values = table.numbers(column)
            values = table.typed(column) if name.endswith("_count") else values
        else:
            values = table.typed(column)
        columns.append(values.alias(name))
    restored = pl.col(pl.String).str.replace(f"(?s)^'({_FORMULA})", "$1")
    return pl.DataFrame(columns).with_columns(restored)
