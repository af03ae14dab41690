"""Small perceptrons in PyTorch."""

from collections.abc import Callable, Mapping
from itertools import pairwise

import torch
from torch import Tensor, nn

from foveal.quality.networks import Perceptron, Scaler
from foveal.training.descent import Group, adamw, descend


def network(*widths: int) -> nn.Sequential:
    """Linear layers of these widths, with ReLU between them."""
    layers: list[nn.Module] = []
    for inputs, outputs in pairwise(widths):
        layers += [nn.ReLU(), nn.Linear(inputs, outputs)]
    return nn.Sequential(*layers[1:])


def frozen(trained: nn.Sequential, scaler: Scaler) -> Perceptron:
    """A trained network in the form that runs without PyTorch."""
    linear = [layer for layer in trained if isinstance(layer, nn.Linear)]
    return Perceptron(
        scaler, [(x.weight.detach().numpy().T, x.bias.detach().numpy()) for x in linear]
    )


def train(
    loss: Callable[[Tensor], Tensor],
    decays: Mapping[nn.Sequential, float],
    rate: float,
    *,
    rows: int,
    batch_rows: int,
    epochs: int,
) -> None:
    """Minimise the `loss` of shuffled batches of row numbers. Each network has a weight decay."""
    batches = [batch for _ in range(epochs) for batch in torch.randperm(rows).split(batch_rows)]
    optimizer = adamw(Group(net.parameters(), rate, decay) for net, decay in decays.items())
    for _ in descend(optimizer, lambda step: loss(batches[step]), len(batches)):
        pass
