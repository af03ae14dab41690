"""Mentions of entities, with pronouns resolved, and the entity grid (Barzilay and Lapata 2005)."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from foveal.quality.paper.tagging import TaggedSentence, Token
from foveal.quality.words import PERSON, THIRD_PERSON, WordTable

GRID_PATTERNS = tuple(
    "".join(cells) for size in (2, 3, 4) for cells in product("01", repeat=size) if "1" in cells
)

_PRONOUNS = {form: pronoun for pronoun, forms in THIRD_PERSON.items() for form in forms.split()}
_GENDERED = {
    noun: pronoun
    for pronoun, nouns in {
        "he": "man boy father dad brother son husband uncle king prince grandfather mr mr. sir",
        "she": "woman girl mother mom mum sister daughter wife aunt queen princess grandmother "
        "lady mrs mrs. ms ms. miss",
    }.items()
    for noun in nouns.split()
}
_REACH_SENTENCES = 3


class Mention(NamedTuple):
    """A noun, or a pronoun under the lemma of the noun that it stands for."""

    entity: str
    sentence: int
    position: int  # in words from the start of the text


class _Candidate(NamedTuple):
    mention: Mention
    fits: frozenset[str]
    salience: float


def find_mentions(sentences: Sequence[TaggedSentence], words: WordTable) -> list[Mention]:
    """Every noun, and every third-person pronoun that has an antecedent, in order.

    A pronoun takes the most salient noun that agrees with it in number, personhood and known
    gender, at most three sentences back. Subjects and recent nouns are salient, and the objects of
    prepositions are not. The empty "it" of "it is clear that" is left alone.
    """
    mentions: list[Mention] = []
    candidates: list[_Candidate] = []
    genders = dict(_GENDERED)
    position = 0
    for number, sentence in enumerate(sentences):
        candidates = [c for c in candidates if number - c.mention.sentence <= _REACH_SENTENCES]
        tokens = sentence.tokens
        before_verb, after_preposition = True, False
        for index, token in enumerate(tokens):
            position += 1
            salience = -1.0 if after_preposition else 1.5 if before_verb else 0.0
            following = tokens[index + 1 : index + 5]
            if token.tag.startswith(("VB", "MD")):
                before_verb = after_preposition = False
            elif token.tag in ("IN", "TO"):
                after_preposition = True
            elif (pronoun := _PRONOUNS.get(token.text)) and not _is_empty_it(token, following):
                if found := _antecedent(pronoun, number, candidates, genders):
                    mentions.append(Mention(found.entity, number, position))
                    candidates.append(_Candidate(mentions[-1], frozenset({pronoun}), salience))
                    if pronoun in ("he", "she"):
                        genders[found.entity] = pronoun
            elif token.tag.startswith("NN"):
                mentions.append(Mention(token.lemma, number, position))
                if following and following[0].tag.startswith("NN"):
                    if token.text in _GENDERED and following[0].tag == "NNP":  # "Mrs Vale"
                        genders[following[0].lemma] = _GENDERED[token.text]
                else:
                    candidates.append(_Candidate(mentions[-1], _fits(token, words), salience))
                    after_preposition = False
            del candidates[:-50]  # keeps a sentence without end linear
    return mentions


def _fits(noun: Token, words: WordTable) -> frozenset[str]:
    if noun.tag.endswith("S"):
        return frozenset({"they"})
    if noun.tag == "NNP":
        return frozenset({"he", "she", "it"})
    entry = words.get(noun.text)
    return frozenset({"he", "she"} if entry and entry.kind == PERSON else {"it"})


def _is_empty_it(token: Token, following: Sequence[Token]) -> bool:
    if token.text != "it" or not following:
        return False
    lemmas = [word.lemma for word in following]
    if {"rain", "snow"} & set(lemmas[:2]):
        return True
    described = lemmas[0] in ("seem", "appear") or any(word.tag == "JJ" for word in following[:3])
    return described and bool({"that", "to"} & set(lemmas))


def _antecedent(
    pronoun: str, sentence: int, candidates: Sequence[_Candidate], genders: dict[str, str]
) -> Mention | None:
    agreeing = [
        candidate
        for candidate in candidates
        if pronoun in candidate.fits
        and (pronoun == "they" or genders.get(candidate.mention.entity, pronoun) == pronoun)
    ]
    if not agreeing:
        return None
    return max(
        agreeing, key=lambda c: (c.salience - (sentence - c.mention.sentence), c.mention.position)
    ).mention


def coreference_distance(mentions: Sequence[Mention]) -> float:
    """The mean number of words from a mention back to the last of the same entity; 0 if none."""
    last: dict[str, int] = {}
    distances = []
    for entity, _, position in mentions:
        if entity in last:
            distances.append(position - last[entity])
        last[entity] = position
    return sum(distances) / len(distances) if distances else 0.0


def grid_shares(mentions: Sequence[Mention], sentences: int) -> dict[str, float]:
    """How often each of `GRID_PATTERNS` occurs, as a share of the patterns of its length.

    A pattern is a run of cells down one entity's column: 1 where a sentence mentions it.
    """
    columns: defaultdict[str, set[int]] = defaultdict(set)
    for mention in mentions:
        columns[mention.entity].add(mention.sentence)
    counts: Counter[str] = Counter()
    totals: Counter[int] = Counter()
    for rows, size in product(columns.values(), (2, 3, 4)):
        for top in {row - offset for row in rows for offset in range(size)}:
            if 0 <= top <= sentences - size:
                counts["".join("01"[row in rows] for row in range(top, top + size))] += 1
                totals[size] += 1
    return {pattern: counts[pattern] / max(totals[len(pattern)], 1) for pattern in GRID_PATTERNS}
