"""The compiled inner loops of training: replaying derivations, gradients and Adam."""

import math

import numpy as np
from numba import njit

from foveal.compiling import compiled
from foveal.parsing import transitions
from foveal.parsing.network import (
    FAST_MATH,
    WORD_CLASSES,
    Network,
    log_probability,
    rectify,
    softmax,
    sum_inputs,
    weighted_rows,
)
from foveal.parsing.search import beam_context, look_ahead_context
from foveal.parsing.transitions import REDUCE, SLOTS, WORD_SLOTS, System


@compiled()
def count_next_tags(counts: np.ndarray, actions: np.ndarray, system: System) -> None:
    """Count each stack of a derivation in the look-ahead table, with the tag that follows."""
    rows = transitions.new_stacks(2 * len(actions) + 1)
    top = read = 0
    contexts = [beam_context(rows, top, system)]
    for action in actions[:-1]:
        shifts = REDUCE < action <= system.tags
        if shifts:
            for context in contexts:
                counts[context][action] += 1
            contexts.clear()
        else:
            contexts.append(look_ahead_context(rows, top, action, system))
        top = transitions.apply(rows, top + 1, top, action, read, system)
        if shifts:
            read += 1
            contexts.append(beam_context(rows, top, system))
    for context in contexts:
        counts[context][0] += 1


@njit(inline="always")
def _backward(
    errors: np.ndarray,
    layers: np.ndarray,
    gradients: np.ndarray,
    layer: int,
    active: np.ndarray,
    values: np.ndarray,
    count: int,
    hidden_errors: np.ndarray,
) -> None:
    for i in range(count):
        unit, value = active[i], values[i]
        error = np.float32(0)
        for j in range(len(errors)):
            error += layers[layer, unit, j] * errors[j]
        for j in range(len(errors)):
            gradients[layer, unit, j] += value * errors[j]
        hidden_errors[unit] += error


@njit(inline="always")
def _loss(logits: np.ndarray, errors: np.ndarray, count: int, truth: int) -> float:
    """The cross-entropy. `errors` becomes its gradient by the logits."""
    total = softmax(logits, errors, count)
    share = np.float32(1 / total)
    for j in range(len(errors)):
        errors[j] *= share
    errors[truth] -= 1
    return -log_probability(logits, truth, total)


@compiled(fastmath=FAST_MATH, error_model="numpy")
def add_gradients(
    network: Network,
    gradients: Network,
    system: System,
    actions: np.ndarray,
    word_classes: np.ndarray,
    nesting: np.ndarray,
    projected: np.ndarray,
    projected_gradients: np.ndarray,
    source: int,
    masks: np.ndarray,
) -> tuple[float, float]:
    """Add one sentence's gradients. Return its losses for actions and for word classes, in nats.

    `projected` has a row for "no token" and then one for each token. `source` is the row of the
    feature table that stands for the treebank. `masks` has a dropout mask for each action.
    """
    table, action_layer, class_layers = network.features, network.actions, network.classes
    table_gradients = gradients.features
    size = table.shape[1]
    features, words = np.empty(SLOTS, np.int64), np.empty(WORD_SLOTS, np.int64)
    hidden, hidden_errors = np.empty(size, np.float32), np.empty(size + 1, np.float32)
    active, values = np.empty(size + 4, np.uint32), np.empty(size + 4, np.float32)
    logits = np.empty(action_layer.shape[2], np.float32)
    errors = np.empty_like(logits)
    class_logits = np.empty(WORD_CLASSES, np.float32)
    class_errors = np.empty_like(class_logits)
    rows = transitions.new_stacks(2 * len(actions) + 1)
    top = read = 0
    action_loss = class_loss = 0.0
    for step, action in enumerate(actions):
        transitions.describe(features, words, rows, top, read, nesting, system)
        sum_inputs(hidden, table, features, projected, words)
        for j in range(size):
            hidden[j] = (hidden[j] + table[source, j]) * masks[step, j]
            hidden_errors[j] = 0
        count = rectify(hidden, active, values)
        weighted_rows(logits, action_layer, 0, active, values, count)
        action_loss += _loss(logits, errors, transitions.forbid(logits, rows, top, system), action)
        _backward(errors, action_layer, gradients.actions, 0, active, values, count, hidden_errors)
        shifts = REDUCE < action <= system.tags
        if shifts:
            weighted_rows(class_logits, class_layers, action, active, values, count)
            class_loss += _loss(class_logits, class_errors, WORD_CLASSES, word_classes[read])
            _backward(
                class_errors,
                class_layers,
                gradients.classes,
                action,
                active,
                values,
                count,
                hidden_errors,
            )
        for j in range(size):
            hidden[j] = hidden_errors[j] * masks[step, j]
            table_gradients[source, j] += hidden[j]
        for row in features:
            for j in range(size):
                table_gradients[row, j] += hidden[j]
        for slot, position in enumerate(words):
            for j in range(size):
                projected_gradients[position, slot, j] += hidden[j]
        if step + 1 < len(actions):
            top = transitions.apply(rows, top + 1, top, action, read, system)
            read += shifts
    return action_loss, class_loss


@compiled(fastmath=FAST_MATH, error_model="numpy")
def adam(state: np.ndarray, rate: float, decay: float, epsilon: float, step: int) -> None:
    """One step of Adam with decoupled weight decay. It clears the gradients.

    `state` has four rows: weights, gradients, and the running means of those and their squares.
    """
    weights, gradients, means, squares = state[0], state[1], state[2], state[3]
    size = np.float32(rate * math.sqrt(1 - 0.999**step) / (1 - 0.9**step))
    kept = np.float32(1 - rate * decay)
    tiny = np.float32(1e-12)  # keeps unused weights' moments from becoming slow subnormal numbers
    for i in range(len(weights)):
        gradient = gradients[i] + tiny
        gradients[i] = 0
        means[i] += np.float32(0.1) * (gradient - means[i])
        squares[i] += np.float32(0.001) * (gradient * gradient - squares[i])
        weights[i] = kept * weights[i] - size * means[i] / (
            np.sqrt(squares[i]) + np.float32(epsilon)
        )
