"""Sentences to the networks' inputs: word pieces, with lexical features beside them.

Training and scoring share this code. Each sentence is encoded apart from its neighbours, so its
result does not depend on the rest of the text, and can be cached.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from foveal.text.lexicon import Lexicon
from foveal.text.normalize import normalize
from foveal.text.segment import Segments

FEATURES = 24
# Longer sentences are cut into equal windows. At the most pieces, one still fits BERT's 512.
WINDOW_WORDS = 60
_WORD_PIECES = 6
_GAP_PIECES = 2
_WORD_LETTERS = 100
_REMEMBERED = 100_000

_MARKS = re.compile(r"""\.(?: ?\.)+|-+|[.,;:!?"'()\[\]—%$£€&]""")
_SAME_MARK = {"'": '"', "[": "(", "]": ")"}


class Wording(NamedTuple):
    """A sentence as its words, each with the characters that follow it."""

    words: tuple[str, ...]
    gaps: tuple[str, ...]


def wordings(segments: Segments) -> list[Wording]:
    """The sentences of a text, without their places in it."""
    text, tokens, gaps, edges = segments.text, segments.tokens, segments.gaps, segments.edges
    return [
        Wording(
            tuple(tokens[first:stop]), (*gaps[first : stop - 1], text[edges[2 * stop - 1] : end])
        )
        for _, end, _, first, stop in segments.sentences
    ]


@dataclass(frozen=True)
class Inputs:
    """Windows laid end to end. A token is a word piece, a mark, or a window's start or end."""

    pieces: np.ndarray  # [tokens] vocabulary ids
    token_words: np.ndarray  # [tokens] rows of `features`; -1 at a window's start and end
    features: np.ndarray  # [words + 1, FEATURES]; the last row is zero
    word_tokens: np.ndarray  # [words] the first token of each word
    syllables: np.ndarray  # [words]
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


class _Rows:
    """Rows of numbers for strings. `describe` makes many at once, and each only one time."""

    def __init__(self, describe: Callable[[list[str]], np.ndarray]) -> None:
        self._describe = describe
        self._packed: dict[str, bytes] = {}

    def __call__(self, keys: list[str]) -> np.ndarray:
        if len(self._packed) > _REMEMBERED:
            self._packed = {}  # a thread that is still using the old one keeps it
        packed = self._packed
        if new := list(set(keys).difference(packed)):
            rows = self._describe(new).astype(np.float32, order="C")
            packed.update(zip(new, rows.view(f"V{rows[0].nbytes}").ravel().tolist(), strict=True))
        joined = b"".join(map(packed.__getitem__, keys))
        return np.frombuffer(joined, np.float32).reshape(len(keys), -1)


def _marks(gap: str) -> list[str]:
    """The punctuation in a gap, whatever its typography and order: ." is the same as ". is."""
    marks = {
        "—" if mark[0] == "-" else "…" if len(mark) > 1 else _SAME_MARK.get(mark, mark)
        for mark in _MARKS.findall(normalize(gap))
    }
    return sorted(marks, key=lambda mark: (mark == '"', mark))


class Featurizer:
    """Makes the `Inputs` of sentences."""

    def __init__(self, tokenizer: Tokenizer, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self._tokenizer = tokenizer
        self._start, self._end = tokenizer.encode("").ids
        self._words = _Rows(self._describe_words)
        self._gaps = _Rows(self._describe_gaps)

    def _pieces(self, texts: list[str], most: int) -> np.ndarray:
        """Up to `most` piece ids for each text, filled up with -1."""
        split, encode = self._tokenizer.model.tokenize, self._tokenizer.encode
        pieces: list[int] = []
        for text in texts:
            text = text[:_WORD_LETTERS]
            if text.isascii() and text.isalpha():  # nothing to normalise, so skip those stages
                ids = [piece.id for piece in split(text)]
            else:
                ids = encode(text, add_special_tokens=False).ids
            pieces += (ids + [-1] * most)[:most]
        return np.array(pieces).reshape(len(texts), most)

    def _describe_words(self, words: list[str]) -> np.ndarray:
        spellings = list(map(self.lexicon.spelling, words))
        facts = np.fromiter(chain.from_iterable(map(self.lexicon.facts, words)), float)
        zipf, letters, syllables, age, concreteness, level = facts.reshape(len(words), -1).T
        letters = letters.clip(max=20)
        pieces = self._pieces(spellings, _WORD_PIECES)
        # The tokenizer drops a few letters that it takes for accents; a word needs one piece.
        pieces[:, 0] = pieces[:, 0].clip(min=0)
        # Centred and scaled to about unit variance over running text.
        columns = [
            (zipf - 5.5) / 1.5,
            (letters - 4.5) / 2.5,
            (np.log1p(letters) - 1.6) / 0.45,
            (syllables.clip(max=7) - 1.5) / 0.8,
            (age - 5.5) / 2.2,
            (concreteness - 2.6) / 0.9,
            (level - 1.8) / 1.2,
            (4.0 - zipf).clip(min=0),
            [not word.isalpha() and any(map(str.isdigit, word)) for word in spellings],
            ["-" in word for word in spellings],
            ["'" in word for word in spellings],
            [word[0].isupper() for word in words],
            [word.islower() for word in words],
            syllables,
        ]
        return np.column_stack([*columns, pieces])

    def _describe_gaps(self, gaps: list[str]) -> np.ndarray:
        marks = list(map(_marks, gaps))
        pauses = [[any(mark in kind for mark in own) for kind in (",", ";:—()")] for own in marks]
        return np.column_stack([pauses, self._pieces(list(map(" ".join, marks)), _GAP_PIECES)])

    def __call__(self, sentences: Sequence[Wording]) -> Inputs:
        lengths = np.array([len(sentence.words) for sentence in sentences])
        words = self._words(list(chain.from_iterable(s.words for s in sentences)))
        gaps = self._gaps(list(chain.from_iterable(s.gaps for s in sentences)))

        sentence_windows = -(-lengths // WINDOW_WORDS)
        whole, parts = lengths.repeat(sentence_windows), sentence_windows.repeat(sentence_windows)
        part = np.arange(len(parts)) - first_indices(sentence_windows).repeat(sentence_windows)
        window_words = whole // parts + (part < whole % parts)
        first = first_indices(window_words)
        last = first + window_words - 1

        slots = np.full((len(words), _WORD_PIECES + _GAP_PIECES + 2), -1, np.int32)
        slots[first, 0], slots[last, -1] = self._start, self._end
        slots[:, 1 : 1 + _WORD_PIECES] = words[:, -_WORD_PIECES:]
        slots[:, 1 + _WORD_PIECES : -1] = gaps[:, -_GAP_PIECES:]
        token_words, slot = np.nonzero(slots >= 0)
        pieces = slots[token_words, slot]
        starts, ends = np.flatnonzero(slot == 0), np.flatnonzero(slot == slots.shape[1] - 1)
        token_words[starts] = token_words[ends] = -1
        return Inputs(
            pieces=pieces,
            token_words=token_words,
            features=_in_context(words, gaps, window_words),
            word_tokens=np.flatnonzero(slot == 1),
            syllables=words[:, 13],
            window_tokens=ends - starts + 1,
            window_words=window_words,
            sentence_windows=sentence_windows,
        )


def _in_context(words: np.ndarray, gaps: np.ndarray, window_words: np.ndarray) -> np.ndarray:
    """Each word's own features, with its place in the window and its neighbours' difficulty."""
    first = first_indices(window_words)
    last = first + window_words - 1
    length = window_words.repeat(window_words)
    table = np.zeros((len(words) + 1, FEATURES), np.float32)
    features = table[:-1]
    features[:, :11] = words[:, :11]
    # A capital marks a name only inside a sentence that also has lower-case words.
    features[:, 11] = words[:, 11] * np.maximum.reduceat(words[:, 12], first).repeat(window_words)
    features[first, 11] = 0
    features[:, 12:14] = gaps[:, :2]
    features[first, 14] = features[last, 15] = 1
    features[:, 16] = np.log1p(np.arange(len(words)) - first.repeat(window_words)) - 2
    features[:, 17] = (np.log(length) - 2.9) / 0.6
    features[:, 18] = (length - 22) / 14
    features[1:, 19:21], features[:-1, 21:23] = words[:-1, :2], words[1:, :2]
    features[1:, 23] = np.maximum(gaps[:-1, 0], gaps[:-1, 1])
    features[first, 19:21] = features[last, 21:23] = features[first, 23] = 0
    return table
