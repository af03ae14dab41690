"""Sentences in, the network's uncalibrated predictions out."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from foveal.manifest import reading_model
from foveal.readability.features import (
    SYLLABLES,
    Featurizer,
    Inputs,
    Wording,
    first_indices,
    windows,
)
from foveal.readability.outputs import CHANNELS, LEVELS, NATIVE, RAW_TOTALS, gaze_measures, total_ms
from foveal.readability.session import NETWORK_FILE, TOKENIZER_FILE, batches, open_session
from foveal.readability.word_table import read_word_table
from foveal.text.lexicon import load_lexicon

ROWS_INPUT = "rows"  # the one input of a network that reads words; the others read tokens

# How many words to take at once: for a network that reads words, few enough to stay in the CPU's
# cache, and for one that reads tokens, enough to fill a batch of each sentence length.
_GROUP_WORDS = {True: 1_000, False: 20_000}


class Prediction(NamedTuple):
    """What the network says of one sentence."""

    difficulty: float
    cefr: float
    words: int
    syllables: int
    native_ms: float  # summed total time
    learner_ms: float
    channels: np.ndarray  # [words, CHANNELS]


def gaze_of(predictions: Sequence[Prediction]) -> np.ndarray:
    """[words, natives and learners, GAZE_MEASURES] of these sentences."""
    raw = np.concatenate([prediction.channels for prediction in predictions])[:, NATIVE.start :]
    measures: np.ndarray = gaze_measures(raw.reshape(-1, 2, 4), np)
    return measures


class Predictor:
    """The network of a model folder, with its tokenizer and lexicon."""

    def __init__(self, folder: Path, threads: int | None = None, device: str = "cpu") -> None:
        with reading_model(folder):
            tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))
            self.featurize = Featurizer(tokenizer, load_lexicon(folder), read_word_table(folder))
            self._session = open_session(folder / NETWORK_FILE, threads, device)
        self._device = device
        self._reads_words = self._session.get_inputs()[0].name == ROWS_INPUT
        self.group_words = _GROUP_WORDS[self._reads_words]

    def channels(self, inputs: Inputs) -> np.ndarray:
        """The output of a network that reads tokens, as [tokens, CHANNELS]."""
        outputs = np.empty((len(inputs.pieces), CHANNELS), np.float32)
        for run in inputs.runs():
            for tokens in batches(run, self._device):
                features = inputs.features.take(inputs.token_words[tokens], axis=0)
                feed = {"pieces": inputs.pieces[tokens], "features": features}
                outputs[tokens] = self._session.run(None, feed)[0]
        return outputs

    def _by_word(self, parts: list[Wording]) -> tuple[np.ndarray, np.ndarray]:
        """The `Featurizer.rows` of these windows, and the output channels of each word."""
        if self._reads_words:
            rows = self.featurize.rows(parts)
            return rows, self._session.run(["channels"], {ROWS_INPUT: rows})[0]
        inputs = self.featurize(parts)
        tokens, counts = self.channels(inputs), inputs.window_tokens
        levels = np.add.reduceat(tokens[:, LEVELS], first_indices(counts), dtype=np.float64)
        channels = tokens[inputs.word_tokens]
        channels[:, LEVELS] = (levels / counts[:, None]).repeat(inputs.window_words, 0)
        return inputs.rows, channels

    def __call__(self, sentences: Sequence[Wording]) -> list[Prediction]:
        if not sentences:
            return []
        bounds = [0, *accumulate([len(sentence.words) for sentence in sentences])]
        channels = np.empty((bounds[-1], CHANNELS), np.float32)
        summed = np.empty((bounds[-1], 5))  # two levels, syllables and two total times
        stop = 0
        for parts in _groups(sentences, 2 * self.group_words):
            rows, outputs = self._by_word(parts)
            start, stop = stop, stop + len(rows)
            channels[start:stop] = outputs
            totals = total_ms(outputs[:, RAW_TOTALS], np)
            columns = outputs[:, LEVELS], rows[:, SYLLABLES, None], totals
            np.concatenate(columns, 1, out=summed[start:stop])
        sums = np.add.reduceat(summed, bounds[:-1]).tolist()
        predictions = []
        for (start, stop), own in zip(pairwise(bounds), sums, strict=True):
            difficulty, cefr, syllables, native_ms, learner_ms = own
            words = stop - start
            means = difficulty / words, cefr / words
            predictions.append(
                Prediction(
                    *means, words, int(syllables), native_ms, learner_ms, channels[start:stop]
                )
            )
        return predictions


def _groups(sentences: Sequence[Wording], size: int) -> Iterator[list[Wording]]:
    """The windows of `sentences`, about `size` words at a time."""
    group: list[Wording] = []
    words = 0
    for sentence in sentences:
        for window in windows(sentence):
            if words >= size:
                yield group
                group, words = [], 0
            group.append(window)
            words += len(window.words)
    yield group
