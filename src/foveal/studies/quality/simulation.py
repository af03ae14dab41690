"""Simulated readers, to test the study and try the file formats. Their figures are no results."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from foveal.quality.rubric import HIGHEST, LOWEST, PROPERTIES


def simulate_lab(
    texts: Sequence[str], folder: Path, readers: int = 20, effect: float = 1.0, seed: int = 0
) -> None:
    """Write `texts/`, `ratings.csv` and `fixations.csv` for readers who each read every text.

    A rating is the text's merit plus the reader's leniency, the trouble that this reader had with
    this text, and noise. Trouble slows the eyes in proportion to `effect`; at 0, gaze says nothing
    of any rating.
    """
    random = np.random.default_rng(seed)
    names = [f"text{number:02}" for number in range(1, len(texts) + 1)]
    (folder / "texts").mkdir(parents=True, exist_ok=True)
    for name, text in zip(names, texts, strict=True):
        (folder / "texts" / f"{name}.txt").write_text(text, encoding="utf-8")
    merits = random.normal(2.6, 0.5, len(texts))
    ratings, fixations = [], []
    for reader in (f"simulated{number:02}" for number in range(1, readers + 1)):
        leniency, pace = random.normal(0, [0.2, 0.3])
        for trial, at in enumerate(random.permutation(len(texts)), 1):
            trouble = random.normal()
            grades = merits[at] + leniency - 0.7 * trouble + random.normal(0, 0.3, len(PROPERTIES))
            grades = grades.round().clip(LOWEST, HIGHEST).astype(int).tolist()
            correct = int(random.choice(3, p=[0.12, 0.43, 0.45]))
            ratings.append((reader, names[at], *grades, correct))
            words = texts[at].split()
            fixations += [
                (reader, trial, word + 1, words[word], duration_ms)
                for word, duration_ms in _scanpath(len(words), pace + effect * trouble, random)
            ]
    tables: dict[str, tuple[list[Any], list[str]]] = {
        "ratings": (ratings, ["reader", "text", *PROPERTIES, "comprehension"]),
        "fixations": (fixations, ["reader", "trial", "area", "label", "duration_ms"]),
    }
    for name, (rows, columns) in tables.items():
        pl.DataFrame(rows, columns, orient="row").write_csv(folder / f"{name}.csv")


def _scanpath(words: int, effort: float, random: np.random.Generator) -> Iterator[tuple[int, int]]:
    """Each fixation's word and duration. Effort means more and longer fixations."""
    odds = np.array([0.25, 0.3, 1.0, 0.4]) * np.exp(
        np.clip(effort, -3, 3) * np.array([0.2, 0.2, 0, -0.3])
    )
    steps = random.choice([-1, 0, 1, 2], 10 * words, p=odds / odds.sum())
    durations = random.lognormal(5.3 + 0.08 * effort, 0.3, len(steps))
    word = 0
    for step, duration in zip(steps.tolist(), durations.tolist(), strict=True):
        if word >= words:
            return
        yield word, round(duration)
        word = max(word + step, 0)
