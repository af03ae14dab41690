"""What the editor's page is told about each sentence, worked out only for those that changed."""

import json
from typing import NamedTuple

from foveal.readability.heatmap import heat_step
from foveal.readability.results import Sentence


class Marks(NamedTuple):
    """A sentence's words, and the JSON rows that marks.js reads, with offsets from its start."""

    words: tuple[str, ...]
    rows: str


class MarkCache:
    """Keeps the marks of the last text. A sentence's scores do not depend on its neighbours."""

    def __init__(self) -> None:
        self._last: dict[tuple[str, float], Marks] = {}

    def __call__(self, sentences: list[Sentence]) -> list[Marks]:
        keys = [(sentence.text, sentence.difficulty) for sentence in sentences]
        known = self._last
        marks = [known.get(key) or _marks(s) for key, s in zip(keys, sentences, strict=True)]
        self._last = dict(zip(keys, marks, strict=True))
        return marks


def _marks(sentence: Sentence) -> Marks:
    rows = [
        (
            word.start - sentence.start,
            word.end - sentence.start,
            round(word.native.total_ms),
            heat_step("native", word.native.total_ms),
            round(word.learner.total_ms),
            heat_step("learner", word.learner.total_ms),
            ", ".join(word.reasons),
        )
        for word in sentence.words
    ]
    return Marks(
        tuple(word.text for word in sentence.words), json.dumps(rows, separators=(",", ":"))
    )
