"""Labelled bracket scores, as in PARSEVAL."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from foveal.parsing.trees import Tree

_PUNCTUATION = {",", ".", ":", "``", "''"}
_UNSCORED = {"ROOT", "TOP"}
_SAME_LABELS = {"PRT": "ADVP"}


class BracketScores(NamedTuple):
    """Percentages over a set of sentences."""

    precision: float
    recall: float
    f1: float
    tagging: float


def sentence_of(tree: Tree) -> str:
    """A tree's tokens with spaces between, for `Parser.parse(..., tokenized=True)`."""
    return " ".join(word for word, _ in tree.tagged_words())


def score_trees(pairs: Iterable[tuple[Tree, Tree]]) -> BracketScores:
    """Score (gold, predicted) trees over the same tokens.

    As with evalb's usual settings, the root and the tokens that are punctuation in the gold tree
    are left out, and PRT counts as ADVP. Unlike there, no sentence is.
    """
    matched = wanted = found = tagged = words = 0
    for gold, predicted in pairs:
        tags = [tag for _, tag in gold.tagged_words()]
        counted = [tag not in _PUNCTUATION for tag in tags]
        truth, guess = _brackets(gold, counted), _brackets(predicted, counted)
        matched += (truth & guess).total()
        wanted += truth.total()
        found += guess.total()
        guessed_tags = zip(predicted.tagged_words(), tags, counted, strict=True)
        tagged += sum(counts and tag == right for (_, tag), right, counts in guessed_tags)
        words += sum(counted)
    ratios = ((matched, found), (matched, wanted), (2 * matched, found + wanted), (tagged, words))
    return BracketScores(*(100 * part / max(whole, 1) for part, whole in ratios))


def _brackets(tree: Tree, counted: list[bool]) -> Counter[tuple[str, int, int]]:
    brackets: Counter[tuple[str, int, int]] = Counter()
    remaining = iter(counted)
    starts, position = [], 0
    for node, entering in tree.walk():
        if node.word is not None:
            position += entering and next(remaining)
        elif entering:
            starts.append(position)
        elif (start := starts.pop()) < position and node.label not in _UNSCORED:
            brackets[_SAME_LABELS.get(node.label, node.label), start, position] += 1
    return brackets
