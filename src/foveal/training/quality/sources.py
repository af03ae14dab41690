"""The texts that the shipped model learns from, as sentences, with the edited ones they need."""

from dataclasses import dataclass
from pathlib import Path
from random import Random

from foveal.quality.connectives import without_connectives
from foveal.quality.outline import Unit, outline
from foveal.text.segment import segment
from foveal.training.corpora.rated import load_rated
from foveal.training.corpora.rated_prose import load_prose
from foveal.training.corpora.splits import Split
from foveal.training.quality.damage import scramble

SCRAMBLED = "scrambled words"

_SCRAMBLED_SHARE = 0.06
_SCRAMBLED_SENTENCES = 10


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


def bare_sentences(source: Source) -> dict[str, str]:
    """Each sentence of published prose that has connectives, and the same without them."""
    pairs = ((unit.text, without_connectives(unit.text)) for unit in source.units)
    return {text: bare for text, bare in pairs if bare != text} if source.published else {}
