"""Text to paragraphs, sentences and words, with offsets into the string that was passed in."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, chain, pairwise
from typing import NamedTuple

from foveal.errors import InputError
from foveal.text.lines import ITEM_NUMBER, LINE_BREAK, paragraph_starts
from foveal.text.memo import Memo
from foveal.text.normalize import APOSTROPHES, HYPHENS, INVISIBLE

MAX_CHARACTERS = 10_000_000

# No group is possessive, as `re` gets that wrong before Python 3.11.5.
_RUN = rf"[^\W_]++(?:[\u0300-\u036f{INVISIBLE}]++[^\W_]*+)*"
_JOINT = (
    rf"[{HYPHENS}{APOSTROPHES}/@&]|_++"
    # app.toml is one word; "ended.Then" and "Max.i love" lost a space.
    r"|\.(?![A-Z][a-z]|I\b|(?:i|it|he|she|we|they|the|then|but|and|my) )"
    r"|(?<=\d)[,:](?=\d)"
    rf"|[{HYPHENS}\u00ad][ \t]*+(?:\r\n?|\n)[ \t]*+"  # a word broken at the end of a line
    r"|(?<=\u00ad)(?:\r\n?|\n)"
)
_WORD = re.compile(
    r"([A-Za-z]++(?= )|[A-Za-z]++(?=[,.]\s)"  # the commonest kinds first, for speed alone
    r"|(?:[A-Za-z]\.){2,6}(?!\w)"
    r"""|https?://[^\s<>"“”]{0,2000}[\w/]"""
    rf"|{_RUN}(?:(?:{_JOINT}){_RUN})*)"
    r"([\W_]*+)"  # its gap
)
_INITIALS = re.compile(r"\.[A-Za-z]\.")
_FULL_STOPS = frozenset([".", ". ", ".\n", ".\n\n"])

_CLOSERS = "\"'”’»)]*_"
_STOP = re.compile(rf"[.!?…。]++(?: \.(?!\S))*[{re.escape(_CLOSERS)}]*+")
_EMOJI = re.compile("[\u2600-\u27bf\U0001f300-\U0001faff]")
_PICTURE = "🙂"  # stands for any emoji, which in chat can take the place of a full stop
_ITEM_NUMBER = re.compile(ITEM_NUMBER)
_UNBROKEN = re.compile(r"\S*")

# Never the end of a sentence; then the end of one only before a likely opener.
_LEADING = frozenset(
    "mr mrs ms messrs mme mlle dr prof rev hon gen col capt lt sgt gov sen rep pres mt ft "
    "vs v cf viz e.g. i.e. approx ca".split()
)
_TRAILING = frozenset(
    "st jr sr etc inc ltd co corp bros al ave rd blvd dept esq ph.d eds lb lbs oz sq spp sp "
    "jan feb apr aug sep sept oct nov dec".split()
)
_BEFORE_NUMBER = frozenset("no nos fig figs vol vols p pp ch chap sec eq art ref c mar".split())
_OPENERS = frozenset(
    "a after all also an and as at but for he her his how however i if in it its many most my "
    "now on our she so some that the their then there these they this those we what when where "
    "while who why yet you".split()
)


class SentenceSpan(NamedTuple):
    """Where a sentence lies: in the text, among paragraphs, and in `Segments.words`."""

    start: int
    end: int
    paragraph: int
    first_word: int
    stop_word: int


@dataclass
class Segments:
    """A text with its words and sentences. Each word is in one sentence.

    Offsets are worked out on first use, since a text's scores need none.
    """

    text: str
    lead: str  # what comes before the first word
    tokens: list[str]  # the words
    gaps: list[str]  # what follows each word, up to the next
    bounds: list[int]  # the first word of each sentence, and then the number of words
    paragraph_starts: set[int]  # the first word of each paragraph but the first

    def tail(self, stop: int) -> str:
        """The punctuation that closes the sentence whose words end at `stop`."""
        gap = self.gaps[stop - 1]
        return "." if gap in _FULL_STOPS else gap[: _tail_length(gap, stop == len(self.tokens))]

    @cached_property
    def edges(self) -> list[int]:
        """The start and the end of each word in turn."""
        parts = chain.from_iterable(zip([self.lead, *self.gaps], self.tokens, strict=False))
        return list(accumulate(map(len, parts)))

    @cached_property
    def words(self) -> list[tuple[int, int]]:
        """The (start, end) of each word."""
        return list(zip(self.edges[::2], self.edges[1::2], strict=True))

    @cached_property
    def sentences(self) -> list[SentenceSpan]:
        text, edges = self.text, self.edges
        sentences = []
        paragraph = end = 0
        for first, stop in pairwise(self.bounds):
            paragraph += first in self.paragraph_starts
            start = edges[2 * first]
            while start > end and not text[start - 1].isspace() and text[start - 1] != "\ufeff":
                start -= 1
            end = edges[2 * stop - 1] + len(self.tail(stop))
            sentences.append(SentenceSpan(start, end, paragraph, first, stop))
        return sentences


def segment(text: str) -> Segments:
    """Find the words, sentences and paragraphs of `text`.

    A word is what a reader's eye treats as one ("didn't", "half-baked", "3.5"), without the
    punctuation around it. A sentence includes its punctuation, and never crosses a paragraph.
    """
    if not isinstance(text, str):
        raise TypeError(f"expected a str, got {type(text).__name__}")
    if len(text) > MAX_CHARACTERS:
        raise InputError(
            f"the text has {len(text):,} characters and the limit is {MAX_CHARACTERS:,}; split it"
        )
    parts = _WORD.split(text)
    lead, tokens, gaps = parts[0], parts[1::3], parts[2::3]
    if not tokens:
        return Segments(text, lead, [], [], [0], set())

    # All three hold the index of the word that follows. Most gaps need no closer look.
    marked = [n for n, gap in enumerate(gaps[:-1], 1) if gap != " " and gap != ", "]
    if _INITIALS.search(text):
        dotted = (n for n, word in enumerate(tokens[:-1], 1) if word[-1] == ".")
        marked = sorted({*marked, *dotted})
    stops: set[int] = set()
    line_starts: list[int] = []
    for index in marked:
        word, gap = tokens[index - 1], gaps[index - 1]
        breaks_line, stop = _read_gap(gap)
        if breaks_line:
            line_starts.append(index)
        if (stop is None or stop.mark == _PICTURE) and word[-1] == ".":
            _, stop = _read_gap("." + gap)
        if stop:
            opens = index == 1 or index - 1 in stops or index - 1 in line_starts[-2:]
            if _ends_sentence(word, stop, tokens[index], opens):
                stops.add(index)
    paragraphs = paragraph_starts(parts, line_starts, stops) if line_starts else set()
    bounds = [0, *sorted(stops | paragraphs), len(tokens)]
    return Segments(text, lead, tokens, gaps, bounds, paragraphs)


class _Stop(NamedTuple):
    """Punctuation that may end a sentence."""

    mark: str
    touches_word: bool
    touches_next: bool


def _gap(gap: str) -> tuple[bool, _Stop | None]:
    """Whether `gap` breaks the line, and its stop."""
    breaks_line = bool(LINE_BREAK.search(gap))
    stop = _STOP.search(gap)
    if stop is None and _EMOJI.search(gap):
        return breaks_line, _Stop(_PICTURE, False, False)
    if stop is None or gap[stop.end() :].lstrip().startswith((",", ";", ":")):
        return breaks_line, None
    return breaks_line, _Stop(stop.group(), stop.start() == 0, stop.end() == len(gap))


_read_gap = Memo(_gap).__getitem__


def _ends_sentence(word: str, stop: _Stop, following: str, word_opens: bool) -> bool:
    """Whether `stop`, between `word` and `following`, ends a sentence."""
    if stop.mark == _PICTURE:
        return following[0].isupper() and following.lower() in _OPENERS
    if stop.touches_next and not (following[0].isupper() or following in _OPENERS):
        return False  # as in " .5" or " .com"
    if stop.mark != ".":
        # '"Stop!" she said' and "well... maybe" go on; a learner's "why? because" does not.
        return not following[0].islower() or stop.mark[-1] in "?!"
    if not stop.touches_word:
        return True
    key = word.lower()
    if key in _LEADING or (key in _BEFORE_NUMBER and following[0].isdigit()):
        return False
    if word_opens and _ITEM_NUMBER.fullmatch(word):
        return False  # the number of a list item
    if key[-1] == "." or key in _TRAILING or (len(word) == 1 and word.isupper() and word != "I"):
        return following[0].isupper() and following.lower() in _OPENERS
    return True


def _tail_length(gap: str, last: bool) -> int:
    """How much of the `gap` after a sentence's last word belongs to that sentence."""
    line = LINE_BREAK.split(gap, maxsplit=1)[0]
    stop = _STOP.search(line)
    if stop and not last and len(gap.split(maxsplit=1)[0]) == len(gap):
        return stop.end()  # no space before the next sentence
    unbroken = _UNBROKEN.match(line, stop.end() if stop else 0)
    return unbroken.end() if unbroken else 0
