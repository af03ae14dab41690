"""foveal's speed, memory and accuracy beside textstat and TextDescriptives, in one run.

    python benchmarks/scoring.py --data ../shared/data --peers PEERS/bin/python

PEERS is an environment with textstat, TextDescriptives, NLTK's cmudict and spaCy's
en_core_web_sm. Each figure comes from a fresh process on one thread, and is the best of a few.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from foveal.metrics import pearson
from foveal.training.corpora.gaze import geco
from foveal.training.corpora.graded import clear
from foveal.training.corpora.pairs import onestop_articles, wikipedia_pairs
from foveal.training.readability.evaluation import markdown_table

TOOLS = [
    "foveal default",
    "TextDescriptives",
    "foveal fast",
    "textstat text_standard",
    "textstat Flesch-Kincaid",
]
ONE_THREAD = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
ONE_BY_ONE = "1,000 sentences, a call each"
REPEAT_SECONDS = 4  # runs that take less than this in all are repeated


def jobs(data):
    """Inputs by name. The book is a novel's opening, then news, to reach 100,000 words."""
    school = [item for item in clear(data) if item.split == "test"]
    articles = [article.versions[-1] for article in onestop_articles(data)]
    book = "\n\n".join([passage.text for passage in geco(data)] + articles).split(" ")
    pairs = wikipedia_pairs(data)
    return {
        "sentence": [pairs[0].harder],
        "page": [articles[0]],
        "book": [" ".join(book[:100_000])],
        "934 excerpts": [item.text for item in school],
        "10,000 sentences": [pair.harder for pair in pairs[:10_000]],
        ONE_BY_ONE: [pair.harder for pair in pairs[:1000]],
    }, [item.level for item in school]


def run(python, tool, path, *options):
    command = [python, Path(__file__).with_name("scoring_tools.py"), tool, path, *options]
    runs = []
    while len(runs) < 5 and sum(run["seconds"] for run in runs) < REPEAT_SECONDS:
        done = subprocess.run(command, env=ONE_THREAD, capture_output=True, check=True)
        runs.append(json.loads(done.stdout))
    return min(runs, key=lambda run: run["seconds"])


def whole_process(command):
    times = []
    for _ in range(5):
        start = time.perf_counter()
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
        times.append(time.perf_counter() - start)
    return min(times)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--peers", required=True, help="the Python that has the peers")
    arguments = parser.parse_args()
    inputs, levels = jobs(arguments.data)
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        path, page = Path(folder, "texts.json"), Path(folder, "page.txt")
        page.write_text(inputs["page"][0], encoding="utf-8")
        for tool in TOOLS:
            ours = tool.startswith("foveal")
            python = sys.executable if ours else arguments.peers
            row = {"tool": tool}
            for job, texts in inputs.items():
                path.write_text(json.dumps(texts), encoding="utf-8")
                result = run(python, tool, path, *["--one-by-one"] * (job == ONE_BY_ONE))
                words = sum(len(text.split()) for text in texts)
                row[job] = f"{words / result['seconds']:,.0f}"
                if job == "book":
                    megabytes = result["kb"] // 1024
                elif len(texts) == len(levels):
                    correlation = pearson(np.array(result["scores"], float), levels)
            path.write_text(json.dumps(inputs["page"]), encoding="utf-8")
            seconds = whole_process(
                [python, "-m", "foveal", "score", page, "--model", tool.split()[1]]
                if ours
                else [python, Path(__file__).with_name("scoring_tools.py"), tool, path]
            )
            rows.append(
                row
                | {
                    "page, whole process": f"{seconds:.2f} s",
                    "book, memory": f"{megabytes} MB",
                    "CLEAR, r": f"{correlation:.2f}",
                }
            )
    print("Words per CPU second, unless a unit is given:\n")
    print(markdown_table(rows))


if __name__ == "__main__":
    main()
