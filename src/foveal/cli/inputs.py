"""Turns a command's FILE… arguments into named texts."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from textwrap import shorten
from typing import Annotated, NamedTuple

import typer

from foveal.cli.output import print_error
from foveal.errors import InputError
from foveal.text.files import MAX_FILE_BYTES, Prose, find_documents, prose_of, read_prose, read_text
from foveal.text.files.decoding import check_encoding
from foveal.text.files.folders import is_folder

STANDARD_INPUT = "-"


def _known_encoding(name: str | None) -> str | None:
    return name and check_encoding(name)


Files = Annotated[
    list[Path],
    typer.Argument(
        metavar="FILE...",
        help="Text, Markdown, reStructuredText, HTML, Word or PDF files, or folders of them. "
        "- is standard input.",
        readable=False,  # one bad file must not stop the others
        show_default=False,
    ),
]
Encoding = Annotated[
    str | None,
    typer.Option(
        "--encoding",
        metavar="NAME",
        help="The encoding of text files, if it is not Unicode or Windows-1252.",
        callback=_known_encoding,
    ),
]


class NamedText(NamedTuple):
    """A document's prose, and the path that the user knows it by."""

    name: str
    text: str


def read_argument(path: Path, encoding: str | None = None) -> Prose:
    """The prose of a file, or of standard input for `-`."""
    if str(path) == STANDARD_INPUT:
        if sys.stdin is None:
            raise InputError("-: standard input is closed")
        return prose_of(sys.stdin.buffer.read(MAX_FILE_BYTES + 1), STANDARD_INPUT, encoding)
    if " " in str(path) and not path.suffix[1:].isalnum() and not os.path.lexists(path):
        raise InputError(
            f"{shorten(str(path), 60)}: no such file; to give the text itself, "
            f"send it to standard input and name that as {STANDARD_INPUT}"
        )
    return read_prose(path, encoding)


def read_together(paths: Sequence[Path], encoding: str | None = None) -> list[NamedText]:
    """One text for each argument, of a command that needs them all."""
    if list(map(str, paths)).count(STANDARD_INPUT) > 1:
        raise InputError("only one of the two texts can come from standard input")
    return [read_input(path, encoding) for path in paths]


def read_input(path: Path, encoding: str | None = None) -> NamedText:
    """One argument as one text. Raises `InputError` if it cannot be read."""
    if is_folder(path):
        return NamedText(str(path), read_text(path, encoding))
    prose = read_argument(path, encoding)
    if prose.unread:
        print_error(InputError(f"{path}: {prose.unread}"))
    return NamedText(str(path), prose.text)


@contextmanager
def read_inputs(
    paths: Iterable[Path], encoding: str | None = None
) -> Iterator[Iterator[NamedText]]:
    """The documents of all arguments, each read when it is asked for.

    A bad file gets one line on standard error, the others go on, and leaving the block then ends
    the command with exit 2:

        with read_inputs(files, encoding) as texts:
            for name, text in texts:
                ...
    """
    failed = False

    def texts(paths: Iterable[Path], open_folders: bool) -> Iterator[NamedText]:
        nonlocal failed
        for path in paths:
            try:
                if open_folders and is_folder(path):
                    yield from texts(find_documents(path), open_folders=False)
                else:
                    yield read_input(path, encoding)
            except InputError as error:
                print_error(error)
                failed = True

    yield texts(paths, open_folders=True)
    if failed:
        raise typer.Exit(2)
