"""The parser's accuracy, speed and memory on GUM, beside Roark's C parser if you have it. Linux.

python benchmarks/parser.py
python benchmarks/parser.py --tdparse PATH/tdparse --tdparse-model PATH/model
python benchmarks/parser.py --split dev --beams 20 100 300 1000

Each parser runs in a process of its own, on gold tokens. Its speed leaves out the time to start,
which is measured on a one-word input and given apart. All times are CPU seconds.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from foveal.parsing.parser import DEFAULT_BEAM, Parser
from foveal.parsing.trees import Tree, read_trees
from foveal.training.corpora.treebanks import gum
from foveal.training.parser.evaluation import score_trees, sentence_of

DATA = Path(__file__).parents[2] / "shared" / "data"
# A child's peak memory starts from its parent's, so a small process in between does the measuring.
MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stderr=subprocess.DEVNULL)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, file=sys.stderr)
"""


class Run(NamedTuple):
    seconds: float
    peak_mb: float
    output: str


def run(command: list[str], text: str) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "sentences.txt"
        path.write_text(text, encoding="utf-8")
        done = subprocess.run(
            [sys.executable, "-c", MEASURE, *command, str(path)],
            capture_output=True,
            encoding="utf-8",
            check=True,
            env=os.environ | {"OMP_NUM_THREADS": "1"},
        )
    seconds, peak_mb = map(float, done.stderr.split())
    return Run(seconds, peak_mb, done.stdout)


def report(name: str, command: list[str], gold: list[Tree], repeats: int) -> float:
    """Print a row, and return the speed. A tree that lacks some tokens is not scored."""
    text = "".join(f"{sentence_of(tree)}\n" for tree in gold)
    start = min(run(command, "Yes\n").seconds for _ in range(3))
    whole = min(run(command, text) for _ in range(repeats))
    lines = [line[line.find("(") :] for line in whole.output.splitlines()]
    pairs = [
        (tree, found)
        for tree, line in zip(gold, lines, strict=True)
        for found in read_trees(line)
        if len(found.tagged_words()) == len(tree.tagged_words())
    ]
    scores = score_trees(pairs)
    speed = len(text.split()) / (whole.seconds - start)
    print(
        f"{name:18}{len(pairs):10}{scores.f1:6.1f}{scores.tagging:6.1f}{speed:10,.0f}"
        f"{start:9.2f}{whole.peak_mb:6.0f}"
    )
    return speed


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--data", type=Path, default=DATA)
    options.add_argument("--split", choices=["dev", "test"], default="test")
    options.add_argument("--beams", type=int, nargs="+", default=[DEFAULT_BEAM])
    options.add_argument("--repeats", type=int, default=2)
    options.add_argument("--tdparse", help="the C program's binary")
    options.add_argument("--tdparse-model", help="a model made by its tdptrain")
    arguments = options.parse_args()
    if bool(arguments.tdparse) != bool(arguments.tdparse_model):
        options.error("--tdparse and --tdparse-model go together")
    Parser()  # fill the cache of compiled code
    gold = gum(arguments.data, arguments.split)
    print(f"{'':18}{'sentences':>10}{'F1':>6}{'tags':>6}{'tokens/s':>10}{'start s':>9}{'MB':>6}")
    ours = [sys.executable, "-m", "foveal", "parse", "--tokenized", "--format", "brackets"]
    speeds = {
        beam: report(f"foveal, beam {beam}", [*ours, "--beam", str(beam)], gold, arguments.repeats)
        for beam in arguments.beams
    }
    if arguments.tdparse:
        theirs = report(
            "tdparse", [arguments.tdparse, arguments.tdparse_model], gold, arguments.repeats
        )
        for beam, speed in speeds.items():
            print(f"beam {beam}: {speed / theirs:.1f} times as fast")


if __name__ == "__main__":
    main()
