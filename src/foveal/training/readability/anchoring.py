"""Tasks for ordinary text that the corpora lack: first readers, odd names, a learner's slips."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from torch import Tensor
from torch.nn import functional

from foveal.readability.features import Wording
from foveal.readability.outputs import DIFFICULTY
from foveal.text.lexicon import load_lexicon
from foveal.training.corpora.graded import Graded
from foveal.training.readability.tasks import Example, Predictions, Task, Text, cut, excerpt

_GRADE_ONE_DIFFICULTY = -1.3  # about the easiest half percent of CLEAR
_FIRST_READER_WORDS = 8
_SLIPS = [
    (r"(.)\1", r"\1"),
    (r"([aeiou])([^aeiou])$", r"\1\2\2"),
    (r"([aeiou])([aeiou])", r"\2\1"),
    (r"(?<=[aeiou])[aeiou]", ""),
    (r"(?<=.)[aeo](?=.)", "u"),
    (r"(?<=.)[ey]", "i"),
    (r"(?<=.)i", "e"),
    (r"ch?", "k"),
    (r"gh|(?<=w)h|e$", ""),
    (r"(?<=.)[^aeiou](?=[^aeiou])", ""),
    (r"$", "ed"),
    (r"$", "s"),
]


class FirstReaderTask(Task):
    """Short A1 sentences are at most grade 1. CLEAR starts at grade 3, so it cannot say so."""

    def __init__(self, sentences: Sequence[Graded], per_step: float, weight: float) -> None:
        easiest = [
            Example([cut(item.text)])
            for item in sentences
            if item.level <= 1.5 and len(item.text.split()) <= _FIRST_READER_WORDS
        ]
        super().__init__(easiest, per_step, weight)

    def forward(self, predictions: Predictions, targets: list[Any]) -> Tensor:
        return (predictions.levels[:, DIFFICULTY] - _GRADE_ONE_DIFFICULTY).relu().square().mean()


class SameLevelTask(Task):
    """Rare names, misspellings and lost punctuation slow the eye, but do not raise the level.

    In edited text a rare word is a sign of a hard subject, so a network reads any as one.
    """

    def __init__(self, items: Sequence[Graded], per_step: float, weight: float) -> None:
        texts = [cut(item.text) for item in items]
        super().__init__([Example([text]) for text in texts], per_step, weight)
        self._lexicon = load_lexicon()
        self._names = sorted(
            {
                word
                for text in texts
                for sentence in text
                for word in sentence.words[1:]
                if word.istitle() and word.isalpha() and self._lexicon.facts(word).zipf < 2.5
            }
        )

    def vary(self, example: Example, random: np.random.Generator) -> Example:
        kind = random.choice(["names", "slips", "run-on"], p=[0.42, 0.42, 0.16])
        text = excerpt(example.texts[0], 40 if kind == "run-on" else 1, random)
        if kind == "run-on":
            words = tuple(word.lower() for sentence in text for word in sentence.words)
            return Example([text, [Wording(words, (" ",) * len(words))]])
        change = self._renamed if kind == "names" and self._names else self._misspelt
        varied: Text = [
            Wording(tuple(change(word, n, random) for n, word in enumerate(s.words)), s.gaps)
            for s in text
        ]
        return Example([text, varied])

    def _renamed(self, word: str, position: int, random: np.random.Generator) -> str:
        is_name = position > 0 and len(word) > 1 and word.istitle()
        if not (is_name or word.lower() in ("he", "she", "him")) or random.random() < 0.2:
            return word
        # Halves of two names, since there are too few whole ones to be new each time.
        first, second = (self._names[n] for n in random.integers(len(self._names), size=2))
        return first[: len(first) // 2 + 1] + second[len(second) // 2 + 1 :]

    def _misspelt(self, word: str, _position: int, random: np.random.Generator) -> str:
        """Only common words, and only into non-words: anything else would be a harder word."""
        if len(word) >= 4 and self._lexicon.facts(word).zipf > 4.3 and random.random() < 0.4:
            for n in random.permutation(len(_SLIPS)):
                pattern, replacement = _SLIPS[n]
                slip = re.sub(pattern, replacement, word, count=1)
                if self._lexicon.facts(slip).zipf < 2.8:
                    return slip
        return word

    def forward(self, predictions: Predictions, targets: list[Any]) -> Tensor:
        return functional.smooth_l1_loss(
            predictions.levels[1::2], predictions.levels[0::2].detach()
        )
