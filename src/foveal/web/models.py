"""The models that one server shares among its requests."""

from functools import cached_property
from pathlib import Path
from typing import Annotated

from fastapi import Depends, Request

from foveal.quality.rater import Rater
from foveal.readability.scorer import Scorer
from foveal.web.marks import MarkCache

_CACHE_SENTENCES = 20_000  # a text at the server's limit of length has about 10,000


class Models:
    """A scorer and a rater that remember sentences, so that an edit costs only what it changed."""

    def __init__(self, model: str | Path) -> None:
        self.scorer = Scorer(model, cache_sentences=_CACHE_SENTENCES)
        self.marks = MarkCache()

    @cached_property
    def rater(self) -> Rater:
        """Loaded on first use, so that it does not delay the first marks."""
        return Rater(cache_sentences=_CACHE_SENTENCES)


async def _models(request: Request) -> Models:
    models: Models = request.app.state.models
    return models


Loaded = Annotated[Models, Depends(_models)]
