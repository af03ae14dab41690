"""Turns normalised sentences into what the heads read."""

from collections.abc import Iterator
from pathlib import Path

from foveal.quality.cues import CueReader
from foveal.quality.encoder import SentenceEncoder
from foveal.quality.passage import Sentence
from foveal.quality.predicted_gaze import RATING_MODEL, GazePredictor
from foveal.quality.words import load_words

_CHUNK_SENTENCES = 2_000  # bounds the memory for a book's encoder states


class Analyser:
    """Can serve several threads. A sentence's result depends on its company only by rounding."""

    def __init__(self, folder: Path, threads: int | None = None) -> None:
        self._encoder = SentenceEncoder(folder, threads)
        self._cues = CueReader(load_words(folder))
        self._gaze = GazePredictor(RATING_MODEL, threads)

    def __call__(self, texts: list[str]) -> Iterator[Sentence]:
        for start in range(0, len(texts), _CHUNK_SENTENCES):
            chunk = texts[start : start + _CHUNK_SENTENCES]
            rows = zip(chunk, self._encoder.views(chunk), self._gaze(chunk), strict=True)
            for text, views, gaze in rows:
                yield Sentence(text, self._cues.read(text), *views, gaze)
