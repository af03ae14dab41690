"""Where two long lists of sentences differ."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise

_MOST_MATCHED = 500  # items at a time, as difflib's time grows with their square


def differences(first: Sequence[str], second: Sequence[str]) -> Iterator[tuple[slice, slice]]:
    """Each stretch of `first` that differs, with the stretch of `second` that stands in its place.

    Items that occur once on each side are paired first, as in a patience diff.
    """
    anchors = [(-1, -1), *_anchors(first, second), (len(first), len(second))]
    for (a, b), (a_stop, b_stop) in pairwise(anchors):
        yield from _between(first, second, range(a + 1, a_stop), range(b + 1, b_stop))


def _between(
    first: Sequence[str], second: Sequence[str], left: range, right: range
) -> Iterator[tuple[slice, slice]]:
    a, b = left.start, right.start
    while a < left.stop and b < right.stop:
        a_stop, b_stop = min(a + _MOST_MATCHED, left.stop), min(b + _MOST_MATCHED, right.stop)
        steps = SequenceMatcher(None, first[a:a_stop], second[b:b_stop]).get_opcodes()
        if len(steps) > 1 and (a_stop < left.stop or b_stop < right.stop):
            # What ends this window may find its match in the next.
            steps = steps[:-1] if steps[-1][1] + steps[-1][3] > _MOST_MATCHED else steps
        for _, i, i_stop, j, j_stop in steps:
            here, there = slice(a + i, a + i_stop), slice(b + j, b + j_stop)
            if first[here] != second[there]:
                yield here, there
        a, b = a + steps[-1][2], b + steps[-1][4]
    if a < left.stop or b < right.stop:
        yield slice(a, left.stop), slice(b, right.stop)


def _anchors(first: Sequence[str], second: Sequence[str]) -> list[tuple[int, int]]:
    """The longest run of pairs of places, rising on both sides, of items that are on each once."""
    in_first, in_second = Counter(first), Counter(second)
    places = {item: b for b, item in enumerate(second) if in_first[item] == in_second[item] == 1}
    ends: list[tuple[int, int]] = []  # the lowest pair that ends a run of each length
    before: dict[tuple[int, int], tuple[int, int] | None] = {}
    for pair in ((a, places[item]) for a, item in enumerate(first) if item in places):
        length = bisect_left(ends, pair[1], key=lambda end: end[1])
        before[pair] = ends[length - 1] if length else None
        ends[length : length + 1] = [pair]
    run = ends[-1:]
    while run and (earlier := before[run[-1]]):
        run.append(earlier)
    return run[::-1]
