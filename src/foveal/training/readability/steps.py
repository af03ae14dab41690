"""One step of multi-task training: which examples it takes, and their loss."""

from functools import lru_cache

import numpy as np
import torch
from torch import Tensor, nn

from foveal.readability.features import Featurizer
from foveal.readability.outputs import LEVELS
from foveal.training.readability.tasks import Example, Predictions, Task, Text


@lru_cache(64)
def _shuffled(count: int, seed: int, task: int, epoch: int) -> np.ndarray:
    return np.random.default_rng([seed, task, epoch]).permutation(count)


def predict(network: nn.Module, featurize: Featurizer, texts: list[Text]) -> Predictions:
    """The levels of each text and the channels of each word, pooled as in scoring."""
    inputs = featurize([sentence for text in texts for sentence in text])
    tokens = network(inputs)
    windows = torch.segment_reduce(
        tokens[:, LEVELS], "mean", lengths=torch.from_numpy(inputs.window_tokens)
    )
    by_word = windows.repeat_interleave(torch.from_numpy(inputs.window_words), 0)
    levels = torch.segment_reduce(by_word, "mean", lengths=torch.tensor(_word_counts(texts)))
    return Predictions(levels, tokens[inputs.word_tokens])


def _word_counts(texts: list[Text]) -> list[int]:
    return [sum(len(sentence.words) for sentence in text) for text in texts]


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

    def forward(self, step: int) -> Tensor:
        drawn = [(task, self._examples(n, step)) for n, task in enumerate(self._tasks)]
        texts = [[text for example in examples for text in example.texts] for _, examples in drawn]
        outputs = predict(self.network, self.featurize, [text for own in texts for text in own])
        levels = outputs.levels.split([len(own) for own in texts])
        words = outputs.words.split([sum(_word_counts(own)) for own in texts])
        losses = [
            task.weight * task(Predictions(*own), [example.target for example in examples])
            for (task, examples), *own in zip(drawn, levels, words, strict=True)
            if examples
        ]
        return torch.stack(losses).sum()
