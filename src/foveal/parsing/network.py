"""The network that gives the probability of each action, and of each class of word under a tag.

It has one hidden layer of rectified units, whose input is a sum of rows: one for each feature of
the stack, and one for each word that the stack points to. Few units are active at once, so the
output layers add up only those units' rows. Search and training both run these functions.
"""

import math
from typing import NamedTuple

import numpy as np
from numba import njit

from foveal.parsing.transitions import SLOTS, WORD_SLOTS

# Without the flags for NaN and infinity, so that comparisons with infinity stay exact.
FAST_MATH = {"contract", "reassoc", "arcp", "nsz"}
WORD_CLASSES = 64


class Network(NamedTuple):
    """Weights in float32. The last row of each output layer is its bias."""

    features: np.ndarray  # [feature rows, hidden]
    word_slots: np.ndarray  # [word dimensions, WORD_SLOTS * hidden]
    actions: np.ndarray  # [1, hidden + 1, padded actions]
    classes: np.ndarray  # [1 + tags, hidden + 1, WORD_CLASSES]


def padded(width: int) -> int:
    """The width of an output layer: a multiple of 32, so that no loop over it has a scalar tail."""
    return -(-width // 32) * 32


@njit(inline="always")
def weighted_rows(
    out: np.ndarray,
    layers: np.ndarray,
    layer: int,
    active: np.ndarray,
    values: np.ndarray,
    count: int,
) -> None:
    """Set `out` to the sum of `values[i] * layers[layer, active[i]]` over the first `count`."""
    for j in range(len(out)):
        out[j] = 0
    for i in range(0, count, 4):
        a, b, c, d = active[i], active[i + 1], active[i + 2], active[i + 3]
        u, v, w, x = values[i], values[i + 1], values[i + 2], values[i + 3]
        for j in range(len(out)):
            out[j] += (u * layers[layer, a, j] + v * layers[layer, b, j]) + (
                w * layers[layer, c, j] + x * layers[layer, d, j]
            )


@njit(inline="always")
def sum_inputs(
    hidden: np.ndarray,
    table: np.ndarray,
    features: np.ndarray,
    projected: np.ndarray,
    words: np.ndarray,
) -> None:
    """Set the hidden layer's input. `projected` is [positions, WORD_SLOTS, hidden]."""
    for j in range(len(hidden)):
        hidden[j] = 0
    for slot in range(0, SLOTS, 4):
        a, b = np.uint32(features[slot]), np.uint32(features[slot + 1])
        c, d = np.uint32(features[slot + 2]), np.uint32(features[slot + 3])
        for j in range(len(hidden)):
            hidden[j] += (table[a, j] + table[b, j]) + (table[c, j] + table[d, j])
    for slot in range(WORD_SLOTS):
        position = np.uint32(words[slot])
        for j in range(len(hidden)):
            hidden[j] += projected[position, slot, j]


@njit(inline="always")
def rectify(hidden: np.ndarray, active: np.ndarray, values: np.ndarray) -> int:
    """List the units above 0, then the bias, then zeros up to a multiple of 4. Return the count."""
    count = np.uint32(0)
    for j in range(len(hidden)):
        active[count] = j
        values[count] = hidden[j]
        count = np.uint32(count + np.uint32(hidden[j] > 0))
    for spare in range(4):
        active[count + spare] = len(hidden)
        values[count + spare] = spare == 0
    return int(count) + 1


@njit(inline="always")
def softmax(logits: np.ndarray, weights: np.ndarray, count: int) -> float:
    """Set `weights` in proportion to exp(logits), with 1 for the largest; return their sum.

    The exponential is a polynomial in x / 32, squared five times: unlike `math.exp` it is
    vectorised, and it is right to 1e-5 of the sum.
    """
    largest = logits[0]
    for j in range(count):
        largest = max(largest, logits[j])
    total = np.float32(0)
    for j in range(len(logits)):
        x = max(logits[j] - largest, np.float32(-32)) * np.float32(1 / 32)
        y = np.float32(1 / 120) + x * np.float32(1 / 720)
        y = np.float32(1 / 6) + x * (np.float32(1 / 24) + x * y)
        y = np.float32(1) + x * (np.float32(1) + x * (np.float32(1 / 2) + x * y))
        for _ in range(5):
            y *= y
        logits[j] -= largest
        weights[j] = y
        total += y
    return float(total)


@njit(inline="always")
def log_probability(logits: np.ndarray, choice: int, total: float) -> float:
    """The natural log of a choice's probability, after `softmax` has returned `total`."""
    return np.float64(logits[choice]) - math.log(total)
