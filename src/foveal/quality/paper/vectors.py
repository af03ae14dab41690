"""Word vectors: foveal's own, or a user's file in the GloVe or word2vec format."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO, Protocol

import numpy as np
from safetensors.numpy import load_file, save_file

from foveal.errors import InputError
from foveal.quality.encoder import SentenceEncoder
from foveal.quality.passage import Floats
from foveal.text.recent import Recent
from foveal.text.tables import open_bytes

VECTORS_FILE = "vectors.safetensors"
MAX_WORDS = 400_000  # these files put frequent words first

_LONGEST_LINE = 1 << 17
_HEADER = re.compile(rb"(\d{1,9})\s+(\d{1,4})\s*")


class WordVectors(Protocol):
    """Vectors of lower-case words."""

    def knows(self, word: str) -> bool:
        """Whether the vocabulary holds `word`."""

    def __call__(self, words: Sequence[str]) -> Floats:
        """A row for each word; zeros if it has no vector."""


class EncoderVectors:
    """The rating model's topic vector of each word alone. Unknown words get one too."""

    def __init__(self, encoder: SentenceEncoder) -> None:
        self._encoder = encoder
        self._topics: Recent[str, Floats] = Recent(
            lambda words: [view.topic for view in encoder.views(words)], MAX_WORDS // 4
        )

    def knows(self, word: str) -> bool:
        return self._encoder.knows(word)

    def __call__(self, words: Sequence[str]) -> Floats:
        topics = self._topics(words)
        return np.array([topics[word] for word in words])


class TableVectors:
    """Vectors from a user's file. Where words differ only in case, the first one counts."""

    def __init__(self, words: Sequence[str], table: np.ndarray) -> None:
        self._words, self._table = words, table
        self._rows = {word: row for row, word in reversed(list(enumerate(words)))}

    @classmethod
    def read(cls, path: Path) -> "TableVectors":
        """Read the first `MAX_WORDS` vectors of a text or binary file, which may be gzipped."""
        with open_bytes(path) as file:
            entries = list(islice(_entries(path, file), MAX_WORDS))
        if not entries:
            raise InputError(f"{path} holds no word vectors")
        words = [word.decode(errors="replace").lower() for word, _ in entries]
        return cls(words, np.array([vector for _, vector in entries]))

    @classmethod
    def load(cls, folder: Path) -> "TableVectors":
        """Read what `save` wrote."""
        tensors = load_file(folder / VECTORS_FILE)
        return cls(tensors["words"].tobytes().decode().split("\n"), tensors["table"])

    def save(self, folder: Path) -> None:
        """Write the vectors into a model's folder."""
        words = np.frombuffer("\n".join(self._words).encode(), np.uint8)
        save_file({"words": words, "table": self._table}, folder / VECTORS_FILE)

    def knows(self, word: str) -> bool:
        return word in self._rows

    def __call__(self, words: Sequence[str]) -> Floats:
        rows = np.array([self._rows.get(word, -1) for word in words], int)
        return self._table[rows] * (rows >= 0)[:, None]


def _entries(path: Path, file: BinaryIO) -> Iterator[tuple[bytes, Floats]]:
    first = file.readline(_LONGEST_LINE).removeprefix(b"\xef\xbb\xbf")
    header = _HEADER.fullmatch(first)
    if header and ".bin" in (suffix.lower() for suffix in path.suffixes):
        yield from _binary_entries(path, file, int(header[1]), int(header[2]))
        return
    width = int(header[2]) if header else 0
    lines = chain([b"" if header else first], iter(lambda: file.readline(_LONGEST_LINE), b""))
    for number, line in enumerate(lines, 1):
        if cells := line.split():
            width = width or len(cells) - 1
            word = b" ".join(cells[:-width])  # a few of GloVe's words hold spaces
            try:
                vector = np.array(cells[-width:], np.float32)
            except ValueError:
                word = b""
            if not word or not np.isfinite(vector).all():
                raise InputError(
                    f"{path}, line {number}: expected a word and {width or 'its'} numbers; give a "
                    "GloVe or word2vec file (a binary one must be named .bin or .bin.gz)"
                )
            yield word, vector


def _binary_entries(
    path: Path, file: BinaryIO, count: int, width: int
) -> Iterator[tuple[bytes, Floats]]:
    for number in range(1, count + 1):
        word = b"".join(islice(iter(lambda: file.read(1) or b" ", b" "), _LONGEST_LINE))
        data = file.read(4 * width)
        if len(data) < 4 * width or not np.isfinite(vector := np.frombuffer(data, "<f4")).all():
            raise InputError(f"{path} is damaged or cut off at vector {number}; copy it again")
        yield word.replace(b"\n", b""), vector
