"""One step of multi-task training: which examples it takes, and their loss."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from foveal.readability.features import Featurizer, Inputs
from foveal.readability.outputs import LEVELS
from foveal.training.readability.tasks import Example, Predictions, Task, word_count


@lru_cache(64)
def _shuffled(count: int, seed: int, task: int, epoch: int) -> np.ndarray:
    return np.random.default_rng([seed, task, epoch]).permutation(count)


class Batch(NamedTuple):
    """A step's examples, ready for the network. The lists have an entry for each task."""

    inputs: Inputs
    words: list[list[int]]  # in each text
    targets: list[list[Any]]


def predict(network: nn.Module, inputs: Inputs, words: list[int]) -> Predictions:
    """The levels of texts with so many `words`, pooled as in scoring, and each word's channels."""
    tokens = network(inputs)
    windows = torch.segment_reduce(
        tokens[:, LEVELS], "mean", lengths=torch.from_numpy(inputs.window_tokens)
    )
    by_word = windows.repeat_interleave(torch.from_numpy(inputs.window_words), 0)
    levels = torch.segment_reduce(by_word, "mean", lengths=torch.tensor(words))
    return Predictions(levels, tokens[inputs.word_tokens])


class MultiTask(nn.Module):
    """A network with its tasks. A step's examples follow from the seed and the step alone."""

    def __init__(
        self, network: nn.Module, featurize: Featurizer, tasks: dict[str, Task], seed: int
    ) -> None:
        super().__init__()
        self.network = network
        self.featurize = featurize
        self.tasks = nn.ModuleList(tasks.values())
        self._tasks = list(tasks.values())
        self.seed = seed

    def _examples(self, number: int, step: int) -> list[Example]:
        task = self._tasks[number]
        random = np.random.default_rng([self.seed, number, step])
        count = len(task.examples)
        return [
            task.vary(
                task.examples[_shuffled(count, self.seed, number, n // count)[n % count]], random
            )
            for n in range(int(step * task.per_step), int((step + 1) * task.per_step))
        ]

    def batch(self, step: int) -> Batch:
        drawn = [self._examples(number, step) for number in range(len(self._tasks))]
        texts = [[text for example in examples for text in example.texts] for examples in drawn]
        return Batch(
            self.featurize([sentence for own in texts for text in own for sentence in text]),
            [[word_count(text) for text in own] for own in texts],
            [[example.target for example in examples] for examples in drawn],
        )

    def forward(self, step: int) -> Tensor:
        batch = self.batch(step)
        outputs = predict(self.network, batch.inputs, [n for own in batch.words for n in own])
        levels = outputs.levels.split([len(own) for own in batch.words])
        words = outputs.words.split([sum(own) for own in batch.words])
        losses = [
            task.weight * task(Predictions(*own), targets)
            for task, targets, *own in zip(self._tasks, batch.targets, levels, words, strict=True)
            if targets
        ]
        return torch.stack(losses).sum()
