"""Which of two texts is harder, and where they differ."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from foveal.readability.results import Document, Sentence
from foveal.readability.scales import Scales
from foveal.readability.scorer import Model, load_scorer
from foveal.text.lexicon import load_lexicon
from foveal.text.matching import differences
from foveal.text.normalize import normalize


@dataclass(frozen=True)
class Change:
    """Sentences of the first text, and those that stand in their place. One side may be empty."""

    first: list[Sentence]
    second: list[Sentence]

    @property
    def learner_seconds_saved(self) -> float:
        """How much sooner a learner gets through the second side; negative if later."""
        first, second = (sum(s.learner_seconds for s in side) for side in (self.first, self.second))
        return round(first - second, 2)

    def to_dict(self) -> dict[str, Any]:
        return {
            "first": [sentence.to_dict() for sentence in self.first],
            "second": [sentence.to_dict() for sentence in self.second],
            "learner_seconds_saved": self.learner_seconds_saved,
        }


@dataclass(frozen=True)
class Comparison:
    """Two scored texts, and the chance that the first is harder (None if one is unscored)."""

    first: Document
    second: Document
    first_is_harder: float | None

    @cached_property
    def changes(self) -> list[Change]:
        """The stretches where the wording differs, in reading order."""
        if self.first_is_harder is None:
            return []
        first, second = self.first.sentences, self.second.sentences
        keys = ([normalize(sentence.text) for sentence in side] for side in (first, second))
        return [change for a, b in differences(*keys) for change in _aligned(first[a], second[b])]

    def to_dict(self) -> dict[str, Any]:
        return {
            "first_is_harder": self.first_is_harder,
            "first": self.first.summary(),
            "second": self.second.summary(),
            "changes": [change.to_dict() for change in self.changes],
        }


_LOOK_AHEAD = 8  # sentences


def _aligned(first: list[Sentence], second: list[Sentence]) -> list[Change]:
    """Cut a rewritten stretch before each pair of sentences that share much of their wording."""
    vocabularies = [vocabulary([sentence]) for sentence in second]
    cuts = [(0, 0)]
    for a in range(1, len(first)):
        own, begin = vocabulary([first[a]]), cuts[-1][1] + 1
        nearby = range(begin, min(begin + _LOOK_AHEAD, len(second)))
        share, b = max(((shared_share(own, vocabularies[b]), -b) for b in nearby), default=(0, 0))
        if share >= 0.4:
            cuts.append((a, -b))
    ends = [*cuts[1:], (len(first), len(second))]
    return [Change(first[a:c], second[b:d]) for (a, b), (c, d) in zip(cuts, ends, strict=True)]


def vocabulary(sentences: list[Sentence]) -> set[str]:
    """The different words of some sentences, leaving out those that every text has."""
    facts = load_lexicon().facts
    words = {word for sentence in sentences for word in sentence.word_texts}
    return {normalize(word).lower() for word in words if facts(word).zipf < 6}


def shared_share(first: set[str], second: set[str]) -> float:
    """Dice's coefficient: 0 for no word in common, 1 for the same words."""
    return 2 * len(first & second) / max(len(first) + len(second), 1)


def compare_documents(first: Document, second: Document, scales: Scales) -> Comparison:
    """Compare two texts that were scored by the model with these `scales`."""
    if first.difficulty is None or second.difficulty is None:
        return Comparison(first, second, None)
    chance = scales.chance_harder(
        first.difficulty - second.difficulty,
        (first.word_count, second.word_count),
        shared_share(vocabulary(first.sentences), vocabulary(second.sentences)),
    )
    return Comparison(first, second, round(chance, 4))


def compare(first: str, second: str, model: Model = "default", device: str = "cpu") -> Comparison:
    """Compare two sentences or two documents."""
    scorer = load_scorer(model, device)
    one, other = scorer.score_many([first, second])
    return compare_documents(one, other, scorer.scales)
