"""The left-corner transition system: what an analysis is, how it grows, and what the model sees.

An analysis is a stack of open phrases, with at most one finished item (a word or a phrase) on top.
Every tree has exactly one derivation, made of these actions:

    SHIFT t     the item joins the open phrase under it; then the next word follows, with tag t
    PROJECT X   the item is the first of several children of a new open phrase X
    UNARY X     the item is the only child of a finished phrase X
    REDUCE      the item is the last child of the open phrase under it, which is thus finished
    END         the item is the whole sentence

A phrase is named only after its first child is read, so left recursion costs the search nothing.

Symbols are numbered 0 (none), then the tags, then the phrase labels. SHIFT and PROJECT have the
number of their symbol. Tokens count from 1, and position 0 is no token. Stacks are rows of one
array and share their lower parts; row 0 is the empty stack.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numba import njit

from foveal.compiling import compiled
from foveal.parsing.trees import Tree

REDUCE = 0
MAX_UNARY_CHAIN = 3

# The columns of a row. Those before BELOW decide the future, given the rows below.
LABEL, FIRST_CHILD, LAST_CHILD, CHILD_BEFORE, HEAD_TAG, HEAD, HEAD_RANK, LAST_HEAD = range(8)
START, FIRST_TAG, LAST_TAG, UNARIES, IS_OPEN, BELOW, SIGNATURE, PREVIOUS, ACTION = range(8, 17)
COLUMNS = 17

SYMBOL_SLOTS = 21
SMALL_SLOTS = 7
SMALL_VALUES = 8
SLOTS = SYMBOL_SLOTS + SMALL_SLOTS
WORD_SLOTS = 7


class System(NamedTuple):
    """The sizes of a grammar's symbol sets, and its choice of heads.

    `head_ranks[phrase, child]` is higher for a likelier head. Of children with equal rank, the
    last wins if the rank is odd, and else the first.
    """

    tags: int
    phrases: int
    head_ranks: np.ndarray

    @property
    def symbols(self) -> int:
        return 1 + self.tags + self.phrases

    @property
    def end_action(self) -> int:
        return self.symbols + self.phrases

    @property
    def feature_rows(self) -> int:
        return SYMBOL_SLOTS * self.symbols + SMALL_SLOTS * SMALL_VALUES


@compiled()
def new_stacks(capacity: int) -> np.ndarray:
    """Room for `capacity` rows, of which the first is the empty stack."""
    rows = np.empty((capacity, COLUMNS), np.int64)
    rows[0] = 0
    rows[0, IS_OPEN] = 1
    return rows


@njit(inline="always")
def _start_phrase(rows: np.ndarray, new: int, item: int, label: int, ranks: np.ndarray) -> None:
    for column in range(COLUMNS):
        rows[new, column] = rows[item, column]
    child = rows[item, LABEL]
    rows[new, LABEL] = label
    rows[new, FIRST_CHILD] = rows[new, LAST_CHILD] = child
    rows[new, CHILD_BEFORE] = 0
    rows[new, HEAD_RANK] = ranks[label, child]
    rows[new, LAST_HEAD] = rows[item, HEAD]


@njit(inline="always")
def _attach(rows: np.ndarray, new: int, item: int, ranks: np.ndarray) -> None:
    phrase = rows[item, BELOW]
    for column in range(COLUMNS):
        rows[new, column] = rows[phrase, column]
    rows[new, CHILD_BEFORE] = rows[phrase, LAST_CHILD]
    rows[new, LAST_CHILD] = rows[item, LABEL]
    rows[new, LAST_HEAD] = rows[item, HEAD]
    rows[new, LAST_TAG] = rows[item, LAST_TAG]
    rank = ranks[rows[phrase, LABEL], rows[item, LABEL]]
    if rank + rank % 2 > rows[phrase, HEAD_RANK]:
        rows[new, HEAD_RANK] = rank
        rows[new, HEAD] = rows[item, HEAD]
        rows[new, HEAD_TAG] = rows[item, HEAD_TAG]


@njit(inline="always")
def _sign(rows: np.ndarray, row: int) -> None:
    """Hash the stack that ends in `row`. Stacks with equal signatures have the same future."""
    signature = rows[rows[row, BELOW], SIGNATURE]
    for column in range(BELOW):
        signature = (signature ^ (signature >> 29) ^ rows[row, column]) * 0x2545F4914F6CDD1D + 1
    rows[row, SIGNATURE] = signature


@njit(inline="always")
def apply(rows: np.ndarray, new: int, top: int, action: int, read: int, system: System) -> int:
    """Take any action but END on the stack `top`, after `read` tokens. Return the new top.

    It writes one or two rows from `new` on, and the new top is the last of them.
    """
    if action == REDUCE:
        _attach(rows, new, top, system.head_ranks)
        rows[new, IS_OPEN] = 0
    elif action <= system.tags:
        below = top
        if not rows[top, IS_OPEN]:
            _attach(rows, new, top, system.head_ranks)
            _sign(rows, new)
            below = new
            new += 1
        for column in range(COLUMNS):
            rows[new, column] = 0
        rows[new, LABEL] = rows[new, HEAD_TAG] = action
        rows[new, FIRST_TAG] = rows[new, LAST_TAG] = action
        rows[new, HEAD] = rows[new, START] = read + 1
        rows[new, BELOW] = below
    elif action <= system.tags + system.phrases:
        _start_phrase(rows, new, top, action, system.head_ranks)
        rows[new, IS_OPEN] = 1
        rows[new, UNARIES] = 0
    else:
        _start_phrase(rows, new, top, action - system.phrases, system.head_ranks)
        rows[new, UNARIES] += 1
    _sign(rows, new)
    rows[new, PREVIOUS] = top
    rows[new, ACTION] = action
    return new


@njit(inline="always")
def forbid(logits: np.ndarray, rows: np.ndarray, top: int, system: System) -> int:
    """Rule out the actions that the stack `top` cannot take. Return how many need looking at."""
    never = np.float32(-1e9)
    first_phrase = 1 + system.tags
    end = first_phrase + 2 * system.phrases
    count = end + 1
    if rows[top, IS_OPEN]:
        logits[REDUCE] = never
        count = first_phrase
    elif rows[top, BELOW] == 0:
        for action in range(first_phrase):
            logits[action] = never
    else:
        logits[end] = never
    if rows[top, UNARIES] >= MAX_UNARY_CHAIN:
        for action in range(end - system.phrases, end):
            logits[action] = never
    for action in range(count, len(logits)):
        logits[action] = never
    return count


@njit(inline="always")
def _length_class(rows: np.ndarray, row: int, read: int) -> int:
    length = read + 1 - rows[row, START] if row else 0
    return min(length, 3) + (length > 4) + (length > 7) + (length > 12) + (length > 20)


@njit(inline="always")
def _unclosed(rows: np.ndarray, row: int, read: int, nesting: np.ndarray) -> int:
    """0 if nothing is unclosed, else whether the quote or bracket opened before, at or in `row`."""
    opened = nesting[read]
    if not opened or not row:
        return 0
    start = rows[row, START]
    return 1 + (abs(opened) >= start) + (abs(opened) > start) + 3 * (opened < 0)


@njit(inline="always")
def describe(
    features: np.ndarray,
    words: np.ndarray,
    rows: np.ndarray,
    top: int,
    read: int,
    nesting: np.ndarray,
    system: System,
) -> None:
    """Fill `features` with rows of the feature table, and `words` with token positions.

    These are all that the model sees of the stack `top`. `nesting` is as `find_nesting` gives it.
    """
    item, first = top, rows[top, BELOW]
    if rows[top, IS_OPEN]:
        item, first = rows[top, PREVIOUS], top
    second = rows[first, BELOW]
    third = rows[second, BELOW]
    symbols = (
        rows[item, LABEL],
        rows[item, HEAD_TAG],
        rows[item, FIRST_CHILD],
        rows[item, LAST_CHILD],
        rows[item, CHILD_BEFORE],
        rows[item, FIRST_TAG],
        rows[item, LAST_TAG],
        rows[first, LABEL],
        rows[first, HEAD_TAG],
        rows[first, FIRST_CHILD],
        rows[first, LAST_CHILD],
        rows[first, CHILD_BEFORE],
        rows[first, FIRST_TAG],
        rows[first, LAST_TAG],
        rows[second, LABEL],
        rows[second, HEAD_TAG],
        rows[second, LAST_CHILD],
        rows[second, CHILD_BEFORE],
        rows[third, LABEL],
        rows[third, LAST_CHILD],
        rows[rows[third, BELOW], LABEL],
    )
    small = (
        rows[top, IS_OPEN] * (MAX_UNARY_CHAIN + 1) + rows[item, UNARIES],
        _length_class(rows, item, read),
        _length_class(rows, first, read),
        _length_class(rows, second, read),
        _unclosed(rows, item, read, nesting),
        _unclosed(rows, first, read, nesting),
        min(read, 2) + (read > 5) + (read > 10) + (read > 20) + (read > 35),
    )
    size = 1 + system.tags + system.phrases
    for slot in range(SYMBOL_SLOTS):
        features[slot] = slot * size + symbols[slot]
    for slot in range(SMALL_SLOTS):
        features[SYMBOL_SLOTS + slot] = SYMBOL_SLOTS * size + slot * SMALL_VALUES + small[slot]
    words[0] = read
    words[1] = max(read - 1, 0)
    words[2] = rows[item, HEAD]
    words[3] = rows[item, LAST_HEAD]
    words[4] = rows[first, HEAD]
    words[5] = rows[first, LAST_HEAD]
    words[6] = rows[second, HEAD]


def find_nesting(spellings: Sequence[str]) -> np.ndarray:
    """After each token, where the innermost unclosed bracket (+) or quote (-) opened, else 0."""
    nesting, opened = [0], [0]
    for position, spelling in enumerate(spellings, 1):
        if (spelling in (")", "]", "}") and opened[-1] > 0) or (spelling == '"' and opened[-1] < 0):
            opened.pop()
        elif spelling in ("(", "[", "{", '"'):
            opened.append(-position if spelling == '"' else position)
        nesting.append(opened[-1])
    return np.array(nesting, np.int64)


def derive(tree: Tree, tags: dict[str, int], phrases: dict[str, int]) -> list[int]:
    """The actions that build `tree`, given the numbers of the symbols."""
    actions = []
    parents: list[Tree] = []
    finished: list[int] = []
    for node, entering in tree.walk():
        if entering:
            parents.append(node)
            finished.append(0)
            continue
        parents.pop()
        if (children := finished.pop()) == 0:
            actions.append(tags[node.label])
        else:
            actions.append(REDUCE if children > 1 else phrases[node.label] + len(phrases))
        if parents:
            finished[-1] += 1
            if finished[-1] == 1 and len(parents[-1].children) > 1:
                actions.append(phrases[parents[-1].label])
    return [*actions, 1 + len(tags) + 2 * len(phrases)]


def build(actions: Sequence[int], words: Sequence[str], names: Sequence[str], tags: int) -> Tree:
    """The tree that `actions` (without END) derive. `names` has each symbol's name by number."""
    phrases = len(names) - 1 - tags
    stack: list[tuple[str, list[Tree]]] = []
    remaining = iter(words)
    item = Tree("")
    has_item = False
    for action in actions:
        if action == REDUCE:
            label, children = stack.pop()
            item = Tree(label, (*children, item))
        elif action <= tags:
            if has_item:
                stack[-1][1].append(item)
            item, has_item = Tree(names[action], (), next(remaining)), True
        elif action < len(names):
            stack.append((names[action], [item]))
            has_item = False
        else:
            item = Tree(names[action - phrases], (item,))
    return item
