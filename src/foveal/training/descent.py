"""Gradient descent for every PyTorch network: AdamW, with warm-up, decay and clipping."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import torch
from torch import Tensor, nn

_WARM_UP = 0.06
_LONGEST_GRADIENT = 2.0


class Group(NamedTuple):
    """Parameters that share a peak learning rate and a weight decay."""

    parameters: Iterable[nn.Parameter]
    rate: float
    decay: float = 0.0


def adamw(groups: Iterable[Group]) -> torch.optim.Optimizer:
    """The optimiser that `descend` takes."""
    settings = [{"params": g.parameters, "peak": g.rate, "weight_decay": g.decay} for g in groups]
    return torch.optim.AdamW(settings, betas=(0.9, 0.98), fused=True)


def descend(
    optimizer: torch.optim.Optimizer, loss_of: Callable[[int], Tensor], steps: int, done: int = 0
) -> Iterator[float]:
    """Take the steps after the first `done`, and yield the loss of each."""
    parameters = [parameter for group in optimizer.param_groups for parameter in group["params"]]
    for step in range(done, steps):
        share = min((step + 1) / steps / _WARM_UP, (1 - step / steps) / (1 - _WARM_UP))
        for group in optimizer.param_groups:
            group["lr"] = group["peak"] * share
        loss = loss_of(step)
        optimizer.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(parameters, _LONGEST_GRADIENT, foreach=True)
        optimizer.step()
        yield loss.item()
