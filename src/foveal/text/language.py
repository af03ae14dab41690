"""Decides whether a text is English prose, to which English norms apply."""

import re
from functools import cache

from foveal.text.letters import foreign_lead
from foveal.text.lexicon import load_lexicon
from foveal.text.memo import Memo
from foveal.text.segment import Segments

NO_PROSE = "no prose"
NOT_ENGLISH = "not English"

_SAMPLE_WORDS = 400
_SAMPLE_LETTERS = 5000
_GLANCE_WORDS = 12
_TABLE_NUMBERS = 4  # this many, and twice as many as words, make a table of figures
_NATIVE_MARGIN = 0.3  # English words are borrowed everywhere, but are rarer there by this much
_FOREIGN_MARGIN = -0.8
_EVERYDAY_ZIPF = 3.5
_FOREIGN_NATS = 4.0
_NAME_WEIGHT = 0.25
_OTHER_SCRIPT = re.compile("[\u0370-\ufaff]")

# The kinds of word. "In" and "is" are shared; "men" is commoner elsewhere, but is in use here.
_ENGLISH, _SHARED, _IN_USE, _FOREIGN, _UNKNOWN, _NUMBER = "esifu0"


def _kind(word: str) -> str:
    """One of the kinds of word, as a capital if the word has one."""
    if frequencies := load_lexicon().frequencies(word):
        here, elsewhere = frequencies
        if here - elsewhere > _FOREIGN_MARGIN:
            kind = _ENGLISH if here - elsewhere >= _NATIVE_MARGIN else _SHARED
        else:
            kind = _IN_USE if here >= _EVERYDAY_ZIPF else _FOREIGN
    else:
        kind = _UNKNOWN if any(map(str.isalpha, word)) else _NUMBER
    return kind.upper() if word[0].isupper() else kind


_kind_of = Memo(_kind).__getitem__


@cache
def _everyday_words() -> dict[str, None]:
    """The commoner words that are English or shared, in lower case.

    Not a set, which the garbage collector would walk through again and again.
    """
    return dict.fromkeys(load_lexicon().common_words(_EVERYDAY_ZIPF, _FOREIGN_MARGIN))


def why_unscored(segments: Segments) -> str | None:
    """None for English prose, else "no prose" or "not English".

    Word frequencies settle most texts, short ones included. Where most words are unknown, as in
    a list of drugs or a language that the lexicon has not met, their letters decide.
    """
    glance = _spread(segments.tokens, _GLANCE_WORDS)
    everyday = sum(map(_everyday_words().__contains__, glance))
    if 3 * everyday > max(len(glance), 2 * sum(map(str.islower, glance))):
        return None
    tokens = _spread(segments.tokens, _SAMPLE_WORDS)
    words = [word for word in tokens if _kind_of(word) != _NUMBER]
    if not words or len(tokens) - len(words) >= max(2 * len(words), _TABLE_NUMBERS):
        return NO_PROSE
    if not (sample := "".join(words)[:_SAMPLE_LETTERS]).isascii():
        letters = "".join(filter(str.isalpha, sample))
        if 2 * len(_OTHER_SCRIPT.findall(letters)) > len(letters):
            return NOT_ENGLISH
    return None if _is_english(words) else NOT_ENGLISH


def _is_english(words: list[str]) -> bool:
    # Names belong to no language, so capitalised words count only where little else is left.
    lower = [word for word in words if not word[0].isupper()]
    if len(lower) >= 2 and len(lower) >= len(words) / 4:
        judged = words[:1] + lower if words[0][0].isupper() else lower
    else:
        judged = words
    kinds = "".join(map(_kind_of, judged)).lower()
    english, shared, in_use, unknown = map(kinds.count, (_ENGLISH, _SHARED, _IN_USE, _UNKNOWN))
    foreign = in_use + kinds.count(_FOREIGN)
    if english + shared / 2 >= foreign + unknown or len(words) == 1:
        return True
    if english > foreign and english >= len(judged) / 4:
        return True
    parts = set(" ".join(words)[:_SAMPLE_LETTERS].split())
    names = foreign_lead(part for part in parts if part.istitle())
    lead = foreign_lead(part for part in parts if not part.istitle()) + _NAME_WEIGHT * names
    plain = {_kind_of(word).lower() for word in words if not word.istitle()}
    if plain.isdisjoint((_FOREIGN, _UNKNOWN)):  # as in "Ten men met."
        return lead < 3 * _FOREIGN_NATS
    if foreign >= 2 and foreign > 2 * english and any(len(word) > 2 for word in lower):
        return False
    return lead < _FOREIGN_NATS


def _spread(words: list[str], about: int) -> list[str]:
    """Words from all through a text. An odd stride cannot fall in step with two columns."""
    return words[:: len(words) // about | 1]
