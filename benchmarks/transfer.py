"""Does the model carry over to kinds of text that it never saw, and what does gaze add?

Trains small models with whole corpora held out, with and without the gaze tasks, and measures
them on those corpora and on the rest. Finished runs in the output folder are reused.

    python benchmarks/transfer.py --data ../shared/data -o build/transfer
"""

import argparse
import sys
from pathlib import Path

import numpy as np

from foveal.manifest import MANIFEST
from foveal.readability.scorer import Scorer
from foveal.training.corpora.gaze import GazePassage
from foveal.training.readability.data import Corpora, hold_out, load_corpora
from foveal.training.readability.evaluation import evaluate, markdown_table
from foveal.training.readability.pipeline import train_default
from foveal.training.readability.settings import Settings

HELD_OUT = ("childrens_books", "cambridge_exams", "onestopenglish", "readme_pp")
RESAMPLES = 1000


def mean_over_seeds(results, items=slice(None)):
    return np.mean([r.statistic(r.model[items], r.truth[items]) for r in results])


def row(with_gaze, without):
    """One measure, with a 95% interval for the difference, from resampling its texts."""
    first = with_gaze[0].values()
    draws = np.random.default_rng(0).integers(first["items"], size=(RESAMPLES, first["items"]))
    gains = [mean_over_seeds(with_gaze, items) - mean_over_seeds(without, items) for items in draws]
    low, high = np.quantile(gains, [0.025, 0.975])
    with_value, without_value = mean_over_seeds(with_gaze), mean_over_seeds(without)
    return {key: first[key] for key in ("measure", "items", "baseline")} | {
        "with gaze": f"{with_value:.3f}",
        "without": f"{without_value:.3f}",
        "difference": f"{with_value - without_value:+.3f} ({low:+.3f} to {high:+.3f})",
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--epochs", type=float, default=1)
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    arguments = parser.parse_args()

    scorers = {True: [], False: []}
    for seed in range(arguments.seeds):
        for gaze, trained in scorers.items():
            folder = arguments.output / f"{'with' if gaze else 'without'}-gaze-{seed}"
            if not (folder / MANIFEST).exists():
                settings = Settings(
                    arguments.data, arguments.epochs, seed, hold_out=HELD_OUT, gaze_tasks=gaze
                )
                train_default(settings, folder, lambda line: print(line, file=sys.stderr))
            trained.append(Scorer(folder))

    kept, held = hold_out(load_corpora(arguments.data), HELD_OUT)
    medicine = [item for item in held.items["readme_pp"] if item.source in ("Medical", "Health")]
    seen = {n: items for n, items in kept.items.items() if not isinstance(items[0], GazePassage)}
    for title, corpora, splits in (
        ("Held out", held, [arguments.split]),
        ("Held out, all splits", Corpora({"medicine": medicine}), ["train", "dev", "test"]),
        ("Trained on", Corpora(seen), [arguments.split]),
    ):
        with_gaze, without = (
            zip(*(evaluate(scorer, corpora, *splits) for scorer in trained), strict=True)
            for trained in scorers.values()
        )
        rows = [
            row(a, b) for a, b in zip(with_gaze, without, strict=True) if a[0].baseline is not None
        ]
        print(f"{title}:\n\n{markdown_table(rows)}\n")


if __name__ == "__main__":
    main()
