"""Turns normalised sentences into what the heads read, remembering recent ones."""

import threading
from collections import OrderedDict
from collections.abc import Iterable
from pathlib import Path

from foveal.quality.cues import CueReader
from foveal.quality.encoder import SentenceEncoder, as_wording
from foveal.quality.passage import Sentence
from foveal.quality.predicted_gaze import GazePredictor
from foveal.quality.words import load_words

_CHUNK_SENTENCES = 2_000  # bounds the memory for a book's encoder states


class Analyser:
    """Can serve several threads. A sentence's result never depends on its company."""

    def __init__(self, folder: Path, threads: int | None = None, cache_sentences: int = 0) -> None:
        self._encoder = SentenceEncoder(folder, threads)
        self._cues = CueReader(load_words(folder))
        self._gaze = GazePredictor(threads)
        self._cache: OrderedDict[str, Sentence] = OrderedDict()
        self._cache_sentences = cache_sentences
        self._lock = threading.Lock()

    def __call__(self, texts: Iterable[str]) -> dict[str, Sentence]:
        wanted = set(texts)
        with self._lock:
            known = {text: self._cache[text] for text in wanted if text in self._cache}
        new = sorted(wanted - known.keys(), key=len)
        for start in range(0, len(new), _CHUNK_SENTENCES):
            chunk = new[start : start + _CHUNK_SENTENCES]
            wordings = [as_wording(text) for text in chunk]
            rows = zip(chunk, self._encoder.views(wordings), self._gaze(wordings), strict=True)
            for text, views, gaze in rows:
                known[text] = Sentence(text, self._cues.read(text), *views, gaze)
        with self._lock:
            for text in known if self._cache_sentences else ():
                self._cache[text] = known[text]
                self._cache.move_to_end(text)
            while len(self._cache) > self._cache_sentences:
                self._cache.popitem(last=False)
        return known
