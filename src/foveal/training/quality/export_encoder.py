"""Writes the rating model's encoder. It is not tuned: the heads read its pretrained states."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn

from foveal.quality.encoder import as_wording
from foveal.readability.features import Featurizer
from foveal.readability.session import NETWORK_FILE, TOKENIZER_FILE
from foveal.text.lexicon import load_lexicon
from foveal.training.encoder import Encoder
from foveal.training.export import Graph, Ranges, input_ranges

# The last two layers tell less about how well a sentence is written, and little more of its topic.
_LAYERS = 4


class _TappedGraph(Graph):
    """A graph that remembers which value each linear layer takes in."""

    def __init__(self) -> None:
        super().__init__()
        self.taken: dict[nn.Module, str] = {}

    def int8_linear(self, value: str, linear: nn.Linear, ranges: Ranges) -> str:
        self.taken[linear] = value
        return super().int8_linear(value, linear, ranges)


def export_encoder(folder: Path, sample: Sequence[str]) -> None:
    """Write the graph and the tokenizer. The `sample` sentences set the int8 ranges."""
    encoder = Encoder(layers=_LAYERS)
    inputs = Featurizer(encoder.tokenizer, load_lexicon())([as_wording(text) for text in sample])

    def run() -> None:
        for tokens in inputs.runs():
            positions = torch.from_numpy(np.indices(tokens.shape)[1].ravel())
            encoder(torch.from_numpy(inputs.pieces[tokens.ravel()]), positions, [tokens.shape])

    graph = _TappedGraph()
    last = graph.encoder(encoder, graph.input("pieces", np.int32), input_ranges(encoder, run))
    layers: list[Any] = list(encoder.layers)

    def mean(value: str) -> str:
        return graph.op("ReduceMean", value, axes=[1], keepdims=0)

    states = graph.concat(
        mean(graph.taken[layers[1].project]),
        mean(last),
        graph.op("Gather", last, 1, axis=1),
        mean(graph.taken[layers[-1].narrow]),
    )
    graph.save(folder / NETWORK_FILE, states=states)
    encoder.tokenizer.save(str(folder / TOKENIZER_FILE), pretty=False)
