"""What scoring returns. Sentences and words are made from arrays on first use."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from foveal.readability.outputs import TOTAL
from foveal.readability.predictor import Prediction, gaze_of
from foveal.readability.scales import Scales, cefr_level, reading_seconds
from foveal.text.lexicon import Lexicon, WordFacts
from foveal.text.segment import Segments

DOCUMENT_FIELDS = (
    "difficulty",
    "grade",
    "grade_interval",
    "cefr",
    "cefr_value",
    "native_seconds",
    "learner_seconds",
    "flesch_kincaid_grade",
    "flesch_reading_ease",
    "word_count",
    "sentence_count",
    "unscored",
)
_SENTENCE_FIELDS = (
    "text",
    "start",
    "end",
    "paragraph",
    "cefr",
    "cefr_value",
    "difficulty",
    "native_seconds",
    "learner_seconds",
)

_RARE_ZIPF = 3.7  # under five in a million words
_LONG_LETTERS = 9
_LATE_YEARS = 10.0


class Gaze(NamedTuple):
    """Predicted means over readers, with a skipped word counted as 0 ms."""

    first_pass_ms: float
    go_past_ms: float
    total_ms: float
    skip_probability: float

    def to_dict(self) -> dict[str, float]:
        first_pass_ms, go_past_ms, total_ms, skip_probability = self
        return {  # twice as quick as `_asdict`
            "first_pass_ms": first_pass_ms,
            "go_past_ms": go_past_ms,
            "total_ms": total_ms,
            "skip_probability": skip_probability,
        }


class Word(NamedTuple):
    """A word, with `text[start:end] == word.text`, and how natives and learners read it."""

    text: str
    start: int
    end: int
    native: Gaze
    learner: Gaze
    facts: WordFacts

    @property
    def reasons(self) -> tuple[str, ...]:
        """Which of "rare", "long" and "late-learned" hold; or "number"."""
        if self.text[0].isdigit() or not any(map(str.isalpha, self.text)):
            return ("number",)
        zipf, letters, _, age, _, _ = self.facts
        # The age of a word that the lexicon lacks, such as a name or a misspelling, is a guess.
        holds = zipf < _RARE_ZIPF, letters >= _LONG_LETTERS, age >= _LATE_YEARS and zipf > 1
        return tuple(compress(("rare", "long", "late-learned"), holds))

    def to_dict(self) -> dict[str, Any]:
        return {
            "text": self.text,
            "start": self.start,
            "end": self.end,
            "native": self.native.to_dict(),
            "learner": self.learner.to_dict(),
            "reasons": list(self.reasons),
        }


@dataclass
class Details:
    """What a document's sentences and words are made from."""

    segments: Segments
    predictions: list[Prediction]
    scales: Scales
    lexicon: Lexicon

    @cached_property
    def gaze(self) -> np.ndarray:
        """[words, natives and learners, GAZE_MEASURES], rounded as users see them."""
        gaze = gaze_of(self.predictions).astype(float)
        return np.concatenate([gaze[..., :3].round(1), gaze[..., 3:].round(3)], -1)

    def words(self, part: slice) -> list[Word]:
        natives, learners = (map(Gaze, *self.gaze[part, group].T.tolist()) for group in (0, 1))
        tokens = self.segments.tokens[part]
        edges = self.segments.edges[2 * part.start : 2 * part.stop]
        facts = map(self.lexicon.facts, tokens)
        return list(map(Word, tokens, edges[::2], edges[1::2], natives, learners, facts))


@dataclass(frozen=True)
class Sentence:
    """A sentence, with `text[start:end] == sentence.text`. Paragraphs count from 0."""

    text: str
    start: int
    end: int
    paragraph: int
    cefr: str
    cefr_value: float
    difficulty: float
    native_seconds: float
    learner_seconds: float
    _details: Details = field(repr=False, compare=False)
    _words: slice = field(repr=False, compare=False)

    @cached_property
    def words(self) -> list[Word]:
        return self._details.words(self._words)

    @property
    def word_texts(self) -> tuple[str, ...]:
        """The `text` of each of `words`, without making them."""
        return tuple(self._details.segments.tokens[self._words])

    def to_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _SENTENCE_FIELDS}


@dataclass(frozen=True)
class Document:
    """The level and reading time of a text. See docs/scales.md for what each scale means.

    If `unscored` gives a reason, the scores are None and there are no sentences or words.
    """

    text: str = field(repr=False)
    difficulty: float | None = None
    grade: float | None = None
    grade_interval: tuple[float, float] | None = None
    cefr: str | None = None
    cefr_value: float | None = None
    native_seconds: float | None = None
    learner_seconds: float | None = None
    flesch_kincaid_grade: float | None = None
    flesch_reading_ease: float | None = None
    word_count: int = 0
    sentence_count: int = 0
    unscored: str | None = None
    _details: Details | None = field(default=None, repr=False, compare=False)

    @cached_property
    def words(self) -> list[Word]:
        return self._details.words(slice(0, self.word_count)) if self._details else []

    def iter_words(self) -> Iterator[Word]:
        """`words`, without keeping them: those of a book take hundreds of megabytes."""
        if self._details:
            for start in range(0, self.word_count, 2000):
                yield from self._details.words(slice(start, start + 2000))

    @cached_property
    def sentences(self) -> list[Sentence]:
        if self._details is None:
            return []
        details, scales = self._details, self._details.scales
        return [
            Sentence(
                self.text[span.start : span.end],
                span.start,
                span.end,
                span.paragraph,
                cefr_level(value := round(scales.sentence_cefr(prediction.cefr), 2)),
                value,
                round(scales.difficulty(prediction), 3),
                round(reading_seconds(prediction.native_ms), 2),
                round(reading_seconds(prediction.learner_ms), 2),
                details,
                slice(span.first_word, span.stop_word),
            )
            for span, prediction in zip(
                details.segments.sentences, details.predictions, strict=True
            )
        ]

    def hardest_sentences(self, count: int) -> list[Sentence]:
        """Up to `count` different sentences, the highest in CEFR value first."""
        by_text = {sentence.text: sentence for sentence in reversed(self.sentences)}
        return sorted(by_text.values(), key=lambda s: (-s.cefr_value, s.start))[:count]

    def slowest_words(self, count: int) -> list[Word]:
        """Up to `count` different words that have `reasons`, the slowest for learners first."""
        if self._details is None:
            return []
        seen: set[str] = set()
        slowest: list[Word] = []
        for n in np.argsort(-self._details.gaze[:, 1, TOTAL], kind="stable").tolist():
            if len(slowest) >= count:
                break
            if (key := self._details.segments.tokens[n].lower()) not in seen:
                seen.add(key)
                slowest += [word for word in self._details.words(slice(n, n + 1)) if word.reasons]
        return slowest

    def summary(self) -> dict[str, Any]:
        """The scores of the whole text, as JSON values."""
        scores = {name: getattr(self, name) for name in DOCUMENT_FIELDS}
        return scores | {"grade_interval": self.grade_interval and list(self.grade_interval)}

    def to_dict(self) -> dict[str, Any]:
        """The summary with all sentences and words: what `foveal score --format json` prints."""
        return self.summary() | {
            "sentences": [sentence.to_dict() for sentence in self.sentences],
            "words": [word.to_dict() for word in self.words],
        }

    def _repr_html_(self) -> str:
        from foveal.readability.heatmap import heat_map_html

        return heat_map_html(self)
