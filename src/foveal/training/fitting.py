"""A long training run, with progress and checkpoints to resume from."""

import re
import time
from collections.abc import Callable
from pathlib import Path
from statistics import fmean

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import nn

from foveal.drafts import replacing
from foveal.errors import InputError
from foveal.training.descent import Group, adamw, descend

_CHECKPOINT_SECONDS = 120


def layer_rate(parameter: str, top: float, decay: float, depth: int) -> float | None:
    """A rate that falls by `decay` with each layer down an encoder; None outside its layers."""
    layer = re.search(r"\.layers?\.(\d+)\.", parameter)
    return top * decay ** (depth - 1 - int(layer[1])) if layer else None


def fit(
    model: nn.Module,
    rate_of: Callable[[str], float],
    steps: int,
    checkpoint: Path,
    run: str,
    log: Callable[[str], None],
) -> None:
    """Minimise `model(step)`, the loss of each step, resuming from `checkpoint` if it exists.

    `rate_of` gives the peak learning rate of a parameter by name. `run` describes the settings,
    so that one run never resumes from another's checkpoint.
    """
    groups: dict[float, list[nn.Parameter]] = {}
    for name, parameter in model.named_parameters():
        if parameter.requires_grad:
            groups.setdefault(rate_of(name), []).append(parameter)
    optimizer = adamw(Group(group, rate) for rate, group in groups.items())
    done = _resume(checkpoint, run, model, optimizer) if checkpoint.exists() else 0
    if done:
        log(f"resuming after step {done}")
    started = saved = time.monotonic()
    losses = []
    for step, loss in enumerate(descend(optimizer, model, steps, done), done):
        losses.append(loss)
        now = time.monotonic()
        if (step + 1) % max(steps // 25, 1) == 0:
            left = (now - started) / (step + 1 - done) * (steps - step - 1) / 60
            log(f"step {step + 1}/{steps}, loss {fmean(losses):.3f}, {left:.0f} min left")
            losses = []
        if now - saved > _CHECKPOINT_SECONDS or step + 1 == steps:
            _save(checkpoint, run, step + 1, model, optimizer)
            saved = now


def _save(
    path: Path, run: str, step: int, model: nn.Module, optimizer: torch.optim.Optimizer
) -> None:
    tensors = {f"model/{name}": value for name, value in model.state_dict().items()}
    for number, state in optimizer.state_dict()["state"].items():
        tensors |= {f"optimizer/{number}/{name}": value for name, value in state.items()}
    with replacing(path) as draft:
        save_file(tensors, draft, {"run": run, "step": str(step)})


def _resume(path: Path, run: str, model: nn.Module, optimizer: torch.optim.Optimizer) -> int:
    with safe_open(path, "pt") as file:
        metadata = file.metadata()
    if metadata["run"] != run:
        raise InputError(
            f"{path} is from a run with other settings ({metadata['run']}); "
            "repeat those, delete it, or choose another output folder"
        )
    weights = {}
    state: dict[int, dict[str, torch.Tensor]] = {}
    for key, value in load_file(path).items():
        owner, *names = key.split("/")
        if owner == "model":
            weights[names[0]] = value
        else:
            state.setdefault(int(names[0]), {})[names[1]] = value
    model.load_state_dict(weights)
    optimizer.load_state_dict(optimizer.state_dict() | {"state": state})
    return int(metadata["step"])
