"""Remembers what was worked out for each word."""

from collections.abc import Callable
from typing import TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")

_MOST = 100_000


class Memo(dict[Key, Value]):
    """A dict that computes what it lacks, and starts again when full. Threads can share it.

    It is read once for each word of a text, where `lru_cache` is slower.
    """

    def __init__(self, compute: Callable[[Key], Value]) -> None:
        self._compute = compute

    def __missing__(self, key: Key) -> Value:
        if len(self) >= _MOST:
            self.clear()
        value = self[key] = self._compute(key)
        return value
