"""What the parser's measures add to other predictors, by cross-validated regression.

python benchmarks/parser_usefulness.py times   # to length and frequency, for word reading times
python benchmarks/parser_usefulness.py model   # to foveal.score, on its development data

Gains are in points of R² (R² times 100), with 95% intervals from resampling texts.
"""

import argparse
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from sklearn.linear_model import RidgeCV
from sklearn.model_selection import GroupKFold
from sklearn.preprocessing import StandardScaler

import foveal
from foveal.parsing import Token
from foveal.parsing.documents import parse_text
from foveal.parsing.parser import load_parser
from foveal.readability.outputs import GAZE_MEASURES
from foveal.readability.paper_features import FEATURE_NAMES
from foveal.text.lexicon import load_lexicon
from foveal.training.corpora import gaze, graded

DATA = Path(__file__).parents[2] / "shared" / "data"
NEED_NO_PARSER = ["sentence_length", "mean_word_length", "mean_age_of_acquisition"]


def gain(
    base: np.ndarray, extra: np.ndarray, targets: np.ndarray, texts: np.ndarray
) -> tuple[float, str]:
    """R² of `base`, and what `extra` adds. Only `extra` is shrunk, so it can do little harm."""
    design = np.column_stack([np.ones(len(base)), base])
    both = np.column_stack([targets, StandardScaler().fit_transform(extra)])
    without, with_extra = np.empty((2, len(targets)))
    for train, test in GroupKFold(min(10, len(set(texts)))).split(design, groups=texts):
        left = both - design @ np.linalg.lstsq(design[train], both[train])[0]
        ridge = RidgeCV(np.logspace(0, 6, 7), fit_intercept=False).fit(
            left[train, 1:], left[train, 0]
        )
        without[test] = left[test, 0]
        with_extra[test] = left[test, 0] - ridge.predict(left[test, 1:])
    _, text_of = np.unique(texts, return_inverse=True)
    saved = np.bincount(text_of, without**2 - with_extra**2)
    total = np.bincount(text_of, (targets - targets.mean()) ** 2)
    draws = np.random.default_rng(0).integers(len(total), size=(1000, len(total)))
    low, high = 100 * np.quantile(saved[draws].sum(1) / total[draws].sum(1), [0.025, 0.975])
    r2 = 100 * (1 - (without**2).sum() / total.sum())
    return r2, f"{100 * saved.sum() / total.sum():+.2f} ({low:+.2f} to {high:+.2f})"


def inner_words(passage: gaze.GazePassage) -> Iterator[tuple[int, Token, Token, np.ndarray]]:
    """Offset, word, the word before, and gaze, for words within a sentence with no punctuation."""
    offsets = np.cumsum([0, *(len(token) + 1 for token in passage.tokens)]).tolist()
    rows = {
        (offsets[n], token): row
        for n, (token, row) in enumerate(zip(passage.tokens, passage.measures, strict=True))
    }
    for _, start, parse in parse_text(passage.text, load_parser()):
        for before, word in zip(parse.words, parse.words[1:-1], strict=False):
            if (row := rows.get((start + word.start, word.text))) is not None:
                yield start + word.start, word, before, row


def parser_measures(words: Sequence[tuple[Token, Token]], *names: str) -> np.ndarray:
    return np.array([[getattr(word, name) for word in pair for name in names] for pair in words])


def reading_times(data: Path) -> None:
    """The baseline is quadratic in the length and frequency of a word, and of the one before."""
    facts = load_lexicon().facts
    for passages in (gaze.ucl(data), gaze.geco(data)):
        rows = [
            (p.key, (word, before), ms) for p in passages for _, word, before, ms in inner_words(p)
        ]
        texts, words, times = (
            np.array([r[0] for r in rows]),
            [r[1] for r in rows],
            np.array([r[2] for r in rows], float),
        )
        length, zipf = (
            np.array([[getattr(facts(w.text), name) for w in pair] for pair in words])
            for name in ("letters", "zipf")
        )
        base = np.column_stack([length, zipf, length**2, zipf**2, length * zipf])
        extras = {
            "surprisal": parser_measures(words, "surprisal"),
            "its two parts and ambiguity": parser_measures(
                words, "syntactic_surprisal", "lexical_surprisal", "ambiguity"
            ),
        }
        for measure, targets in zip(GAZE_MEASURES[:3], times.T, strict=False):
            if (known := np.isfinite(targets)).any():
                design = np.column_stack([extras["surprisal"], base, np.ones(len(base))])
                slope = np.linalg.lstsq(design[known], targets[known])[0][0]
                print(
                    f"{passages[0].corpus} {measure}: {known.sum():,} words, {slope:.2f} ms a bit"
                )
                for name, extra in extras.items():
                    r2, added = gain(base[known], extra[known], targets[known], texts[known])
                    print(f"  R² {r2:.1f}, and {name}: {added}")


def shipped_model(data: Path) -> None:
    """The baseline is the model's own output, rescaled."""
    for corpus, output in ((graded.clear, "difficulty"), (graded.cefr_sp, "cefr_value")):
        items = [item for item in corpus(data) if item.split == "dev"]
        foveal.score("Load the model."), foveal.parse("Load the grammar.")
        start = time.process_time()
        scores = [getattr(doc, output) for doc in foveal.score_many(item.text for item in items)]
        middle = time.process_time()
        items = [item for item, score in zip(items, scores, strict=True) if score is not None]
        parses = (parse_text(item.text, load_parser()) for item in items)
        features = [
            [list(foveal.sentence_features(s.parse).values()) for s in text] for text in parses
        ]
        cost = (time.process_time() - middle) / (middle - start)
        base = np.array([[score] for score in scores if score is not None])
        means = np.array([np.mean(rows, axis=0) for rows in features])
        levels, texts = np.array([item.level for item in items]), np.arange(len(items))
        plain = np.isin(FEATURE_NAMES, NEED_NO_PARSER)
        r2, added = gain(base, means, levels, texts)
        print(f"{items[0].corpus}: {len(items):,} texts, R² {r2:.1f}, and the 33 features: {added}")
        r2, added = gain(np.hstack([base, means[:, plain]]), means[:, ~plain], levels, texts)
        print(f"  with the 3 that need no parser, R² {r2:.1f}, and the other 30: {added}")
        print(f"  the features take {cost:.1f} times as long as scoring")
    for corpus in (gaze.geco, gaze.zuco, gaze.ucl):
        rows = []
        for passage in (passage for passage in corpus(data) if passage.split == "dev"):
            scored = {word.start: word.native for word in foveal.score(passage.text).words}
            rows += [
                (passage.key, (word, before), scored[start], ms)
                for start, word, before, ms in inner_words(passage)
                if scored.get(start)
            ]
        extra = parser_measures(
            [r[1] for r in rows], "syntactic_surprisal", "lexical_surprisal", "ambiguity"
        )
        base = np.array([[getattr(r[2], measure) for measure in GAZE_MEASURES] for r in rows])
        texts, times = np.array([r[0] for r in rows]), np.array([r[3] for r in rows], float)
        for measure, targets in zip(GAZE_MEASURES[:3], times.T, strict=False):
            if (known := np.isfinite(targets)).any():
                r2, added = gain(base[known], extra[known], targets[known], texts[known])
                print(f"{corpus.__name__} {measure}: R² {r2:.1f}, and the parser: {added}")


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("question", choices=["times", "model"])
    options.add_argument("--data", type=Path, default=DATA)
    arguments = options.parse_args()
    (reading_times if arguments.question == "times" else shipped_model)(arguments.data)
