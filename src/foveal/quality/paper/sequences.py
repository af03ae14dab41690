"""How a text's sentences and paragraphs follow one another, after Persing et al. (2010)."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from itertools import groupby, pairwise

from foveal.quality.connectives import connectives
from foveal.quality.paper.tagging import TaggedSentence

_THESIS = re.compile(
    r"\b(i (think|believe|agree|disagree)|in my (opinion|view)|this essay)\b", re.I
)
_LONGEST_ALIGNED = 200  # alignment is quadratic


def sentence_function(sentence: str) -> str:
    """The relation of a sentence's first connective, or "question", "thesis" or "statement"."""
    if relations := connectives(sentence):
        return relations[0]
    return "question" if "?" in sentence else "thesis" if _THESIS.search(sentence) else "statement"


def paragraph_functions(paragraphs: Sequence[Sequence[str]]) -> str:
    """A letter for each list of sentence functions: Introduction, Body, Rebuttal or Conclusion."""
    letters = []
    for number, functions in enumerate(paragraphs):
        last = 0 < number == len(paragraphs) - 1
        if functions[0] == "conclusion" or (last and {"conclusion", "thesis"} & set(functions)):
            letters.append("C")
        elif functions[0] == "contrast":
            letters.append("R")
        elif not number and functions[0] in ("statement", "question", "thesis"):
            letters.append("I")
        else:
            letters.append("B")
    return "".join(letters)


def sequence_features(sentences: Sequence[TaggedSentence]) -> dict[str, float]:
    """The five sequence features. Each is from 0 to 1, and 0 where there is no pair to compare."""
    paragraphs = [list(group) for _, group in groupby(sentences, lambda s: s.paragraph)]
    functions = [[sentence_function(s.text) for s in paragraph] for paragraph in paragraphs]
    model_essay = "I" + "B" * max(len(paragraphs) - 2, 1) + "C"
    return {
        "paragraph_sequence": _alignment(paragraph_functions(functions), model_essay),
        "sentence_sequence": _mean(_alignment(a, b) for a, b in pairwise(functions)),
        "tag_similarity": _adjacent(Counter(t.tag for t in s.tokens) for s in sentences),
        "lemma_similarity": _adjacent(Counter(t.lemma for t in s.tokens) for s in sentences),
        "paragraph_similarity": _adjacent(
            Counter(t.lemma for s in paragraph for t in s.tokens) for paragraph in paragraphs
        ),
    }


def _alignment(first: Sequence[str], second: Sequence[str]) -> float:
    a, b = first[-_LONGEST_ALIGNED:], second[-_LONGEST_ALIGNED:]
    return SequenceMatcher(None, a, b, autojunk=False).ratio()


def _adjacent(bags: Iterable[Counter[str]]) -> float:
    """The mean cosine between neighbours."""
    return _mean(
        sum(count * b[key] for key, count in a.items())
        / max(math.hypot(*a.values()) * math.hypot(*b.values()), 1)
        for a, b in pairwise(bags)
    )


def _mean(values: Iterable[float]) -> float:
    listed = list(values)
    return sum(listed) / len(listed) if listed else 0.0
