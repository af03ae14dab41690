"""The command where streams, disks and options are not what it would like."""

import os
import subprocess
import sys
from pathlib import Path

import onnxruntime
import pytest

from foveal.drafts import replacing

EXAMPLES = Path(__file__).parents[2] / "examples"
BEES, SIMPLE = EXAMPLES / "bees.txt", EXAMPLES / "bees-simple.txt"
SCORE = [sys.executable, "-m", "foveal", "score", "--model=fast", "--format=csv"]
SCORING_COMMANDS = [
    ["score", BEES],
    ["compare", BEES, SIMPLE],
    ["report", BEES, "-o", "-"],
    ["check", BEES, "--max-grade", "20", "--format", "JSON"],
    ["batch", EXAMPLES / "passages.csv", "-o", "out.csv"],
]
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full and a shell")


def run_in_shell(redirection, *files):
    command = ["sh", "-c", f'"$@" {redirection}', "sh", *SCORE, *files]
    environment = os.environ | {"PYTHONUNBUFFERED": ""}
    return subprocess.run(command, capture_output=True, text=True, env=environment)


@linux_only
def test_a_full_output_gets_one_line():
    done = run_in_shell("> /dev/full", BEES)
    assert (done.returncode, done.stderr) == (2, "foveal: No space left on device\n")


@linux_only
def test_errors_stay_out_of_the_output_when_their_own_stream_is_closed():
    done = run_in_shell("2>&-", "missing.txt", BEES)
    assert done.returncode == 2 and done.stdout.startswith("file,") and "missing" not in done.stdout


@linux_only
def test_a_closed_pipe_ends_quietly():
    with subprocess.Popen([*SCORE, BEES], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        child.stdout.close()
        assert child.stderr.read() == b""


@pytest.mark.parametrize("command", SCORING_COMMANDS, ids=lambda command: command[0])
def test_the_fast_model_is_offered(cli, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    results = set()
    for model in ("default", "fast"):
        run = cli(*command, "--model", model)
        assert run.code == 0, run.err
        results.add(run.out or Path("out.csv").read_text())
    assert len(results) == 2


@pytest.mark.skipif("CUDAExecutionProvider" in onnxruntime.get_available_providers(), reason="GPU")
@pytest.mark.parametrize(
    "command", [*SCORING_COMMANDS, ["serve", "--port", "0"]], ids=lambda command: command[0]
)
def test_asking_for_a_gpu_never_falls_back_in_silence(cli, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run = cli(*command, "--device", "cuda")
    assert run.code == 2 and "onnxruntime-gpu" in run.err


@pytest.mark.parametrize(
    ("argument", "advice"),
    [("The cat sat on the mat.", "standard input"), (EXAMPLES / "passages.csv", "foveal batch")],
)
def test_what_is_no_document_gets_advice(cli, argument, advice):
    run = cli("score", argument)
    assert (run.code, run.out) == (2, "") and advice in run.err


def test_an_output_that_cannot_be_written_is_named(cli):
    run = cli("report", BEES, "--model", "fast", "-o", BEES / "report.html")
    assert run.code == 2 and run.err.startswith(f"foveal: {BEES / 'report.html'}: ")


@linux_only
def test_a_private_file_stays_private_when_it_is_replaced(tmp_path):
    (tmp_path / "a").touch(0o600)
    with replacing(tmp_path / "a") as draft:
        draft.write_text("new")
    assert (tmp_path / "a").stat().st_mode & 0o777 == 0o600
