"""Sentences in, the network's uncalibrated predictions out."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from foveal.manifest import reading_model
from foveal.readability.features import Featurizer, Inputs, Wording, first_indices
from foveal.readability.outputs import CHANNELS, LEVELS, NATIVE, TOTAL, gaze_measures
from foveal.readability.session import NETWORK_FILE, TOKENIZER_FILE, batches, open_session
from foveal.text.lexicon import load_lexicon


class Prediction(NamedTuple):
    """What the network says of one sentence."""

    difficulty: float
    cefr: float
    words: int
    syllables: int
    native_ms: float  # summed total time
    learner_ms: float
    gaze: np.ndarray  # [words, natives and learners, GAZE_MEASURES]


class Predictor:
    """The network of a model folder, with its tokenizer and lexicon."""

    def __init__(self, folder: Path, threads: int | None = None, device: str = "cpu") -> None:
        with reading_model(folder):
            tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))
            self.featurize = Featurizer(tokenizer, load_lexicon(folder))
            self._session = open_session(folder / NETWORK_FILE, threads, device)

    def channels(self, inputs: Inputs) -> np.ndarray:
        """The output channels of each token, as [tokens, CHANNELS]."""
        outputs = np.empty((len(inputs.pieces), CHANNELS), np.float32)
        for run in inputs.runs():
            for tokens in batches(run):
                features = inputs.features.take(inputs.token_words[tokens], axis=0)
                feed = {"pieces": inputs.pieces[tokens], "features": features}
                outputs[tokens] = self._session.run(None, feed)[0]
        return outputs

    def __call__(self, sentences: Sequence[Wording]) -> list[Prediction]:
        if not sentences:
            return []
        inputs = self.featurize(sentences)
        outputs = self.channels(inputs)
        gaze = gaze_measures(outputs[inputs.word_tokens, NATIVE.start :].reshape(-1, 2, 4), np)

        def by_sentence(windows: np.ndarray) -> np.ndarray:
            return np.add.reduceat(windows, first_indices(inputs.sentence_windows))

        levels = np.add.reduceat(
            outputs[:, LEVELS], first_indices(inputs.window_tokens), dtype=np.float64
        )
        words = by_sentence(inputs.window_words)
        levels = by_sentence(levels * (inputs.window_words / inputs.window_tokens)[:, None])
        starts = first_indices(words)
        syllables = np.add.reduceat(inputs.syllables, starts).astype(int)
        times = np.add.reduceat(gaze[:, :, TOTAL], starts, dtype=np.float64)
        columns = [*(levels / words[:, None]).T, words, syllables, *times.T]
        parts = map(gaze.__getitem__, map(slice, starts.tolist(), (starts + words).tolist()))
        return list(map(Prediction, *(column.tolist() for column in columns), parts))
