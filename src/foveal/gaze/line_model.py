"""Which line each fixation is on: the likeliest path through a hidden Markov model.

The drift of a trial is a plane (a shift, a tilt and a stretch) plus an offset that wanders slowly
around it. A state is a line and that offset. Readers mostly stay on a line, and sweep from its
end to the start of the next. Path and plane are fitted in turn from several starts, and the
cheapest is kept. Heights are in line spacings, widths in text widths and costs in nats.
"""

from typing import NamedTuple

import numpy as np

from foveal.compiling import compiled
from foveal.gaze.assignment import Floats, Ints

_OFFSETS = np.linspace(-0.7, 0.7, 15)
# Where the search starts: the drift at the first line, and how much is added by the last.
_STARTS = [(shift, stretch) for shift in (0, -0.5, 0.5, -1, 1) for stretch in (0, -0.8, 0.8)]
_ROUNDS = 3
_PIVOT = 0.3  # the place across the text at which the drift is stated
_SECTIONS = 8


class Costs(NamedTuple):
    """The model's settings, chosen on the development half of benchmarks/gaze_accuracy.py."""

    noise: float = 0.2  # the scale of a fixation's height around its line and offset
    noise_weight: float = 3.0
    wander: float = 1.5  # for each step of the offset between two fixations
    wander_far: float = 1.0  # the same between fixations that are far apart
    offset: float = 0.75  # for each fixation, times the offset squared
    plane: float = 4.0  # once, times the plane's drift squared
    unread: float = 30.0  # for leaving out a text's width before the furthest line read
    unfinished: float = 8.0  # and after it
    stride: float = 0.15  # the scale of a saccade's length along the text
    stride_weight: float = 2.0
    backwards: float = 1.0  # for a saccade back along the line, of a whole text width
    sweep: float = 1.0  # to the start of the next line
    sweep_back: float = 5.0  # to the end of the line before
    jump: float = 6.0  # straight up or down
    jump_line: float = 0.7  # for each line that a jump crosses
    first_line: float = 3.0  # for each line that reading starts below the first
    last_line: float = 1.5  # and ends above the last
    overhang: float = 20.0  # for looking a text's width beyond the end of a line


def likeliest_lines(
    x: Floats,
    y: Floats,
    left: Floats,
    right: Floats,
    middle: Floats,
    spacing: float,
    costs: Costs = Costs(),  # noqa: B008
) -> Ints:
    """The line of each fixation, for lines from `left` to `right` at the heights `middle`."""
    if not len(x):
        return np.zeros(0, np.int64)
    origin, width = left.min(), max(right.max() - left.min(), 1.0)
    x, left, right = ((values - origin) / width for values in (x, left, right))
    x = x.clip(-0.5, 1.5)
    moves = _moves(x, left, right, costs)
    overhang = costs.overhang * np.maximum(np.maximum(left - x[:, None], x[:, None] - right), 0)
    steps = np.where(np.abs(np.diff(x, prepend=x[0])) > 0.3, costs.wander_far, costs.wander)
    y, middle = (y - middle[0]) / spacing, (middle - middle[0]) / spacing
    best, lowest = np.zeros(len(x), np.int64), np.inf
    tried = set()
    for shift, stretch in _STARTS:
        plane = np.array([shift, _tilt(x, y), stretch])
        for _ in range(_ROUNDS):
            level = y - plane[0] - plane[1] * (x - _PIVOT)
            heights = middle * (1 + plane[2] / middle[-1])
            path, cost = _viterbi(level, heights, moves, overhang, steps, _OFFSETS, costs)
            cost += costs.plane * (plane[0] ** 2 + plane[2] ** 2 / 2)
            cost += _unread(x, path, right - left, costs)
            if cost < lowest:
                best, lowest = path, cost
            if (key := path.tobytes()) in tried:
                break
            tried.add(key)
            terms = np.column_stack([np.ones(len(x)), x - _PIVOT, middle[path] / middle[-1]])
            plane = np.linalg.solve(terms.T @ terms + np.eye(3) / 2, terms.T @ (y - middle[path]))
    return best


def _tilt(x: Floats, y: Floats) -> float:
    """The rise across the text's width, from the short forward saccades, which stay on a line."""
    across, down = np.diff(x), np.diff(y)
    along = (across > 0) & (across < 0.3) & (np.abs(down) < 0.4)
    return float(down[along].sum() / (across[along].sum() + 1))


def _unread(x: Floats, path: Ints, widths: Floats, costs: Costs) -> float:
    """The cost of the lines that a path leaves out, or looks at only in part."""
    seen = np.zeros((len(widths), _SECTIONS), bool)
    seen[path, (x * _SECTIONS).astype(np.int64).clip(0, _SECTIONS - 1)] = True
    unread = np.maximum(0.7 * widths - seen.mean(axis=1), 0)
    reached = np.flatnonzero(unread == 0).max(initial=0) + 1
    return float(costs.unread * unread[:reached].sum() + costs.unfinished * unread[reached:].sum())


def _moves(x: Floats, left: Floats, right: Floats, costs: Costs) -> Floats:
    """Fixations × lines × 4: the cost of arriving along the line, by sweep, back, or by jump."""

    def stride(distance: Floats) -> Floats:
        return costs.stride_weight * np.log1p((distance / costs.stride) ** 2)

    here, before = x[:, None], np.append(x[0], x[:-1])[:, None]
    moves = np.empty((len(x), len(left), 4))
    moves[:, :, 0] = stride(here - before) + costs.backwards * np.maximum(before - here, 0)
    moves[:, :, 1] = costs.sweep + stride(np.roll(right, 1) - before + here - left)
    moves[:, :, 2] = costs.sweep_back + stride(before - np.roll(left, -1) + right - here)
    moves[:, :, 3] = costs.jump + stride(here - before) / 2
    return moves


@compiled(fastmath=True)
def _viterbi(
    y: Floats,
    middle: Floats,
    moves: Floats,
    overhang: Floats,
    steps: Floats,
    offsets: Floats,
    costs: Costs,
) -> tuple[Ints, float]:
    lines, shifts = len(middle), len(offsets)
    total = np.empty((len(y), lines, shifts), np.float32)
    wandered = np.empty((lines, shifts), np.float32)
    jumped = np.empty((lines, shifts), np.float32)
    # The cost of a height's error, in hundredths of a line, saves a logarithm for each state.
    errors = costs.noise_weight * np.log1p((np.arange(301) / 100 / costs.noise) ** 2)
    drifted = costs.offset * offsets**2
    for t in range(len(y)):
        if t:
            wandered[:] = total[t - 1]
            for shift in range(1, shifts):
                for line in range(lines):
                    near = wandered[line, shift - 1] + steps[t]
                    wandered[line, shift] = min(wandered[line, shift], near)
            for shift in range(shifts - 2, -1, -1):
                for line in range(lines):
                    near = wandered[line, shift + 1] + steps[t]
                    wandered[line, shift] = min(wandered[line, shift], near)
            jumped[:] = wandered
            for line in range(1, lines):
                for shift in range(shifts):
                    near = jumped[line - 1, shift] + costs.jump_line
                    jumped[line, shift] = min(jumped[line, shift], near)
            for line in range(lines - 2, -1, -1):
                for shift in range(shifts):
                    near = jumped[line + 1, shift] + costs.jump_line
                    jumped[line, shift] = min(jumped[line, shift], near)
        for line in range(lines):
            stay, sweep, back, jump = moves[t, line]
            for shift in range(shifts):
                cost = costs.first_line * min(line, 3)
                if t:
                    cost = min(wandered[line, shift] + stay, jumped[line, shift] + jump)
                    if line:
                        cost = min(cost, wandered[line - 1, shift] + sweep)
                    if line + 1 < lines:
                        cost = min(cost, wandered[line + 1, shift] + back)
                error = min(abs(y[t] - middle[line] - offsets[shift]), 3.0)
                cost += errors[int(100 * error + 0.5)] + drifted[shift]
                total[t, line, shift] = cost + overhang[t, line]

    path = np.empty(len(y), np.int64)
    lowest, to_line, to_shift = 0.0, 0, 0
    for t in range(len(y) - 1, -1, -1):
        best, best_line, best_shift = 1e30, 0, 0
        for line in range(lines):
            move = costs.last_line * min(lines - 1 - line, 3)
            step = 0.0
            if t + 1 < len(y):
                stay, sweep, back, jump = moves[t + 1, to_line]
                move, step = jump + costs.jump_line * abs(to_line - line), steps[t + 1]
                if abs(to_line - line) <= 1:
                    move = min(move, stay if to_line == line else sweep if to_line > line else back)
            for shift in range(shifts):
                cost = total[t, line, shift] + move + step * abs(to_shift - shift)
                if cost < best:
                    best, best_line, best_shift = cost, line, shift
        path[t], to_line, to_shift = best_line, best_line, best_shift
        if t + 1 == len(y):
            lowest = best
    return path, lowest
