"""The paper's perceptron: two shared layers of 100 rectified units, and an output for each task.

The study trains thousands of these, so the whole training loop is compiled.
"""

import math
from typing import NamedTuple

import numpy as np
from numba import njit

from foveal.compiling import compiled
from foveal.parsing.network import FAST_MATH
from foveal.training.parser.steps import adam

HIDDEN = 100
BATCH = 64  # of each task
RATE = 4e-3  # at the start; it falls to 0 in a line
CHECKS = 12  # how often the development loss is measured
# The main task: which class a sentence is in, which of two is harder, or a gaze time.
CLASSIFY, RANK, REGRESS = range(3)
_MAIN, _AUXILIARY = range(2)


class Examples(NamedTuple):
    """Standardised features and targets, in float32. For `RANK`, rows alternate harder, easier."""

    features: np.ndarray
    targets: np.ndarray


@njit(inline="always")
def _layers(flat: np.ndarray, inputs: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The three layers as views of one array. Each has its biases as its last row."""
    first, second = (inputs + 1) * HIDDEN, (inputs + HIDDEN + 2) * HIDDEN
    return (
        flat[:first].reshape(inputs + 1, HIDDEN),
        flat[first:second].reshape(HIDDEN + 1, HIDDEN),
        flat[second:].reshape(HIDDEN + 1, 2),
    )


@compiled(fastmath=FAST_MATH)
def _hidden(inputs: np.ndarray, layer: np.ndarray, masks: np.ndarray) -> np.ndarray:
    units = inputs @ layer[:-1]
    bias = layer[-1]
    for i in range(len(units)):
        for j in range(HIDDEN):
            units[i, j] = max(units[i, j] + bias[j], np.float32(0)) * masks[i, j]
    return units


@compiled(nogil=True)
def predict(weights: np.ndarray, features: np.ndarray) -> np.ndarray:
    """The main task's output, before any sigmoid. Equal rows get equal values up to rounding."""
    first, second, heads = _layers(weights, features.shape[1])
    outputs = np.empty(len(features), np.float32)
    ones, head = np.ones((256, HIDDEN), np.float32), heads[:-1, _MAIN].copy()
    for start in range(0, len(features), len(ones)):
        rows = slice(start, start + len(ones))
        outputs[rows] = _hidden(_hidden(features[rows], first, ones), second, ones) @ head
    return outputs + heads[-1, _MAIN]


@compiled()
def loss(task: int, outputs: np.ndarray, targets: np.ndarray) -> tuple[float, np.ndarray]:
    """The mean cross-entropy or squared error, and its gradient by the outputs."""
    if task == REGRESS:
        errors = outputs - targets
        return float(np.mean(errors**2)), (2 * errors / len(errors)).astype(np.float32)
    total, gradient = 0.0, np.empty_like(outputs)
    stride = 2 if task == RANK else 1
    count = len(outputs) // stride
    for i in range(0, len(outputs), stride):
        logit = outputs[i] - outputs[i + 1] if task == RANK else outputs[i]
        total += max(logit, 0) - logit * targets[i] + math.log1p(math.exp(-abs(logit)))
        gradient[i] = (0.5 + 0.5 * math.tanh(logit / 2) - targets[i]) / count
        if task == RANK:
            gradient[i + 1] = -gradient[i]
    return total / count, gradient


@compiled(fastmath=FAST_MATH)
def _back(errors: np.ndarray, inputs: np.ndarray, units: np.ndarray, gradient: np.ndarray) -> None:
    """Take `errors` through dropout and the rectifier, in place, and set the layer's gradient."""
    bias = gradient[-1]
    bias[:] = 0
    for i in range(len(errors)):
        for j in range(HIDDEN):
            errors[i, j] *= np.float32(2) if units[i, j] > 0 else np.float32(0)
            bias[j] += errors[i, j]
    np.dot(inputs.T, errors, gradient[:-1])


@compiled(fastmath=FAST_MATH)
def set_gradients(
    gradients: np.ndarray, weights: np.ndarray, task: int, batch: Examples, masks: np.ndarray
) -> float:
    """Backpropagate one batch, whose rows after the first `BATCH` are the auxiliary task's.

    `masks` holds 0 or 2 for dropout of a half: a row for each example, for each layer in turn.
    """
    features, targets = batch
    rows, inputs = features.shape
    first, second, heads = _layers(weights, inputs)
    first_gradient, second_gradient, head_gradients = _layers(gradients, inputs)
    lower = _hidden(features, first, masks[:rows])
    upper = _hidden(lower, second, masks[rows:])
    errors = np.empty_like(upper)
    total = 0.0
    for head in range(rows // BATCH):
        own = slice(head * BATCH, (head + 1) * BATCH)
        column = heads[:-1, head].copy()
        outputs = upper[own] @ column + heads[-1, head]
        value, slopes = loss(REGRESS if head == _AUXILIARY else task, outputs, targets[own])
        total += value
        head_gradients[:-1, head] = slopes @ upper[own]
        head_gradients[-1, head] = slopes.sum()
        for i in range(BATCH):
            for j in range(HIDDEN):
                errors[head * BATCH + i, j] = slopes[i] * column[j]
    _back(errors, lower, upper, second_gradient)
    _back(errors @ second[:-1].T, features, lower, first_gradient)
    return total


@compiled(nogil=True)
def _descend(
    state: np.ndarray,
    task: int,
    pool: Examples,
    batches: np.ndarray,
    masks: np.ndarray,
    mask_starts: np.ndarray,
    rates: np.ndarray,
    done: int,
) -> None:
    rows, inputs = batches.shape[1], pool.features.shape[1]
    batch = Examples(np.empty((rows, inputs), np.float32), np.empty(rows, np.float32))
    for step in range(len(batches)):
        for i, row in enumerate(batches[step]):
            batch.targets[i] = pool.targets[row]
            for j in range(inputs):
                batch.features[i, j] = pool.features[row, j]
        start = mask_starts[step]
        dropped = masks[start : start + 2 * rows * HIDDEN].reshape(2 * rows, HIDDEN)
        set_gradients(state[1], state[0], task, batch, dropped)
        adam(state, rates[step], 0.0, 1e-8, done + step + 1)


def initial_weights(inputs: int, random: np.random.Generator) -> np.ndarray:
    """Glorot's uniform weights, and biases of 0."""
    parts = []
    for fan_in, fan_out in ((inputs, HIDDEN), (HIDDEN, HIDDEN), (HIDDEN, 2)):
        limit = math.sqrt(6 / (fan_in + fan_out))
        parts += [random.uniform(-limit, limit, fan_in * fan_out), np.zeros(fan_out)]
    return np.concatenate(parts).astype(np.float32)


def fit(
    task: int, train: Examples, dev: Examples, auxiliary: Examples | None, steps: int, seed: int
) -> tuple[np.ndarray, float]:
    """Train for `steps` batches. Return the weights with the lowest loss on `dev`, and that loss.

    Each batch of the main task is joined by one of `auxiliary`, which is repeated as needed. A
    seed gives the same start and the same order of main examples, with or without `auxiliary`.
    """
    random = np.random.default_rng(seed)
    weights = initial_weights(train.features.shape[1], random)
    state = np.zeros((4, len(weights)), np.float32)  # weights, gradients, Adam's two moments
    state[0] = weights
    # Each step's dropout is a stretch of one long random sequence, from a random start.
    masks = 2 * random.integers(2, size=12 * BATCH * HIDDEN).astype(np.float32)
    mask_starts = random.integers(8 * BATCH * HIDDEN, size=steps)

    def epochs(count: int, wanted: int) -> np.ndarray:
        orders = np.tile(np.arange(count), (-(-wanted // count), 1))
        return random.permuted(orders, axis=1).ravel()[:wanted]

    width = 2 if task == RANK else 1
    firsts = width * epochs(len(train.targets) // width, steps * BATCH // width)
    batches = (firsts[:, None] + np.arange(width)).reshape(steps, BATCH)
    pool = train
    if auxiliary is not None:
        others = len(train.targets) + epochs(len(auxiliary.targets), steps * BATCH)
        batches = np.hstack([batches, others.reshape(steps, BATCH)])
        pool = Examples(*map(np.concatenate, zip(train, auxiliary, strict=True)))

    rates = RATE * np.linspace(1, 0, steps, endpoint=False)
    best, done = (weights, math.inf), 0
    # Checks come ever more rarely, as a small training set is at its best early.
    for stop in np.ceil(steps * (np.arange(1, CHECKS + 1) / CHECKS) ** 2).astype(int):
        _descend(
            state,
            task,
            pool,
            batches[done:stop],
            masks,
            mask_starts[done:stop],
            rates[done:stop],
            done,
        )
        done = int(stop)
        value, _ = loss(task, predict(state[0], dev.features), dev.targets)
        if value < best[1]:
            best = state[0].copy(), value
    return best
