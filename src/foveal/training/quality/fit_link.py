"""Trains the link network on sound passages beside reordered and intruded copies of them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from foveal.quality.links import DISORDER, find_links
from foveal.quality.networks import Perceptron, Scaler
from foveal.quality.passage import Passage
from foveal.training.quality import damage
from foveal.training.quality.perceptrons import frozen, network, train
from foveal.training.quality.projections import SHAPE_WIDTH

_PIECE_SENTENCES = 20
_SHUFFLES = 3
_EPOCHS = 7
_DECAY = 1.0
_ORIGINAL_WEIGHT = 3.0
# Shapes could identify a sentence, so they are made faint and noisy.
_SHAPE_SCALE = 0.4
_SHAPE_NOISE = 0.3


class Family(NamedTuple):
    """A passage and its copies, with a row for each sentence of each."""

    inputs: Tensor
    labels: Tensor  # broken link, foreign sentence
    weights: Tensor
    contrasts: Tensor  # [reordered copies, rows]: sums the original's rows less that copy's


def link_families(passages: Sequence[Passage], seed: int) -> list[list[Family]]:
    """The families of each passage: one for each piece of it."""
    random = Random(seed)
    return [list(_families(passage, passages, random)) for passage in passages]


def _families(whole: Passage, passages: Sequence[Passage], random: Random) -> Iterator[Family]:
    for start in range(0, max(len(whole) - 5, 1), _PIECE_SENTENCES):
        piece = whole.part(slice(start, start + _PIECE_SENTENCES))
        made = [
            damage.Copy("original", piece, (1, 1, 1), range(len(piece))),
            *(damage.shuffle_sentences(piece, random) for _ in range(_SHUFFLES)),
            damage.shuffle_paragraphs(piece, random),
            damage.intrude(piece, passages, random),
            damage.unrelate(passages, random, plain=True) if random.random() < 0.5 else None,
        ]
        copies = [copy for copy in made if copy]
        origins = [np.array(copy.origins) for copy in copies]
        owner = np.repeat(np.arange(len(copies)), [len(each) for each in origins])
        reordered = [n for n, each in enumerate(origins) if n and damage.FOREIGN not in each]
        broken = np.concatenate([damage.broken_links(each.tolist()) for each in origins])
        inputs = np.concatenate([find_links(copy.passage).inputs for copy in copies])
        labels = np.column_stack([broken, np.concatenate(origins) == damage.FOREIGN])
        contrasts = (owner == 0) * 1.0 - (owner == np.array(reordered)[:, None])
        yield Family(
            torch.from_numpy(inputs).half(),
            torch.from_numpy(labels).float(),
            torch.from_numpy(np.where(owner, 1, _ORIGINAL_WEIGHT)).float(),
            torch.from_numpy(contrasts).float(),
        )


def fit_link(families: Sequence[Family], seed: int) -> Perceptron:
    """A network from a sentence's link inputs to the three outputs that `links` names."""
    torch.manual_seed(seed)
    sample = torch.cat([family.inputs for family in families[:: len(families) // 1000 + 1]])
    scaler = Scaler.fit(sample.float().numpy())
    shape = np.arange(sample.shape[1]) >= sample.shape[1] - 2 * SHAPE_WIDTH
    scaler = replace(scaler, scale=np.where(shape, scaler.scale / _SHAPE_SCALE, scaler.scale))
    mean, scale = torch.tensor(scaler.mean), torch.tensor(scaler.scale)
    noise = torch.randn(8192, len(shape)) * torch.tensor(shape) * _SHAPE_NOISE
    model = network(len(shape), 128, 48, 3)

    def loss(batch: Tensor) -> Tensor:
        inputs, labels, weights, contrasts = zip(
            *(families[n] for n in batch.tolist()), strict=True
        )
        rows = (torch.cat(inputs).float() - mean) / scale
        outputs = model(rows + noise[torch.randint(len(noise), (len(rows),))])
        by_sentence = functional.binary_cross_entropy_with_logits(
            outputs[:, :DISORDER], torch.cat(labels), torch.cat(weights)[:, None]
        )
        margins = torch.block_diag(*contrasts) @ outputs[:, DISORDER]
        # The last term ties the level of disorder, which the margins leave free, to broken links.
        level = functional.mse_loss(outputs[:, DISORDER], outputs[:, 0].detach())
        return (
            1.5 * by_sentence
            + functional.softplus(margins / 2).sum() / (3 * len(batch))
            + 0.05 * level
        )

    train(loss, {model: _DECAY}, 4e-3, rows=len(families), batch_rows=16, epochs=_EPOCHS)
    return frozen(model, scaler)
