"""A large encoder tuned on CLEAR, which labels more passages than teachers ever rated.

It is eight times the size of the shipped encoder and reads a passage whole. It is never shipped.
"""

import json
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from foveal.drafts import replacing
from foveal.text.normalize import normalize
from foveal.training.corpora.graded import Graded
from foveal.training.encoder import mixed_precision
from foveal.training.fitting import fit, layer_rate

_BATCH = 8
_EPOCHS = 2
_FROZEN_SHARE = 4  # the lowest quarter of the layers learns little, and is slow to tune
_MOST_TOKENS = 288
_SAVE_EVERY = 50  # batches


class Teacher(nn.Module):
    """Mean pooling and a linear head. Calling it gives the loss of a training step."""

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

        self.items = items
        random = np.random.default_rng(seed)
        lengths = np.array([len(self.tokenizer.tokenize(normalize(item.text))) for item in items])
        self.batches: list[np.ndarray] = []
        for _ in range(_EPOCHS):
            # Roughly by length, for less padding, but not so exactly that batches are alike.
            order = np.argsort(lengths + random.normal(0, 12, len(items)))
            batches = np.array_split(order, -(-len(items) // _BATCH))
            self.batches += [batches[n] for n in random.permutation(len(batches))]

    def levels(self, texts: Sequence[str]) -> Tensor:
        tokens = self.tokenizer(
            [normalize(text) for text in texts],
            padding=True,
            pad_to_multiple_of=8,
            truncation=True,
            max_length=_MOST_TOKENS,
            return_tensors="pt",
        )
        with mixed_precision():
            states = self.body(**tokens).last_hidden_state
        mask = tokens["attention_mask"][..., None]
        return self.head((states.float() * mask).sum(1) / mask.sum(1))[:, 0]

    def forward(self, step: int) -> Tensor:
        items = [self.items[n] for n in self.batches[step]]
        levels = self.levels([item.text for item in items])
        return functional.mse_loss(levels, torch.tensor([item.level for item in items]))


def train_teacher(
    name: str, items: Sequence[Graded], seed: int, work: Path, log: Callable[[str], None]
) -> Teacher:
    """The pretrained encoder `name`, tuned to the levels of `items`."""
    teacher = Teacher(name, items, seed)
    depth = len(teacher.body.encoder.layer)
    fit(
        teacher,
        lambda parameter: layer_rate(parameter, 6e-5, 0.9, depth) or 5e-4,
        len(teacher.batches),
        work / "teacher.safetensors",
        f"{name} on {len(items)} texts, seed {seed}",
        log,
    )
    return teacher


def label(
    teacher: Teacher, texts: Sequence[str], saved: Path, log: Callable[[str], None]
) -> list[Graded]:
    """`texts` with the teacher's levels, which are kept in the file `saved` as they come."""
    levels: dict[str, float] = json.loads(saved.read_bytes()) if saved.exists() else {}
    missing = sorted(
        set(texts) - set(levels), key=lambda t: (len(teacher.tokenizer.tokenize(t)), t)
    )
    for start in range(0, len(missing), _BATCH * _SAVE_EVERY):
        part = missing[start : start + _BATCH * _SAVE_EVERY]
        with torch.no_grad(), mixed_precision():  # one context, so that weights are cast once
            for first in range(0, len(part), _BATCH):
                batch = part[first : first + _BATCH]
                levels.update(zip(batch, teacher.levels(batch).tolist(), strict=True))
        with replacing(saved) as draft:
            draft.write_text(json.dumps(levels), encoding="utf-8")
        log(f"labelled {start + len(part):,} of {len(missing):,} passages")
    return [Graded("model_labelled", text, levels[text], "train") for text in texts]
