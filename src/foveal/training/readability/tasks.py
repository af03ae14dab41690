"""What the network learns from each corpus: examples, and a loss on its outputs for them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from foveal.readability.features import Wording, wordings
from foveal.readability.outputs import CEFR, DIFFICULTY, LEARNER, NATIVE, TOTAL, gaze_measures
from foveal.text.segment import segment
from foveal.training.corpora.gaze import GazePassage, token_of_each_word
from foveal.training.corpora.graded import Graded
from foveal.training.corpora.pairs import Pair

Text = list[Wording]

_TYPICAL_EXCERPT_WORDS = 173


@dataclass(frozen=True)
class Example:
    """One text, or the two of a pair, and what the network should say."""

    texts: list[Text]
    target: Any = None


@dataclass(frozen=True)
class Predictions:
    """The network's outputs for a task's texts."""

    levels: Tensor  # [texts, 2]
    words: Tensor  # [words, CHANNELS]


class Task(nn.Module):
    """`per_step` examples join each step, and their loss counts `weight` times."""

    def __init__(self, examples: list[Example], per_step: float, weight: float) -> None:
        super().__init__()
        self.examples = [example for example in examples if all(example.texts)]
        self.per_step = per_step
        self.weight = weight

    def vary(self, example: Example, random: np.random.Generator) -> Example:
        """The form in which an example is shown this time."""
        return example

    def forward(self, predictions: Predictions, targets: list[Any]) -> Tensor:
        raise NotImplementedError


def cut(text: str) -> Text:
    """The sentences of `text`, cut as for scoring."""
    return wordings(segment(text))


def excerpt(text: Text, words: int, random: np.random.Generator) -> Text:
    """Consecutive sentences from a random place, about `words` long if the text allows."""
    ends = np.cumsum([0] + [len(sentence.words) for sentence in text])
    start = random.integers(max(np.searchsorted(ends, ends[-1] - words, "right"), 1))
    return text[start : max(np.searchsorted(ends, ends[start] + words), start + 1)]


class LevelTask(Task):
    """Regression on a level. A corpus with a scale of its own gets a linear map onto it."""

    def __init__(
        self,
        items: Sequence[Graded],
        per_step: float,
        weight: float,
        mix: tuple[float, float],
        offset: float | None = None,
        excerpt_words: int | None = None,
    ) -> None:
        super().__init__([Example([cut(i.text)], i.level) for i in items], per_step, weight)
        self.mix = nn.Parameter(torch.tensor(mix), requires_grad=offset is not None)
        self.offset = nn.Parameter(torch.tensor(offset or 0.0), requires_grad=offset is not None)
        self.excerpt_words = excerpt_words

    def vary(self, example: Example, random: np.random.Generator) -> Example:
        if self.excerpt_words is None:
            return example
        return Example([excerpt(example.texts[0], self.excerpt_words, random)], example.target)

    def forward(self, predictions: Predictions, targets: list[Any]) -> Tensor:
        levels = predictions.levels @ self.mix + self.offset
        return functional.mse_loss(levels, torch.tensor(targets))


class ExcerptTask(Task):
    """Regression on the difficulty of CLEAR-like excerpts, less what their length explains.

    Raters found the longer excerpts harder. A term of the task's own takes that up, so that the
    network need not, and is left behind at export.
    """

    def __init__(self, items: Sequence[Graded], per_step: float, weight: float) -> None:
        texts = [cut(item.text) for item in items]
        examples = [
            Example([text], (item.level, sum(len(sentence.words) for sentence in text)))
            for item, text in zip(items, texts, strict=True)
        ]
        super().__init__(examples, per_step, weight)
        self.per_hundred_words = nn.Parameter(torch.tensor(0.7))

    def forward(self, predictions: Predictions, targets: list[Any]) -> Tensor:
        levels, words = torch.tensor(targets).T
        length = self.per_hundred_words * (words - _TYPICAL_EXCERPT_WORDS) / 100
        return functional.mse_loss(predictions.levels[:, DIFFICULTY] + length, levels)


class RankTask(Task):
    """A text must come out harder than its simplification, on both levels."""

    def __init__(self, items: Sequence[Pair], per_step: float, weight: float) -> None:
        examples = [Example([cut(item.harder), cut(item.easier)]) for item in items]
        super().__init__(examples, per_step, weight)

    def forward(self, predictions: Predictions, targets: list[Any]) -> Tensor:
        margins = predictions.levels[0::2] - predictions.levels[1::2]
        # Steep, so that a pair in the right order stops pulling at the scales.
        return functional.softplus(-8 * margins[:, [DIFFICULTY, CEFR]]).mean()


class GazeTask(Task):
    """Regression on word-level gaze. All corpora but the anchors get their own scale and offset.

    Go-past shares the scale of first pass, which lets corpora that have both teach their ratio.
    """

    def __init__(
        self, passages: Sequence[GazePassage], per_step: float, weight: float, anchor: bool
    ) -> None:
        examples = []
        for passage in passages:
            segments = segment(passage.text)
            tokens = token_of_each_word(passage, segments)
            targets = passage.measures[tokens]
            targets[np.bincount(tokens)[tokens] > 1] = np.nan  # "go--now" has one time for two
            examples += [
                Example([[sentence]], targets[span.first_word : span.stop_word])
                for sentence, span in zip(wordings(segments), segments.sentences, strict=True)
            ]
        super().__init__(examples, per_step, weight)
        self.channels = NATIVE if passages[0].readers == "native" else LEARNER
        measured = np.ma.masked_invalid(np.concatenate([e.target for e in examples]))
        self.spread = torch.tensor(measured.std(0).filled(1).clip(0.01), dtype=torch.float32)
        self.log_scale = nn.Parameter(torch.zeros(3), requires_grad=not anchor)
        self.offset = nn.Parameter(torch.zeros(3), requires_grad=not anchor)

    def forward(self, predictions: Predictions, targets: list[Any]) -> Tensor:
        measures = gaze_measures(predictions.words[:, self.channels], torch)
        shared = [0, 0, 1, 2]
        units = torch.tensor([100.0, 100.0, 100.0, 0.3])
        measures = measures * self.log_scale[shared].exp() + self.offset[shared] * units
        observed = torch.from_numpy(np.concatenate(targets))
        weights = observed.isfinite().float()
        weights[:, TOTAL] *= 3
        errors = (measures - observed.nan_to_num()) / self.spread
        losses = functional.huber_loss(errors, torch.zeros_like(errors), "none", delta=2.0)
        return 2 * (losses * weights).sum() / weights.sum().clamp(min=1)
