"""Raw text to treebank tokens, with offsets. No split depends on a later word."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from foveal.parsing.trees import BRACKET_NAMES
from foveal.text.normalize import APOSTROPHES, HYPHENS, INVISIBLE, normalize
from foveal.text.segment import segment

_RESPELLINGS = {name: bracket for bracket, name in BRACKET_NAMES.items()} | {
    "''": '"',
    "—": "--",
    "---": "--",
    "....": "...",
}
_DIGITS = str.maketrans("123456789", "0" * 9)
_LINE_BREAK = re.compile(rf"[{HYPHENS}]?\s+")  # within a word that it divides

# Treebanks keep the stop on these. Those that are also ordinary words ("no", "sat") are left out.
_ABBREVIATIONS = re.compile(
    "mr|mrs|ms|messrs|dr|prof|rev|hon|gen|col|capt|lt|sgt|gov|sen|mt|st|jr|sr|vs|cf|viz|etc|inc|"
    "ltd|co|corp|bros|ave|blvd|dept|esq|ph[.]d|approx|vol|pp|feb|aug|sept|oct|nov|dec"
)
# Treebanks split a compound at its hyphens, but not after a prefix.
_PREFIXES = re.compile(
    "a|anti|bi|co|counter|cross|de|e|ex|extra|inter|intra|macro|micro|mid|mini|multi|neo|non|over|"
    "pan|post|pre|pro|pseudo|quasi|re|semi|sub|super|tri|uh|ultra|um|un|under|vice|x"
)
_FUSED = {"cannot": 3, "gonna": 3, "gotta": 3, "wanna": 3, "lemme": 3, "gimme": 3}
_CLITIC = re.compile(rf"(?:n[{APOSTROPHES}]t|[{APOSTROPHES}](?:s|m|d|ll|re|ve))$", re.IGNORECASE)
_JOINT = re.compile(rf"[{HYPHENS}](?!\s)|(?<!\d)/|/(?!\d)")
_MARK = re.compile(
    rf"(?:\.{{2,}}|-{{2,}}|``|''|[!?]+|([*=_#~])\1+|[^\s{INVISIBLE}])[\u0300-\u036f\ufe0f]*"
)
_BRACKET_WORDS = frozenset(name.strip("-") for name in BRACKET_NAMES.values())


class Tokenized(NamedTuple):
    """The (start, end) of each token and of each word, and each word's first token."""

    tokens: list[tuple[int, int]]
    words: list[tuple[int, int]]
    first_tokens: list[int]


def tokenize(text: str) -> Tokenized:
    """Split the words of `text` as a treebank would, and add the punctuation between them.

    A word's tokens run up to the next word's first. Punctuation counts with the word before it,
    unless it opens the text or leans on the next word after a space, as an opening quote does.
    """
    words = segment(text).words
    tokens: list[tuple[int, int]] = []
    first_tokens: list[int] = []
    done = 0
    for start, end in words:
        word = text[start:end]
        parts = _split_word(word)
        left, right = start, end
        if (
            word in _BRACKET_WORDS
            and start > done
            and text[start - 1] == "-" == text[end : end + 1]
        ):
            left, right = start - 1, end + 1
        elif start > done and _CLITIC.fullmatch(text, start - 1, end):
            left = start - 1  # as in text that is already tokenised: "it 's"
        elif text[end : end + 1] == "." != text[end + 1 : end + 2] and _keeps_stop(word):
            right = end + 1

        first = len(tokens)
        if left > done and text[done:left] != " ":
            tokens.extend(mark.span() for mark in _MARK.finditer(text, done, left))
            first, edge = len(tokens), left
            while first and tokens[first - 1][1] == edge and tokens[first - 1][0] > done:
                first -= 1
                edge = tokens[first][0]
            if not text[edge - 1].isspace():
                first = len(tokens)
        first_tokens.append(first if first_tokens else 0)
        for cut in parts:
            tokens.append((left, start + cut))
            left = start + cut
        tokens.append((left, right))
        done = right
    tokens.extend(mark.span() for mark in _MARK.finditer(text, done))
    return Tokenized(tokens, words, first_tokens)


def split_at_spaces(text: str) -> Tokenized:
    """Take whatever lies between spaces as a token, and as a word."""
    spans = [token.span() for token in re.finditer(r"\S+", text)]
    return Tokenized(spans, spans, list(range(len(spans))))


def _keeps_stop(word: str) -> bool:
    return bool(_ABBREVIATIONS.fullmatch(word.lower())) or (
        len(word) == 1 and word.isupper() and word != "I"
    )


def _split_word(word: str) -> list[int]:
    """The offsets within a word at which a new token starts."""
    if word.isalpha():
        return [_FUSED[lower]] if (lower := word.lower()) in _FUSED else []
    if "://" in word or "@" in word:
        return []
    cuts = list(_joints(word))
    end = len(word)
    clitics: list[int] = []
    last_part = cuts[-1] if cuts else 0
    while (clitic := _CLITIC.search(word, max(end - 3, last_part + 1), end)) is not None:
        end = clitic.start()
        clitics.append(end)
    return cuts + clitics[::-1]


def _joints(word: str) -> Iterator[int]:
    start = 0
    for joint in _JOINT.finditer(word):
        if joint.group() == "/" or not _PREFIXES.fullmatch(word[start : joint.start()].lower()):
            yield from joint.span()
        start = joint.end()


def sentence_case(spellings: Sequence[str]) -> Iterator[str]:
    """The tokens, with a sentence in capitals put into lower case after its first two letters.

    Elsewhere capitals mark a name. As no token may depend on a later one, the opening is kept.
    """
    capitals = 0
    for at, token in enumerate(spellings):
        if token != token.upper():
            yield from spellings[at:]
            return
        yield token.lower() if capitals >= 2 and token != "I" else token
        capitals += sum(map(str.isupper, token))


@lru_cache(maxsize=1 << 15)
def spelling(token: str) -> str:
    """A token as the grammar knows it: in plain typography, and with every digit as 0."""
    plain = normalize(_LINE_BREAK.sub("", token)) or token
    return _RESPELLINGS.get(plain, plain).translate(_DIGITS)
