"""Agreement between ratings. Pure functions of arrays; NaN where a measure is undefined."""

import math
from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

Weighting = Literal["identity", "linear", "ordinal", "quadratic"]


def quadratic_weighted_kappa(first: ArrayLike, second: ArrayLike, labels: Sequence[float]) -> float:
    """Cohen's (1968) kappa with quadratic weights.

    `labels` is the whole scale in order, whether or not each label occurs, as distances are taken
    between positions in it. NaN if there are no ratings or both sides are the same constant.
    """
    a, b = (_positions(side, labels) for side in _paired(first, second))
    if not a.size:
        return math.nan
    expected = a.var() + b.var() + (a.mean() - b.mean()) ** 2
    return float(1 - np.mean((a - b) ** 2) / expected) if expected else math.nan


def gwet_ac2(
    table: ArrayLike, categories: Sequence[float], weights: Weighting = "quadratic"
) -> float:
    """Gwet's (2014) agreement coefficient for any number of raters.

    `table` is items by raters, with NaN or None for a missing rating; `categories` is the whole
    scale in order. Identity weights give AC1. NaN if no item has two ratings.
    """
    ratings = np.asarray(table, dtype=float)
    size = len(categories)
    if ratings.ndim != 2 or size < 2:
        raise ValueError("AC2 needs a table of items by raters, and two or more categories")
    items, raters = np.nonzero(~np.isnan(ratings))
    counts = np.zeros((len(ratings), size))
    np.add.at(counts, (items, _positions(ratings[items, raters], categories)), 1)
    rated = counts.sum(axis=1)
    shared = rated >= 2
    if not shared.any():
        return math.nan
    credit = _agreement_weights(size, weights)
    agreeing = (counts * (counts @ credit - 1)).sum(axis=1)
    observed = np.mean(agreeing[shared] / (rated * (rated - 1))[shared])
    shares = (counts[rated > 0] / rated[rated > 0, None]).mean(axis=0)
    chance = credit.sum() / (size * (size - 1)) * np.sum(shares * (1 - shares))
    return float((observed - chance) / (1 - chance))


def pearson(first: ArrayLike, second: ArrayLike) -> float:
    """The product-moment correlation; NaN if either side is constant."""
    a, b = _paired(first, second)
    if not a.size or not np.ptp(a) or not np.ptp(b):
        return math.nan
    return float(np.corrcoef(a, b)[0, 1])


def spearman(first: ArrayLike, second: ArrayLike) -> float:
    """The correlation of ranks, with ties given their mean rank."""
    a, b = _paired(first, second)
    return pearson(_ranks(a), _ranks(b))


def rmse(first: ArrayLike, second: ArrayLike) -> float:
    """The root of the mean squared difference."""
    a, b = _paired(first, second)
    return float(np.sqrt(np.mean((a - b) ** 2))) if a.size else math.nan


def nearest_labels(values: ArrayLike, labels: Sequence[float]) -> NDArray[np.float64]:
    """Each value as the nearest of the ascending `labels`; a tie goes to the higher."""
    scale = np.asarray(labels, dtype=float)
    return scale[np.searchsorted((scale[1:] + scale[:-1]) / 2, np.asarray(values), side="right")]


def _paired(first: ArrayLike, second: ArrayLike) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    a, b = np.asarray(first, dtype=float), np.asarray(second, dtype=float)
    if a.ndim != 1 or a.shape != b.shape:
        raise ValueError(f"expected two lists of one length, not shapes {a.shape} and {b.shape}")
    return a, b


def _positions(values: NDArray[np.float64], labels: Sequence[float]) -> NDArray[np.intp]:
    matches = values[:, None] == np.asarray(labels, dtype=float)
    stray = values[~matches.any(axis=1)]
    if stray.size:
        raise ValueError(f"the rating {stray[0]:g} is not on the scale {list(labels)}")
    return matches.argmax(axis=1)


def _ranks(values: NDArray[np.float64]) -> NDArray[np.float64]:
    _, which, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.where(np.isnan(values), np.nan, (np.cumsum(counts) - (counts - 1) / 2)[which])


def _agreement_weights(size: int, weights: Weighting) -> NDArray[np.float64]:
    steps = np.abs(np.subtract.outer(np.arange(size), np.arange(size)))
    distances = {
        "identity": steps > 0,
        "linear": steps,
        "ordinal": steps * (steps + 1),
        "quadratic": steps**2,
    }
    if weights not in distances:
        raise ValueError(f"weights must be one of {', '.join(distances)}, not {weights!r}")
    return 1 - distances[weights] / distances[weights].max()
