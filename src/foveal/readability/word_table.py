"""A model folder's ready-made rows for common words. They save time, and change no result."""

from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save

from foveal.readability.features import Featurizer

WORD_TABLE_FILE = "words.safetensors"

_LEAST_ZIPF = 2.8  # about 30,000 words


def write_word_table(folder: Path, featurize: Featurizer) -> None:
    """Store what `featurize` makes of the common words of its lexicon."""
    lexicon = featurize.lexicon
    words = [word for word in lexicon.common_words(_LEAST_ZIPF) if lexicon.spelling(word) == word]
    rows = np.frombuffer(b"".join(map(featurize.describe, words)), np.float32)
    tensors: dict[str, np.ndarray] = {
        "words": np.frombuffer("\n".join(words).encode(), np.uint8),
        "columns": rows.reshape(len(words), -1).T.copy(),  # by column, which compresses better
    }
    (folder / WORD_TABLE_FILE).write_bytes(save(tensors))  # `save_file` would make it private


def read_word_table(folder: Path) -> dict[str, bytes]:
    """The row of each word; none for a folder that has no table."""
    if not (folder / WORD_TABLE_FILE).exists():
        return {}
    tensors = load_file(folder / WORD_TABLE_FILE)
    rows = tensors["columns"].T.copy()
    packed = rows.view(f"V{rows[0].nbytes}").ravel().tolist()
    return dict(zip(tensors["words"].tobytes().decode().split("\n"), packed, strict=True))
