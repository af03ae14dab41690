"""Words and phrases that say how a sentence relates to what came before."""

import re

_BY_RELATION = {
    "addition": "and, also, moreover, furthermore, in addition, additionally, besides, similarly, "
    "likewise, what is more, what's more, plus, or, nor, in the same way, not only that",
    "contrast": "but, however, yet, still, nevertheless, nonetheless, on the other hand, instead, "
    "in contrast, by contrast, on the contrary, even so, conversely, otherwise, alternatively, "
    "unfortunately, fortunately, luckily, despite this, that said, after all",
    "cause": "so, therefore, thus, hence, consequently, as a result, for this reason, accordingly, "
    "because of this, for these reasons, that is why, that's why, this is why, in turn",
    "time": "then, next, later, afterwards, afterward, after that, meanwhile, soon, now, suddenly, "
    "eventually, at last, since then, subsequently, at the same time, in the meantime, by then, "
    "at first, presently, today",
    "example": "for example, for instance, in fact, indeed, in particular, specifically, "
    "in other words, of course, to illustrate, actually",
    "opening": "first, firstly, first of all, to begin with, to start with, in the first place",
    "listing": "second, secondly, third, thirdly, fourth, last, lastly, finally",
    "conclusion": "in conclusion, to conclude, to sum up, in summary, in short, overall, "
    "all in all, in the end, ultimately, as you can see, to summarize, to summarise",
}
RELATIONS = tuple(_BY_RELATION)
_RELATION_OF = {
    phrase: relation for relation, phrases in _BY_RELATION.items() for phrase in phrases.split(", ")
}
# "Last year", "So many" and "Next to" open a sentence without linking it.
_ONLY_BEFORE_COMMA = frozenset({"first", "second", "third", "fourth", "last", "overall"})
_FALSE_OPENERS = re.compile(r"so (?:many|much|far|long)|next (?:to|door)|instead of|now that", re.I)
# Within a sentence, these join its own clauses or are plain adverbs and adjectives.
_ONLY_OPENERS = _ONLY_BEFORE_COMMA | set(
    "and but or nor so yet still plus then next later soon now suddenly today actually".split()
)


def _any_of(phrases: set[str]) -> str:
    return "|".join(sorted(phrases, key=lambda phrase: (-len(phrase), phrase)))


_OPENER = re.compile(rf"(\W*)({_any_of(set(_RELATION_OF))})(?![\w'-])( ?,)? *", re.I | re.A)
_INNER = re.compile(rf",? ({_any_of(set(_RELATION_OF) - _ONLY_OPENERS)})(?![\w'-]),?")


def _opener(sentence: str) -> re.Match[str] | None:
    match = _OPENER.match(sentence)
    if not match or _FALSE_OPENERS.match(sentence, match.start(2)):
        return None
    return match if match[3] or match[2].lower() not in _ONLY_BEFORE_COMMA else None


def connectives(sentence: str) -> list[str]:
    """The relation that each connective of a normalised sentence marks, in order."""
    opener = _opener(sentence)
    inner = _INNER.findall(sentence, opener.end() if opener else 0)
    return [_RELATION_OF[phrase] for phrase in ([opener[2].lower()] if opener else []) + inner]


def without_connectives(sentence: str) -> str:
    """A normalised sentence with its connectives taken out."""
    while (opener := _opener(sentence)) and len((rest := sentence[opener.end() :]).split()) > 1:
        sentence = opener[1] + rest[0].upper() + rest[1:]
    return _INNER.sub("", sentence)
