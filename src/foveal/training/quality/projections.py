"""The linear maps from a sentence's encoder states to its four views."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import linalg, stats

from foveal.quality.cues import COUNT, Cues
from foveal.quality.encoder import SHAPE_STATES, TOPIC_STATES, Projection

TOPIC_WIDTH = 256
SHAPE_WIDTH = 64
FOLDS = 5

_PENALTY = 1e4
_PLACE_PENALTY = 1.5e5
_REGISTER_PENALTY = 100
_CONTROL_SCALE = 8  # so that the penalty hardly touches them


def register_of(sentence: str, cues: Cues) -> list[float]:
    """How long a sentence is, how rare and how dense its content words are, and its word length."""
    words, content, rarity = (cues.counts[COUNT[name]] for name in ("words", "content", "rarity"))
    letters = min(max(len(sentence) / words, 3), 9)
    return [np.log(words), rarity / max(content, 1), content / words, letters]


def fit_topic(texts: Sequence[np.ndarray], registers: Sequence[np.ndarray]) -> Projection:
    """The directions in which a sentence best predicts the others of its text.

    Each of `texts` holds the states of one text's sentences. This is discriminant analysis with
    texts as classes; a direction is weighted by how well it tells them apart. The ridge is
    large, so that the training texts look no more coherent than new ones.

    Texts also differ in register, which `registers` measures for each sentence. The directions
    that follow it are left out, or a long, formal sentence among plain ones would seem off topic.
    """
    rows = [text[:, TOPIC_STATES].astype(np.float32) for text in texts if len(text) > 1]
    everything = np.concatenate(rows)
    mean = everything.mean(0)
    total = np.cov(everything.T)
    residuals = np.concatenate([(r - r.mean(0)) * np.sqrt(len(r) / (len(r) - 1)) for r in rows])
    within = residuals.T @ residuals / len(residuals)
    register = stats.zscore(np.concatenate([own for own in registers if len(own) > 1]))
    shifts = (everything - mean).T @ register / len(register)
    ridge = np.diag(np.diag(within)) + _REGISTER_PENALTY * shifts @ shifts.T
    ratios, directions = linalg.eigh(total - within, within + ridge)
    ratios, directions = ratios[::-1][:TOPIC_WIDTH], directions[:, ::-1][:, :TOPIC_WIDTH]
    return _centred(directions * np.sqrt(ratios / (0.01 + ratios)), mean)


def fit_shape(texts: Sequence[np.ndarray]) -> Projection:
    """The main directions in which the sentences of one text differ from each other."""
    rows = [text[:, SHAPE_STATES].astype(np.float32) for text in texts]
    residuals = np.concatenate([text - text.mean(0) for text in rows])
    spread = residuals.std(0)
    _, directions = linalg.eigh(np.corrcoef(residuals.T))
    return _centred(directions[:, -SHAPE_WIDTH:] / spread[:, None], np.concatenate(rows).mean(0))


def fit_place(texts: Sequence[np.ndarray]) -> Projection:
    """Ridge regressions for whether a sentence is first, how late it is, and whether it is last."""
    spread = np.concatenate([text[:3] for text in texts]).astype(np.float32).std(0) + 1e-6
    gram = _PLACE_PENALTY * np.eye(len(spread), dtype=np.float32)
    products = np.zeros((len(spread), 3))
    for start in range(0, len(texts), 400):
        part = [text.astype(np.float32) for text in texts[start : start + 400]]
        inputs = np.concatenate([text - text.mean(0) for text in part]) / spread
        late = np.concatenate([np.linspace(0, 1, len(text)) for text in part])
        gram += inputs.T @ inputs
        products += inputs.T @ np.column_stack([late == 0, late, late == 1]).astype(np.float32)
    slopes = linalg.cho_solve(linalg.cho_factor(gram), products) / spread[:, None]
    return _centred(slopes, np.zeros(len(spread)))


def _centred(weights: np.ndarray, mean: np.ndarray) -> Projection:
    return Projection(weights.astype(np.float32), (-mean @ weights).astype(np.float32))


class Regression(NamedTuple):
    """The rows of one ridge regression: texts by number, with a target and a weight each.

    `controls` are fitted alongside and then dropped, so that the states explain what they do not.
    """

    rows: np.ndarray
    targets: np.ndarray
    weights: np.ndarray
    controls: np.ndarray
    penalty: float = _PENALTY


def fit_wording(
    means: np.ndarray, folds: np.ndarray, regressions: Sequence[Regression]
) -> list[Projection]:
    """A projection with a column for each regression: without each fold in turn, then with all.

    `means` holds the mean states of each text. As the map is linear, the mean of its sentences'
    projections is the text's.
    """
    spread = means.std(0) + 1e-6
    columns: list[list[tuple[np.ndarray, float]]] = [[] for _ in range(FOLDS + 1)]
    for rows, targets, weights, controls, penalty in regressions:
        centre = np.average(means[rows], 0, weights)
        level = np.average(targets, weights=weights)
        root = np.sqrt(weights).astype(np.float32)
        controls = (controls - controls.mean(0)) / (controls.std(0) + 1e-6) * _CONTROL_SCALE
        inputs = np.hstack([(means[rows] - centre) / spread, controls], dtype=np.float32)
        inputs *= root[:, None]
        wanted = (targets - level) * root
        gram = inputs.T @ inputs + penalty * np.eye(inputs.shape[1], dtype=np.float32)
        for fold in range(FOLDS + 1):
            held = folds[rows] == fold if fold < FOLDS else np.zeros(len(rows), bool)
            factor = linalg.cho_factor(gram - inputs[held].T @ inputs[held])
            slopes = linalg.cho_solve(factor, (wanted * ~held).astype(np.float32) @ inputs)
            slopes = slopes[: len(spread)] / spread
            columns[fold].append((slopes, level - centre @ slopes))
    return [
        Projection(
            np.column_stack([slopes for slopes, _ in fitted]).astype(np.float32),
            np.array([bias for _, bias in fitted], np.float32),
        )
        for fitted in columns
    ]
