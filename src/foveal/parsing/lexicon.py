"""How a tag generates a word: first a class of words, then the word within its class.

A tag's commonest words are each a class of their own. All others fall in four classes, by letter
case. Within those, a listed form has its probability in a table, and any other is spelled out:
its ending given the tag, then its other characters one by one. So an unknown word is never cheap.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

LOWER, CAPITALISED, UPPER, MIXED = range(4)
CASES = 4
MAX_READINGS = 6
LONGEST_ENDING = 4
EDGE, FOREIGN = 0, 1  # in the spelling table: either end of a stem, and any unlisted character
# A reading this much less likely than a word's best, out of context, is not tried.
_READING_CUTOFF = 1e-4
_LOG_CHARACTERS = math.log(0x110000)


def letter_case(spelling: str) -> int:
    """Which of the four patterns of capitals a word has."""
    if spelling == spelling.lower():
        return LOWER
    if spelling[1:] == spelling[1:].lower():
        return CAPITALISED
    return UPPER if spelling == spelling.upper() else MIXED


def find_ending(form: str, endings: dict[str, int]) -> str:
    """The longest end of `form` among `endings`, which hold the empty string."""
    return next((form[-n:] for n in range(LONGEST_ENDING, 0, -1) if form[-n:] in endings), "")


def number(names: Sequence[str], start: int = 0) -> dict[str, int]:
    """Each name's position in a list."""
    return dict(zip(names, range(start, start + len(names)), strict=True))


class Entry(NamedTuple):
    """What the search needs of one token."""

    vector: np.ndarray
    readings: np.ndarray  # [MAX_READINGS, 4], with the columns that `search` names


@dataclass(frozen=True)
class Lexicon:
    """A grammar's words. Forms are in lower case, and an axis of 2 is: lower case, or not."""

    forms: list[str]
    endings: list[str]
    alphabet: str
    own_classes: list[list[str]]  # by tag; the classes are numbered from `CASES`
    class_priors: np.ndarray  # [1 + tags, WORD_CLASSES]: P(tag, class)
    form_tags: np.ndarray  # [forms, 2, k]: a form's likeliest tags, then 0
    form_log_probabilities: np.ndarray  # [forms, 2, k]: log P(form | tag, class)
    ending_log_probabilities: np.ndarray  # [endings, 2, 1 + tags]: log P(unlisted, ending | ...)
    stem_log_probabilities: np.ndarray  # log P(character | the two before)
    vectors: np.ndarray  # int8 [forms + endings + CASES, dimensions]
    vector_scales: np.ndarray  # [dimensions]

    @cached_property
    def form_numbers(self) -> dict[str, int]:
        return number(self.forms)

    @cached_property
    def ending_numbers(self) -> dict[str, int]:
        return number(self.endings)

    @cached_property
    def classes_by_word(self) -> dict[str, dict[int, int]]:
        """For each word that is a class of its own under some tag, those tags and classes."""
        classes: dict[str, dict[int, int]] = {}
        for tag, words in enumerate(self.own_classes):
            for word_class, word in enumerate(words, CASES):
                classes.setdefault(word, {})[tag] = word_class
        return classes

    @cached_property
    def _log_priors(self) -> list[list[float]]:
        return np.log(self.class_priors.astype(float)).tolist()

    def vector_row(self, form: str) -> int:
        """The row of `vectors` for a form, or for its ending if it is not listed."""
        if (row := self.form_numbers.get(form)) is not None:
            return row
        return len(self.forms) + self.ending_numbers[find_ending(form, self.ending_numbers)]

    def look_up(self, spelling: str) -> Entry:
        """The vector of a token's spelling, and the tags that may generate it, likeliest first."""
        form, case = spelling.lower(), letter_case(spelling)
        row, cased = self.vector_row(form), int(case != LOWER)
        # A form stands for all the numbers of its shape, and for all its mixtures of capitals.
        detail = -form.count("0") * math.log(10)
        capitals = -len(form) * math.log(2) if case == MIXED else 0.0
        if row < len(self.forms):
            tags = self.form_tags[row, cased].tolist()
            logs = self.form_log_probabilities[row, cased].tolist()
        else:
            ending = row - len(self.forms)
            stem = self._spell(form[: len(form) - len(self.endings[ending])])
            logs = [log + stem for log in self.ending_log_probabilities[ending, cased].tolist()]
            tags = range(len(logs))
        found = {tag: (case, log + capitals) for tag, log in zip(tags, logs, strict=True) if tag}
        found |= {tag: (own, 0.0) for tag, own in self.classes_by_word.get(spelling, {}).items()}
        ranked = sorted(
            [(self._log_priors[tag][c] + log, tag, c, log) for tag, (c, log) in found.items()],
            reverse=True,
        )
        # P(word | tag) guides the search; only its ratios matter, so the largest is set to 1.
        floor = ranked[0][0] + math.log(_READING_CUTOFF)
        kept = [
            (tag, word_class, log + detail, joint - self._log_tag_priors[tag])
            for joint, tag, word_class, log in ranked[:MAX_READINGS]
            if joint >= floor
        ]
        largest = max(reading[3] for reading in kept)
        readings = np.zeros((MAX_READINGS, 4))
        readings[: len(kept)] = [(*rest, math.exp(guess - largest)) for *rest, guess in kept]
        vector = self.vectors[row] * self.vector_scales + self._case_vectors[case]
        return Entry(vector, readings)

    @cached_property
    def _log_tag_priors(self) -> list[float]:
        return np.log(self.class_priors.astype(float).sum(axis=1)).tolist()

    @cached_property
    def _case_vectors(self) -> np.ndarray:
        return self.vectors[-CASES:] * self.vector_scales

    def _spell(self, stem: str) -> float:
        codes = stem_codes(stem, self.alphabet)
        logs = self.stem_log_probabilities[codes[:-2], codes[1:-1], codes[2:]]
        return sum(logs.tolist()) - codes.count(FOREIGN) * _LOG_CHARACTERS


def stem_codes(stem: str, alphabet: str) -> list[int]:
    """A stem's characters as indices of the spelling table, padded for trigrams."""
    return [EDGE, EDGE, *(alphabet.find(character) + 2 for character in stem), EDGE]
