"""Tells English from other languages by runs of three letters, for words that no list holds."""

import unicodedata
from collections.abc import Iterable
from functools import cache

import numpy as np
from safetensors.numpy import load_file

from foveal.manifest import SHIPPED

LETTERS_FILE = "letters.safetensors"
SYMBOLS = 28  # the edge of a word, a to z, and any other letter
STEPS_PER_NAT = 16


def trigrams(words: Iterable[str]) -> np.ndarray:
    """An index for each letter and each word's end, which also tells the two symbols before it."""
    text = unicodedata.normalize("NFC", "".join(f"  {word.lower()}" for word in words) + " ")
    symbols = np.array([0 if not c.isalpha() else min(ord(c) - 96, SYMBOLS - 1) for c in text])
    first, second, third = symbols[:-2], symbols[1:-1], symbols[2:]
    indices: np.ndarray = (first * (second > 0) * SYMBOLS + second) * SYMBOLS + third
    return indices[(second > 0) | (third > 0)]


def foreign_lead(words: Iterable[str]) -> float:
    """How much likelier these spellings are in another language than in English, in nats."""
    english, *others = _surprisals()[:, trigrams(words)].sum(1).tolist()
    return float(english - min(others)) / STEPS_PER_NAT


@cache
def _surprisals() -> np.ndarray:
    """[languages, trigrams] in steps, with English first."""
    return load_file(SHIPPED / "lexicon" / LETTERS_FILE)["surprisals"]
