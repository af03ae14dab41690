"""The prose of a document, and where each part of it came from."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

_RUN = re.compile(r"\S+(?: \S+)*")
_SENTENCE_END = re.compile(r"(?<!\bvs)(?<!\betc)(?<!\.\w)[.!?][\"'”’)]?$")
_CLOSING_MARKS = tuple(".,;:!?)")


class Position(NamedTuple):
    """A place in a text file. Both count from 1, and a column is one character."""

    line: int
    column: int


class Comment(NamedTuple):
    """A comment of the source, which stood before `offset` in the prose."""

    offset: int
    text: str


def line_starts(source: str) -> list[int]:
    """The offset of each line of `source`."""
    return [0, *(end.end() for end in re.finditer("\n", source))]


@dataclass(frozen=True)
class Prose:
    """What a reader returns.

    `anchors` pairs offsets of `text` with offsets of `source`, in the order of `text`; from one
    anchor to the next, the two run in step. Word and PDF files have no `source`. `unread` names
    any part of the file that may hold prose but could not be read.
    """

    text: str
    source: str | None = None
    anchors: Sequence[tuple[int, int]] = ((0, 0),)
    comments: Sequence[Comment] = ()
    unread: str | None = None

    def locate(self, offset: int) -> Position | None:
        """Where `text[offset]` stands in the source, if the source is a text file."""
        if self.source is None:
            return None
        start, origin = self.anchors[bisect_right(self.anchors, offset, key=lambda a: a[0]) - 1]
        origin += offset - start
        line = bisect_right(self._line_starts, origin)
        return Position(line, origin - self._line_starts[line - 1] + 1)

    @cached_property
    def _line_starts(self) -> list[int]:
        return line_starts(self.source or "")


class ProseBuilder:
    """Collects the pieces of text that a reader finds, and spaces them alike for every format."""

    def __init__(self) -> None:
        self.in_heading = False
        self._comments: list[Comment] = []
        self.restart()

    def restart(self) -> None:
        """Forget the text so far."""
        self._pieces: list[str] = []
        self._anchors = [(0, 0)]
        self._comments = [Comment(0, comment.text) for comment in self._comments]
        self._length = 0
        self._gap = ""
        self._after_omission = False
        self._has_body = False

    def add(self, text: str, origin: int = 0) -> None:
        """Add `text`, which starts at `origin` in the source. Its white space becomes one space."""
        end = 0
        for run in _RUN.finditer(text):
            if run.start() > end:
                self._gap = self._gap or " "
            if self._after_omission and run[0].startswith(_CLOSING_MARKS):
                opens_block = self._gap == "\n\n" or not self._pieces
                if opens_block or (run[0][0] == "," and self._pieces[-1].endswith(",")):
                    rest = text[run.start() :].lstrip("".join(_CLOSING_MARKS))
                    self._after_omission = False  # the mark went with the code
                    self.add(rest, origin + len(text) - len(rest))
                    return
                self._gap = self._gap.strip(" ")
            gap = self._gap if self._pieces else ""
            self._anchors.append((self._length + len(gap), origin + run.start()))
            self._pieces.append(gap + run[0])
            self._length += len(gap) + len(run[0])
            self._has_body |= not self.in_heading or run[0].endswith(".")
            self._gap, self._after_omission, end = "", False, run.end()
        if end < len(text):
            self._gap = self._gap or " "

    def omit(self) -> None:
        """Note that code or a formula was left out of a sentence here."""
        self._after_omission = True
        # With its first word gone, a sentence would read as the rest of the one before.
        if self._gap and _SENTENCE_END.search("".join(p[-8:] for p in self._pieces[-3:])):
            self.end_block()

    def end_line(self) -> None:
        """Break the line. Two breaks in a row end the block."""
        self._gap = "\n\n" if "\n" in self._gap else "\n"

    def end_block(self) -> None:
        """End a paragraph, heading, list item or table cell."""
        self._gap = "\n\n"

    def comment(self, text: str) -> None:
        """Note a comment of the source."""
        self._comments.append(Comment(self._length, text.strip()))

    def finish(self, source: str | None = None, unread: str | None = None) -> Prose:
        """The prose so far. Headings with no text under them are not prose."""
        if not self._has_body:
            self.restart()
        return Prose("".join(self._pieces), source, self._anchors, self._comments, unread)
