"""Finds the documents in a folder."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from foveal.errors import InputError
from foveal.text.files.formats import is_document


def walk(folder: Path, leave_out: Callable[[Path], bool]) -> Iterator[Path]:
    """The files under `folder`, in the order of their names, less those that `leave_out` picks.

    Links to folders are followed, each folder once. A folder that cannot be listed is yielded
    itself, so that reading it reports the fault.
    """
    pending, seen = [folder], set()
    while pending:
        path = pending.pop()
        try:
            if not path.is_dir():
                yield path
            elif (real := os.path.realpath(path)) not in seen:
                seen.add(real)
                children = sorted(path.iterdir(), key=lambda child: child.name)
                pending += reversed([child for child in children if not leave_out(child)])
        except OSError:
            yield path


def find_documents(folder: Path) -> list[Path]:
    """The documents under `folder`, without hidden ones. Raises `InputError` if there is none."""
    found = [
        path
        for path in walk(folder, lambda path: path.name.startswith("."))
        if is_document(path.name) or os.path.isdir(path)  # noqa: PTH112 (never raises)
    ]
    if not found:
        raise InputError(f"{folder}: holds no .txt, .md, .rst, .html, .docx or .pdf file")
    return found
