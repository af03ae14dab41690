"""Which reader a file needs."""

import re
from pathlib import PurePath

from foveal.errors import InputError

_READERS = {
    ".txt": "plain",
    ".md": "markdown",
    ".markdown": "markdown",
    ".mdx": "markdown",
    ".rst": "rst",
    ".html": "html",
    ".htm": "html",
    ".xhtml": "html",
    ".docx": "docx",
    ".pdf": "pdf",
}
BINARY_FORMATS = {"docx", "pdf"}

# Documents with no reader. A folder's search finds them too, so that they are refused by name
# and never passed over in silence.
_UNREADABLE = {".doc", ".odt", ".rtf", ".pages", ".epub", ".tex", ".adoc", ".asciidoc"}
_TABLES = {".csv", ".tsv", ".jsonl", ".ndjson", ".parquet", ".xlsx"}
_PAGE_START = re.compile(rb"(\xef\xbb\xbf)?\s*<(!doctype html|html)", re.IGNORECASE)


def is_document(name: str) -> bool:
    """Whether a file of this name, met in a folder, holds prose."""
    suffix = PurePath(name).suffix.lower()
    # Word keeps "~$name.docx" beside an open file, and macOS "._name" on foreign disks.
    return (suffix in _READERS or suffix in _UNREADABLE) and not name.startswith(("~$", "._"))


def format_of(name: str, data: bytes) -> str:
    """The module of this package that reads a file, by its suffix or else by how it starts."""
    suffix = ".rtf" if data.startswith(b"{\\rtf") else PurePath(name).suffix.lower()
    if suffix in _UNREADABLE:
        raise InputError(f"foveal cannot read {suffix} files; save it as .docx, .html or .txt")
    if suffix in _TABLES:
        raise InputError("is a table, not a document; foveal batch scores one row by row")
    if data.startswith(b"%PDF-"):
        return "pdf"
    if suffix in _READERS:
        return _READERS[suffix]
    if data.startswith(b"PK\x03\x04") and b"word/document" in data:
        return "docx"
    return "html" if _PAGE_START.match(data) else "plain"
