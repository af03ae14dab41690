"""Repeated 70/30 splits, the four classifiers, and tests of the difference between two results."""

import math
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from scipy import stats
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB

from foveal.metrics import nearest_labels, quadratic_weighted_kappa
from foveal.studies.significance import compare
from foveal.training.quality.network import Schedule, fit_network, fit_scaler
from foveal.training.quality.trials import Trials

PAPER_SPLIT, UNSEEN_READERS, UNSEEN_TEXTS = "the paper's split", "unseen readers", "unseen texts"
NETWORK = "network"
OTHER_CLASSIFIERS = ("naive Bayes", "logistic regression", "random forest")

TEST_SHARE = 0.3
_TEST_TO_TRAIN = TEST_SHARE / (1 - TEST_SHARE)
_FEWEST_ROWS = 10


@dataclass(frozen=True)
class Experiment:
    """Scores feature sets on the same splits, so that their results can be compared in pairs."""

    trials: Trials
    repeats: int = 10
    schedule: Schedule = field(default_factory=Schedule)
    seed: int = 0

    def splits(
        self, target: str, protocol: str, keep: np.ndarray | None = None
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """The training rows and the test rows of each repeat; none if there are too few."""
        values = self.trials.targets[target].values
        rows = np.flatnonzero(np.isfinite(values) & (True if keep is None else keep))
        groups = {UNSEEN_READERS: self.trials.readers, UNSEEN_TEXTS: self.trials.names}.get(
            protocol
        )
        if len(rows) < _FEWEST_ROWS or (groups is not None and len(set(groups[rows])) < 2):
            return
        for repeat in range(self.repeats):
            random = np.random.default_rng([self.seed, repeat])
            if groups is None:
                # Evenly spaced rows of a shuffled list in class order: a stratified sample.
                order = rows[np.lexsort((random.random(len(rows)), values[rows]))]
                steps = np.floor(np.arange(len(rows) + 1) * TEST_SHARE + random.random())
                test = np.isin(rows, order[np.diff(steps) > 0])
            else:
                members = random.permutation(np.unique(groups[rows]))
                test = np.isin(groups[rows], members[: math.ceil(TEST_SHARE * len(members))])
            yield rows[~test], rows[test]

    def kappas(
        self,
        target: str,
        columns: Mapping[str, np.ndarray],
        protocol: str,
        classifier: str = NETWORK,
        keep: np.ndarray | None = None,
    ) -> np.ndarray:
        """QWK on the test rows of each repeat, using the trials where `keep` is true."""
        wanted = self.trials.targets[target]
        inputs, names = np.column_stack(list(columns.values())), list(columns)
        results = []
        for repeat, (train, test) in enumerate(self.splits(target, protocol, keep)):
            seed, known = self.seed + repeat, wanted.values[train]
            if classifier == NETWORK:
                network = fit_network(inputs[train], names, known, self.schedule, seed)
                guesses = nearest_labels(network(inputs[test])[:, 0], wanted.labels)
            else:
                scaled = fit_scaler(inputs[train], names, self.schedule)(inputs)
                guesses = _classify(classifier, scaled[train], known, scaled[test], seed)
            results.append(quadratic_weighted_kappa(wanted.values[test], guesses, wanted.labels))
        return np.array(results)


def _classify(
    classifier: str, train: np.ndarray, known: np.ndarray, test: np.ndarray, seed: int
) -> np.ndarray:
    if len(set(known)) == 1 or not train.any():
        return np.full(len(test), stats.mode(known).mode)
    models = (
        GaussianNB(var_smoothing=1e-3),
        LogisticRegression(max_iter=500),
        RandomForestClassifier(50, min_samples_leaf=2, random_state=seed),
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # of many classes among few rows
        return models[OTHER_CLASSIFIERS.index(classifier)].fit(train, known).predict(test)


def mean_of(kappas: np.ndarray) -> float:
    """The mean over the repeats that have a result."""
    defined = kappas[np.isfinite(kappas)]
    return float(defined.mean()) if defined.size else math.nan


class Gain(NamedTuple):
    """A mean difference in QWK, and its two-sided p-values."""

    mean: float
    plain_p: float
    corrected_p: float


def gain(better: np.ndarray, baseline: np.ndarray) -> Gain:
    """Paired t-tests over repeats.

    The plain test takes the repeats as independent, which they are not, as they share data. The
    corrected one allows for that (Nadeau and Bengio 2003).
    """
    differences = (better - baseline)[np.isfinite(better - baseline)]
    count, mean = len(differences), mean_of(differences)
    if count < 2:
        return Gain(mean, math.nan, math.nan)

    plain, corrected = (compare(differences, 0, ratio).p for ratio in (0, _TEST_TO_TRAIN))
    return Gain(mean, plain, corrected)
