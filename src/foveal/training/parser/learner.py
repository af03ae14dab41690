"""Trains the network of a grammar."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from foveal.parsing.network import WORD_CLASSES, Network, padded
from foveal.parsing.transitions import WORD_SLOTS, System
from foveal.training.parser.examples import Example, Vectors
from foveal.training.parser.steps import adam, add_gradients

_BATCH_TOKENS = 500
_LEAST_STEPS = 20  # an epoch of a small treebank takes smaller batches, so that it still learns


@dataclass(frozen=True)
class Settings:
    """The size of the network and how it is trained. The defaults were chosen on GUM dev."""

    epochs: int = 14
    hidden: int = 256
    dimensions: int = 64
    rate: float = 3e-3
    decay: float = 0.2
    epsilon: float = 0.005  # Adam's; this large, it slows the weights that few examples touch
    dropout: float = 0.3
    word_dropout: float = 0.3
    support_share: float = 1.0  # trees drawn from support in each epoch, for each main tree
    seed: int = 0


class Learner:
    """The network's weights and their optimiser. All weights are views of one flat array."""

    def __init__(self, system: System, vectors: Vectors, sources: int, settings: Settings) -> None:
        self.system, self.vectors, self.settings = system, vectors, settings
        self.random = np.random.default_rng(settings.seed)
        hidden = settings.hidden
        shapes = [
            (system.feature_rows + sources, hidden),
            (settings.dimensions, WORD_SLOTS * hidden),
            (1, hidden + 1, padded(system.end_action + 1)),
            (1 + system.tags, hidden + 1, WORD_CLASSES),
            vectors.learned_shape,
        ]
        bounds = np.cumsum([math.prod(shape) for shape in shapes])
        self.flat = np.zeros((4, bounds[-1]), np.float32)  # weights, gradients, Adam's two moments

        def views(flat: np.ndarray) -> tuple[Network, np.ndarray]:
            parts = [p.reshape(s) for p, s in zip(np.split(flat, bounds[:-1]), shapes, strict=True)]
            return Network(*parts[:-1]), parts[-1]

        self.network, self.learned = views(self.flat[0])
        self.gradients, self.learned_gradients = views(self.flat[1])
        for weights, spread in zip(self.network[:3], (0.05, 0.02, 0.03), strict=True):
            weights[:] = self.random.normal(0, spread, weights.shape)
        self.network.classes[:, -1] = np.log(
            vectors.lexicon.class_priors / vectors.lexicon.class_priors.sum(1, keepdims=True)
        )
        keep = 1 - settings.dropout
        self.masks = ((self.random.random((4096, hidden)) < keep) / keep).astype(np.float32)

    def train(
        self,
        main: list[Example],
        support: list[Example],
        dev: list[Example],
        log: Callable[[str], None],
    ) -> None:
        settings, steps = self.settings, 0
        for epoch in range(settings.epochs):
            drawn = self.random.permutation(len(support))[: int(settings.support_share * len(main))]
            sentences = main + [support[i] for i in drawn]
            tokens = sum(len(sentence.word_classes) for sentence in sentences)
            count = min(max(tokens // _BATCH_TOKENS, _LEAST_STEPS), len(sentences))
            loss = 0.0
            for done, batch in enumerate(
                np.array_split(self.random.permutation(len(sentences)), count)
            ):
                loss += self._run([sentences[i] for i in batch], training=True).sum()
                steps += 1
                rate = settings.rate * (1 - (epoch + done / count) / settings.epochs)
                adam(self.flat, rate, settings.decay, settings.epsilon, steps)
            line = f"epoch {epoch + 1}: {loss / tokens / math.log(2):.3f} bits a token"
            if dev:
                losses = np.sum([self._run([sentence], training=False) for sentence in dev], axis=0)
                bits = losses / sum(len(sentence.word_classes) for sentence in dev) / math.log(2)
                line += f"; on dev {bits[0]:.3f} for structure and {bits[1]:.3f} for word classes"
                self.flat[1] = 0  # nothing is learned from dev
            log(line)

    def _run(self, batch: list[Example], training: bool) -> np.ndarray:
        """Add the batch's gradients, and return its two losses."""
        # Each sentence starts with a row for "no token".
        rows = np.concatenate([r for s in batch for r in (np.zeros((1, 4), int), s.vector_rows)])
        inputs = self.vectors.fixed[rows[:, 0]] * (rows[:, 3:] > 0)
        if training:
            rows[self.random.random(len(rows)) < self.settings.word_dropout, 1] = 0
        inputs += self.learned[rows[:, 1:]].sum(1)
        projected = (inputs @ self.network.word_slots).reshape(len(rows), WORD_SLOTS, -1)
        errors = np.zeros_like(projected)
        losses, start = np.zeros(2), 0
        for actions, word_classes, nesting, _, source in batch:
            own = slice(start, start + len(nesting))
            start = own.stop
            if training:
                masks = self.masks[self.random.integers(len(self.masks), size=len(actions))]
            else:
                masks = np.ones((len(actions), self.settings.hidden), np.float32)
            parts = (actions, word_classes, nesting, projected[own], errors[own], source, masks)
            losses += add_gradients(self.network, self.gradients, self.system, *parts)
        if training:
            errors = errors.reshape(len(rows), -1)
            self.gradients.word_slots[:] = inputs.T @ errors
            np.add.at(
                self.learned_gradients, rows[:, 1:], (errors @ self.network.word_slots.T)[:, None]
            )
            self.learned_gradients[0] = self.learned[0] = 0
        return losses
