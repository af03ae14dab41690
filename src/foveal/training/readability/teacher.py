"""A large encoder tuned on rated texts, which labels more of them than people ever rated.

It reads a passage whole, and is never shipped.
"""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from foveal.text.normalize import normalize
from foveal.training.corpora.graded import Graded
from foveal.training.encoder import device_of, mixed_precision
from foveal.training.fitting import fit, layer_rate

_EPOCHS = 3
_STEPS_IN_EPOCH = 160
_FROZEN_SHARE = 4  # the lowest quarter of the layers learns little, and is slow to tune
_MOST_TOKENS = 320
_LABELLED_TOKENS = {"cpu": 2_000, "cuda": 50_000}  # in a batch


class Teacher(nn.Module):
    """Mean pooling and a linear head. Calling it gives the loss of a training step.

    Levels are on the scale of the first item's corpus; any other corpus has an offset. Length has
    a term of its own, since a mean over tokens hardly shows it.
    """

    def __init__(self, name: str, items: Sequence[Graded], seed: int) -> None:
        from transformers import AutoModel, AutoTokenizer

        super().__init__()
        self.tokenizer = AutoTokenizer.from_pretrained(name)
        self.body = AutoModel.from_pretrained(name, add_pooling_layer=False).eval()  # no dropout
        layers = self.body.encoder.layer
        for frozen in (self.body.embeddings, *layers[: len(layers) // _FROZEN_SHARE]):
            frozen.requires_grad_(False)
        self.head = nn.Linear(self.body.config.hidden_size, 1)
        nn.init.zeros_(self.head.weight)
        nn.init.constant_(self.head.bias, float(np.mean([item.level for item in items])))
        self.offset = nn.Parameter(torch.zeros(()))
        self.per_hundred_words = nn.Parameter(torch.tensor(0.7))
        self.usual_words = float(np.mean([len(item.text.split()) for item in items]))

        self.items = items
        self.ids = self._encode([item.text for item in items])
        random = np.random.default_rng(seed)
        lengths = np.array([len(ids) for ids in self.ids])
        self.batches: list[np.ndarray] = []
        for _ in range(_EPOCHS):
            # Roughly by length, for less padding, but not so exactly that batches are alike.
            order = np.argsort(lengths + random.normal(0, 20, len(items)))
            batches = np.array_split(order, min(_STEPS_IN_EPOCH, -(-len(items) // 8)))
            self.batches += [batches[n] for n in random.permutation(len(batches))]

    def _encode(self, texts: Sequence[str]) -> list[list[int]]:
        plain = [normalize(text) for text in texts]
        ids: list[list[int]] = self.tokenizer(plain, truncation=True, max_length=_MOST_TOKENS)[
            "input_ids"
        ]
        return ids

    def _levels(self, texts: Sequence[str], ids: Sequence[list[int]]) -> Tensor:
        width, filler = max(map(len, ids)), self.tokenizer.pad_token_id
        padded = np.array([row + [filler] * (width - len(row) + -width % 8) for row in ids])
        tokens = torch.from_numpy(padded).to(device_of(self))
        mask = tokens != filler
        with mixed_precision(self):
            states = self.body(tokens, attention_mask=mask).last_hidden_state
        means = (states.float() * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
        words = means.new_tensor([len(text.split()) for text in texts]) - self.usual_words
        return self.head(means)[:, 0] + self.per_hundred_words * words / 100

    def forward(self, step: int) -> Tensor:
        batch = self.batches[step]
        items = [self.items[n] for n in batch]
        levels = self._levels([item.text for item in items], [self.ids[n] for n in batch])
        others = levels.new_tensor([item.corpus != self.items[0].corpus for item in items])
        rated = levels.new_tensor([item.level for item in items])
        return functional.mse_loss(levels + self.offset * others, rated)

    @torch.no_grad()
    def label(self, texts: Sequence[str]) -> list[float]:
        """The level of each text."""
        ids = self._encode(texts)
        lengths = np.array([len(row) for row in ids])
        order = np.argsort(lengths)
        batch_of = lengths[order].cumsum() // _LABELLED_TOKENS[device_of(self).type]
        levels = np.zeros(len(texts))
        for batch in np.split(order, np.flatnonzero(np.diff(batch_of)) + 1):
            levels[batch] = self._levels([texts[n] for n in batch], [ids[n] for n in batch]).cpu()
        return [round(level, 3) for level in levels.tolist()]


def train_teacher(
    name: str,
    items: Sequence[Graded],
    seed: int,
    device: str,
    checkpoint: Path,
    log: Callable[[str], None],
) -> Teacher:
    """The pretrained encoder `name`, tuned to the levels of `items`."""
    teacher = Teacher(name, items, seed).to(device)
    depth = len(teacher.body.encoder.layer)
    top, decay = (4e-5, 0.94) if depth > 12 else (7e-5, 0.9)
    fit(
        teacher,
        lambda parameter: layer_rate(parameter, top, decay, depth) or 5e-4,
        len(teacher.batches),
        checkpoint,
        f"{name} on {len(items)} texts, seed {seed}",
        log,
    )
    return teacher
