"""Tests of a difference between two systems over the same runs."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import stats


class Difference(NamedTuple):
    """A mean difference, the half-width of its 95% interval, and its two-sided p.

    `detectable` is the true difference that the test would find four times in five.
    """

    mean: float
    margin: float
    p: float
    detectable: float

    @property
    def stars(self) -> str:
        return "**" if self.p < 0.01 else "*" if self.p < 0.05 else ""

    def __str__(self) -> str:
        return f"{self.mean:z.2f} ± {self.margin:.2f}{self.stars}".replace("-", "−")


def compare(
    first: np.ndarray, second: np.ndarray | float, test_to_train: float = 1 / 3
) -> Difference:
    """The corrected resampled t-test (Nadeau and Bengio 2003) of `first - second`, run by run.

    Runs share training data, so their scores are correlated, and a plain paired t-test would
    find differences that are not there. The correction adds `test_to_train` to its 1 / runs.
    """
    differences = first - second
    runs, mean = len(differences), float(differences.mean())
    error = float(differences.std(ddof=1)) * math.sqrt(1 / runs + test_to_train)
    t = stats.t(runs - 1)
    p = float(2 * t.sf(abs(mean) / error)) if error else float(mean == 0)
    return Difference(
        mean, float(t.ppf(0.975)) * error, p, float(t.ppf([0.975, 0.8]).sum()) * error
    )


def holm(p_values: Sequence[float]) -> list[float]:
    """The p values, adjusted for being one of several (Holm 1979)."""
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(
        np.array(p_values)[order] * np.arange(len(order), 0, -1)
    )
    return list(adjusted.clip(max=1).tolist())
