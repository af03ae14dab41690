"""What a sentence shows on its surface: what it mentions, how it points back, how it is written."""

import math
import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from foveal.quality.connectives import RELATIONS, connectives
from foveal.quality.words import (
    ADJECTIVE,
    FUNCTION_WORDS,
    NOUN,
    OTHER,
    PERSON,
    THIRD_PERSON,
    VERB,
    WordTable,
)
from foveal.text.lexicon import load_lexicon

_TOKEN = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)?|\d+")
_FINISHED = re.compile(r"[.!?][\"')\]\s]*$")
_BAD_SPACING = re.compile(r" [,.;!?]|[a-z][,.;!?][A-Za-z]")
_OPENING_WORDS = 4

_MARKS = THIRD_PERSON | {
    "i": "i me my mine myself",
    "we": "we us our ours ourselves",
    "you": "you your yours yourself",
    "pointer": "this these those such another",
    "past": "was were had did said would could",
    "present": "is are am has does can will says",
    "subordinator": "because although though while when if since unless which who whereas",
    "and": "and",
}
_MARK_OF = {word: mark for mark, words in _MARKS.items() for word in words.split()}
_POINTS_BACK = {*THIRD_PERSON, "pointer"}
_DEFINITE = {"the", "this", "that", "these", "those"}
_INDEFINITE = {"a", "an", "some"}
_ARTICLES = {"the", "a", "an"}

# Each is 0 or 1.
FLAGS = (
    *_MARKS,
    *RELATIONS,
    "connective",
    "opens_pointing_back",
    "points_back",
    "name",
    "person",
    "number",
    "question",
    "exclamation",
    "opens_quote",
    "closes_quote",
    "odd_quotes",
    "lower_start",
    "unfinished",
)
FLAG = {name: column for column, name in enumerate(FLAGS)}
# Each is a sum over the sentence's words.
COUNTS = ("words", "misspelled", "lower_i", "bad_spacing", "commas", "content", "repeats", "rarity")
COUNT = {name: column for column, name in enumerate(COUNTS)}


class Cues(NamedTuple):
    """The sets hold lemmas; `content` maps each to a weight that grows with its rarity."""

    content: dict[str, float]
    entities: frozenset[str]
    names: frozenset[str]
    definite: frozenset[str]  # "the bridge" presumes an earlier mention
    indefinite: frozenset[str]  # "a bridge" presumes none
    flags: NDArray[np.float32]
    counts: NDArray[np.float32]


class _Word(NamedTuple):
    key: str
    lemma: str | None  # None for a function word
    kind: str | None  # None if it is not in the word table
    mark: str | None
    weight: float


class CueReader:
    """Finds the cues of sentences by table and rule, as a tagger would cost more than the model."""

    def __init__(self, words: WordTable) -> None:
        self._words = words
        self._word = lru_cache(100_000)(self._look_up)

    def _look_up(self, token: str) -> _Word:
        key = token.lower().removesuffix("n't").partition("'")[0]
        if key in FUNCTION_WORDS or len(key) < 2:
            return _Word(key, None, OTHER, _MARK_OF.get(key), 0.0)
        lemma, kind, _ = self._words.get(key) or (key, OTHER if key.isdigit() else None, 0)
        past = kind == VERB and lemma != key and not key.endswith(("s", "ing"))
        weight = min(max((6.5 - load_lexicon().facts(lemma).zipf) / 3, 0.1), 1.0)
        return _Word(key, lemma, kind, "past" if past else _MARK_OF.get(key), weight)

    def read(self, sentence: str) -> Cues:
        """The cues of one normalised sentence."""
        tokens = _TOKEN.findall(sentence)
        content: dict[str, float] = {}
        entities, names, definite, indefinite = (set[str]() for _ in range(4))
        marks = set(connectives(sentence))
        if marks:
            marks.add("connective")
        misspelled = content_words = 0
        article, after_noun = "", False
        for position, token in enumerate(tokens):
            key, lemma, kind, mark, weight = self._word(token)
            if mark:
                marks.add(mark)
            # "Ann fed her cat" and "the rain, when it came" point within the sentence.
            if (mark in _POINTS_BACK or (key == "that" and not position)) and (
                mark == "pointer" or not (names if mark in ("he", "she") else entities)
            ):
                marks.add("points_back")
                if position < _OPENING_WORDS:
                    marks.add("opens_pointing_back")
            if lemma is None:
                article, after_noun = key, False
                continue
            content[lemma] = weight
            content_words += 1
            is_name = token[0].isupper() and (position > 0 or kind is None)
            misspelled += kind is None and token.islower()
            if is_name:
                names.add(lemma)
            if kind == PERSON:
                marks.add("person")
            elif key.isdigit():
                marks.add("number")
            used_as_noun = kind == VERB and article in _ARTICLES and not after_noun  # "the run"
            after_noun = is_name or used_as_noun or kind in (NOUN, PERSON, None)
            if after_noun:
                entities.add(lemma)
                if article in _DEFINITE:
                    definite.add(lemma)
                elif article in _INDEFINITE:
                    indefinite.add(lemma)
            elif kind != ADJECTIVE:
                article = ""

        shapes = {
            "name": names,
            "question": "?" in sentence,
            "exclamation": "!" in sentence,
            "opens_quote": sentence.startswith(('"', "'")),
            "closes_quote": sentence.endswith(('"', "'")),
            "odd_quotes": sentence.count('"') % 2,
            "lower_start": sentence[:1].islower(),
            "unfinished": not is_finished(sentence),
        }
        flags = np.zeros(len(FLAGS), np.float32)
        flags[[FLAG[name] for name in marks.union(n for n, seen in shapes.items() if seen)]] = 1
        counts = (
            max(len(tokens), 1),
            misspelled,
            tokens.count("i"),
            len(_BAD_SPACING.findall(sentence)),
            sentence.count(","),
            content_words,
            content_words - len(content),
            math.fsum(content.values()),
        )
        return Cues(
            content,
            frozenset(entities),
            frozenset(names),
            frozenset(definite),
            frozenset(indefinite),
            flags,
            np.array(counts, np.float32),
        )


def is_finished(sentence: str) -> bool:
    """Whether a normalised sentence ends in a full stop, question mark or exclamation mark."""
    return _FINISHED.search(sentence[-12:]) is not None
