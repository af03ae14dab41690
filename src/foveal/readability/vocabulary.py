"""The words of a text that learners at a CEFR level are unlikely to know."""

import re
from collections.abc import Container
from dataclasses import dataclass
from functools import lru_cache

from foveal.errors import InputError
from foveal.readability.results import Document, Word
from foveal.readability.scales import CEFR_LEVELS, cefr_level
from foveal.text.lexicon import load_lexicon

_SPELLED_WORD = re.compile(r"[^\W\d_]{2,}(?:['-][^\W\d_]+)*")  # no numbers, addresses or code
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


def word_list(document: Document, level: str) -> list[Entry]:
    """The words above `level` ("A1" to "C2"): the hardest level first, then in alphabetical order.

    Regular forms ("scouts", "scouted") count under their base form if the text has that too.
    Numbers and addresses are left out, and so are names: words that are never in lower case, and
    have a capital where neither a sentence's start nor a heading calls for one.
    """
    if level.upper() not in CEFR_LEVELS:
        raise InputError(f"{level!r} is not a CEFR level; use one of {', '.join(CEFR_LEVELS)}")
    forms: dict[str, list[Word]] = {}
    for word in document.words:
        forms.setdefault(_form(word.text), []).append(word)
    for name in _names(document) | {""}:
        forms.pop(name, None)

    families: dict[str, list[Word]] = {}
    for form, uses in forms.items():
        families.setdefault(_base(form, forms), []).extend(uses)
    entries = []
    for base, uses in sorted(families.items()):
        cefr = cefr_level(forms[base][0].facts.cefr_value)
        if cefr > level.upper():  # the names sort in the order of their levels
            entries.append(Entry(base, cefr, sorted(uses, key=lambda use: use.start)))
    return sorted(entries, key=lambda entry: entry.cefr, reverse=True)


@lru_cache(50_000)
def _form(text: str) -> str:
    """A word in plain lower case without a clitic, or "" if it is not one to teach."""
    form = _CLITIC.sub("", load_lexicon().spelling(text))
    return form if _SPELLED_WORD.fullmatch(form) else ""


def _names(document: Document) -> set[str]:
    lower: set[str] = set()
    capitalised: set[str] = set()
    for sentence in document.sentences:
        words = [word.text for word in sentence.words]
        in_lower_case = [word for word in words if word[0].islower()]
        lower.update(in_lower_case)
        # Title Case leaves only the shortest words in lower case, and has no full stop.
        is_heading = "." not in sentence.text[-2:] and all(len(w) < 5 for w in in_lower_case)
        if in_lower_case and not is_heading:
            capitalised.update(word for word in words[1:] if word[0].isupper())
    return set(map(_form, capitalised)).difference(map(_form, lower))


def _base(form: str, known: Container[str]) -> str:
    stem = next((stem for stem in _stems(form) if stem in known), None)
    return _base(stem, known) if stem else form


@lru_cache(50_000)
def _stems(form: str) -> tuple[str, ...]:
    matches = ((ending.fullmatch(form), stem) for ending, stem in _INFLECTIONS)
    return tuple(match.expand(stem) for match, stem in matches if match)
