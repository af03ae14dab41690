"""Which reader a file needs."""

from pathlib import PurePath

from foveal.errors import InputError

_READERS = {
    ".txt": "plain",
    ".text": "plain",
}
BINARY_FORMATS = {"docx", "pdf"}

# Documents with no reader. A folder's search finds them too, so that they are refused by name
# and never passed over in silence.
_UNREADABLE = {".doc", ".odt", ".rtf", ".pages", ".epub", ".tex", ".adoc", ".asciidoc"}


def is_document(name: str) -> bool:
    """Whether a file of this name, met in a folder, holds prose."""
    suffix = PurePath(name).suffix.lower()
    # Word keeps "~$name.docx" beside an open file, and macOS "._name" on foreign disks.
    return (suffix in _READERS or suffix in _UNREADABLE) and not name.startswith(("~$", "._"))


def format_of(name: str, data: bytes) -> str:
    """The module of this package that reads a file, by its suffix or else by how it starts."""
    suffix = PurePath(name).suffix.lower()
    if data.startswith(b"{\\rtf"):
        suffix = ".rtf"
    if suffix in _UNREADABLE:
        raise InputError(f"foveal cannot read {suffix} files; save it as .docx, .html or .txt")
    return _READERS.get(suffix, "plain")
