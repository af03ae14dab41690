"""Copies of a passage, damaged in known ways, with how much of each rating the damage leaves."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from foveal.quality.cues import COUNT, FLAG
from foveal.quality.features import unbrokenness
from foveal.quality.links import find_links
from foveal.quality.passage import Passage, Sentence

FOREIGN = -2  # in place of a position in the source, so that it follows and precedes nothing
LOST_BREAKS_COST = 0.4  # of organization, for a paragraph without end

_LEANING = [FLAG[name] for name in ("points_back", "connective", "odd_quotes", "opens_quote")]
_RENAMED_SHARE = 0.4
_BORROWED_SHARE = 0.7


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


def vary(passage: Passage, others: Sequence[Passage], random: Random) -> Passage:
    """As good a passage, by a writer who avoids repeating words and draws on other fields.

    The corpora have few such texts. Words are renamed so that they match no other sentence's, and
    topics are blended with those of other texts.
    """
    sentences = []
    for at, sentence in enumerate(passage.sentences):
        cues = sentence.cues
        renamed = [word for word in cues.content if word not in cues.names]
        new = {word: f"{word} {at}" for word in renamed if random.random() < _RENAMED_SHARE}
        content = {new.get(word, word): weight for word, weight in cues.content.items()}
        entities, definite, indefinite = (
            frozenset(new.get(word, word) for word in group)
            for group in (cues.entities, cues.definite, cues.indefinite)
        )
        cues = cues._replace(
            content=content, entities=entities, definite=definite, indefinite=indefinite
        )
        borrowed = random.choice(random.choice(others).sentences).topic
        share = random.uniform(0, _BORROWED_SHARE)
        topic = (1 - share) * sentence.topic + share * borrowed
        sentences.append(sentence._replace(cues=cues, topic=topic / np.linalg.norm(topic)))
    return _same_layout(passage, sentences)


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


def unrelate(others: Sequence[Passage], random: Random, plain: bool) -> Copy:
    """Sentences of as many texts, in one paragraph or more.

    `plain` ones are short and stand alone, so that only their topics give them away.
    """

    def strangeness(sentence: Sentence) -> float:
        flags, words = sentence.cues.flags, sentence.cues.counts[COUNT["words"]]
        return float(20 * flags[_LEANING].sum() + abs(words - 9))

    def pick() -> Sentence:
        sentences = random.choice(others).sentences
        return min(sentences[:8], key=strangeness) if plain else random.choice(sentences)

    sentences = [pick() for _ in range(random.randint(3, 10))]
    size = random.choice([1, 2, 10, 10])
    copy = _passage(sentences, [at // size for at in range(len(sentences))])
    return Copy("unrelated", copy, (0.02, 0.08, 0.1), [0, *[FOREIGN] * (len(copy) - 1)])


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


def stuff(passage: Passage, stuffed: Mapping[str, Sentence], random: Random) -> Copy | None:
    """With connectives that mean nothing before most sentences, which may be shuffled too."""
    if len(passage) < 4 or passage.sentences[0].text not in stuffed:
        return None
    copy = random.random() < 0.6 and shuffle_sentences(passage, random)
    _, passage, kept, _ = copy or Copy("", passage, (1, 1, 1))
    share = random.choice([0.7, 1, 1])
    sentences = [
        stuffed.get(s.text, s) if random.random() < share else s for s in passage.sentences
    ]
    first, second, third = (each * (1 - 0.3 * share) for each in kept)
    return Copy("stuffed connectives", _same_layout(passage, sentences), (first, second, third))


def lose_punctuation(passage: Passage, run_on: Mapping[str, Sentence]) -> Copy | None:
    """As one sentence without end, which has no link to be judged by."""
    sentence = run_on.get(passage.sentences[0].text)
    return Copy("lost punctuation", _passage([sentence]), (0.3, 0.5, 0.4)) if sentence else None


def untie(passage: Passage, bare: Mapping[str, Sentence], random: Random) -> Copy | None:
    """Coherent but not cohesive: sentences of one text, in order, with nothing to join them."""
    size = random.choice([3, 3, 4, 4, 5, 6, 8])
    chosen: list[Sentence] = []
    for sentence in passage.sentences[: 2 * size]:
        sentence = bare.get(sentence.text, sentence)
        if sentence.cues.flags[[FLAG["points_back"], FLAG["connective"]]].any():
            continue
        if not chosen or not find_links(_passage([*chosen[-2:], sentence])).tied[-1]:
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
