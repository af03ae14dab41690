"""What the editor's page is told about each sentence, worked out only for those that changed."""

import json

from foveal.readability.heatmap import heat_step
from foveal.readability.results import Sentence


class MarkCache:
    """Keeps the marks of the last text. A sentence's scores do not depend on its neighbours."""

    def __init__(self) -> None:
        self._last: dict[tuple[str, float], str] = {}

    def __call__(self, sentences: list[Sentence]) -> list[str]:
        keys = [(sentence.text, sentence.difficulty) for sentence in sentences]
        known = self._last
        marks = [known.get(key) or _marks(s) for key, s in zip(keys, sentences, strict=True)]
        self._last = dict(zip(keys, marks, strict=True))
        return marks


def _marks(sentence: Sentence) -> str:
    """The JSON rows that marks.js reads, with offsets from the sentence's start."""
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
    return json.dumps(rows, separators=(",", ":"))
