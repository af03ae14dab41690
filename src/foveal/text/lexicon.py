"""What is known of a word out of context: frequency, length, and when people learn it."""

import re
import unicodedata
from functools import cache, lru_cache
from itertools import compress
from operator import truediv
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors.numpy import load

from foveal.manifest import SHIPPED
from foveal.text.memo import Memo
from foveal.text.normalize import normalize

LEXICON_FILE = "lexicon.safetensors"
# The table is uint8: each column holds its value times this.
COLUMN_STEPS = {
    "zipf": 20,
    "syllables": 1,
    "age_of_acquisition": 10,
    "concreteness": 20,
    "cefr_value": 20,
    "foreign_zipf": 20,
}

_STEPS = tuple(COLUMN_STEPS.values())
_ZIPF_STEPS, _ROW_BYTES = COLUMN_STEPS["zipf"], len(_STEPS)
_PARTS = re.compile(r"\d+|[^\W\d_]+(?:'[^\W\d_]+)*")
_BROKEN = re.compile(r"(?<=\w)-? (?=\w)")
_SILENT = re.compile(r"(?:[^aeiouyl]|[aeiouy]l|ll)e$|[^aeiouytd]ed$|[^aeiouyscgxzhl]es$")
_NUCLEI = re.compile(r"[aeiouy]+")
_HIATUS = re.compile(r"[^cgst]i[aou]|[^gq]u[ao]|eo|sm$|[aeiouy]ing$")


class WordFacts(NamedTuple):
    """Facts about a word. The last three are estimates fitted to published norms."""

    zipf: float  # log10 of occurrences per billion words; 1.0 for an unknown word
    letters: int  # letters and digits
    syllables: int
    age_of_acquisition: float  # years
    concreteness: float  # 1 (abstract) to 5 (concrete)
    cefr_value: float  # where learners meet it: 1.0 = A1 to 6.0 = C2


def guess_syllables(word: str) -> int:
    """Syllables of a lower-case word from its spelling, for words with no known pronunciation."""
    count = len(_NUCLEI.findall(word)) + len(_HIATUS.findall(word)) - bool(_SILENT.search(word))
    return max(count, 1)


def _without_accents(word: str) -> str:
    if word.isascii():
        return word
    return "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))


@lru_cache(2)
def _read(file: bytes) -> tuple[dict[str, int], bytes]:
    """Where each word's row starts, and the rows. Most folders hold copies of one file."""
    tensors = load(file)
    table = np.stack([tensors[name] for name in COLUMN_STEPS], 1).tobytes()
    words = tensors["words"].tobytes().decode().split("\n")
    return dict(zip(words, range(0, len(table), _ROW_BYTES), strict=True)), table


class Lexicon:
    """The word table in a model folder, with rules for compounds, numbers and unknown words."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._rows, self._table = _read((folder / LEXICON_FILE).read_bytes())
        self.facts = Memo(self._facts).__getitem__

    def __reduce__(self) -> tuple[object, tuple[Path]]:
        """Lets a result cross to another process, which then reads the table itself."""
        return load_lexicon, (self._folder,)

    def spelling(self, word: str) -> str:
        """`word` in plain lower case. If a line break split it, it is made whole."""
        if word.isascii() and word.isalpha():
            return word.lower()
        key = normalize(word).lower()
        if " " not in key:
            return key
        parts = _BROKEN.split(key)
        joined = "".join(parts)
        rarest_part = min(self._zipf(part) for part in parts)
        if "-" not in key or self._zipf(joined) >= max(rarest_part - 1, 1.5):
            return joined
        return "-".join(parts)

    def frequencies(self, word: str) -> tuple[float, float] | None:
        """Zipf in English and in the likeliest other language, or None for an unknown word.

        A compound goes by its most English part.
        """
        key = self.spelling(word)
        if row := self._row(key):
            return row[0] / _ZIPF_STEPS, row[-1] / _ZIPF_STEPS
        parts = [] if key.isalpha() else [part for part in _PARTS.findall(key) if self._row(part)]
        known = filter(None, map(self.frequencies, parts))
        return max(known, key=lambda zipfs: zipfs[0] - zipfs[1], default=None)

    def common_words(self, least_zipf: float, margin: float = -9) -> list[str]:
        """The words that are this common, and more than `margin` above other languages."""
        steps = np.frombuffer(self._table, np.uint8).reshape(-1, _ROW_BYTES)
        here, elsewhere = steps[:, 0] / _ZIPF_STEPS, steps[:, -1] / _ZIPF_STEPS
        chosen = (here >= least_zipf) & (here - elsewhere > margin)
        return list(compress(self._rows, chosen.tolist()))

    def _row(self, key: str) -> bytes:
        """The word's `COLUMN_STEPS`, or nothing."""
        start = self._rows.get(key)
        return b"" if start is None else self._table[start : start + _ROW_BYTES]

    def _zipf(self, key: str) -> float:
        row = self._row(key)
        return row[0] / _ZIPF_STEPS if row else 1.0

    def _facts(self, word: str) -> WordFacts:
        return self.facts_of(self.spelling(word))

    def facts_of(self, key: str) -> WordFacts:
        """The facts of any `spelling`. A compound is as hard as its hardest part."""
        if key.isalpha():
            return self._simple(key)
        parts = [self._simple(part) for part in _PARTS.findall(key) or [""]]
        if len(parts) == 1:
            return parts[0]
        zipf, letters, syllables, age, concreteness, cefr_value = zip(*parts, strict=True)
        return WordFacts(
            max(min(zipf) - 0.5, 1.0),
            sum(letters),
            sum(syllables),
            max(age),
            sum(concreteness) / len(parts),
            max(cefr_value),
        )

    def _simple(self, key: str) -> WordFacts:
        letters = len(key) - key.count("'")
        if key.isdigit():
            return WordFacts(max(6.0 - 0.5 * letters, 2.0), letters, letters, 6.0, 3.0, 1.0)
        row = self._row(key) or self._row(_without_accents(key)) or self._row(key.split("'")[0])
        if row:
            zipf, syllables, age, concreteness, cefr_value, _ = map(truediv, row, _STEPS)
            return WordFacts(zipf, letters, int(syllables), age, concreteness, cefr_value)
        # Like the rarest words of the table.
        return WordFacts(1.0, letters, guess_syllables(_without_accents(key)), 13.0, 3.0, 5.5)


@cache
def load_lexicon(folder: Path = SHIPPED / "lexicon") -> Lexicon:
    """The lexicon in `folder`, read once; by default the shipped one."""
    return Lexicon(folder)
