"""Plain text, which is all prose."""

from foveal.text.files.prose import Prose


def read(source: str) -> Prose:
    """`source` as it stands, less the end-of-file mark of old Windows tools."""
    return Prose(source.removesuffix("\x1a"), source)
