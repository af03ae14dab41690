"""The paper's network: one hidden layer of 100 units, trained on squared error."""

import math
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPRegressor

from foveal.quality.networks import Perceptron, Scaler
from foveal.quality.paper.text_features import EMBEDDING

_HIDDEN_UNITS = 100
_BATCHES = 10
_RATE = 0.001
_EMBEDDING_WORTH = 10  # features


@dataclass(frozen=True)
class Schedule:
    """How the network is trained.

    The default is short and regularised, and scales the word vector so that its many columns do
    not drown the few of gaze.
    """

    epochs: int = 60
    weight_decay: float = 1.0
    balanced: bool = True


AS_PUBLISHED = Schedule(10_000, 0.0, balanced=False)


def fit_scaler(inputs: np.ndarray, names: Sequence[str], schedule: Schedule) -> Scaler:
    """The scaler of training rows whose columns have these names."""
    scaler = Scaler.fit(inputs)
    embedding = np.char.startswith(list(names), EMBEDDING)
    if not schedule.balanced or embedding.sum() <= _EMBEDDING_WORTH:
        return scaler
    shrink = math.sqrt(embedding.sum() / _EMBEDDING_WORTH)
    return replace(scaler, scale=np.where(embedding, scaler.scale * shrink, scaler.scale))


def fit_network(
    inputs: np.ndarray, names: Sequence[str], ratings: np.ndarray, schedule: Schedule, seed: int
) -> Perceptron:
    """A network that gives a continuous rating. Its nearest grade is the ordinal class."""
    scaler = fit_scaler(inputs, names, schedule)
    mean, spread = ratings.mean(), ratings.std() or 1.0
    regressor = MLPRegressor(
        hidden_layer_sizes=(_HIDDEN_UNITS,),
        alpha=schedule.weight_decay,
        batch_size=math.ceil(len(ratings) / _BATCHES),
        learning_rate_init=_RATE,
        max_iter=schedule.epochs,
        n_iter_no_change=schedule.epochs,
        random_state=seed,
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # the number of epochs is fixed
        regressor.fit(scaler(inputs).astype(np.float32), (ratings - mean) / spread)
    hidden, (weights, biases) = zip(regressor.coefs_, regressor.intercepts_, strict=True)
    return Perceptron(scaler, [hidden, (weights * spread, biases * spread + mean)])
