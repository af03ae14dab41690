"""What the heads learn from: each source with its label, and damaged copies with theirs."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from foveal.quality.features import unbrokenness
from foveal.quality.links import find_links
from foveal.quality.passage import Passage, Sentence
from foveal.quality.rubric import LOWEST, PROPERTIES
from foveal.training.corpora.rated import SCALES
from foveal.training.quality import damage
from foveal.training.quality.sources import SCRAMBLED, Edits, Source

WHOLE, EXCERPT, VARIED = "whole", "excerpt", "varied"
PUBLISHED_RATING = 3.75
SCRAMBLED_RATING = 1.1

# Weights, where published prose has 1. A corpus rates one property; its label stands for the other
# two as well, weakly, so that they stay sensible on that kind of writing.
_RATED_WEIGHT = {"organization": 10.0, "coherence": 10.0, "cohesion": 16.0}
_BORROWED_WEIGHT = 0.35
_EXCERPT_WEIGHTS = (0.1, 0.9, 0.9)  # part of an essay shows its wording, but not its organization
_DAMAGED_WEIGHT = 0.2  # most real text is undamaged
# These part the properties, or are ways to cheat.
_TELLING_WEIGHT = {
    "untied": 0.7,
    "drifting": 0.7,
    "stuffed connectives": 0.5,
    "lost punctuation": 0.5,
}
_POLISHED_RATING = 3.4
# Squared error draws predictions towards the mean. Labels are spread by about the inverse of the
# correlation that can be reached, so that ratings vary as much as the raters' do.
_STRETCH = {"organization": 1.4, "coherence": 1.4, "cohesion": 1.55}
_LENIENCY = {"organization": 1.5, "coherence": 1.0, "cohesion": 1.25}
_LONG_SENTENCES = 20
_VARIED_SHARE = 0.3
_VARIED_WEIGHT = 2.5


class Example(NamedTuple):
    """A passage with a target and a weight for each property."""

    source: Source
    kind: str
    passage: Passage
    targets: np.ndarray
    weights: np.ndarray
    parent: int | None  # the example that this is a damaged copy of


def make_examples(
    sources: Sequence[Source], passages: Sequence[Passage], edits: Edits[Sentence], seed: int
) -> list[Example]:
    """The examples of one split. Foreign sentences come from the same split."""
    random = Random(seed)
    scores, by_corpus = defaultdict(list), defaultdict(list)
    for source, passage in zip(sources, passages, strict=True):
        by_corpus[source.corpus].append(passage)
        if source.score is not None:
            scores[source.corpus].append(SCALES[source.corpus].to_rubric(source.score))
    means = {corpus: float(np.mean(values)) for corpus, values in scores.items()}
    prose = [p for source, p in zip(sources, passages, strict=True) if source.published]
    drifter = damage.Drifter(prose)

    def copies(source: Source, passage: Passage, share: float) -> Iterator[damage.Copy | None]:
        donors = random.choice([prose, by_corpus[source.corpus]]) if source.published else prose
        chances = {
            lambda: damage.shuffle_sentences(passage, random): 1.0,
            lambda: damage.intrude(passage, donors, random): 1.0,
            lambda: damage.shuffle_paragraphs(passage, random): 1.0,
            lambda: damage.lose_breaks(passage, random): 0.6,
            lambda: damage.repeat(passage, random): 0.15,
        }
        if polish(source) > _POLISHED_RATING:
            chances |= {
                lambda: damage.unrelate(prose, random, plain=False): 0.15,
                lambda: damage.unrelate(prose, random, plain=True): 0.3,
                lambda: damage.lose_connectives(passage, edits.bare): 0.5,
                lambda: damage.untie(passage, edits.bare, random): 0.7,
                lambda: damage.stuff(passage, edits.stuffed, random): 1.0,
                lambda: damage.lose_punctuation(passage, edits.run_on): 1.0,
                lambda: drifter.drift(passage, random): 0.5,
            }
        return (make() for make, chance in chances.items() if random.random() < chance * share)

    examples: list[Example] = []

    def add(source: Source, kind: str, passage: Passage, share: float) -> None:
        targets, weights = _label(source, passage, means)
        if kind == VARIED:
            weights = weights * _VARIED_WEIGHT
        if kind == EXCERPT and source.score is not None:
            targets, weights = np.full(len(PROPERTIES), polish(source)), np.array(_EXCERPT_WEIGHTS)
        if kind == EXCERPT and len(passage) > 2:
            # By the rubric, a few sentences without ties lack cohesion, whoever wrote them.
            tied = find_links(passage).tied[1:].mean()
            targets[2] = LOWEST + (targets[2] - LOWEST) * min(0.3 + 1.2 * tied, 1)
        parent = len(examples)
        examples.append(Example(source, kind, passage, targets, weights, None))
        for copy in filter(None, copies(source, passage, share)):
            lowered = LOWEST + np.maximum(targets - LOWEST, 0) * copy.kept
            lighter = np.minimum(weights, 1) * _TELLING_WEIGHT.get(copy.kind, _DAMAGED_WEIGHT)
            examples.append(Example(source, copy.kind, copy.passage, lowered, lighter, parent))

    for source, passage in zip(sources, passages, strict=True):
        if source.published:
            # Long texts are few, and only they have paragraphs enough to shuffle.
            for _ in range(2 if len(passage) > _LONG_SENTENCES else 1):
                add(source, WHOLE, passage, 1.0)
            add(source, EXCERPT, damage.excerpt(passage, random), 0.35)
            if random.random() < _VARIED_SHARE:
                add(source, VARIED, damage.vary(passage, prose, random), 0.5)
        else:
            sound = source.score is not None and SCALES[source.corpus].share(source.score) > 0.55
            add(source, WHOLE, passage, 0.35 * sound * (not source.corpus.startswith("asap")))
            polished = polish(source) > _POLISHED_RATING
            if polished or source.corpus == SCRAMBLED or random.random() < 0.2:
                add(source, EXCERPT, damage.excerpt(passage, random), 0.4 * polished)
    return examples


def polish(source: Source) -> float:
    """A rating of a source's prose that is blind to its genre.

    School scales ask for more than sense and connection, so a good essay equals published prose.
    """
    if source.score is None:
        return PUBLISHED_RATING if source.published else SCRAMBLED_RATING
    scale = SCALES[source.corpus]
    lifted = (scale.to_rubric(source.score) - LOWEST) * _LENIENCY[scale.rates]
    return min(LOWEST + lifted, PUBLISHED_RATING)


def _label(
    source: Source, passage: Passage, means: Mapping[str, float]
) -> tuple[np.ndarray, np.ndarray]:
    weights = np.ones(len(PROPERTIES))
    if source.corpus == SCRAMBLED:
        return weights * SCRAMBLED_RATING, weights
    if source.score is None:
        kept = np.array([1 - damage.LOST_BREAKS_COST * unbrokenness(passage), 1, 1])
        return LOWEST + (PUBLISHED_RATING - LOWEST) * kept, weights
    scale, mean = SCALES[source.corpus], means[source.corpus]
    rating = mean + (scale.to_rubric(source.score) - mean) * _STRETCH[scale.rates]
    targets = np.full(len(PROPERTIES), polish(source))
    targets[0] = min(targets[0], scale.to_rubric(source.score))
    targets[PROPERTIES.index(scale.rates)] = rating
    return targets, np.where(
        np.array(PROPERTIES) == scale.rates, _RATED_WEIGHT[scale.rates], _BORROWED_WEIGHT
    )
