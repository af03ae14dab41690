"""The prose of a document, and where each part of it came from."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Prose:
    """What a reader returns."""

    text: str
