"""Trains the study's systems. Each is trained once, however many tables use it."""

from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import scipy.linalg  # noqa: F401 (Numba's BLAS must be loaded before its threads can be limited)
from threadpoolctl import threadpool_limits

from foveal.errors import InputError
from foveal.studies.readability.corpora import Corpora, GazeCorpus
from foveal.studies.readability.perceptron import (
    BATCH,
    CLASSIFY,
    RANK,
    REGRESS,
    Examples,
    fit,
    predict,
)
from foveal.studies.readability.splits import FOLDS, Protocol, Split, split, without_duplicates

_CLIP = 6.0  # standard deviations; one address among the words must not swamp a batch


@dataclass(frozen=True)
class Budget:
    """How much is trained. `steps` are the least and most batches, unless 4 epochs need more."""

    runs: int = 10
    epochs: int = 50
    steps: tuple[int, int] = (300, 3000)
    curve_sizes: tuple[int, ...] = (100, 300, 1000, 3000)

    def steps_for(self, rows: int) -> int:
        least, most = self.steps
        return max(min(self.epochs * rows // BATCH, most), least, 4 * rows // BATCH)


class Gaze(NamedTuple):
    """An auxiliary task. `shuffled` deals its training targets out to the wrong sentences."""

    corpus: str
    measure: str
    shuffled: bool = False

    def __str__(self) -> str:
        return f"{self.corpus}, {self.measure}" + ", shuffled" * self.shuffled


class System(NamedTuple):
    """One cell of a table. `size` limits the training sentences of both tasks."""

    dataset: str
    protocol: Protocol
    task: int = CLASSIFY
    gaze: Gaze | None = None
    size: int | None = None


class Outcome(NamedTuple):
    """A system's results, by run. A tie in ranking counts as half right."""

    accuracy: np.ndarray  # in percent
    dev_loss: np.ndarray
    right: list[np.ndarray]  # for each test sentence or pair


class Experiments:
    """The corpora as features, and the outcome of any system on them."""

    def __init__(
        self,
        corpora: Corpora,
        features: Mapping[str, np.ndarray],
        budget: Budget,
        seed: int = 0,
        threads: int = 1,
    ) -> None:
        self.budget, self.seed, self._threads = budget, seed, threads
        self.gaze = {corpus.name: corpus for corpus in corpora.gaze}
        self.datasets = list(corpora.pairs)
        # By dataset and whether it is deduplicated. Sentences alternate: harder, easier.
        self._sentences: dict[tuple[str, bool], list[str]] = {}
        for name, pairs in corpora.pairs.items():
            pairs = [pair for pair in pairs if pair[0] in features and pair[1] in features]
            kept = [pairs[position] for position in without_duplicates(pairs)]
            if len(kept) < FOLDS:
                raise InputError(f"{name} has {len(kept)} distinct pairs; {FOLDS} are needed")
            self._sentences[name, False] = [sentence for pair in pairs for sentence in pair]
            self._sentences[name, True] = [sentence for pair in kept for sentence in pair]
        self._features = {
            key: np.array([features[s] for s in rows]) for key, rows in self._sentences.items()
        }
        self.gaze_features = {
            c.name: np.array([features[s] for s in c.sentences]) for c in corpora.gaze
        }
        self.gaze_tasks = [
            Gaze(corpus.name, measure)
            for corpus in corpora.gaze
            for measure in corpus.times_ms
            if len(set(_recorded(corpus, measure)[1])) >= FOLDS
        ]
        if lacking := set(self.gaze) - {task.corpus for task in self.gaze_tasks}:
            raise InputError(f"{min(lacking)} has under {FOLDS} passages, too few to split")
        self._outcomes: dict[System, Outcome] = {}

    def sentences(self, system: System) -> list[str]:
        return self._sentences[system.dataset, system.protocol.deduplicated]

    def features(self, system: System) -> np.ndarray:
        return self._features[system.dataset, system.protocol.deduplicated]

    def split(self, system: System, run: int) -> Split:
        """A run's rows of `sentences`. Ranking needs a pair's two sides together, always."""
        rows = np.arange(len(self.sentences(system)))
        together = system.protocol.pairs_together or system.task == RANK
        return split(rows // 2 if together else rows, run, self.seed)

    def gaze_split(self, task: Gaze, run: int) -> Split:
        """A run's rows of a gaze corpus, split by passage."""
        rows, passages = _recorded(self.gaze[task.corpus], task.measure)
        return Split(*(rows[part] for part in split(passages, run, self.seed)))

    def __getitem__(self, system: System) -> Outcome:
        if system not in self._outcomes:
            results = self._each_run(lambda run: self._run(system, run))
            losses, right = zip(*results, strict=True)
            accuracy = np.array([100 * answers.mean() for answers in right])
            self._outcomes[system] = Outcome(accuracy, np.array(losses), list(right))
        return self._outcomes[system]

    def best(self, system: System, tasks: Iterable[Gaze]) -> System:
        """`system` with whichever auxiliary task gives the lowest loss on development data."""
        candidates = [system._replace(gaze=task) for task in tasks]
        return min(candidates, key=lambda candidate: self[candidate].dev_loss.mean())

    def predict_gaze(self, task: Gaze) -> np.ndarray:
        """Each sentence's time as single-task models predict it when its passage is held out."""
        features, times = (
            self.gaze_features[task.corpus],
            self.gaze[task.corpus].times_ms[task.measure],
        )

        def held_out(run: int) -> tuple[np.ndarray, np.ndarray]:
            rows = self.gaze_split(task, run)
            inputs = _standardised(features, features[rows.train])
            targets = _standardised(times, times[rows.train])
            train, dev = (Examples(inputs[part], targets[part]) for part in rows[:2])
            steps = self.budget.steps_for(len(rows.train))
            weights, _ = fit(REGRESS, train, dev, None, steps, self.seed + run)
            known = times[rows.train]
            return rows.test, predict(weights, inputs[rows.test]) * known.std() + known.mean()

        predictions = np.where(np.isfinite(times), 0.0, np.nan)
        for rows, predicted in self._each_run(held_out):
            predictions[rows] += predicted * FOLDS / self.budget.runs
        return predictions

    def _each_run(self, work: Callable[[int], tuple]) -> list[tuple]:
        # Runs go in parallel, and their matrices are too small to share among BLAS threads.
        with threadpool_limits(1), ThreadPoolExecutor(self._threads) as pool:
            return list(pool.map(work, range(self.budget.runs)))

    def _run(self, system: System, run: int) -> tuple[float, np.ndarray]:
        features, rows = self.features(system), self.split(system, run)
        rows = rows._replace(train=rows.train[: system.size])
        known = features[rows.train]
        train, dev, test = (
            Examples(
                _standardised(features[part], known), np.float32(1) - (part % 2).astype(np.float32)
            )
            for part in rows
        )
        auxiliary = None
        if (gaze := system.gaze) is not None:
            chosen = self.gaze_split(gaze, run).train[: system.size]
            times = self.gaze[gaze.corpus].times_ms[gaze.measure][chosen]
            if gaze.shuffled:
                times = np.random.default_rng([self.seed, run]).permutation(times)
            inputs = _standardised(self.gaze_features[gaze.corpus][chosen], known)
            auxiliary = Examples(inputs, _standardised(times, times))
        steps = self.budget.steps_for(len(rows.train))
        weights, dev_loss = fit(system.task, train, dev, auxiliary, steps, self.seed + run)
        outputs = predict(weights, test.features)
        if system.task == RANK:
            return dev_loss, ranked_rightly(outputs.astype(float))
        return dev_loss, (outputs > 0) == (test.targets > 0)


def ranked_rightly(scores: np.ndarray) -> np.ndarray:
    """For scores that alternate harder, easier: 1 for each pair in order, 0 if not, 0.5 if tied."""
    margins = scores[::2] - scores[1::2]
    return np.where(np.abs(margins) < 1e-5, 0.5, margins > 0).astype(np.float32)


def _recorded(corpus: GazeCorpus, measure: str) -> tuple[np.ndarray, np.ndarray]:
    """The rows that have this measure, and their passages."""
    rows = np.flatnonzero(np.isfinite(corpus.times_ms[measure]))
    return rows, np.array(corpus.passages)[rows]


def _standardised(values: np.ndarray, known: np.ndarray) -> np.ndarray:
    spread = known.std(0)
    scores = (values - known.mean(0)) / np.where(spread > 1e-9, spread, 1)
    return np.asarray(scores.clip(-_CLIP, _CLIP), np.float32)
