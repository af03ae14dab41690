"""Decides whether a text is English prose, to which English norms apply."""

from functools import cache
from typing import Any

from foveal.text.lexicon import load_lexicon
from foveal.text.segment import Segments

NO_PROSE = "no prose"
NOT_ENGLISH = "not English"

_SAMPLE_WORDS = 400
_GLANCE_WORDS = 12
_NATIVE_MARGIN = 0.3  # English words are borrowed everywhere, but are rarer there by this much
_FOREIGN_MARGIN = -0.8


def why_unscored(segments: Segments) -> str | None:
    """None for English prose, else "no prose" or "not English".

    Word frequencies settle most texts, short ones included. Where most words are unknown, as in
    a list of drugs or a language that the lexicon has not met, their letters decide.
    """
    margin_of = load_lexicon().english_margin
    glance = [margin_of(word) or 0 for word in _spread(segments.tokens, _GLANCE_WORDS)]
    if sum(margin >= _NATIVE_MARGIN for margin in glance) > 0.5 * len(glance):
        return None
    words = [word for word in _spread(segments.tokens, _SAMPLE_WORDS) if _has_letters(word)]
    words = words or _spread(list(filter(_has_letters, segments.tokens)), _SAMPLE_WORDS)
    if not words:
        return NO_PROSE
    letters = [character for character in "".join(words)[:5000] if character.isalpha()]
    if sum("\u0370" <= letter < "\ufb00" for letter in letters) > len(letters) / 2:
        return NOT_ENGLISH

    # Names belong to no language, so capitalised words count only where little else is left.
    lower = [word for word in words if not word[0].isupper()]
    if len(lower) >= 2 and len(lower) >= len(words) / 4:
        judged = words[:1] + lower if words[0][0].isupper() else lower
    else:
        judged = words
    margins = [margin_of(word) for word in judged]
    english = sum(margin is not None and margin >= _NATIVE_MARGIN for margin in margins)
    foreign = sum(margin is not None and margin <= _FOREIGN_MARGIN for margin in margins)
    unknown = margins.count(None)
    shared = len(judged) - english - foreign - unknown  # such as "in" and "is"
    if english + shared / 2 >= foreign + unknown:
        return None
    if english > foreign and english >= len(judged) / 3:
        return None
    if foreign >= 2 and foreign > 2 * english and any(len(word) > 2 for word in lower):
        return NOT_ENGLISH
    chances = dict(_identifier().rank(" ".join(words)[:5000].lower()))
    return NOT_ENGLISH if len(words) > 1 and chances["en"] < 0.002 else None


def _spread(words: list[str], about: int) -> list[str]:
    """Words from all through a text. An odd stride cannot fall in step with two columns."""
    return words[:: len(words) // about | 1]


def _has_letters(word: str) -> bool:
    return any(map(str.isalpha, word))


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
