"""The beam search, compiled with Numba. All logarithms here are natural.

Between two words, analyses are grown best first, ranked by their probability times a rough guess
at the next word's. That guess only orders and prunes; it is no part of any reported value. Growth
stops when what is left is `threshold` below the best analysis that has reached the word, or after
`steps` expansions, so that each word costs a bounded time. Analyses that the model can no longer
tell apart are then merged, keeping their summed probability, their entropy and their best tree.

Numba's cache watches only this file: touch it after a change to `network` or `transitions`.
"""

import math
from heapq import heappop, heappush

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
from foveal.parsing.transitions import (
    ACTION,
    BELOW,
    IS_OPEN,
    LABEL,
    PREVIOUS,
    REDUCE,
    SIGNATURE,
    SLOTS,
    WORD_SLOTS,
    System,
)

# The columns of a token's readings (one for each tag that it may have), and of the result.
TAG, WORD_CLASS, LOG_IN_CLASS, GUESS = range(4)
SYNTACTIC, LEXICAL, AMBIGUITY, LOST = range(4)
# The columns of the beam: log probability of all merged derivations and of the best; entropy.
_SUM, _BEST, _ENTROPY = range(3)
# The beam is lost where its analyses give a token's tags so little, this far past the threshold,
# that the analyses which were pruned earlier could well have outweighed them.
_LOST_MARGIN = 3.0


@njit(inline="always")
def beam_context(rows: np.ndarray, top: int, system: System) -> tuple[int, int, int]:
    """Where the look-ahead table describes a stack that has just read a word."""
    return 0, max(rows[rows[top, BELOW], LABEL] - system.tags, 0), rows[top, LABEL]


@njit(inline="always")
def look_ahead_context(
    rows: np.ndarray, top: int, action: int, system: System
) -> tuple[int, int, int]:
    """Where the look-ahead table describes the stack that a phrase-building action leads to."""
    below = rows[top, BELOW]
    if action == REDUCE:
        label, below = rows[below, LABEL], rows[below, BELOW]
    elif action <= system.tags + system.phrases:
        return 1, action - system.tags, rows[top, LABEL]
    else:
        label = action - system.phrases
    return 0, max(rows[below, LABEL] - system.tags, 0), label


@njit(inline="always")
def _guess(
    look_ahead: np.ndarray, context: tuple[int, int, int], readings: np.ndarray, position: int
) -> float:
    """Roughly, the probability of the next token in this context, up to a constant factor."""
    total = 0.0
    for reading in range(readings.shape[1]):
        if readings[position, reading, GUESS] == 0:
            break
        tag = int(readings[position, reading, TAG])
        total += (
            look_ahead[context[0], context[1], context[2], tag] * readings[position, reading, GUESS]
        )
    return total


@compiled(nogil=True, fastmath=FAST_MATH, error_model="numpy")
def search(
    network: Network,
    system: System,
    look_ahead: np.ndarray,
    vectors: np.ndarray,
    readings: np.ndarray,
    nesting: np.ndarray,
    threshold: float,
    steps: int,
) -> tuple[np.ndarray, np.ndarray]:
    """Parse n tokens. Return n + 1 rows of measures (the last for the end) and the best derivation.

    `vectors` has a row for "no token" and then one for each token. `readings` has a row for each
    token and then one for the end, whose tag is 0. A reading's `GUESS` is 0 if it is padding.
    """
    length = len(vectors) - 1
    size = network.features.shape[1]
    end_action = 1 + system.tags + 2 * system.phrases
    table, action_layer, class_layers = network.features, network.actions, network.classes
    projected = _project(vectors, network.word_slots).reshape(length + 1, WORD_SLOTS, size)
    features, words = np.empty(SLOTS, np.int64), np.empty(WORD_SLOTS, np.int64)
    hidden = np.empty(size, np.float32)
    active, values = np.empty(size + 4, np.uint32), np.empty(size + 4, np.float32)
    logits = np.empty(action_layer.shape[2], np.float32)
    weights = np.empty_like(logits)
    class_logits = np.empty(WORD_CLASSES, np.float32)
    class_weights = np.empty_like(class_logits)

    # A sentence that has run out of steps at its end is closed by one REDUCE for each open phrase.
    rows = transitions.new_stacks((length + 1) * (3 * steps + 4) + 2)
    used = 1
    tops, beam = np.zeros(1, np.int64), np.zeros((1, 3))
    # Each analysis that reaches the word: its stack, tag and place in the beam that it grew from;
    # and the log probability of the steps since then, up to the tag and up to the word.
    arrivals = np.empty(((steps + 2) * readings.shape[1], 3), np.int64)
    gains = np.empty((len(arrivals), 2))
    measures = np.zeros((length + 1, 4))

    for read in range(length + 1):
        # (-priority, log probability of the steps so far, stack, action to take or -1, origin)
        queue = [(0.0, 0.0, 0, 0, 0) for _ in range(0)]
        for origin in range(len(tops)):
            top = tops[origin]
            context = beam_context(rows, top, system)
            priority = beam[origin, _SUM] + math.log(_guess(look_ahead, context, readings, read))
            heappush(queue, (-priority, 0.0, top, -1, origin))
        arrived = taken = 0
        floor = -np.inf
        while queue and -queue[0][0] > floor and (taken < steps or not arrived):
            _, gain, top, action, origin = heappop(queue)
            taken += 1
            # Out of steps with nothing to show: drop the rest, and head straight for the word.
            hurried = taken >= steps and not arrived
            if hurried:
                queue.clear()
            if action >= 0:
                top = transitions.apply(rows, used, top, action, read, system)
                used = top + 1
            transitions.describe(features, words, rows, top, read, nesting, system)
            sum_inputs(hidden, table, features, projected, words)
            count = rectify(hidden, active, values)
            weighted_rows(logits, action_layer, 0, active, values, count)
            allowed = transitions.forbid(logits, rows, top, system)
            total = softmax(logits, weights, allowed)
            log_total = math.log(total)
            score = beam[origin, _SUM] + gain - log_total

            for reading in range(readings.shape[1]):
                guess = readings[read, reading, GUESS]
                if guess == 0:
                    break
                tag = int(readings[read, reading, TAG])
                logit = logits[tag or end_action]
                if logit < -1e8 or score + logit + math.log(guess) <= floor:
                    continue
                gains[arrived, 0] = gains[arrived, 1] = gain + logit - log_total
                if tag:
                    weighted_rows(class_logits, class_layers, tag, active, values, count)
                    class_total = softmax(class_logits, class_weights, WORD_CLASSES)
                    word_class = int(readings[read, reading, WORD_CLASS])
                    gains[arrived, 1] += log_probability(class_logits, word_class, class_total)
                    gains[arrived, 1] += readings[read, reading, LOG_IN_CLASS]
                arrivals[arrived, 0], arrivals[arrived, 1], arrivals[arrived, 2] = top, tag, origin
                floor = max(floor, score + logit + math.log(guess) - threshold)
                arrived += 1

            if rows[top, IS_OPEN] or (hurried and arrived):
                continue
            # No guess is over 1, so an action below this weight cannot get above the floor.
            least = math.exp(min(floor - score, 1.0))
            for action in range(system.tags, end_action):
                action = REDUCE if action == system.tags else action
                if weights[action] < least or logits[action] < -1e8:
                    continue
                projects = system.tags < action <= system.tags + system.phrases
                if (projects and read == length) or (
                    hurried and not (action == REDUCE if read == length else projects)
                ):
                    continue
                context = look_ahead_context(rows, top, action, system)
                guess = _guess(look_ahead, context, readings, read)
                if weights[action] * guess >= least:
                    priority = score + logits[action] + math.log(guess)
                    heappush(
                        queue, (-priority, gain + logits[action] - log_total, top, action, origin)
                    )

        tops, beam, used = _next_beam(
            rows, used, beam, arrivals[:arrived], gains, read, system, threshold, steps, measures
        )
    return measures, _derivation(rows, tops[np.argmax(beam[:, _BEST])])


@compiled(fastmath=FAST_MATH)
def _project(vectors: np.ndarray, word_slots: np.ndarray) -> np.ndarray:
    """`vectors @ word_slots`, a row at a time: with BLAS, a row could vary with the row count."""
    projected = np.empty((len(vectors), word_slots.shape[1]), np.float32)
    layers = word_slots.reshape(1, *word_slots.shape)
    dimensions = np.empty(len(word_slots), np.uint32)
    for dimension in range(len(dimensions)):
        dimensions[dimension] = dimension
    for position in range(len(vectors)):
        weighted_rows(
            projected[position], layers, 0, dimensions, vectors[position], len(dimensions)
        )
    return projected


@compiled(error_model="numpy")
def _next_beam(
    rows: np.ndarray,
    used: int,
    beam: np.ndarray,
    arrivals: np.ndarray,
    gains: np.ndarray,
    read: int,
    system: System,
    threshold: float,
    steps: int,
    measures: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, int]:
    """Measure the word from the analyses that reached it, and merge them into the next beam.

    The beam's probabilities are relative to the prefix probability.
    """
    scores = np.empty(len(arrivals))
    up_to_tag = 0.0
    for i in range(len(arrivals)):
        scores[i] = beam[arrivals[i, 2], _SUM] + gains[i, 1]
        up_to_tag += math.exp(beam[arrivals[i, 2], _SUM] + gains[i, 0])
    best = scores.max()
    mass = 0.0
    for score in scores:
        mass += math.exp(score - best)
    log_total = best + math.log(mass)
    log_up_to_tag = math.log(max(up_to_tag, 1e-300))
    measures[read, SYNTACTIC] = max(-log_up_to_tag, 0.0)
    measures[read, LEXICAL] = max(log_up_to_tag - log_total, 0.0)
    measures[read, LOST] = log_up_to_tag < -threshold - _LOST_MARGIN

    ranked = [(0.0, 0) for _ in range(0)]
    for i in range(len(arrivals)):
        share = scores[i] - log_total
        measures[read, AMBIGUITY] += math.exp(share) * (beam[arrivals[i, 2], _ENTROPY] - share)
        heappush(ranked, (-share, i))

    tops, merged = np.empty(steps, np.int64), np.empty((steps, 3))
    count = 0
    for _ in range(min(steps, len(ranked))):
        cost, i = heappop(ranked)
        top, tag, origin = arrivals[i, 0], arrivals[i, 1], arrivals[i, 2]
        if tag:
            top = transitions.apply(rows, used, top, tag, read, system)
            used = top + 1
        place = 0
        while place < count and rows[tops[place], SIGNATURE] != rows[top, SIGNATURE]:
            place += 1
        if place == count:
            count += 1
            tops[place] = top
            merged[place, _SUM], merged[place, _BEST], merged[place, _ENTROPY] = 0.0, -np.inf, 0.0
        best_share = beam[origin, _BEST] + gains[i, 1] - log_total
        if best_share > merged[place, _BEST]:
            tops[place], merged[place, _BEST] = top, best_share
        probability = max(math.exp(-cost), 1e-300)
        merged[place, _SUM] += probability
        merged[place, _ENTROPY] += probability * (beam[origin, _ENTROPY] + cost)
    for place in range(count):
        probability = merged[place, _SUM]
        merged[place, _SUM] = math.log(probability)
        entropy = merged[place, _ENTROPY] / probability + merged[place, _SUM]
        merged[place, _ENTROPY] = max(entropy, 0.0)
    return tops[:count], merged[:count], used


@compiled()
def _derivation(rows: np.ndarray, top: int) -> np.ndarray:
    actions = []
    while top:
        actions.append(rows[top, ACTION])
        top = rows[top, PREVIOUS]
    return np.array(actions[::-1])
