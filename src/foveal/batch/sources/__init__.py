"""The inputs of a batch, one module for each format."""

from pathlib import Path

from foveal.batch.sources.base import Source
from foveal.batch.sources.delimited import Delimited
from foveal.batch.sources.folder import Folder
from foveal.batch.sources.json_lines import JsonLines
from foveal.batch.sources.parquet import Parquet
from foveal.errors import InputError

_BY_SUFFIX: dict[str, type[Delimited | JsonLines | Parquet]] = {
    ".csv": Delimited,
    ".tsv": Delimited,
    ".txt": Delimited,  # Excel's "Unicode Text"
    ".xlsx": Delimited,
    ".jsonl": JsonLines,
    ".ndjson": JsonLines,
    ".json": JsonLines,
    ".parquet": Parquet,
}


def open_source(path: Path, text_column: str, encoding: str | None) -> Source:
    """Open an input by its suffix. Raises `InputError` if it cannot be read as a whole."""
    if path.is_dir():
        return Folder(path)
    if not path.is_file():  # a pipe could not be read twice, nor resumed
        why = "save the stream to a file first" if path.exists() else "no such file or folder"
        raise InputError(f"{path}: {why}")
    kind = _BY_SUFFIX.get(Path(path.name.lower().removesuffix(".gz")).suffix)
    if kind is None:
        raise InputError(
            f"{path}: the input must be .csv, .tsv, .xlsx, .jsonl, .parquet or a folder"
        )
    return kind(path, text_column, encoding)
