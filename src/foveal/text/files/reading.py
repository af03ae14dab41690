"""Opens a file, holds it to the limits, and hands it to its format's reader."""

import os
import re
from importlib import import_module
from pathlib import Path

from foveal.errors import InputError
from foveal.text.files.decoding import decode
from foveal.text.files.folders import find_documents, is_folder
from foveal.text.files.formats import BINARY_FORMATS, format_of
from foveal.text.files.limits import MAX_CHARACTERS, MAX_FILE_BYTES
from foveal.text.files.prose import Prose

_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")  # in text that was saved or piped from a terminal
_TOO_LARGE = f"is over the limit of {MAX_FILE_BYTES // 1_000_000} MB; split it"


def read_text(path: str | os.PathLike[str], encoding: str | None = None) -> str:
    """The prose of a .txt, .md, .rst, .html, .docx or .pdf file, or of a folder of them.

    Paragraphs, headings and list items are set off by blank lines. A file with any other suffix
    is read as plain text. Raises `InputError` for a missing, binary, damaged or oversized file.
    """
    paths = find_documents(Path(path)) if is_folder(path) else [Path(path)]
    return "\n\n".join(read_prose(each, encoding).text for each in paths)


def read_prose(path: Path, encoding: str | None = None) -> Prose:
    """The prose of one file, with its places in the source."""
    return prose_of(load_bytes(path), str(path), encoding)


def load_bytes(path: Path) -> bytes:
    """A file's bytes, if it is within the limit."""
    try:
        with path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size  # 0 for a pipe
            if size > MAX_FILE_BYTES:
                raise InputError(f"{path}: {_TOO_LARGE}")
            return file.read() if size else file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def prose_of(data: bytes, name: str, encoding: str | None = None) -> Prose:
    """The prose of a file's bytes, with its places in the source."""
    try:
        if len(data) > MAX_FILE_BYTES:
            raise InputError(_TOO_LARGE)
        kind = format_of(name, data)
        reader = import_module(f"{__package__}.{kind}")
        prose: Prose = reader.read(data if kind in BINARY_FORMATS else _source(data, encoding))
        _check_length(prose.text)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    except RecursionError:
        raise InputError(f"{name}: is nested too deeply to read") from None
    return prose


def _source(data: bytes, encoding: str | None) -> str:
    source = decode(data, encoding).replace("\r\n", "\n").replace("\r", "\n")
    _check_length(source)
    return _COLOUR_CODE.sub("", source)


def _check_length(text: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise InputError(
            f"has {len(text):,} characters, over the limit of {MAX_CHARACTERS:,}; split it"
        )
