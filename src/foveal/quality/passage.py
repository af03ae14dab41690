"""A text as the rating model sees it. Each sentence is analysed without its neighbours."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from foveal.quality.cues import COUNT, FLAG, Cues
from foveal.quality.outline import Unit

Floats = NDArray[np.float32]


class Sentence(NamedTuple):
    """A normalised sentence, its cues, four views of the encoder's states, and predicted gaze."""

    text: str
    cues: Cues
    topic: Floats  # of unit length; near for sentences of one text
    shape: Floats  # how it is built and how it opens
    place: Floats  # how much it reads like the first of a text, a late one, and the last
    wording: Floats  # linear estimates of ratings
    gaze: Floats


class Passage:
    """Sentences in order, with the paragraph number of each, and whether a heading precedes it."""

    def __init__(
        self,
        sentences: Sequence[Sentence],
        paragraphs: Sequence[int],
        after_heading: Sequence[bool],
    ) -> None:
        self.sentences = sentences
        self.paragraphs = np.asarray(paragraphs)
        self.after_heading = np.asarray(after_heading, bool)

    @classmethod
    def of(cls, units: Sequence[Unit], sentences: Mapping[str, Sentence]) -> "Passage":
        """The passage of an outline, given each of its sentences analysed."""
        return cls(
            [sentences[unit.text] for unit in units],
            [unit.paragraph for unit in units],
            [unit.after_heading for unit in units],
        )

    def part(self, sentences: slice) -> "Passage":
        """Some of the sentences, as a new passage."""
        layout = self.paragraphs[sentences].tolist(), self.after_heading[sentences].tolist()
        return Passage(self.sentences[sentences], *layout)

    def __len__(self) -> int:
        return len(self.sentences)

    @cached_property
    def topics(self) -> Floats:
        """The topic vectors, one row for each sentence."""
        return np.array([sentence.topic for sentence in self.sentences])

    @cached_property
    def flags(self) -> Floats:
        """`cues.FLAGS`, one row for each sentence."""
        return np.array([sentence.cues.flags for sentence in self.sentences])

    @cached_property
    def counts(self) -> Floats:
        """`cues.COUNTS`, one row for each sentence."""
        return np.array([sentence.cues.counts for sentence in self.sentences])

    @property
    def words(self) -> Floats:
        """The number of words in each sentence."""
        return self.counts[:, COUNT["words"]]

    def flag(self, name: str) -> Floats:
        """One of `cues.FLAGS` for each sentence."""
        return self.flags[:, FLAG[name]]
