"""CSV and its kin. Every cell stays text, so `007` stays `007`."""

import csv
from collections import deque
from collections.abc import Iterator
from pathlib import Path

from foveal.batch.sources.base import (
    MAX_LINE_CHARACTERS,
    Row,
    Source,
    find_column,
    open_lines,
    require_column,
)
from foveal.batch.tasks import Document
from foveal.errors import InputError
from foveal.text.tables import Layout, sniff

_HEAD_CHARACTERS = 1 << 20


class Delimited(Source):
    """A table with commas, semicolons, tabs or bars between its cells, and perhaps a title."""

    def __init__(self, path: Path, text_column: str, encoding: str | None) -> None:
        self._path, self._encoding = path, encoding
        with open_lines(path, encoding) as lines:
            head = []
            room = _HEAD_CHARACTERS
            while room > 0 and (line := next(lines, "")):
                head.append(line)
                room -= len(line)
        self._layout = _find_layout(path, "".join(head), text_column)
        self.columns = self._layout.names
        self._text = require_column(path, self.columns, text_column)
        self._header = next(self._records())[1][: len(self.columns)]
        self.count = sum(1 for _ in self.rows())

    def header(self) -> list[str]:
        return self._header

    def rows(self) -> Iterator[Row]:
        width, blank_lines = len(self.columns), 0
        records = self._records()
        next(records)  # the header
        for line, cells, problem in records:
            if len(cells) <= 1 and not "".join(cells).strip() and (width > 1 or not cells):
                blank_lines += 1
                continue
            if width == 1:  # where a blank line is how a spreadsheet saves an empty cell
                yield from [Row(Document(), [""])] * blank_lines
            blank_lines = 0
            if any(cells[width:]) or len(cells) <= self._text:
                problem = problem or f"{len(cells)} cells under {width} column names"
            if any(cells[width:]):  # the last column takes what is over, so nothing is lost
                cells[width - 1] = self._layout.separator.join(cells[width - 1 :])
            fitted = [*cells[:width], *[None] * (width - len(cells))]
            if problem:
                yield Row(Document(problem=f"line {line}: {problem}"), fitted)
            else:
                yield Row(Document.of_cell(cells[self._text]), fitted)

    def _records(self) -> Iterator[tuple[int, list[str], str]]:
        """From the header on: each record's line number, its cells, and any fault in its quotes."""
        separator = self._layout.separator
        csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))
        with open_lines(self._path, self._encoding) as lines:
            for _ in range(self._layout.header_line):
                next(lines)
            feed = _Feed(lines)
            reader = csv.reader(feed, delimiter=separator, strict=True)
            number = self._layout.header_line + 1
            while True:
                problem = ""
                try:
                    cells = next(reader)
                    if len(cells) > len(self.columns):  # typed as: 1, "Yes, I do."
                        spaced = csv.reader(feed.taken, delimiter=separator, skipinitialspace=True)
                        cells = min(cells, next(spaced), key=len)
                except StopIteration:
                    return
                except csv.Error:
                    # Quotes that are not CSV's, as in: "Stop!" she said. Take the line as it is,
                    # so that one which is never closed does not swallow the rows after it.
                    if feed.keep_first() and separator != "\t":
                        problem = "a quotation mark is not closed"
                    cells = feed.taken[0].rstrip("\r\n").split(separator)
                yield number, cells, problem
                number += feed.forget()


class _Feed:
    """Lines for `csv.reader`. It remembers those of the present record, to give them back."""

    def __init__(self, lines: Iterator[str]) -> None:
        self.taken: list[str] = []
        self._lines = lines
        self._returned: deque[str] = deque()

    def __iter__(self) -> "_Feed":
        return self

    def __next__(self) -> str:
        self.taken.append(self._returned.popleft() if self._returned else next(self._lines))
        return self.taken[-1]

    def keep_first(self) -> bool:
        """Give back all lines but the first. Returns whether that leaves a quote open."""
        self._returned.extendleft(reversed(self.taken[1:]))
        del self.taken[1:]
        return self.taken[0].count('"') % 2 == 1

    def forget(self) -> int:
        """Start a new record. Returns the number of lines in the last."""
        count, self.taken = len(self.taken), []
        return count


def _find_layout(path: Path, head: str, text_column: str) -> Layout:
    plain, guided = sniff(head), sniff(head, [text_column])
    if plain is None or guided is None:
        raise InputError(f"{path} is empty")
    # A cell that says "text", in a row under a header of the same width, is no header itself.
    below_header = (
        plain.header_line < guided.header_line
        and len(plain.names) == len(guided.names) > 1
        and find_column(plain.names, text_column) is None
    )
    return plain if below_header else guided
