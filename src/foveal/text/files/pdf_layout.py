"""Makes paragraphs of a PDF's lines, since the file records only where each character is drawn.

Lengths are in points, and thresholds in multiples of a line's type size.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from foveal.text.files.prose import ProseBuilder

_HYPHEN = "\ufffe"  # PDFium's mark for a hyphen at the end of a line
_PAGE_NUMBER = re.compile(
    r"\W*((page|p\.) ?)?(\d{1,4}|(?=[ivx])x{0,3}(i[xv]|v?i{0,3}))( ?(of|/) ?\d+)?[^\w.]*",
    re.IGNORECASE,
)
_CONTENTS_ENTRY = re.compile(r"(\. ?){5}\s*\w{1,5}$")
_BULLETS = re.compile("[•◦▪▫■□●○‣⁃∙·➢➤►✓\ue000-\uf8ff]+")  # Word's are in a private-use font
_LIST_MARKER = re.compile(r"[-–*o]|\(?(\d{1,3}|[a-z]|[ivx]+)[.)]")
_STOP = re.compile(r"[.!?:…][\"'”’)\]]*$")
_LETTERS = re.compile(r"[^\W\d_]+")


class Word(NamedTuple):
    """`left` and `right` are the origins of its first and last characters."""

    text: str
    left: float
    right: float
    bold: bool
    code: bool
    ending: str  # the sentence's own punctuation after a word of code


@dataclass
class Line:
    """`depth` is the baseline's distance from the top, and `place` that as a share of the page."""

    words: list[Word]
    depth: float
    size: float
    place: float
    margin: float = 0.0  # where the longest line of its column ends

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def left(self) -> float:
        return self.words[0].left

    @property
    def right(self) -> float:
        return self.words[-1].right

    @property
    def bold(self) -> bool:
        return all(word.bold for word in self.words)


def write_paragraphs(pages: list[list[Line]], builder: ProseBuilder) -> None:
    """Add the prose of all pages to `builder`."""
    leading = _usual_leading(pages)
    pages = _without_running_heads(pages, leading)
    lines = [cell for page in pages for line in _with_margins(page) for cell in _cells(line)]
    words = [word for line in lines for word in line.words]
    typewritten = sum(word.code for word in words) > 0.8 * len(words)
    spellings = {word.text.lower().strip(".,;:!?()“”\"'") for word in words}
    before = None
    for line, after in zip(lines, [*lines[1:], None], strict=False):
        if before is None or _starts_paragraph(before, line, leading):
            builder.end_block()
            marked = _LIST_MARKER.fullmatch(line.words[0].text) and len(line.words) > 1
        else:
            marked = False
        for word in line.words[bool(marked) :]:
            if word.code and not typewritten:
                builder.omit()
                builder.add(f"{word.ending} ")
            elif word.text.endswith(_HYPHEN):
                rest = after.words[0].text if after else ""
                builder.add(word.text[:-1] + "-" * _is_compound(word.text[:-1], rest, spellings))
            else:
                builder.add(_BULLETS.sub("", word.text) + " " * (not _runs_on(word, line)))
        before = line


def _runs_on(word: Word, line: Line) -> bool:
    """Whether the line was broken after a hyphen or a closed dash, where no space belongs."""
    return word is line.words[-1] and re.search(r"\w[-‐–—]$", word.text) is not None


def _usual_leading(pages: list[list[Line]]) -> float:
    """The distance between two lines of a paragraph, in type sizes."""
    steps = Counter(
        round((below.depth - above.depth) / above.size, 1)
        for page in pages
        for above, below in pairwise(page)
        if 0.5 < (below.depth - above.depth) / above.size < 3
        and below.text[0].islower()  # so the two are likely to share a sentence
        and not _STOP.search(above.text)
    )
    return steps.most_common(1)[0][0] if steps else 1.3


def _without_running_heads(pages: list[list[Line]], leading: float) -> list[list[Line]]:
    """Drop page numbers, entries of the contents, and what recurs above or below the text."""

    def key(line: Line) -> tuple[str, int]:
        return re.sub(r"\d+", "", line.text).strip(), round(line.place * 20)

    outer = [list(_outer_lines(page, leading)) for page in pages]
    counts = Counter(each for lines in outer for each in {key(line) for line in lines})
    sizes = Counter(round(line.size) for page in pages for line in page for _ in line.words)
    body_size = max(sizes, key=sizes.__getitem__, default=0)
    kept = []
    for page, candidates in zip(pages, outer, strict=True):
        dropped = {
            id(line)
            for line in candidates
            if (counts[key(line)] > 1 and line.size < 1.15 * body_size)
            or (not 0.05 < line.place < 0.95 and line.size < 0.9 * body_size)
        }
        ends = sorted(page, key=lambda line: line.depth)
        numbered = (*ends[:1], *ends[-1:], *candidates)
        dropped |= {id(line) for line in numbered if _PAGE_NUMBER.fullmatch(line.text)}
        kept.append(
            [x for x in page if id(x) not in dropped and not _CONTENTS_ENTRY.search(x.text)]
        )
    return kept


def _outer_lines(page: list[Line], leading: float) -> Iterator[Line]:
    """Up to three lines in the top margin and in the bottom one, if a gap sets them apart."""
    downwards = sorted(page, key=lambda line: line.depth)
    for lines in (downwards, downwards[::-1]):
        for count, line in enumerate(lines[:3], 1):
            if 0.12 < line.place < 0.88:
                break
            gap = abs(lines[count].depth - line.depth) if count < len(lines) else None
            if gap is None or gap > 1.3 * leading * line.size:
                yield from lines[:count]
                break


def _with_margins(page: list[Line]) -> list[Line]:
    """Give each line the right margin of its column, which ends where the text moves up."""
    tops = [at for at, (a, b) in enumerate(pairwise(page), 1) if b.depth < a.depth - a.size]
    for start, stop in pairwise([0, *tops, len(page)]):
        for at in range(start, stop):
            nearby = page[max(start, at - 12) : min(stop, at + 13)]
            page[at].margin = max(line.right for line in nearby)
    return page


def _cells(line: Line) -> Iterator[Line]:
    """Split a line at the wide gaps between the cells of a table."""
    cuts = [
        at
        for at, (word, following) in enumerate(pairwise(line.words), 1)
        if following.left - word.right > 3 * line.size
        and not (at == 1 and _LIST_MARKER.fullmatch(word.text))
    ]
    if not cuts or (len(cuts) == len(line.words) - 1 > 0 and line.text[0].islower()):
        yield line  # a justified line of few words has wide gaps too
        return
    for start, stop in pairwise([0, *cuts, len(line.words)]):
        yield replace(line, words=line.words[start:stop], margin=float("inf"))


def _starts_paragraph(before: Line, line: Line, leading: float) -> bool:
    first = line.words[0]
    if before.text.endswith(_HYPHEN):
        return False
    if _BULLETS.match(first.text) or abs(line.size - before.size) > 0.08 * before.size:
        return True
    step = (line.depth - before.depth) / before.size
    if step > 1.2 * leading:
        return True
    stopped = _STOP.search(before.text) is not None
    room = before.margin - before.right
    had_room = room > first.right - first.left + 1.5 * before.size
    short = had_room and room > before.right - before.left
    if _LIST_MARKER.fullmatch(first.text):
        return stopped or had_room or _LIST_MARKER.fullmatch(before.words[0].text) is not None
    if first.text[0].islower():
        return short and len(before.words) <= 5 and abs(step) > 0.5
    hanging = _BULLETS.match(before.text) or _LIST_MARKER.fullmatch(before.words[0].text)
    indented = step > 0 and line.left > before.left + 0.8 * line.size and not hanging
    heading = before.bold != line.bold and (had_room or stopped)
    ragged = had_room and room > 0.4 * (before.right - before.left)
    return heading or ragged or (stopped and (had_room or indented))


def _is_compound(start: str, rest: str, spellings: set[str]) -> bool:
    """Whether a hyphen at a line's end belongs to the word ("half-baked", not "exam-ple")."""
    heads, tail = _LETTERS.findall(start), _LETTERS.match(rest)
    if not heads or not tail or (tail[0][0].isupper() and not heads[-1].isupper()):
        return True
    head, ending = heads[-1].lower(), tail[0].lower()
    if f"{head}-{ending}" in spellings or head + ending in spellings:
        return head + ending not in spellings
    from foveal.text.lexicon import load_lexicon

    return "-" in load_lexicon().spelling(f"{head}-\n{ending}")
