"""Remembers what was worked out for each word."""

from collections.abc import Callable, Mapping
from typing import TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")

_MOST = 100_000


class Memo(dict[Key, Value]):
    """A dict that computes what it lacks, and starts again from `known` when full.

    Threads can share it. It is read for each word of a text, where `lru_cache` is slower.
    """

    def __init__(self, compute: Callable[[Key], Value], known: Mapping[Key, Value] = {}) -> None:
        super().__init__(known)
        self._compute = compute
        self._known = known

    def __missing__(self, key: Key) -> Value:
        if len(self) >= _MOST + len(self._known):
            self.clear()
            self.update(self._known)
        value = self[key] = self._compute(key)
        return value
