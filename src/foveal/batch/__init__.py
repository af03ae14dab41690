"""Scores a table or a folder of documents, on this machine or on a Ray cluster.

Worker processes import this package, so it loads no table library until a job is run.
"""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from foveal.batch.job import score_corpus as score_corpus

__all__ = ["score_corpus"]


def __getattr__(name: str) -> Any:
    if name != "score_corpus":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from foveal.batch.job import score_corpus

    return score_corpus
