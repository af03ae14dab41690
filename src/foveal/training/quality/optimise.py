"""Small perceptrons in PyTorch, and the loop that trains them."""

from collections.abc import Callable, Mapping
from itertools import pairwise

import torch
from torch import Tensor, nn

from foveal.quality.networks import Perceptron, Scaler

_WARM_UP_STEPS = 30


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


def shuffled_batches(rows: int, size: int, epochs: int) -> list[Tensor]:
    """The row numbers of each step."""
    return [batch for _ in range(epochs) for batch in torch.randperm(rows).split(size)]


def minimise(
    loss: Callable[[Tensor], Tensor],
    decays: Mapping[nn.Sequential, float],
    batches: list[Tensor],
    rate: float,
) -> None:
    """AdamW, with a weight decay for each network. The rate warms up and then falls to zero."""
    groups = [{"params": net.parameters(), "weight_decay": decay} for net, decay in decays.items()]
    optimizer = torch.optim.AdamW(groups, rate, fused=True)
    for step, batch in enumerate(batches):
        share = min((step + 1) / _WARM_UP_STEPS, 1 - step / len(batches))
        for group in optimizer.param_groups:
            group["lr"] = rate * share
        optimizer.zero_grad()
        loss(batch).backward()
        optimizer.step()
