"""The rating model's sentence encoder, and the projections of its states."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors.numpy import load_file, save_file
from tokenizers import Tokenizer

from foveal.manifest import reading_model
from foveal.quality.passage import Floats
from foveal.readability.features import Featurizer, Wording, first_indices, wordings
from foveal.readability.session import NETWORK_FILE, TOKENIZER_FILE, batches, open_session
from foveal.text.lexicon import load_lexicon
from foveal.text.segment import segment

PROJECTIONS_FILE = "projections.safetensors"
ENCODER_FILES = (NETWORK_FILE, TOKENIZER_FILE, PROJECTIONS_FILE)

# A sentence's states are, side by side: the mean over tokens of the first layer and of the last,
# the last layer at the first word, and the mean of the last feed-forward block's hidden units.
STATE_WIDTH = 3 * 384 + 1536
TOPIC_STATES = slice(0, 2 * 384)
SHAPE_STATES = slice(384, 3 * 384)


def as_wording(sentence: str) -> Wording:
    """`sentence` as the networks take it, even if it would be split again or has no word."""
    parts = wordings(segment(sentence)) or [Wording(("0",), ("",))]
    if len(parts) == 1:
        return parts[0]
    words = tuple(word for part in parts for word in part.words)
    return Wording(words, tuple(gap for part in parts for gap in part.gaps))


class Projection(NamedTuple):
    """A linear map."""

    weights: Floats
    biases: Floats

    def __call__(self, states: Floats) -> Floats:
        return states @ self.weights + self.biases


class Views(NamedTuple):
    """The vectors of `passage.Sentence`."""

    topic: Floats
    shape: Floats
    place: Floats
    wording: Floats


class Projections(NamedTuple):
    """The maps from a sentence's states to its views."""

    topic: Projection
    shape: Projection
    place: Projection
    wording: Projection

    def __call__(self, states: Floats) -> Views:
        """The views of one sentence, or of rows of them."""
        topic = self.topic(states[..., TOPIC_STATES])
        topic /= np.linalg.norm(topic, axis=-1, keepdims=True)
        shape = self.shape(states[..., SHAPE_STATES])
        return Views(topic, shape, self.place(states), self.wording(states))

    def save(self, folder: Path) -> None:
        """Write the maps into `folder`."""
        tensors = {
            f"{view}.{part}": np.ascontiguousarray(values)
            for view, projection in self._asdict().items()
            for part, values in projection._asdict().items()
        }
        save_file(tensors, folder / PROJECTIONS_FILE)

    @classmethod
    def load(cls, folder: Path) -> "Projections":
        """Read what `save` wrote."""
        tensors = load_file(folder / PROJECTIONS_FILE)
        return cls(
            *(Projection(tensors[f"{v}.weights"], tensors[f"{v}.biases"]) for v in cls._fields)
        )


class SentenceEncoder:
    """The first four layers of MiniLM, as pretrained, in int8."""

    def __init__(self, folder: Path, threads: int | None = None) -> None:
        self._folder = folder
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))
        self._featurize = Featurizer(self._tokenizer, load_lexicon())
        self._session = open_session(folder / NETWORK_FILE, threads)

    @cached_property
    def projections(self) -> Projections:
        """Read on first use, as they are fitted to this encoder's states."""
        with reading_model(self._folder):
            return Projections.load(self._folder)

    def knows(self, word: str) -> bool:
        """Whether the vocabulary holds a lower-case word whole."""
        return self._tokenizer.token_to_id(word) is not None

    def states(self, sentences: Sequence[str]) -> Floats:
        """A row for each of one or more sentences. A long one is the mean of its windows."""
        inputs = self._featurize([as_wording(sentence) for sentence in sentences])
        starts = first_indices(inputs.window_tokens)
        windows = np.empty((len(starts), STATE_WIDTH), np.float32)
        for run in inputs.runs():
            for tokens in batches(run):
                rows = np.searchsorted(starts, tokens[:, 0])
                windows[rows] = self._session.run(None, {"pieces": inputs.pieces[tokens]})[0]
        first, counts = first_indices(inputs.sentence_windows), inputs.sentence_windows
        states = windows[first]
        for row in np.flatnonzero(counts > 1):
            states[row] = windows[first[row] : first[row] + counts[row]].mean(0)
        return states

    def views(self, sentences: Sequence[str]) -> list[Views]:
        """Projected a row at a time, as a product of matrices would round by the batch."""
        return [self.projections(row) for row in self.states(sentences)] if sentences else []
