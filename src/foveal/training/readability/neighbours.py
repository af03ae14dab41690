"""The network of the `fast` model: a table of word pieces, and small layers over neighbours."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from onnx import TensorProto
from torch import Tensor, nn
from torch.nn import functional

from foveal.readability.features import COLUMNS, LENGTH, MEASURED, NEAR, OFFSETS, PIECES, Inputs
from foveal.readability.outputs import CEFR, CHANNELS, LEARNER, LEVELS
from foveal.readability.predictor import ROWS_INPUT
from foveal.training.encoder import Encoder
from foveal.training.export import Graph

_READ = slice(PIECES.start, PIECES.start + 2)  # a word's first pieces; few have more
_PIECE_WIDTH = 32
_WIDTH = 48
_MEAN_WIDTH = 16
_TOP_WIDTH = 32
_GAIN = 10  # embeddings are as small as a pretrained encoder's, which normalises them


class PieceTable(nn.Module):
    """The tokenizer of `pretrained`, and the main axes of its table of pieces."""

    def __init__(self, pretrained: Encoder) -> None:
        super().__init__()
        self.tokenizer = pretrained.tokenizer
        table = pretrained.pieces.weight.detach()
        table = table - table.mean(0)
        table = table @ torch.linalg.eigh(table.T @ table).eigenvectors[:, -_PIECE_WIDTH:]
        # The last row stands for no piece, whose id is -1.
        table = functional.pad(table * 0.05 / table.std(), (0, _PIECE_WIDTH - table.shape[1], 0, 1))
        self.pieces = nn.Embedding.from_pretrained(table, freeze=False, padding_idx=-1)

    def forward(self, ids: Tensor) -> Tensor:
        return self.pieces(ids.long() % self.pieces.num_embeddings).flatten(1) * _GAIN


class Neighbours(nn.Module):
    """One layer reads a word, the next adds the words near it and its window's mean, a third mixes.

    It works on words, not tokens, and takes all windows end to end, so that a text of any shape
    costs one call of a few operators.
    """

    def __init__(self, pretrained: Encoder) -> None:
        super().__init__()
        self.encoder = PieceTable(pretrained)
        self.own = nn.Linear((_READ.stop - _READ.start) * _PIECE_WIDTH + len(MEASURED), _WIDTH)
        self.near = nn.Linear(len(NEAR) * _WIDTH, _WIDTH, bias=False)
        self.to_mean = nn.Linear(_WIDTH, _MEAN_WIDTH)
        self.from_mean = nn.Linear(_MEAN_WIDTH, _WIDTH)
        self.top = nn.Linear(2 * _WIDTH, _TOP_WIDTH)
        self.head = nn.Linear(2 * _WIDTH + _TOP_WIDTH + len(MEASURED), CHANNELS)
        nn.init.zeros_(self.head.weight)
        nn.init.zeros_(self.head.bias)
        self.head.bias.data[CEFR] = 3.2
        self.head.bias.data[LEARNER] = torch.tensor([0.6, 0.2, 0.4, -0.4])

    def by_word(self, inputs: Inputs) -> Tensor:
        """The output channels of each word."""
        rows, lengths = torch.from_numpy(inputs.rows), torch.from_numpy(inputs.window_words)
        measured = rows[:, MEASURED]
        own = self.own(torch.cat([self.encoder(rows[:, _READ]), measured], 1)).relu()
        places = rows[:, OFFSETS][:, : len(NEAR)].long() + torch.arange(len(rows))[:, None]
        near = self.near(own.index_select(0, places.flatten()).view(len(rows), -1))
        means = self.from_mean(torch.segment_reduce(self.to_mean(own), "mean", lengths=lengths))
        both = torch.cat([own, (near + means.repeat_interleave(lengths, 0)).relu()], 1)
        return self.head(torch.cat([both, self.top(both).relu(), measured], 1))

    def forward(self, inputs: Inputs) -> Tensor:
        """As [tokens, CHANNELS], which is how the tasks take a network's output."""
        words = self.by_word(inputs)
        lengths = torch.from_numpy(inputs.window_words)
        levels = torch.segment_reduce(words[:, LEVELS], "mean", lengths=lengths)
        levels = levels.repeat_interleave(torch.from_numpy(inputs.window_tokens), 0)
        gaze = words.index_select(0, torch.from_numpy(inputs.token_words % len(words)))
        return torch.cat([levels, gaze[:, LEVELS.stop :]], 1)

    def export(self, path: Path, _sample: Sequence[Inputs]) -> None:
        """Write `by_word` as ONNX."""
        graph = Graph()
        rows = graph.input(ROWS_INPUT, np.float32, COLUMNS, leading=["words"])

        def cast(value: str, to: int) -> str:
            return graph.op("Cast", value, to=to)

        def linear(value: str, layer: nn.Linear) -> str:
            return graph.op("Gemm", value, layer.weight.T, layer.bias)

        def beside_rows(values: list[str], layer: nn.Linear) -> str:
            """Columns that are not `MEASURED` get no weight, which is quicker than to drop them."""
            weights = torch.zeros(layer.out_features, COLUMNS)
            weights[:, MEASURED] = layer.weight[:, -len(MEASURED) :]
            weights = torch.cat([layer.weight[:, : -len(MEASURED)], weights], 1)
            return graph.op("Gemm", graph.concat(*values, rows), weights.T, layer.bias)

        table = graph.table(self.encoder.pieces.weight * _GAIN)
        pieces = graph.op("Gather", table, cast(graph.channels(rows, _READ), TensorProto.INT64))
        own = graph.op("Relu", beside_rows([graph.op("Flatten", pieces)], self.own))

        count = graph.op("Squeeze", graph.op("Shape", rows, end=1))
        numbers = graph.op("Unsqueeze", graph.op("Range", 0, count, 1), [1])
        places = graph.op("Add", cast(graph.channels(rows, OFFSETS), TensorProto.INT64), numbers)
        near = graph.op("Gather", own, graph.channels(places, slice(0, len(NEAR))))

        # A window's sum is a difference of running sums. In float64, other windows leave no trace.
        summed = cast(linear(own, self.to_mean), TensorProto.DOUBLE)
        running = graph.op("CumSum", graph.op("Pad", summed, [1, 0, 0, 0]), 0)
        start, stop = (
            graph.op("GatherND", running, graph.channels(places, slice(n, n + 1)))
            for n in (len(NEAR), len(NEAR) + 1)
        )
        sums = cast(graph.op("Sub", stop, start), TensorProto.FLOAT)
        means = linear(graph.op("Div", sums, graph.channels(rows, LENGTH)), self.from_mean)

        mixed = graph.op("Gemm", graph.op("Flatten", near), self.near.weight.T, means)
        both = graph.concat(own, graph.op("Relu", mixed))
        top = graph.op("Relu", linear(both, self.top))
        graph.save(path, channels=beside_rows([both, top], self.head))
