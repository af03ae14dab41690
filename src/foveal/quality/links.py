"""What joins each sentence to those around it. The cost is linear in the number of sentences."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from foveal.quality.cues import COUNT, FLAG
from foveal.quality.passage import Floats, Passage

REACH = 8  # sentences on either side that count as context
SAME_TOPIC = 0.08  # the cosine above which two sentences are about the same thing
# Synonyms and kindred words tie two sentences on one topic, if either has this many content words.
_CHAIN_WORDS = 6

# The link network's outputs for a sentence: the logits that it does not follow the one before and
# that it is from another text, and a score whose sum is higher for a text that is out of order.
BROKEN, FOREIGN, DISORDER = range(3)

_RECENT = [FLAG[name] for name in ("he", "she", "they", "name", "person", "opening", "conclusion")]
_VOICE = [FLAG[name] for name in ("he", "she", "they", "i", "we", "you", "past", "present")]


class Links(NamedTuple):
    """One value for each sentence, about its link to the one before; 0 for the first."""

    similarity: Floats  # the cosine of their topics
    distant_similarity: Floats  # the mean cosine with sentences three or more away
    context_similarity: Floats  # the mean cosine with all in reach
    overlap: Floats  # shared content words, weighted by rarity
    distant_overlap: Floats
    shares_entity: Floats  # by a repeated noun, or by a pronoun or demonstrative
    repeats_entity: Floats  # by a repeated noun
    tied: Floats  # by an entity, a recent word, related vocabulary or a connective
    voice_change: Floats  # in person and tense
    inputs: Floats  # for the link network, a row for each sentence; two shapes come last


def _around(closeness: Floats) -> Floats:
    """From each sentence's closeness to the REACH before it, that to the REACH after it."""
    after = np.zeros_like(closeness)
    for lag in range(1, min(REACH + 1, len(closeness))):
        after[:-lag, lag - 1] = closeness[lag:, lag - 1]
    return after


def _previous(values: Floats) -> Floats:
    return np.concatenate([np.zeros_like(values[:1]), values[:-1]])


def _closeness_inputs(before: Floats, present: Floats) -> tuple[list[Floats], Floats, Floats]:
    """Inputs from one measure of closeness, then its mean over the context and the distant part."""
    after = _around(before)
    both, weights = np.hstack([before, after]), np.hstack([present, _around(present)])
    mean = both.sum(1) / np.maximum(weights.sum(1), 1)
    far = np.tile(np.arange(REACH) >= 2, 2)
    far_count = weights[:, far].sum(1)
    distant = np.where(far_count > 0, both[:, far].sum(1) / np.maximum(far_count, 1), mean)
    best = both.max(1)
    nearer = (both > before[:, :1]).sum(1) / np.maximum(weights.sum(1), 1)
    inputs = [
        *before.T[:3],
        *after.T[:2],
        _previous(after[:, 1]),  # the neighbours, with this one left out
        _previous(before[:, 0]),
        before.max(1),
        after.max(1),
        mean,
        distant,
        best,
        nearer,
        _previous(mean),
        _previous(best),
        np.convolve(mean, np.ones(2 * REACH + 1))[REACH:-REACH] / (weights.sum(1) + 1),
    ]
    return inputs, mean, distant


def _mentions(passage: Passage) -> Iterator[tuple[float, ...]]:
    """For each sentence, whether what it treats as known has been mentioned, and the reverse."""
    cues = [sentence.cues for sentence in passage.sentences]
    for at, own in enumerate(cues):
        earlier = set().union(*(other.content for other in cues[max(at - REACH, 0) : at]))
        later = set().union(*(other.content for other in cues[at + 1 : at + 1 + REACH]))
        introduced_later = set().union(*(o.indefinite for o in cues[at + 1 : at + 1 + REACH]))
        last = cues[at - 1].content if at else {}
        repeated = own.entities & last.keys() or (at and cues[at - 1].entities & own.content.keys())
        yield (
            bool(repeated),
            not own.names.isdisjoint(last),
            not own.definite.isdisjoint(last),
            len(own.definite & introduced_later - earlier),
            any(lemma in last for lemma in islice(own.content, 2)),
            any(lemma in own.content for lemma in islice(reversed(last), 2)),
            len(own.content.keys() & earlier),
            len(own.content.keys() & later - earlier),
            *(
                count
                for group in (own.entities, own.names, own.definite, own.indefinite)
                for count in (
                    len(group & earlier),
                    len(group & later - earlier),
                    len(group - later - earlier),
                )
            ),
        )


def find_links(passage: Passage) -> Links:
    """Measure the links of a passage. Paragraph breaks play no part."""
    size, topics, flags = len(passage), passage.topics, passage.flags
    contents = [sentence.cues.content for sentence in passage.sentences]
    mass = np.sqrt(passage.counts[:, COUNT["rarity"]] + 1)
    cosines, overlaps, present = np.zeros((3, size, REACH), np.float32)
    for lag in range(1, min(REACH + 1, size)):
        cosines[lag:, lag - 1] = (topics[lag:] * topics[:-lag]).sum(1)
        # Sorted, so that the sum does not depend on the order in which a set happens to iterate.
        shared = [
            sum(sorted(own[lemma] for lemma in common)) if (common := own.keys() & other) else 0
            for own, other in zip(contents[lag:], contents, strict=False)
        ]
        overlaps[lag:, lag - 1] = np.sqrt(shared / (mass[lag:] * mass[:-lag]))
        present[lag:, lag - 1] = 1
    topic_inputs, context, distant = _closeness_inputs(cosines, present)
    overlap_inputs, _, distant_overlap = _closeness_inputs(overlaps, present)
    mentions = np.array(list(_mentions(passage)), np.float32)

    follows = present[:, 0]
    shares_entity = np.maximum(mentions[:, 0], passage.flag("points_back")) * follows
    content = passage.counts[:, COUNT["content"]]
    fuller = np.maximum(content, _previous(content))
    related = (cosines[:, 0] > SAME_TOPIC) & (fuller >= _CHAIN_WORDS)
    tied = np.maximum.reduce(
        [shares_entity, overlaps[:, :2].any(1), related, passage.flag("connective")]
    )
    voice = flags[:, _VOICE]
    voice_change = np.abs(voice - _previous(voice)).sum(1) * follows
    neighbours = present.sum(1) + _around(present).sum(1)
    voice_around = np.stack(
        [np.convolve(column, np.ones(2 * REACH + 1))[REACH:-REACH] for column in voice.T], 1
    )
    own = np.column_stack([flags, np.log(passage.words)])
    shapes = np.array([sentence.shape for sentence in passage.sentences])
    slots = np.column_stack([1 - follows, np.linspace(-1, 1, size), np.arange(size) == size - 1])
    places = np.array([sentence.place for sentence in passage.sentences])
    places -= places.mean(0)
    recent = _previous(_previous(flags[:, _RECENT]))
    inputs = np.column_stack(
        [
            *topic_inputs,
            *overlap_inputs,
            np.log1p(mentions),
            follows,
            present.mean(1),
            neighbours / REACH,
            slots,
            places,
            places * slots,
            _previous(places),
            _previous(np.cumsum(passage.flag("odd_quotes")) % 2),
            np.maximum.reduce([recent, _previous(recent), _previous(_previous(recent))]),
            voice * _previous(voice),
            (voice_around - voice) / np.maximum(neighbours, 1)[:, None],
            own,
            _previous(own),
            shapes,
            _previous(shapes),
        ]
    )
    return Links(
        cosines[:, 0],
        distant,
        context,
        overlaps[:, 0],
        distant_overlap,
        shares_entity,
        mentions[:, 0],
        tied * follows,
        voice_change,
        inputs.astype(np.float32),
    )
