"""The two protocols, and the 60/20/20 splits of each run."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from foveal.training.corpora.splits import distinct, wording

FOLDS = 5


class Protocol(NamedTuple):
    """The two choices that the paper leaves unsaid."""

    deduplicated: bool
    pairs_together: bool


LOOSE = Protocol(deduplicated=False, pairs_together=False)
STRICT = Protocol(deduplicated=True, pairs_together=True)
PROTOCOL_NAMES = {LOOSE: "loose", STRICT: "strict"}


class Split(NamedTuple):
    """Row numbers, in random order."""

    train: np.ndarray
    dev: np.ndarray
    test: np.ndarray


def without_duplicates(pairs: Sequence[tuple[str, str]]) -> list[int]:
    """The positions of the pairs whose sides differ and that repeat no earlier pair.

    A pair repeats another if it has one of its sentences, or is a near-duplicate as a whole.
    """
    kept = []
    seen: set[str] = set()
    for position, pair in enumerate(pairs):
        sides = set(map(wording, pair))
        if len(sides) == 2 and not sides & seen:
            kept.append(position)
            seen |= sides
    return [kept[n] for n in distinct([" ".join(pairs[position]) for position in kept])]


def split(groups: Sequence[Hashable] | np.ndarray, run: int, seed: int) -> Split:
    """Three fifths of the groups for training and one each for development and test.

    Five runs in a row share their folds and rotate them, so each row is tested once in five runs.
    """
    names, group_of = np.unique(np.asarray(groups), return_inverse=True)
    order = np.random.default_rng([seed, run // FOLDS]).permutation(len(names))
    roles = (order[group_of] - run) % FOLDS
    # Rows of one group stay next to each other and in order.
    shuffled = np.random.default_rng([seed, run, 1]).permutation(len(names))[group_of]
    rows = np.argsort(shuffled, kind="stable")
    return Split(rows[roles[rows] > 1], rows[roles[rows] == 1], rows[roles[rows] == 0])
