"""Small perceptrons at run time, in NumPy."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count, takewhile

import numpy as np

from foveal.quality.passage import Floats


def sigmoid(values: Floats) -> Floats:
    """The logistic function."""
    return (1 + np.tanh(values / 2)) / 2


@dataclass(frozen=True)
class Scaler:
    """Standardises inputs, after holding them to the range that training covered. NaN gives 0."""

    low: Floats
    high: Floats
    mean: Floats
    scale: Floats

    @classmethod
    def fit(cls, inputs: Floats) -> "Scaler":
        """The scaler of these rows. A column that is constant becomes 0."""
        known = np.where(np.isnan(inputs).all(0), 0, inputs)
        low, high = np.nanmin(known, 0), np.nanmax(known, 0)
        return cls(low, high, np.nanmean(known, 0), np.where(high > low, np.nanstd(known, 0), 1))

    def __call__(self, inputs: Floats) -> Floats:
        standard = (np.minimum(np.maximum(inputs, self.low), self.high) - self.mean) / self.scale
        return np.where(np.isnan(standard), 0, standard)


@dataclass(frozen=True)
class Perceptron:
    """Layers of (weights [in, out], biases), with ReLU between them."""

    scaler: Scaler
    layers: list[tuple[Floats, Floats]]

    def __call__(self, inputs: Floats) -> Floats:
        values = self.scaler(inputs)
        for weights, biases in self.layers[:-1]:
            values = np.maximum(values @ weights + biases, 0)
        weights, biases = self.layers[-1]
        return values @ weights + biases

    def tensors(self, name: str) -> dict[str, Floats]:
        """The weights, under keys that start with `name`, to store with safetensors."""
        parts = dict(vars(self.scaler))
        for number, (weights, biases) in enumerate(self.layers):
            parts |= {f"weights{number}": weights, f"biases{number}": biases}
        return {f"{name}.{key}": np.ascontiguousarray(v, np.float32) for key, v in parts.items()}

    @classmethod
    def from_tensors(cls, tensors: Mapping[str, Floats], name: str) -> "Perceptron":
        """The reverse of `tensors`."""
        scaler = Scaler(*(tensors[f"{name}.{key}"] for key in ("low", "high", "mean", "scale")))
        numbers = takewhile(lambda number: f"{name}.weights{number}" in tensors, count())
        layers = [(tensors[f"{name}.weights{n}"], tensors[f"{name}.biases{n}"]) for n in numbers]
        return cls(scaler, layers)
