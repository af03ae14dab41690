"""From the network's predictions to the scales that users see. See docs/scales.md."""

import math
from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import NormalDist
from typing import NamedTuple

from foveal.readability.features import Wording
from foveal.readability.predictor import Prediction

Curve = tuple[list[float], list[float]]  # inputs and outputs, to be joined by lines

CEFR_LEVELS = ("A1", "A2", "B1", "B2", "C1", "C2")

# Word times cover fixations only. A saccade of about 30 ms follows each fixation of about 210 ms.
_WITH_SACCADES = 1 + 30 / 210
_INTERVAL_SDS = NormalDist().inv_cdf(0.9)
# The error is measured on excerpts no longer than this, so no more precision is claimed.
_LONGEST_CALIBRATED_WORDS = 200
_PASSAGE_WORDS = 100


def cefr_level(value: float) -> str:
    """The level nearest to a value on the line from 1.0 = A1 to 6.0 = C2."""
    return CEFR_LEVELS[min(max(int(value + 0.5), 1), 6) - 1]


def reading_seconds(total_ms: float) -> float:
    """The time to read words with this summed fixation time, saccades included."""
    return total_ms * _WITH_SACCADES / 1000


def _along(curve: Curve, value: float) -> float:
    """`np.interp` for one value, in a tenth of its time."""
    inputs, outputs = curve
    n = bisect(inputs, value)
    if n == 0 or n == len(inputs):
        return outputs[-1 if n else 0]
    slope = (outputs[n] - outputs[n - 1]) / (inputs[n] - inputs[n - 1])
    return slope * (value - inputs[n - 1]) + outputs[n - 1]


class Evidence(NamedTuple):
    """A text's predictions, pooled. Repeating the text changes none of them."""

    difficulty: float
    cefr: float
    words: int  # in distinct sentences
    sentences: float  # distinct ones; a heading beside a long sentence counts for little


def pool(sentences: Sequence[Wording], predictions: Sequence[Prediction]) -> Evidence:
    """Means over words, so that length by itself raises no level."""
    difficulty = cefr = 0.0
    total = words = squares = 0
    for prediction in predictions:
        difficulty += prediction.difficulty * prediction.words
        cefr += prediction.cefr * prediction.words
        total += prediction.words
    for distinct in {sentence.words for sentence in sentences}:
        words += len(distinct)
        squares += len(distinct) ** 2
    return Evidence(difficulty / total, cefr / total, words, words**2 / squares)


@dataclass(frozen=True)
class Scales:
    """A model's calibration."""

    difficulty_line: list[float]  # slope and offset
    cefr_line: list[float]  # the same, to difficulty from the CEFR channel
    grade_curve: Curve
    sentence_curve: Curve
    passage_mix: list[float]  # weights of difficulty and of the CEFR channel
    passage_curve: Curve
    error_terms: list[float]  # the variance of difficulty's error is a + b / (words + c)
    rewrite_error: float  # the share of that error left between two versions of a text

    def check(self) -> None:
        """Raise an error if these scales, read from a file, could give no score."""
        lists = [(self.difficulty_line, 2), (self.cefr_line, 2), (self.passage_mix, 2)]
        curves = [self.grade_curve, self.sentence_curve, self.passage_curve]
        lists += [(side, len(inputs)) for inputs, outputs in curves for side in (inputs, outputs)]
        for numbers, count in [*lists, (self.error_terms, 3)]:
            if not (len(numbers) == count >= 2 and all(map(math.isfinite, numbers))):
                raise ValueError(f"a scale holds {numbers}")
        if any(a >= b for inputs, _ in curves for a, b in pairwise(inputs)):
            raise ValueError("a curve does not rise")
        if min(self.error_terms) <= 0 or not 0 < self.rewrite_error <= 1:
            raise ValueError("an error is out of range")

    def difficulty(self, evidence: Evidence | Prediction) -> float:
        """The difficulty channel is trained on means over passages, and is erratic on a few words.

        The shorter a text, the more it leans on the CEFR channel, which is trained on sentences.
        """
        direct = self.difficulty_line[0] * evidence.difficulty + self.difficulty_line[1]
        by_cefr = self.cefr_line[0] * evidence.cefr + self.cefr_line[1]
        share = math.sqrt(min(evidence.words / _PASSAGE_WORDS, 1))
        return share * direct + (1 - share) * by_cefr

    def error(self, words: int) -> float:
        """The standard error of `difficulty` for a text of this many words."""
        floor, scale, shift = self.error_terms
        return math.sqrt(floor + scale / (min(words, _LONGEST_CALIBRATED_WORDS) + shift))

    def grades(self, difficulty: float, words: int) -> tuple[float, float, float]:
        """The low end of the 80% interval, the grade, and the high end."""
        reach, curve = _INTERVAL_SDS * self.error(words), self.grade_curve
        low, high = _along(curve, difficulty - reach), _along(curve, difficulty + reach)
        return low, _along(curve, difficulty), high

    def sentence_cefr(self, raw: float) -> float:
        return _along(self.sentence_curve, raw)

    def passage_score(self, evidence: Evidence) -> float:
        return self.passage_mix[0] * self.difficulty(evidence) + self.passage_mix[1] * evidence.cefr

    def text_cefr(self, evidence: Evidence) -> float:
        """One sentence has its own level. From three on, a text has the level of exam passages.

        The scales differ: a C2 passage is mostly made of sentences that raters put at B2 or C1.
        """
        passage = _along(self.passage_curve, self.passage_score(evidence))
        share = min((evidence.sentences - 1) / 1.5, 1)
        return share * passage + (1 - share) * self.sentence_cefr(evidence.cefr)

    def chance_harder(self, lead: float, words: tuple[int, int], shared: float) -> float:
        """The chance that a text whose difficulty is ahead by `lead` really is the harder.

        `shared` is the share of vocabulary that the two have in common. The errors of two
        versions of one text mostly cancel, so between them a small lead says more.
        """
        error = math.hypot(*map(self.error, words))
        rewrite = min(max((shared - 0.15) / 0.35, 0), 1)
        # Student's t with two degrees of freedom, stretched to match the normal near the middle.
        # Large leads are wrong far more often than the normal allows.
        t = 1.25 * lead / (error * self.rewrite_error**rewrite)
        return float(0.5 + t / (2 * math.sqrt(2 + t * t)))
