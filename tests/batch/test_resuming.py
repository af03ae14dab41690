"""Runs that are stopped, doubled or spread over processes give the output of one plain run."""

import multiprocessing
import os
import random
import signal
import subprocess
import sys

import pytest

from foveal.batch import score_corpus
from foveal.errors import InputError

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and resource limits")


def stop_at(rows):
    def stop(done, total):
        if done >= rows:
            raise KeyboardInterrupt

    return stop


def test_two_workers(corpus, tmp_path):
    source, wanted = corpus
    seen = []
    score_corpus(source, tmp_path / "out.csv", workers=2, on_progress=lambda *at: seen.append(at))
    assert (tmp_path / "out.csv").read_bytes() == wanted
    assert seen == sorted(seen) and seen[-1] == (1100, 1100)


@posix_only
def test_a_killed_run_resumes_and_leaves_no_worker(corpus, tmp_path):
    source, wanted = corpus
    output = tmp_path / "out.csv"
    script = (
        "import os, sys; from foveal.batch import score_corpus;"
        "score_corpus(*sys.argv[1:], workers=2, on_progress=lambda done, _:"
        " done > 300 and os.kill(os.getpid(), 9))"
    )
    # The workers share the pipes, so this returns only when they are gone too.
    killed = subprocess.run(
        [sys.executable, "-c", script, source, output], capture_output=True, timeout=300
    )
    assert killed.returncode == -signal.SIGKILL
    assert [path.name for path in tmp_path.iterdir()] == ["out.csv.partial"]
    assert 300 < score_corpus(source, output).resumed < 1100
    assert output.read_bytes() == wanted
    assert list(tmp_path.iterdir()) == [output]


@posix_only
def test_ctrl_c_does_not_reach_a_worker_that_is_starting(corpus, tmp_path, monkeypatch):
    start = multiprocessing.context.SpawnProcess.start

    def start_and_interrupt(worker):
        start(worker)
        os.kill(worker.pid, signal.SIGINT)

    monkeypatch.setattr(multiprocessing.context.SpawnProcess, "start", start_and_interrupt)
    assert score_corpus(corpus[0], tmp_path / "out.csv", workers=2).written == 1100


def test_a_killed_worker_is_reported(tmp_path):
    before = set(multiprocessing.active_children())

    def kill_workers(done, total):
        for worker in set(multiprocessing.active_children()) - before:
            worker.kill()
            worker.join()

    source = tmp_path / "in.csv"
    source.write_text("id,text\n" + "".join(f"{n},\n" for n in range(5000)))
    with pytest.raises(InputError, match="a worker was killed"):
        score_corpus(source, tmp_path / "out.csv", workers=2, on_progress=kill_workers)


@posix_only
@pytest.mark.parametrize(
    ("room", "suffix"), [(40_000, ".csv"), (400_000, ".csv"), (400_000, ".parquet")]
)
def test_a_full_disk_loses_no_work(tmp_path, room, suffix):
    """The smaller disk fills while scores are stored, and the larger while rows are written."""
    source, output, plain = tmp_path / "in.csv", tmp_path / f"out{suffix}", tmp_path / f"a{suffix}"
    rows = (f"{random.Random(n).randbytes(500).hex()},{'*' * (n % 7)}\n" for n in range(1100))
    source.write_text("id,text\n1,Owls hunt.\n" + "".join(rows))
    script = (
        f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room}));"
        "from foveal.cli.main import main; main()"
    )
    command = [sys.executable, "-B", "-c", script, "batch", source, "-o", output]
    full = subprocess.run(command, capture_output=True, text=True)
    assert (full.returncode, full.stderr.count("\n")) == (2, 1), full.stderr
    assert "again to resume" in full.stderr
    assert not output.exists()
    assert score_corpus(source, output).resumed > 0
    score_corpus(source, plain)
    assert output.read_bytes() == plain.read_bytes()


def test_scores_of_a_changed_input_are_not_reused(corpus, tmp_path):
    source, output = tmp_path / "in.csv", tmp_path / "out.csv"
    source.write_text(corpus[0].read_text().replace("Owls hunt", "Ibex roam", 1))
    output.write_text("an earlier result")
    with pytest.raises(KeyboardInterrupt):
        score_corpus(source, output, on_progress=stop_at(500))
    assert output.read_text() == "an earlier result"
    source.write_text(corpus[0].read_text())
    assert score_corpus(source, output).resumed == 256
    assert output.read_bytes() == corpus[1]


def test_a_second_run_to_the_same_output_is_refused(corpus, tmp_path):
    def run_again(done, total):
        with pytest.raises(InputError, match="another run"):
            score_corpus(corpus[0], tmp_path / "out.csv")
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        score_corpus(corpus[0], tmp_path / "out.csv", on_progress=run_again)


def test_the_input_is_never_overwritten(cli, tmp_path):
    source = tmp_path / "in.csv"
    source.write_text("text\nOwls hunt.\n")
    (tmp_path / "soft.csv").symlink_to(source)
    (tmp_path / "hard.csv").hardlink_to(source)
    for name in ["in.csv", "soft.csv", "hard.csv", "new/../in.csv"]:
        done = cli("batch", source, "-o", tmp_path / name)
        assert done.code == 2 and "overwrite the input" in done.err
    assert source.read_text() == "text\nOwls hunt.\n"
