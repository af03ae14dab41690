"""Sentences to the networks' inputs: word pieces, with lexical features beside them.

Training and scoring share this code. Each sentence is encoded apart from its neighbours, so its
result does not depend on the rest of the text, and can be cached.
"""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise, product
from struct import Struct
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from foveal.text.lexicon import Lexicon
from foveal.text.memo import Memo
from foveal.text.normalize import normalize
from foveal.text.segment import Segments

FEATURES = 24
# Longer sentences are cut into equal windows. At the most pieces, one still fits BERT's 512.
WINDOW_WORDS = 60
_WORD_PIECES = 6
_GAP_PIECES = 2
_WORD_LETTERS = 100

_RUNS = re.compile(r"[^\W_]+|\S")  # as BERT splits words
_MARKS = re.compile(r"""\.(?: ?\.)+|-+|[.,;:!?"'()\[\]—%$£€&]""")
_SAME_MARK = {"'": '"', "[": "(", "]": ")"}
_LONG_PAUSES = frozenset(";:—()")
_KINDS_OF_MARK = '.,;:!?"()—…%$£€&'

# The columns of `Featurizer.rows`: first the word's, then its gap's, then those of its place.
PIECES, SYLLABLES, _LEXICAL, _CAPITAL = slice(0, 6), 6, slice(7, 19), 18
_PAUSES, _MARK_PIECES, _HAS_MARK = slice(19, 21), slice(21, 23), slice(23, 39)
_PLACE, _MAY_BE_NAME = slice(39, 44), 44
_FIRST, _LAST = 39, 40  # 1 at the first and at the last word of a window
LENGTH = slice(45, 46)  # of the window, in words
# How many rows away lie the word's `NEAR` words, its window's start, and the next window's start.
OFFSETS = slice(46, 53)
NEAR = (-2, -1, 0, 1, 2)  # beyond the window's edge, the word at the edge stands in
COLUMNS = OFFSETS.stop
MEASURED = np.r_[_LEXICAL, _PAUSES, _HAS_MARK, _PLACE]  # the columns that are not ids or counts

_WORD_ROW = Struct(f"{_LEXICAL.stop}f")
_GAP_ROW = Struct(f"{_PLACE.start - _PAUSES.start}f")
_PLACE_ROW = Struct(f"{COLUMNS - _PLACE.start}f")
_ONE = Struct("f").pack(1)
_NO_PIECES = [-1] * _WORD_PIECES


class Wording(NamedTuple):
    """A sentence as its words, each with the characters that follow it."""

    words: tuple[str, ...]
    gaps: tuple[str, ...]


def wordings(segments: Segments) -> list[Wording]:
    """The sentences of a text, without their places in it."""
    tokens, gaps, tail = segments.tokens, segments.gaps, segments.tail
    return [
        Wording(tuple(tokens[first:stop]), (*gaps[first : stop - 1], tail(stop)))
        for first, stop in pairwise(segments.bounds)
    ]


def windows(sentence: Wording) -> list[Wording]:
    """`sentence` in equal parts of at most `WINDOW_WORDS` words."""
    words, gaps = sentence
    if len(words) <= WINDOW_WORDS:
        return [sentence]
    count = math.ceil(len(words) / WINDOW_WORDS)
    size, longer = divmod(len(words), count)
    bounds = accumulate((size + (n < longer) for n in range(count)), initial=0)
    return [Wording(words[first:stop], gaps[first:stop]) for first, stop in pairwise(bounds)]


@dataclass(frozen=True)
class Inputs:
    """Windows laid end to end. A token is a word piece, a mark, or a window's start or end."""

    pieces: np.ndarray  # [tokens] vocabulary ids
    token_words: np.ndarray  # [tokens] rows of `features`; -1 at a window's start and end
    features: np.ndarray  # [words + 1, FEATURES]; the last row is zero
    rows: np.ndarray  # [words, COLUMNS], from which the rest is made
    word_tokens: np.ndarray  # [words] the first token of each word
    window_tokens: np.ndarray  # [windows] how many tokens each has
    window_words: np.ndarray  # [windows] how many words each has
    sentence_windows: np.ndarray  # [sentences] how many windows each has

    def runs(self) -> Iterator[np.ndarray]:
        """Token indices as [windows, length], for each length: batches that need no padding."""
        starts = first_indices(self.window_tokens)
        for length in np.flatnonzero(np.bincount(self.window_tokens)):
            yield starts[self.window_tokens == length, None] + np.arange(length)


def first_indices(counts: np.ndarray) -> np.ndarray:
    """Where each group starts, when groups of these sizes lie end to end."""
    return np.cumsum(counts) - counts


def _marks(gap: str) -> list[str]:
    """The punctuation in a gap, whatever its typography and order: ." is the same as ". is."""
    marks = {
        "—" if mark[0] == "-" else "…" if len(mark) > 1 else _SAME_MARK.get(mark, mark)
        for mark in _MARKS.findall(normalize(gap))
    }
    return sorted(marks, key=lambda mark: (mark == '"', mark))


def _describe_places(length: int, has_lower_case: bool) -> list[bytes]:
    """The last columns of each word of a window."""
    return [
        _PLACE_ROW.pack(
            n == 0,
            n == length - 1,
            math.log1p(n) - 2,
            (math.log(length) - 2.9) / 0.6,
            (length - 22) / 14,
            # A capital marks a name only inside a sentence that also has lower-case words.
            has_lower_case and n > 0,
            length,
            *(min(max(step, -n), length - 1 - n) for step in NEAR),
            -n,
            length - n,
        )
        for n in range(length)
    ]


_PLACES = {
    shape: _describe_places(*shape) for shape in product(range(1, WINDOW_WORDS + 1), (False, True))
}


class Featurizer:
    """Makes the inputs of the networks: `rows` for those that read words, `Inputs` for tokens."""

    def __init__(
        self, tokenizer: Tokenizer, lexicon: Lexicon, table: Mapping[str, bytes] = {}
    ) -> None:
        """`table` holds `describe` of common words, to save working them out."""
        self.lexicon = lexicon
        self._tokenizer = tokenizer
        self._split = tokenizer.model.tokenize
        self._start, self._end = tokenizer.encode("").ids
        self._table = table
        self._words = Memo(self._describe_word)
        self._gaps = Memo(self._describe_gap)

    def _pieces(self, parts: list[str]) -> list[int]:
        """The piece ids of plain words and marks, followed by enough -1s to fill any row."""
        return [piece.id for part in parts for piece in self._split(part)] + _NO_PIECES

    def _describe_word(self, word: str) -> bytes:
        if row := self._table.get(word):
            return row
        spelling = self.lexicon.spelling(word)
        row = self._table.get(spelling) or self.describe(spelling)
        return row[: -len(_ONE)] + _ONE if word[0].isupper() else row

    def describe(self, spelling: str) -> bytes:
        """The first columns of a word that has no capital, as float32."""
        zipf, letters, syllables, age, concreteness, level = self.lexicon.facts_of(spelling)
        letters = min(letters, 20)
        text = spelling[:_WORD_LETTERS]
        if text.isascii() and text.isprintable():  # nothing to normalise, so skip those stages
            pieces = self._pieces([text] if text.isalnum() else _RUNS.findall(text))
        else:
            pieces = self._tokenizer.encode(text, add_special_tokens=False).ids + _NO_PIECES
        return _WORD_ROW.pack(
            # The tokenizer drops a few letters that it takes for accents; a word needs one piece.
            max(pieces[0], 0),
            *pieces[1:_WORD_PIECES],
            syllables,
            # Centred and scaled to about unit variance over running text.
            (zipf - 5.5) / 1.5,
            (letters - 4.5) / 2.5,
            (math.log1p(letters) - 1.6) / 0.45,
            (min(syllables, 7) - 1.5) / 0.8,
            (age - 5.5) / 2.2,
            (concreteness - 2.6) / 0.9,
            (level - 1.8) / 1.2,
            max(4.0 - zipf, 0),
            not spelling.isalpha() and any(map(str.isdigit, spelling)),
            "-" in spelling,
            "'" in spelling,
            0,
        )

    def _describe_gap(self, gap: str) -> bytes:
        marks = _marks(gap)
        return _GAP_ROW.pack(
            "," in marks,
            not _LONG_PAUSES.isdisjoint(marks),
            *self._pieces(marks)[:_GAP_PIECES],
            *map(marks.__contains__, _KINDS_OF_MARK),
        )

    def rows(self, parts: Sequence[Wording]) -> np.ndarray:
        """[words, COLUMNS] for `parts`, which are windows."""
        words: list[str] = []
        gaps: list[str] = []
        places: list[bytes] = []
        for own_words, own_gaps in parts:
            words += own_words
            gaps += own_gaps
            places += _PLACES[len(own_words), any(map(str.islower, own_words))]
        packed = [b""] * (3 * len(words))
        packed[0::3] = map(self._words.__getitem__, words)
        packed[1::3] = map(self._gaps.__getitem__, gaps)
        packed[2::3] = places
        rows = np.ndarray((len(words), COLUMNS), np.float32, bytearray().join(packed))
        rows[:, _CAPITAL] *= rows[:, _MAY_BE_NAME]
        return rows

    def __call__(self, sentences: Sequence[Wording]) -> Inputs:
        cut = list(map(windows, sentences))
        parts = [window for own in cut for window in own]
        rows = self.rows(parts)
        first, last = rows[:, _FIRST] > 0, rows[:, _LAST] > 0

        slots = np.full((len(rows), _WORD_PIECES + _GAP_PIECES + 2), -1, np.int32)
        slots[first, 0], slots[last, -1] = self._start, self._end
        slots[:, 1 : 1 + _WORD_PIECES] = rows[:, PIECES]
        slots[:, 1 + _WORD_PIECES : -1] = rows[:, _MARK_PIECES]
        token_words, slot = np.nonzero(slots >= 0)
        pieces = slots[token_words, slot]
        starts, ends = np.flatnonzero(slot == 0), np.flatnonzero(slot == slots.shape[1] - 1)
        token_words[starts] = token_words[ends] = -1
        return Inputs(
            pieces=pieces,
            token_words=token_words,
            features=_in_context(rows, first, last),
            rows=rows,
            word_tokens=np.flatnonzero(slot == 1),
            window_tokens=ends - starts + 1,
            window_words=np.array([len(part.words) for part in parts]),
            sentence_windows=np.array(list(map(len, cut))),
        )


def _in_context(rows: np.ndarray, first: np.ndarray, last: np.ndarray) -> np.ndarray:
    """Each word's own features, with its place in the window and its neighbours' difficulty."""
    table = np.zeros((len(rows) + 1, FEATURES), np.float32)
    features = table[:-1]
    features[:, :19] = rows[:, np.r_[_LEXICAL, _PAUSES, _PLACE]]
    features[1:, 19:21], features[:-1, 21:23] = features[:-1, :2], features[1:, :2]
    features[1:, 23] = rows[:-1, _PAUSES].max(1)
    features[first, 19:21] = features[last, 21:23] = features[first, 23] = 0
    return table
