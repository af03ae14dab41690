"""Compiling loops with Numba, also where nothing can be written."""

from collections.abc import Callable
from typing import Any

from numba import njit


def compiled(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """`njit`, with its machine code kept on disk if there is a place for it.

    Numba tries NUMBA_CACHE_DIR, the package's folder and the user's home. Its cache can run code,
    so the shared temporary folder is no fourth choice.
    """

    def decorate(function: Callable[..., Any]) -> Any:
        try:
            return njit(cache=True, **options)(function)
        except RuntimeError:
            return njit(**options)(function)

    return decorate
