"""The texts that the shipped model learns from, as sentences, with the edited ones they need."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Generic, NamedTuple, TypeVar

from foveal.quality.connectives import without_connectives
from foveal.quality.outline import Unit, outline
from foveal.text.segment import segment
from foveal.training.corpora.rated import load_rated
from foveal.training.corpora.rated_prose import load_prose
from foveal.training.corpora.splits import Split
from foveal.training.quality.rewording import scramble, with_connective, without_punctuation

SCRAMBLED = "scrambled words"

_SCRAMBLED_SHARE = 0.06
_SCRAMBLED_SENTENCES = 10
_STUFFED_SHARE = 0.25
_RUN_ON_SHARE = 0.15
_RUN_ON_SENTENCES = 15

Edited = TypeVar("Edited")


@dataclass(frozen=True)
class Source:
    """A rated text with its score on its corpus's scale, or published prose with None."""

    corpus: str
    split: Split
    score: float | None
    units: list[Unit]

    @property
    def published(self) -> bool:
        """Whether it is well-formed prose."""
        return self.score is None and self.corpus != SCRAMBLED


def load_sources(data: Path) -> list[Source]:
    """Published prose, copies of some with each sentence's words scrambled, and rated texts."""
    sources = [Source(p.corpus, p.split, None, outline(segment(p.text))) for p in load_prose(data)]
    for source in list(sources):
        random = Random(source.units[0].text)
        if random.random() < _SCRAMBLED_SHARE:
            units = source.units[:_SCRAMBLED_SENTENCES]
            scrambled = [unit._replace(text=scramble(unit.text, random)) for unit in units]
            sources.append(Source(SCRAMBLED, source.split, None, scrambled))
    sources += [
        Source(t.corpus, t.split, t.score, outline(segment(t.text))) for t in load_rated(data)
    ]
    return [source for source in sources if source.units]


class Edits(NamedTuple, Generic[Edited]):
    """Sentences of published prose, and what an edit makes of each."""

    bare: Mapping[str, Edited]  # without its connectives, if it has any
    stuffed: Mapping[str, Edited]  # opened by a connective picked at random, in some texts
    run_on: Mapping[str, Edited]  # for some texts' first sentence, the text without punctuation


def edit_sentences(sources: Sequence[Source]) -> Edits[str]:
    """The edited sentences that damaged copies are made of."""
    bare, stuffed, run_on = {}, {}, {}
    for source in (source for source in sources if source.published):
        random = Random(source.units[-1].text)
        chosen = random.random() < _STUFFED_SHARE
        for text in (unit.text for unit in source.units):
            if (plain := without_connectives(text)) != text:
                bare[text] = plain
            if chosen:
                stuffed[text] = with_connective(plain, random)
        if len(source.units) > 3 and random.random() < _RUN_ON_SHARE:
            texts = [unit.text for unit in source.units[:_RUN_ON_SENTENCES]]
            run_on[texts[0]] = without_punctuation(texts, random)
    return Edits(bare, stuffed, run_on)
