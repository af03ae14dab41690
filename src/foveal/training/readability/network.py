"""The readability network: a shared encoder, and heads for levels and gaze at each token."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from foveal.readability.features import FEATURES, Inputs
from foveal.readability.outputs import CEFR, NATIVE
from foveal.training.encoder import Encoder, mixed_precision
from foveal.training.export import Graph, input_ranges

_ROW_STEP = 128  # oneDNN compiles a kernel for each matrix shape, so keep the shapes few


class Head(nn.Module):
    """A linear map plus one hidden layer. It starts at zero."""

    def __init__(self, inputs: int, hidden: int, outputs: int) -> None:
        super().__init__()
        self.widen = nn.Linear(inputs, hidden)
        self.narrow = nn.Linear(inputs + hidden, outputs)
        nn.init.zeros_(self.narrow.weight)
        nn.init.zeros_(self.narrow.bias)

    def forward(self, rows: Tensor) -> Tensor:
        return self.narrow(torch.cat([rows, functional.gelu(self.widen(rows))], -1))

    def export(self, graph: Graph, rows: str) -> str:
        hidden = graph.gelu(graph.linear(rows, self.widen))
        return graph.linear(graph.concat(rows, hidden), self.narrow)


class Network(nn.Module):
    """Lexical features enter twice: in the embeddings, and beside the encoder's states.

    Learners' gaze is the natives' plus a correction that sees only the lexical features. There
    are too few learner passages to fit more, and so they gain from all the native ones.
    """

    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.encoder = encoder
        self.embed_features = nn.Linear(FEATURES, encoder.width)
        nn.init.zeros_(self.embed_features.weight)
        nn.init.zeros_(self.embed_features.bias)
        self.head = Head(encoder.width + FEATURES, encoder.width // 3, NATIVE.stop)
        self.head.narrow.bias.data[CEFR] = 3.2
        self.learner_head = Head(4 + FEATURES, 32, 4)
        self.learner_head.narrow.bias.data[:] = torch.tensor([0.6, 0.2, 0.4, -0.4])

    def forward(self, inputs: Inputs) -> Tensor:
        """The output channels of each token, as [tokens, CHANNELS]."""
        runs = list(inputs.runs())
        if spare := -len(inputs.pieces) % _ROW_STEP:
            runs.append(np.zeros((1, spare), np.int64))
        order = np.concatenate([run.ravel() for run in runs])
        positions = np.concatenate([np.indices(run.shape)[1].ravel() for run in runs])
        features = torch.from_numpy(inputs.features[inputs.token_words[order]])
        with mixed_precision():
            states = self.encoder(
                torch.from_numpy(inputs.pieces[order]),
                torch.from_numpy(positions),
                [run.shape for run in runs],
                self.embed_features(features) / 10,  # piece embeddings are about this small
            )
        shared = self.head(torch.cat([states.float(), features], -1))
        native = shared[:, NATIVE]
        learner = native + self.learner_head(torch.cat([native, features], -1))
        return torch.cat([shared, learner], -1)[np.argsort(order[: len(inputs.pieces)])]

    def export(self, path: Path, sample: Sequence[Inputs]) -> None:
        """Write `forward` as ONNX. The int8 ranges are those that `sample` reaches."""
        graph = Graph()
        pieces = graph.input("pieces", np.int32)
        features = graph.input("features", np.float32, FEATURES)
        added = graph.op("Div", graph.linear(features, self.embed_features), np.float32(10))
        ranges = input_ranges(self.encoder, lambda: [self(inputs) for inputs in sample])
        states = graph.encoder(self.encoder, pieces, ranges, added)
        shared = self.head.export(graph, graph.concat(states, features))
        native = graph.channels(shared, NATIVE)
        correction = self.learner_head.export(graph, graph.concat(native, features))
        graph.save(path, channels=graph.concat(shared, graph.op("Add", native, correction)))
