"""Copies of a passage, damaged in known ways, with how much of each rating the damage leaves."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from foveal.quality.cues import FLAG
from foveal.quality.features import unbrokenness
from foveal.quality.passage import Passage, Sentence

FOREIGN = -2  # in place of a position in the source, so that it follows and precedes nothing
LOST_BREAKS_COST = 0.4  # of organization, for a paragraph without end


class Copy(NamedTuple):
    """A damaged passage.

    `kept` is the share of each rating's distance above 1 that remains, in the order of
    `rubric.PROPERTIES`. `origins` gives each sentence's position in the source, for damage that
    teaches the link network.
    """

    kind: str
    passage: Passage
    kept: tuple[float, float, float]
    origins: Sequence[int] | None = None


def broken_links(origins: Sequence[int]) -> np.ndarray:
    """Whether each sentence follows something other than what it followed in the source."""
    return np.diff(origins, prepend=-1) != 1


def _passage(sentences: Sequence[Sentence], paragraphs: Sequence[int] | None = None) -> Passage:
    return Passage(sentences, paragraphs or [0] * len(sentences), [False] * len(sentences))


def _same_layout(passage: Passage, sentences: Sequence[Sentence]) -> Passage:
    return Passage(sentences, passage.paragraphs.tolist(), passage.after_heading.tolist())


def excerpt(passage: Passage, random: Random) -> Passage:
    """A few sentences from the start of a paragraph, which are as good as the whole."""
    size = random.choice([1, 2, 3, 3, 3, 4, 4, 4, 5, 5, 6, 7, 8])
    starts = np.flatnonzero(np.diff(passage.paragraphs, prepend=-1)).tolist()
    start = random.choice(
        [0, random.choice([s for s in starts if s + size <= len(passage)] or [0])]
    )
    return passage.part(slice(start, start + size))


def shuffle_sentences(passage: Passage, random: Random) -> Copy | None:
    """All sentences in another order or, one time in five, just one sentence moved."""
    order = list(range(len(passage)))
    if random.random() < 0.2:
        order.insert(random.randrange(len(order)), order.pop(random.randrange(len(order))))
    else:
        random.shuffle(order)
    share = broken_links(order).mean()
    if not share or len(order) < 3:
        return None
    sentences = [passage.sentences[at] for at in order]
    copy = _passage(sentences, passage.paragraphs.tolist() if random.random() < 0.7 else None)
    kept = (1 - 0.85 * share, 1 - 0.7 * share, 1 - 0.65 * share)
    return Copy("shuffled sentences", copy, kept, order)


def shuffle_paragraphs(passage: Passage, random: Random) -> Copy | None:
    """Three or more paragraphs in another order."""
    numbers = sorted(set(passage.paragraphs.tolist()))
    random.shuffle(numbers)
    if len(numbers) < 3 or numbers == sorted(numbers):
        return None
    place = {number: at for at, number in enumerate(numbers)}
    order = sorted(range(len(passage)), key=lambda at: place[passage.paragraphs[at]])
    copy = _passage(
        [passage.sentences[at] for at in order], [place[passage.paragraphs[at]] for at in order]
    )
    share = broken_links(order).mean()
    kept = (0.5 - 0.35 * share, 0.9 - 0.6 * share, 0.85 - 0.5 * share)
    return Copy("shuffled paragraphs", copy, kept, order)


def intrude(passage: Passage, others: Sequence[Passage], random: Random) -> Copy | None:
    """With up to one sentence in three added from other texts."""
    if len(passage) < 3:
        return None
    sentences, paragraphs = list(passage.sentences), passage.paragraphs.tolist()
    origins = list(range(len(passage)))
    count = random.randint(1, max(len(passage) // 3, 2))
    donor = random.choice(others)
    for _ in range(count):
        donor = random.choice([donor, random.choice(others)])
        at = random.randint(1, len(sentences))
        sentences.insert(at, random.choice(donor.sentences))
        paragraphs.insert(at, paragraphs[at - 1])
        origins.insert(at, FOREIGN)
    share = count / len(sentences)
    kept = (1 - 1.5 * share, 0.85 - 1.6 * share, 1 - 1.5 * share)
    return Copy("intruding sentences", _passage(sentences, paragraphs), kept, origins)


def unrelate(passage: Passage, others: Sequence[Passage], random: Random) -> Copy:
    """A first sentence, and then sentences of as many other texts."""
    foreign = [random.choice(random.choice(others).sentences) for _ in range(random.randint(2, 9))]
    return Copy("unrelated", _passage([passage.sentences[0], *foreign]), (0.02, 0.08, 0.1))


def lose_breaks(passage: Passage, random: Random) -> Copy | None:
    """As one paragraph."""
    if passage.paragraphs[0] == passage.paragraphs[-1]:
        return None
    copy = _passage(passage.sentences)
    before, after = (1 - LOST_BREAKS_COST * unbrokenness(p) for p in (passage, copy))
    return Copy("lost paragraph breaks", copy, (after / before, 1, 1))


def repeat(passage: Passage, random: Random) -> Copy | None:
    """With some sentences said twice, or all of them."""
    if len(passage) < 3:
        return None
    order = list(range(len(passage)))
    if random.random() < 0.3:
        order *= 2
    else:
        for at in random.choices(order, k=random.randint(1, len(order))):
            order.insert(random.randint(order.index(at), len(order)), at)
    share = 1 - len(passage) / len(order)
    paragraphs = [
        int(passage.paragraphs[n * len(passage) // len(order)]) for n in range(len(order))
    ]
    copy = _passage([passage.sentences[at] for at in order], paragraphs)
    return Copy("repeated sentences", copy, (1 - share, 1 - 0.7 * share, 1 - 0.2 * share))


def lose_connectives(passage: Passage, bare: Mapping[str, Sentence]) -> Copy | None:
    """Without connectives. `bare` holds each sentence that has any, as it is without them."""
    share = sum(sentence.text in bare for sentence in passage.sentences) / len(passage)
    if not share:
        return None
    copy = _same_layout(passage, [bare.get(s.text, s) for s in passage.sentences])
    return Copy("lost connectives", copy, (1 - 0.2 * share, 1, 0.95 - 0.6 * share))


def untie(passage: Passage, bare: Mapping[str, Sentence], random: Random) -> Copy | None:
    """Coherent but not cohesive: sentences of one text, in order, with nothing to join them."""
    size = random.choice([3, 3, 4, 4, 5, 6, 8])
    chosen: list[Sentence] = []
    for sentence in passage.sentences[: 2 * size]:
        sentence = bare.get(sentence.text, sentence)
        cues = sentence.cues
        tied = cues.flags[FLAG["points_back"]] or cues.flags[FLAG["connective"]]
        if not tied and (not chosen or cues.content.keys().isdisjoint(chosen[-1].cues.content)):
            chosen.append(sentence)
    if len(chosen) < 3:
        return None
    return Copy("untied", _passage(chosen[:size]), (0.7, 0.85, 0.2))


class Drifter:
    """Makes text that is cohesive but not coherent.

    Each sentence takes up a noun of the one before, but comes from another text.
    """

    def __init__(self, passages: Sequence[Passage]) -> None:
        self._uses: defaultdict[str, list[tuple[Passage, int]]] = defaultdict(list)
        for passage in passages:
            for at, sentence in enumerate(passage.sentences):
                for entity in sentence.cues.entities:
                    self._uses[entity].append((passage, at))

    def drift(self, passage: Passage, random: Random) -> Copy | None:
        """A chain that starts from the first sentence of `passage`."""
        size = random.choice([4, 4, 5, 5, 6, 7, 9])
        chain, sources = [passage.sentences[0]], [passage]

        def moves_on(use: tuple[Passage, int]) -> float:
            closeness = np.array([s.topic for s in chain]) @ use[0].sentences[use[1]].topic
            return float(closeness[-1] - closeness[:-1].max(initial=0))

        while len(chain) < size:
            new = chain[-1].cues.entities - (chain[-2].cues.entities if len(chain) > 1 else set())
            uses = [
                use
                for entity in sorted(new)
                for use in random.sample(self._uses[entity], min(len(self._uses[entity]), 4))
                if use[0] not in sources
            ]
            if not uses:
                break
            source, at = max(uses, key=moves_on)
            sources.append(source)
            chain.append(source.sentences[at])
            following = source.sentences[at + 1 : at + 2]
            if following and random.random() < 0.4:
                cues = following[0].cues
                if cues.flags[FLAG["points_back"]] or cues.entities & chain[-1].cues.entities:
                    chain += following
        return Copy("drifting", _passage(chain), (0.15, 0.15, 0.85)) if len(sources) > 2 else None


def scramble(sentence: str, random: Random) -> str:
    """A sentence with its words in any order, but its capital and its last mark in place."""
    words = (sentence[:1].lower() + sentence[1:]).rstrip(".!?").split()
    random.shuffle(words)
    jumbled = " ".join(words)
    return jumbled[:1].upper() + jumbled[1:] + "."
