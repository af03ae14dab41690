"""Speed and memory of the whole `foveal batch` command, on Linux.

python benchmarks/batch.py workers   # one worker against two; needs two idle cores
python benchmarks/batch.py memory    # 10,000 documents against 100,000
"""

import argparse
import os
import random
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

DATA = Path(__file__).parents[2] / "shared" / "data"
WORDS = "owls foxes children hunt watch follow quietly small brown mice rivers stories".split()


class Usage(NamedTuple):
    wall_seconds: float
    cpu_seconds: float
    peak_mb: float


def run(*arguments: object) -> Usage:
    """Run a Python process. Its peak memory counts this one's, so this one stays small."""
    start = time.perf_counter()
    pid = os.posix_spawn(sys.executable, [sys.executable, *map(str, arguments)], os.environ)
    _, status, usage = os.wait4(pid, 0)
    if status:
        sys.exit("the command failed")
    wall = time.perf_counter() - start
    return Usage(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def write_table(path: Path, texts: list[str], padding: int = 0) -> None:
    import polars as pl

    notes = [random.Random(number).randbytes(padding // 2).hex() for number in range(len(texts))]
    table = pl.DataFrame({"notes": notes, "text": texts}).with_row_index("id")
    writers = {".csv": table.write_csv, ".jsonl": table.write_ndjson}
    writers.get(path.suffix, table.write_parquet)(path)


def workers(folder: Path, options: argparse.Namespace) -> None:
    from foveal.training.corpora.graded import clear

    passages, pick = [passage.text for passage in clear(options.data)], random.Random(0)
    texts, words = [], 0
    while words < options.words:
        texts.append(pick.choice(passages))
        words += len(texts[-1].split())
    write_table(folder / "in.csv", texts)
    print(f"{len(texts):,} CLEAR passages, {words:,} words, CSV to Parquet")
    command = ["-m", "foveal", "batch", folder / "in.csv", "--model", options.model]
    one, two = (run(*command, "-o", folder / f"{n}.parquet", "--workers", n) for n in (1, 2))
    for name, usage in (("1 worker", one), ("2 workers", two)):
        print(f"{name}: {usage.wall_seconds:.1f} s, {usage.cpu_seconds:.1f} CPU s")
    print(f"speed-up: {one.wall_seconds / two.wall_seconds:.2f} times")
    rate = words / one.cpu_seconds
    print(f"{rate:,.0f} words per CPU second; a billion words: {1e9 / rate / 3600:.1f} core-hours")
    same = (folder / "1.parquet").read_bytes() == (folder / "2.parquet").read_bytes()
    print(f"outputs identical: {same}")


def write_short_documents(path: Path, count: int) -> None:
    """Three words each, beside a kilobyte of notes that would show if rows were held."""
    pick = random.Random(0)
    texts = [f"{' '.join(pick.choices(WORDS, k=3)).capitalize()}." for _ in range(count)]
    write_table(path, texts, padding=1000)


def memory(folder: Path, options: argparse.Namespace) -> None:
    from concurrent.futures import ProcessPoolExecutor

    for suffix in options.formats:
        for count in (10_000, 100_000):
            source = folder / f"in.{suffix}"
            with ProcessPoolExecutor(1) as elsewhere:
                elsewhere.submit(write_short_documents, source, count).result()
            output = folder / f"out.{suffix}"
            usage = run("-m", "foveal", "batch", source, "-o", output, "--model", options.model)
            print(
                f"{suffix}, {count:,} rows: {usage.peak_mb:.0f} MB, {usage.cpu_seconds:.1f} CPU s"
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["workers", "memory"])
    parser.add_argument("--model", default="default")
    parser.add_argument("--data", type=Path, default=DATA, help="the folder of corpora")
    parser.add_argument("--words", type=int, default=300_000, help="the size of the workers' job")
    parser.add_argument("--formats", nargs="+", default=["csv", "jsonl", "parquet"])
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        {"workers": workers, "memory": memory}[arguments.measure](Path(scratch), arguments)
