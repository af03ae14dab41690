"""The encoder of the `fast` model: a table of word pieces, and small layers over neighbours."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from foveal.training.encoder import Encoder, Runs
from foveal.training.export import Graph

_WIDTH = 48
_LAYERS = 2
_GAIN = 10  # embeddings are as small as a pretrained encoder's, which normalises them


class Neighbours(nn.Module):
    """Each layer sees a token, the tokens on either side, and the mean of its sentence.

    It takes the tokenizer of `pretrained`, and starts from the main axes of its piece table.
    """

    def __init__(self, pretrained: Encoder) -> None:
        super().__init__()
        self.tokenizer = pretrained.tokenizer
        self.width = _WIDTH
        table = pretrained.pieces.weight.detach()
        table = table - table.mean(0)
        axes = torch.linalg.eigh(table.T @ table).eigenvectors[:, -_WIDTH:]
        table = functional.pad(table @ axes, (0, _WIDTH - axes.shape[1]))
        self.pieces = nn.Embedding.from_pretrained(table * 0.05 / table.std(), freeze=False)
        self.near = nn.ModuleList(nn.Linear(3 * _WIDTH, _WIDTH) for _ in range(_LAYERS))
        self.far = nn.ModuleList(nn.Linear(_WIDTH, _WIDTH) for _ in range(_LAYERS))

    def forward(self, pieces: Tensor, positions: Tensor, runs: Runs, added: Tensor) -> Tensor:
        lengths = torch.tensor([length for count, length in runs for _ in range(count)])
        inside = (positions > 0)[1:, None]
        sentence = torch.repeat_interleave(lengths)
        states = (self.pieces(pieces) + added) * _GAIN
        for near, far in zip(self.near, self.far, strict=True):
            before = functional.pad(states[:-1] * inside, (0, 0, 1, 0))
            after = functional.pad(states[1:] * inside, (0, 0, 0, 1))
            sums = states.new_zeros(len(lengths), self.width).index_add(0, sentence, states)
            means = (sums / lengths[:, None]).index_select(0, sentence)
            states = states + (near(torch.cat([before, states, after], -1)) + far(means)).relu()
        return states

    def export(self, graph: Graph, pieces: str, added: str) -> str:
        states = graph.op("Add", graph.embedding(pieces, self.pieces.weight), added)
        states = graph.op("Mul", states, np.float32(_GAIN))
        layers: Iterable[tuple[Any, Any]] = zip(self.near, self.far, strict=True)
        for near, far in layers:
            padded = graph.op("Pad", states, [0, 1, 0, 0, 1, 0])
            before = graph.op("Slice", padded, [0], [-2], [1])
            after = graph.op("Slice", padded, [2], [np.iinfo(np.int64).max], [1])
            local = graph.linear(graph.concat(before, states, after), near)
            whole = graph.linear(graph.op("ReduceMean", states, axes=[1]), far)
            states = graph.op("Add", states, graph.op("Relu", graph.op("Add", local, whole)))
        return states
