"""The words of a text that learners at a CEFR level are unlikely to know."""

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from foveal.errors import InputError
from foveal.readability.results import Document, Sentence, Word
from foveal.readability.scales import CEFR_LEVELS, cefr_level
from foveal.text.lexicon import load_lexicon

_SPELLED_WORD = re.compile(r"[^\W\d_]{2,}(?:['-][^\W\d_]+)*")  # no numbers, addresses or code
_MOST_LETTERS = 60  # no word to teach is longer, and finding a stem takes quadratic time
_CLITIC = re.compile(r"'(?:s|d|ll|re|ve)$")
# Regular endings and what they replace. A stem keeps a vowel, so "bring" is no form of "br".
_INFLECTIONS = [
    (re.compile(f"(.*[aeiouy].*){ending}"), stem)
    for ending, stem in [
        ("(?<![su])s", r"\1"),
        ("(?:(?<=[sxzo])|(?<=[cs]h))es", r"\1"),
        ("ie[sd]", r"\1y"),
        ("(?<!e)(?:ed|ing)", r"\1e"),
        (r"([^aeiou])\2(?:ed|ing)", r"\1\2"),
        ("(?<!e)(?<![^aeiou][aeiou][^aeiouwxyrnlt])(?:ed|ing)", r"\1"),
    ]
]


@dataclass(frozen=True)
class Entry:
    """A word to teach: its estimated level, and every use of it or of its regular forms."""

    word: str
    cefr: str
    uses: list[Word]


class Family(NamedTuple):
    """A base form, its level, and the ways that a text spells it and its regular forms."""

    base: str
    cefr: str
    spellings: list[str]


def word_list(document: Document, level: str) -> list[Entry]:
    """The words above `level` ("A1" to "C2"): the hardest level first, then in alphabetical order.

    Regular forms ("scouts", "scouted") count under their base form if the text has that too.
    Numbers and addresses are left out, and so are names: words that are never in lower case, and
    have a capital where neither a sentence's start nor a heading calls for one.
    """
    if level.upper() not in CEFR_LEVELS:
        raise InputError(f"{level!r} is not a CEFR level; use one of {', '.join(CEFR_LEVELS)}")
    uses: dict[str, list[Word]] = {}
    for sentence in document.sentences:
        for word in sentence.words:
            uses.setdefault(word.text, []).append(word)
    return [
        Entry(base, cefr, sorted((w for s in spellings for w in uses[s]), key=lambda w: w.start))
        for base, cefr, spellings in families(document.sentences)
        if cefr > level.upper()  # the names sort in the order of their levels
    ]


def families(sentences: Sequence[Sentence]) -> list[Family]:
    """The words of all levels but A1, grouped and ordered as in `word_list`."""
    words = [sentence.word_texts for sentence in sentences]
    forms: dict[str, list[str]] = {}
    for spelling in dict.fromkeys(chain.from_iterable(words)):
        forms.setdefault(_form(spelling), []).append(spelling)
    for name in _names(sentences, words, forms) | {""}:
        forms.pop(name, None)
    grouped: dict[str, list[str]] = {}
    for form, spellings in forms.items():
        grouped.setdefault(_base(form, forms), []).extend(spellings)
    found = [Family(base, _level(base), grouped[base]) for base in sorted(grouped)]
    return sorted((f for f in found if f.cefr != "A1"), key=lambda f: f.cefr, reverse=True)


@lru_cache(50_000)
def _level(form: str) -> str:
    return cefr_level(load_lexicon().facts(form).cefr_value)


@lru_cache(50_000)
def _form(text: str) -> str:
    """A word in plain lower case without a clitic, or "" if it is not one to teach."""
    form = _CLITIC.sub("", load_lexicon().spelling(text))
    return form if len(form) <= _MOST_LETTERS and _SPELLED_WORD.fullmatch(form) else ""


def _names(
    sentences: Sequence[Sentence], words: Sequence[tuple[str, ...]], forms: dict[str, list[str]]
) -> set[str]:
    capitalised: set[str] = set()
    for sentence, texts in zip(sentences, words, strict=True):
        capitalised.update(_capitalised(texts, "." in sentence.text[-2:]))
    return {form for form in capitalised if not any(text[0].islower() for text in forms[form])}


@lru_cache(20_000)
def _capitalised(words: tuple[str, ...], has_full_stop: bool) -> tuple[str, ...]:
    """The forms with a capital inside a sentence, unless it is in Title Case or all capitals."""
    longest_lower = max((len(word) for word in words if word[0].islower()), default=0)
    if longest_lower < (1 if has_full_stop else 5):
        return ()
    return tuple(_form(word) for word in words[1:] if word[0].isupper())


def _base(form: str, known: Container[str]) -> str:
    stem = next((stem for stem in _stems(form) if stem in known), None)
    return _base(stem, known) if stem else form


@lru_cache(50_000)
def _stems(form: str) -> tuple[str, ...]:
    matches = ((ending.fullmatch(form), stem) for ending, stem in _INFLECTIONS)
    return tuple(match.expand(stem) for match, stem in matches if match)
