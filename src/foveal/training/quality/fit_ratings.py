"""Trains the two networks of each rating."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from foveal.quality.features import INPUTS
from foveal.quality.heads import combine, joined
from foveal.quality.networks import Perceptron, Scaler
from foveal.quality.rubric import PROPERTIES
from foveal.training.quality.examples import Example
from foveal.training.quality.perceptrons import frozen, network, train

_WORDING_UNITS = 24
_EPOCHS = 20
# Rated texts are few, and damaged ones many.
_WORDING_DECAY = {"organization": 0.3, "coherence": 0.6, "cohesion": 0.6}
_STRUCTURE_DECAY = 0.1
_RANKING_WEIGHT = {"organization": 0.05, "coherence": 1.2, "cohesion": 0.15}
_RANKING_SOFTNESS = {"organization": 0.06, "coherence": 0.1, "cohesion": 0.06}


def fit_factors(
    examples: Sequence[Example],
    features: Mapping[str, np.ndarray],
    name: str,
    seed: int,
    use: np.ndarray | None = None,
) -> tuple[Perceptron, Perceptron]:
    """The wording and structure networks of one property, on the examples where `use` is true.

    The loss is squared error, plus a penalty when a damaged copy is not rated below its source.
    """
    torch.manual_seed(seed)
    column = PROPERTIES.index(name)
    rows = np.arange(len(examples)) if use is None else np.flatnonzero(use)
    parents = torch.tensor([n if e.parent is None else e.parent for n, e in enumerate(examples)])
    targets = torch.tensor([e.targets[column] for e in examples], dtype=torch.float32)
    weights = torch.tensor([e.weights[column] for e in examples], dtype=torch.float32)
    lower = (targets[parents] - targets > 0.01) * weights[parents].clamp(max=1).sqrt()

    tables = [joined(features, groups) for groups in INPUTS[name]]
    scalers = [Scaler.fit(table[rows]) for table in tables]
    wording, structure = (torch.tensor(s(t)) for s, t in zip(scalers, tables, strict=True))
    networks = [network(wording.shape[1], _WORDING_UNITS, 2), network(structure.shape[1], 48, 1)]
    chosen = torch.tensor(rows)

    def loss(batch: Tensor) -> Tensor:
        batch = chosen[batch]
        both = torch.cat([batch, parents[batch]])
        outputs = networks[0](wording[both]).sigmoid(), networks[1](structure[both]).sigmoid()
        own, parent = combine(*outputs).chunk(2)
        ranking = functional.softplus((own - parent) / _RANKING_SOFTNESS[name]) * lower[batch]
        return (
            weights[batch] * (own - targets[batch]) ** 2 + _RANKING_WEIGHT[name] * ranking
        ).mean()

    decays = dict(zip(networks, (_WORDING_DECAY[name], _STRUCTURE_DECAY), strict=True))
    train(loss, decays, 1e-2, rows=len(rows), batch_rows=512, epochs=_EPOCHS)
    first, second = (frozen(n, s) for n, s in zip(networks, scalers, strict=True))
    return first, second
