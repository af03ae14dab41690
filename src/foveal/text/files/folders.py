"""Finds the documents in a folder."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from foveal.errors import InputError
from foveal.text.files.formats import is_document
from foveal.text.files.limits import MAX_NESTING


def walk(
    folder: Path, leave_out: Callable[[Path], bool], above: tuple[str, ...] = ()
) -> Iterator[Path]:
    """The documents under `folder`, in the order of their names, less what `leave_out` picks.

    Links to folders are followed, unless they lead back up. A folder that cannot be listed is
    yielded itself, so that reading it reports the fault.
    """
    real = os.path.realpath(folder)
    if real in above:
        return
    if len(above) > MAX_NESTING:
        raise InputError(f"{above[0]}: has folders nested over {MAX_NESTING} deep")
    try:
        names = sorted(os.listdir(folder))  # noqa: PTH208 (names take less memory than paths)
    except OSError:
        yield folder
        return
    for name in names:
        path = folder / name
        if is_folder(path):
            if not leave_out(path):
                yield from walk(path, leave_out, (*above, real))
        elif is_document(name) and not leave_out(path):
            yield path


def is_folder(path: str | os.PathLike[str]) -> bool:
    """Like `Path.is_dir`, but False for a path that is forbidden or too long, where that raises."""
    return os.path.isdir(path)  # noqa: PTH112


def find_documents(folder: Path) -> Iterator[Path]:
    """The documents under `folder`, without hidden ones. Raises `InputError` if there is none."""
    path = None
    for path in walk(folder, lambda path: path.name.startswith(".")):
        yield path
    if path is None:
        raise InputError(f"{folder}: holds no .txt, .md, .rst, .html, .docx or .pdf file")
