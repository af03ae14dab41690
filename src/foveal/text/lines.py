"""Tells the line breaks that end a paragraph from those that only wrap it."""

import re
from itertools import pairwise
from typing import NamedTuple

LINE_BREAK = re.compile("\r\n|[\n\r\v\f\x85\u2028\u2029]")
ITEM_NUMBER = r"\d{1,2}|[a-h]|[ivx]{1,4}"

_MARKER = re.compile(rf"\s*(?:[-*+•◦▪‣]|#{{1,6}}|\(?(?:{ITEM_NUMBER})[.)])\s")
_NARROWEST_WRAP = 28  # below this, only a line that goes on in lower case shows wrapping
_WIDEST_WRAP = 200
_FULL = 0.85  # proportional fonts wrap at uneven character counts


class _Line(NamedTuple):
    first_word: int
    text: str
    finished: bool  # it ends a sentence
    lower: bool  # its first word is in lower case


def paragraph_starts(parts: list[str], line_starts: list[int], stops: set[int]) -> set[int]:
    """The words that open a paragraph, other than the first.

    `parts` are the text before the first word, and then three for each word: itself, its gap and
    an empty string. `line_starts` are the words that follow a line break, and `stops` those that
    follow the punctuation that ends a sentence. A blank line ends a paragraph, unless the
    text is double-spaced.
    """
    starts: set[int] = set()
    block: list[_Line] = []
    words = len(parts) // 3
    lead = LINE_BREAK.split(parts[0])[-1]
    spacing = 2 if _is_double_spaced(parts, line_starts, stops) else 1
    for first, stop in pairwise([0, *line_starts, words]):
        last = stop == words
        gap = LINE_BREAK.split(parts[3 * stop - 1])
        ends_block = last or len(gap) > spacing + 1
        if ends_block and not block:
            starts.add(first)
        else:
            # A word broken over two lines hides a break, so one entry can hold several lines.
            line = (lead + "".join(parts[3 * first + 1 : 3 * stop - 1]) + gap[0]).rstrip()
            finished = stop in stops or (last and any(mark in gap[0] for mark in ".!?"))
            block.append(_Line(first, line, finished, parts[3 * first + 1][0].islower()))
            if ends_block:
                starts.update(_starts_in_block(block))
                block = []
        lead = gap[-1]
    return starts - {0}


def _is_double_spaced(parts: list[str], line_starts: list[int], stops: set[int]) -> bool:
    """Whether a blank line follows every line, and sentences run on from lines that are full.

    The items of a list may also start in lower case, but their lengths vary.
    """
    run_on = [n for n in line_starts if n not in stops and parts[3 * n + 1][0].islower()]
    if 3 * len(run_on) < len(line_starts) or stops.issubset(line_starts):
        return False
    if any(len(LINE_BREAK.findall(parts[3 * n - 1])) < 2 for n in line_starts):
        return False
    widths = {
        stop: sum(map(len, parts[3 * first + 1 : 3 * stop - 1]))
        for first, stop in pairwise([0, *line_starts, len(parts) // 3])
    }
    width = max(widths.values())
    return _NARROWEST_WRAP <= width <= _WIDEST_WRAP and all(
        widths[n] + len(parts[3 * n + 1]) + 2 > _FULL * width for n in run_on
    )


def _starts_in_block(lines: list[_Line]) -> list[int]:
    """The paragraph starts among lines that have no blank line between them."""
    width = max(len(part) for line in lines for part in line.text.splitlines())
    punctuated = any(line.finished for line in lines)
    if not punctuated and width < _NARROWEST_WRAP and not any("." in line.text for line in lines):
        return [line.first_word for line in lines]  # a bare list

    def is_full(line: _Line, following: _Line) -> bool:
        length = len(line.text.splitlines()[-1])
        return length + 1 + len(following.text.split(maxsplit=1)[0]) > _FULL * width

    open_ends = [(a, b) for a, b in pairwise(lines) if not a.finished and is_full(a, b)]
    wrapped = width <= _WIDEST_WRAP and any(
        not _MARKER.match(b.text) and (b.lower or (punctuated and width >= _NARROWEST_WRAP))
        for _, b in open_ends
    )
    opener = lines[0]
    starts = [opener.first_word]
    for line, following in pairwise(lines):
        goes_on = wrapped and is_full(line, following)
        if _MARKER.match(following.text):
            goes_on &= not (line.finished or line.text.endswith(":") or _MARKER.match(opener.text))
        elif not line.finished:
            goes_on |= following.lower or line.text.endswith((",", ";"))
        if not goes_on:
            opener = following
            starts.append(opener.first_word)
    return starts
