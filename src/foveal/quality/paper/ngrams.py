"""A 5-gram language model with interpolated absolute discounting."""

import gzip
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from foveal.text.normalize import normalize
from foveal.text.segment import segment

NGRAMS_FILE = "ngrams.tsv.gz"
ORDER = 5
START, END = "<s>", "</s>"

_DISCOUNT = 0.75
_UNSEEN_WORDS = 100_000  # the discounted share is spread over this many words, seen or not
_TOKEN = re.compile(r"[^\W_]+(?:'[^\W_]+)*")


def _tokens(sentence: str) -> list[str]:
    words = _TOKEN.findall(normalize(sentence).lower())
    return [START, *("0" if word.isdigit() else word for word in words), END]


class NgramModel:
    """Counts of runs of one to five words, as lower-case words joined by spaces."""

    def __init__(self, counts: dict[str, int]) -> None:
        self._counts = counts
        self.words = sum(n for gram, n in counts.items() if " " not in gram and gram != START)
        self._kept: dict[str, float] = {}
        for gram, count in counts.items():
            if gram != START:
                context = gram.rpartition(" ")[0]
                self._kept[context] = self._kept.get(context, 0.0) + count - _DISCOUNT

    @classmethod
    def fit(cls, texts: Iterable[str]) -> "NgramModel":
        """Count `texts`, keeping pairs seen twice or more, and longer runs seen three times."""
        sentences = [
            _tokens(text[span.start : span.end])
            for text in texts
            for span in segment(text).sentences
        ]
        counts = dict(Counter(word for words in sentences for word in words))

        def runs(size: int) -> Iterator[str]:
            for words in sentences:
                for start in range(len(words) - size + 1):
                    head = " ".join(words[start : start + size - 1])
                    if counts.get(head, 0) > 1:
                        yield f"{head} {words[start + size - 1]}"

        for size in range(2, ORDER + 1):
            counts |= {
                gram: count for gram, count in Counter(runs(size)).items() if count >= min(size, 3)
            }
        return cls(counts)

    @classmethod
    def load(cls, folder: Path) -> "NgramModel":
        """Read the counts that `save` wrote."""
        lines = gzip.decompress((folder / NGRAMS_FILE).read_bytes()).decode().splitlines()
        return cls({gram: int(count) for gram, count in (line.split("\t") for line in lines)})

    def save(self, folder: Path) -> None:
        """Write the counts into `folder`."""
        lines = "\n".join(f"{gram}\t{count}" for gram, count in sorted(self._counts.items()))
        (folder / NGRAMS_FILE).write_bytes(gzip.compress(lines.encode(), mtime=0))

    def probability(self, word: str, before: list[str]) -> float:
        """The chance of `word` after the words `before`, of which the last four count."""
        chance = 1 / _UNSEEN_WORDS
        for size in range(min(len(before), ORDER - 1) + 1):
            context = " ".join(before[len(before) - size :])
            if context not in self._kept:
                break
            total = self._counts[context] if size else self.words
            count = self._counts.get(f"{context} {word}" if size else word, 0)
            chance = (max(count - _DISCOUNT, 0) + (total - self._kept[context]) * chance) / total
        return chance

    def bits_per_word(self, sentences: Iterable[str]) -> float:
        """Mean surprisal over the words and the ends of one or more sentences."""
        bits = [
            -math.log2(self.probability(words[at], words[max(at - ORDER + 1, 0) : at]))
            for words in map(_tokens, sentences)
            for at in range(1, len(words))
        ]
        return sum(bits) / len(bits)
