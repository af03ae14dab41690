"""Tasks for ordinary text that the corpora lack: first readers, odd names, a learner's slips."""

import re
from collections.abc import Callable, Sequence
from itertools import product
from string import ascii_lowercase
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
_SPEAKERS = "Q A Teacher Narrator Interviewer Doctor Mum Tom Anna Ben Maria John".split()
_SOUNDED_OUT = re.compile(r"[b-df-hj-npr-tvwz][aeiou][bdgmnptx]")  # "pup", "cod", "Tig"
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


def _is_person(word: str, position: int) -> bool:
    is_name = position > 0 and len(word) > 1 and word.istitle()
    return is_name or word.lower() in ("he", "she", "him")


def _changed(text: Text, change: Callable[[str, int], str]) -> Text:
    """`text` with `change` applied to each word and its position."""
    return [Wording(tuple(map(change, s.words, range(len(s.words)))), s.gaps) for s in text]


class FirstReaderTask(Task):
    """Short A1 sentences are at most grade 1. CLEAR starts at grade 3, so it cannot say so.

    Books that teach phonics choose words and names by their sounds, however rare they are.
    """

    def __init__(self, sentences: Sequence[Graded], per_step: float, weight: float) -> None:
        easiest = [
            Example([cut(item.text)])
            for item in sentences
            if item.level <= 1.5 and len(item.text.split()) <= _FIRST_READER_WORDS
        ]
        super().__init__(easiest, per_step, weight)
        self._facts = load_lexicon().facts
        letters = map("".join, product(ascii_lowercase, repeat=3))
        self._names = list(filter(_SOUNDED_OUT.fullmatch, letters))
        self._things = [word for word in self._names if self._is_thing(word)]

    def _is_thing(self, word: str) -> bool:
        facts = self._facts(word)
        return facts.concreteness > 4.2 and facts.age_of_acquisition < 7.5

    def vary(self, example: Example, random: np.random.Generator) -> Example:
        if random.random() < 0.4:
            return example

        def sounded_out(word: str, position: int) -> str:
            if _is_person(word, position):
                return str(random.choice(self._names)).title()
            is_thing = word.islower() and self._is_thing(word)
            return str(random.choice(self._things)) if is_thing else word

        return Example([_changed(example.texts[0], sounded_out)])

    def forward(self, predictions: Predictions, targets: list[Any]) -> Tensor:
        return (predictions.levels[:, DIFFICULTY] - _GRADE_ONE_DIFFICULTY).relu().square().mean()


class SameLevelTask(Task):
    """Rare names, misspellings, labels and lost punctuation slow the eye, but raise no level.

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
        kind = random.choice(["names", "slips", "run-on", "labels"], p=[0.33, 0.33, 0.12, 0.22])
        text = excerpt(example.texts[0], 40 if kind == "run-on" else 1, random)
        if kind == "run-on":
            words = tuple(word.lower() for sentence in text for word in sentence.words)
            return Example([text, [Wording(words, (" ",) * len(words))]])
        if kind == "labels":
            return Example([text, [self._labelled(sentence, random) for sentence in text]])
        change = self._renamed if kind == "names" and self._names else self._misspelt
        return Example([text, _changed(text, lambda word, n: change(word, n, random))])

    def _labelled(self, sentence: Wording, random: np.random.Generator) -> Wording:
        """With a list marker, a speaker, a time or the number of a reference."""
        small, large = (str(random.integers(1, most)) for most in (10, 60))
        time = ":".join(f"{n:02}" for n in random.integers([2, 60, 60])[random.integers(2) :])
        speaker = str(random.choice(_SPEAKERS + self._names[:: len(self._names) // 30 + 1]))
        speaker = speaker.upper() if random.random() < 0.5 else speaker
        labels = [
            [(random.choice([small, large]), random.choice([". ", ") "]))],
            [(random.choice(["a", "b", "c", "d", "A", "B", "C", "ii", "iv"]), ") ")],
            [(speaker, ": ")],
            [(time, random.choice(["] ", " "])), (speaker, ": ")],
            [(time, "] "), ("Speaker", " "), (small, ": ")],
            [(time, " ")],
            [],
        ]
        if label := labels[random.integers(len(labels))]:
            words, gaps = (tuple(map(str, column)) for column in zip(*label, strict=True))
            return Wording(words + sentence.words, gaps + sentence.gaps)
        gaps = (*sentence.gaps[:-1], " [", "]" + sentence.gaps[-1])
        return Wording((*sentence.words, large), gaps)

    def _renamed(self, word: str, position: int, random: np.random.Generator) -> str:
        if not _is_person(word, position) or random.random() < 0.2:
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
