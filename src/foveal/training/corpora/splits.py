"""Fixed splits that depend on nothing but a text's own identity, and guards against leaks."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Literal

from foveal.text.normalize import normalize

Split = Literal["train", "dev", "test"]

_SHINGLE_WORDS = 5


def split_of(key: str, dev: float = 0.1, test: float = 0.2) -> Split:
    """The split of the item with this key; `dev` and `test` are the expected shares."""
    position = int.from_bytes(hashlib.sha256(key.encode()).digest()[:8]) / 2**64
    return "test" if position < test else "dev" if position < test + dev else "train"


def wording(text: str) -> str:
    """The letters and digits of `text` in lower case: equal for copies set differently."""
    return " ".join(re.findall(r"[^\W_]+", normalize(text).lower()))


def _shingles(text: str) -> set[int]:
    words = wording(text).split()
    starts = range(max(len(words) - _SHINGLE_WORDS, 0) + 1)
    return {hash(tuple(words[start : start + _SHINGLE_WORDS])) for start in starts}


class Overlap:
    """Finds near-duplicates: texts that share half of the shorter one's runs of five words."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._sizes: list[int] = []
        self._holders: defaultdict[int, list[int]] = defaultdict(list)
        for number, text in enumerate(texts):
            shingles = _shingles(text)
            self._sizes.append(len(shingles))
            for shingle in shingles:
                self._holders[shingle].append(number)

    def matches(self, text: str) -> list[int]:
        """The positions of the indexed texts that `text` nearly repeats, contains or is part of."""
        shingles = _shingles(text)
        shared = Counter(n for shingle in shingles for n in self._holders.get(shingle, ()))
        # A stock phrase inside a long text does not make that text a copy.
        return sorted(
            number
            for number, count in shared.items()
            if 2 * count >= min(len(shingles), self._sizes[number])
            and (count >= 4 or 2 * count >= max(len(shingles), self._sizes[number]))
        )


def distinct(texts: Sequence[str]) -> list[int]:
    """The positions of the texts that are no near-duplicate of an earlier one."""
    overlap = Overlap(texts)
    return [n for n, text in enumerate(texts) if min(overlap.matches(text), default=n) >= n]
