"""Keeps costly results for sentences on disk, so that a run can stop and go on."""

import hashlib
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file

from foveal.drafts import replacing

_CHUNK_SENTENCES = 10_000


def cached_rows(
    folder: Path,
    sentences: Sequence[str],
    compute: Callable[[Sequence[str]], np.ndarray],
    log: Callable[[str], None],
) -> np.ndarray:
    """A float16 row for each sentence, computing only those that `folder` lacks."""
    folder.mkdir(parents=True, exist_ok=True)
    keys = [int.from_bytes(hashlib.sha256(text.encode()).digest()[:7]) for text in sentences]
    found: dict[int, np.ndarray] = {}
    for path in folder.glob("*.safetensors"):
        chunk = load_file(path)
        found.update(zip(chunk["keys"].tolist(), chunk["rows"], strict=True))
    missing = [at for at, key in enumerate(keys) if key not in found]
    for start in range(0, len(missing), _CHUNK_SENTENCES):
        log(f"{folder.name}: {start:,} of {len(missing):,} sentences")
        part = missing[start : start + _CHUNK_SENTENCES]
        rows = np.ascontiguousarray(compute([sentences[at] for at in part]), np.float16)
        with replacing(folder / f"{keys[part[0]]}.safetensors") as draft:
            save_file({"keys": np.array([keys[at] for at in part]), "rows": rows}, draft)
        found.update(zip((keys[at] for at in part), rows, strict=True))
    return np.array([found[key] for key in keys])
