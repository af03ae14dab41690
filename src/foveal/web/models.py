"""The models that one server shares among its requests."""

from functools import cache, cached_property, partial
from pathlib import Path
from typing import Annotated

from fastapi import Depends, Request

from foveal.quality.rater import Rater
from foveal.readability.scorer import Scorer
from foveal.web.marks import MarkCache

_CACHE_SENTENCES = 20_000  # a text at the server's limit of length has about 10,000


class Models:
    """Scorers and a rater that remember sentences, so that an edit costs only what it changed."""

    def __init__(self, model: str | Path, device: str) -> None:
        self._load = cache(partial(Scorer, cache_sentences=_CACHE_SENTENCES, device=device))
        self._own = self._load(model)
        self.marks = MarkCache()

    def scorer(self, shipped: str | None = None) -> Scorer:
        """The scorer of a shipped model, or else of the one that the server was started with."""
        return self._load(shipped) if shipped else self._own

    @cached_property
    def rater(self) -> Rater:
        """Loaded on first use, so that it does not delay the first marks."""
        return Rater(cache_sentences=_CACHE_SENTENCES)


async def _models(request: Request) -> Models:
    models: Models = request.app.state.models
    return models


Loaded = Annotated[Models, Depends(_models)]
