"""The shipped models' accuracy beside Flesch-Kincaid and word length.

python benchmarks/accuracy.py --data ../shared/data
"""

import argparse
from pathlib import Path

from foveal.readability.scorer import Scorer
from foveal.training.readability.data import load_corpora
from foveal.training.readability.evaluation import evaluate, markdown_table


def accuracy_table(corpora, models, split):
    results = [[r.values() for r in evaluate(Scorer(model), corpora, split)] for model in models]
    return markdown_table(
        [
            {key: row[0][key] for key in ("measure", "items", "baseline")}
            | {f"`{model}`": own["model"] for model, own in zip(models, row, strict=True)}
            for row in zip(*results, strict=True)
        ]
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--models", nargs="+", default=["default", "fast"])
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    arguments = parser.parse_args()
    print(accuracy_table(load_corpora(arguments.data), arguments.models, arguments.split))
