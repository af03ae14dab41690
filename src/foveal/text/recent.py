"""Remembers the latest results, so that an edited text costs only the sentences that changed."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")


class Recent(Generic[Key, Value]):
    """Keeps the last `size` results of `compute`, which takes many keys. Threads can share it."""

    def __init__(self, compute: Callable[[list[Key]], Iterable[Value]], size: int) -> None:
        self._compute, self._size = compute, size
        self._kept: OrderedDict[Key, Value] = OrderedDict()
        self._lock = threading.Lock()

    def __call__(self, keys: Iterable[Key]) -> dict[Key, Value]:
        """The result for each key. Those that are not kept are computed together, once each."""
        wanted = dict.fromkeys(keys)
        with self._lock:
            known = {key: self._kept[key] for key in wanted if key in self._kept}
        new = [key for key in wanted if key not in known]
        known.update(zip(new, self._compute(new), strict=True))
        with self._lock:
            for key in known if self._size else ():
                self._kept[key] = known[key]
                self._kept.move_to_end(key)
            while len(self._kept) > self._size:
                self._kept.popitem(last=False)
        return known
