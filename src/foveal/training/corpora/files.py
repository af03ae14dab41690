"""Opening the files of a data folder."""

import glob
import gzip
import io
from pathlib import Path
from typing import Any

import polars as pl

from foveal.errors import InputError


def corpus_file(data: Path, name: str) -> Path:
    """The path of `name` in the data folder, which must exist."""
    path = data / name
    if not path.exists():
        raise InputError(f"{path} is missing; see docs/training.md for the data folder's layout")
    return path


def files_under(folder: Path) -> list[Path]:
    """The files in a folder at any depth, through links, without hidden ones."""
    names = glob.glob("**", root_dir=folder, recursive=True)  # noqa: PTH207 (rglob skips links)
    return [folder / name for name in sorted(names) if (folder / name).is_file()]


def read_bytes(path: Path) -> bytes:
    """The contents of a file, unpacked if it is gzipped."""
    return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()


def read_columns(
    source: Path,
    columns: dict[str, type],
    encoding: str = "utf-8",
    header: bool = True,
    **options: Any,
) -> pl.DataFrame:
    """These columns of a table, as `str`, `float` or `int`. Only numbers can be missing."""
    try:
        if source.suffix == ".xlsx":
            table = pl.read_excel(source, columns=list(columns), infer_schema_length=0)
        else:
            text = io.StringIO(read_bytes(source).decode(encoding), newline=None).read()
            names: dict[str, Any] = {"columns" if header else "new_columns": list(columns)}
            table = pl.read_csv(
                text.encode(), has_header=header, infer_schema=False, **names, **options
            )
        return table.select(
            pl.col(name).fill_null("")
            if kind is str
            else pl.col(name).replace(["NA", "#N/A", ""], None).cast(float).cast(kind)
            for name, kind in columns.items()
        )
    except (pl.exceptions.PolarsError, UnicodeError, gzip.BadGzipFile, EOFError) as error:
        raise InputError(f"{source}: {str(error).splitlines()[0]}") from error
