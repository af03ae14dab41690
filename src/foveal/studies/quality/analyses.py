"""The paper's tables, computed for any set of trials."""

import math
from collections.abc import Mapping

import numpy as np

from foveal.metrics import gwet_ac2, spearman
from foveal.studies.page import Cell, Table
from foveal.studies.quality.experiment import (
    NETWORK,
    OTHER_CLASSIFIERS,
    PAPER_SPLIT,
    UNSEEN_READERS,
    UNSEEN_TEXTS,
    Experiment,
    Gain,
    gain,
    mean_of,
)
from foveal.training.quality.lab import Columns
from foveal.training.quality.ratings_table import FULL, PARTIAL

TEXT, GAZE, BOTH = "text", "gaze", "text + gaze"
PREDICTED, TEXT_AND_PREDICTED = "predicted gaze", "text + predicted gaze"
PAPER_SETS = (TEXT, GAZE, BOTH)
SIGNIFICANCE_LEVEL = 0.05


class Analyses:
    """Each method gives one table. A result that several tables need is computed once."""

    def __init__(self, experiment: Experiment, text: Columns, predicted: Columns) -> None:
        self._experiment = experiment
        self.repeats = experiment.repeats
        self.trials = trials = experiment.trials
        sets = {
            TEXT: text,
            GAZE: trials.gaze,
            BOTH: text | trials.gaze if trials.gaze else {},
            PREDICTED: predicted,
            TEXT_AND_PREDICTED: text | predicted,
        }
        self._sets = {name: columns for name, columns in sets.items() if columns}
        self._paper_sets = [name for name in PAPER_SETS if name in self._sets]
        self.several_readers = len(set(trials.readers)) > 1
        self.protocols = [PAPER_SPLIT, *[UNSEEN_READERS] * self.several_readers, UNSEEN_TEXTS]
        self._results: dict[tuple[str, ...], np.ndarray] = {}

    def kappas(self, target: str, features: str, protocol: str, model: str = NETWORK) -> np.ndarray:
        """QWK in each repeat."""
        key = target, features, protocol, model
        if key not in self._results:
            columns = self._sets[features]
            self._results[key] = self._experiment.kappas(target, columns, protocol, model)
        return self._results[key]

    def gain(self, target: str, features: str, protocol: str) -> Gain:
        """What a feature set gains over text alone."""
        return gain(self.kappas(target, features, protocol), self.kappas(target, TEXT, protocol))

    def helped_by_gaze(self) -> list[str]:
        """The targets that gaze predicts better, for readers whom the model has not seen.

        With one reader it goes by unseen texts. The level is shared among the targets (Bonferroni).
        """
        level = SIGNIFICANCE_LEVEL / len(self.trials.targets)
        gains = {t: self.gain(t, BOTH, self.protocols[1]) for t in self.trials.targets}
        return [t for t, found in gains.items() if found.mean > 0 and found.corrected_p < level]

    def agreement(self) -> Table:
        """The paper's Table 3."""
        readers, names = (
            np.unique(ids, return_inverse=True)[1]
            for ids in (self.trials.readers, self.trials.names)
        )
        rows: list[list[Cell]] = []
        for name, target in self.trials.targets.items():
            row: list[Cell] = [name]
            for weights in ("quadratic", "ordinal", "linear"):
                for keep in (self.trials.comprehension == FULL, slice(None)):
                    table = np.full((names.max() + 1, readers.max() + 1), np.nan)
                    table[names[keep], readers[keep]] = target.values[keep]
                    row.append(gwet_ac2(table, target.labels, weights))
            rows.append(row)
        columns = [
            f"{w}, {who}" for w in ("Quadratic", "Ordinal", "Linear") for who in (FULL, "all")
        ]
        caption = (
            "Gwet's AC2 among readers who understood fully, and among all. The paper does not name "
            "its weights, so three kinds are given."
        )
        return Table("agreement", caption, ["Rating", *columns], rows, 3)

    def accuracy(self) -> Table:
        """The paper's Table 4, under each protocol, with predicted gaze beside it."""
        rows: list[list[Cell]] = [
            [target, protocol, *(mean_of(self.kappas(target, s, protocol)) for s in self._sets)]
            for target in self.trials.targets
            for protocol in self.protocols
        ]
        caption = f"QWK of the network: the mean of {self.repeats} splits of 70/30."
        return Table("accuracy", caption, ["Rating", "Split", *self._sets], rows, 3)

    def classifiers(self) -> Table:
        """The classifiers of the paper's footnote 14."""
        rows: list[list[Cell]] = [
            [
                target,
                protocol,
                model,
                *(mean_of(self.kappas(target, s, protocol, model)) for s in self._paper_sets),
            ]
            for target in self.trials.targets
            for protocol in self.protocols
            for model in OTHER_CLASSIFIERS
        ]
        columns = ["Rating", "Split", "Classifier", *self._paper_sets]
        return Table("classifiers", "QWK of the other classifiers.", columns, rows, 3)

    def significance(self) -> Table:
        """Whether adding gaze, real or predicted, beats text alone."""
        rows: list[list[Cell]] = [
            [target, protocol, features, *self.gain(target, features, protocol)]
            for target in self.trials.targets
            for protocol in self.protocols
            for features in (BOTH, TEXT_AND_PREDICTED)
            if features in self._sets
        ]
        caption = (
            "Gain in QWK over text alone. The plain paired t-test treats the splits as independent "
            "and so finds too much; the corrected one allows for their overlap."
        )
        columns = ["Rating", "Split", "Features", "Gain", "p, plain", "p, corrected"]
        return Table("significance", caption, columns, rows, 4)

    def comprehension(self) -> Table:
        """The paper's Table 5."""
        rows: list[list[Cell]] = []
        for target, wanted in self.trials.targets.items():
            for level in (FULL, PARTIAL):
                keep = self.trials.comprehension == level
                kappas = (
                    self._experiment.kappas(target, self._sets[name], PAPER_SPLIT, keep=keep)
                    for name in self._paper_sets
                )
                count = int(np.isfinite(wanted.values[keep]).sum())
                rows.append([target, level, count, *map(mean_of, kappas)])
        caption = (
            "QWK of the network on the paper's split, by comprehension. Trials with no correct "
            "answer are left out."
        )
        columns = ["Rating", "Comprehension", "Trials", *self._paper_sets]
        return Table("comprehension", caption, columns, rows, 3)

    def ablation(self, unit: str, parts: Mapping[str, list[str]]) -> Table:
        """The paper's Table 6: the change in QWK when each part of gaze is left out."""

        def change(target: str, dropped: list[str]) -> float:
            columns = {n: column for n, column in self._sets[BOTH].items() if n not in dropped}
            without = self._experiment.kappas(target, columns, PAPER_SPLIT)
            return mean_of(without - self.kappas(target, BOTH, PAPER_SPLIT))

        rows: list[list[Cell]] = [
            [part, *(change(target, dropped) for target in self.trials.targets)]
            for part, dropped in parts.items()
        ]
        caption = f"Change in QWK without one {unit}, on the paper's split. Negative: it helped."
        return Table(f"ablation_by_{unit}", caption, ["Left out", *self.trials.targets], rows, 3)

    def correlations(self) -> Table:
        """How each gaze feature goes with each rating."""

        def correlation(feature: np.ndarray, ratings: np.ndarray) -> float:
            known = np.isfinite(feature + ratings)
            return spearman(feature[known], ratings[known]) if known.any() else math.nan

        rows: list[list[Cell]] = [
            [name, *(correlation(values, t.values) for t in self.trials.targets.values())]
            for name, values in self.trials.gaze.items()
        ]
        caption = "Spearman's correlation of each gaze feature with each rating, over trials."
        return Table("gaze_correlations", caption, ["Feature", *self.trials.targets], rows)
