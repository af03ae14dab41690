import csv
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import foveal

BEES = Path(__file__).parents[2] / "examples" / "bees.txt"
SIMPLE_BEES = BEES.with_name("bees-simple.txt")


def rows(run):
    return list(csv.DictReader(io.StringIO(run.out)))


def test_table(cli):
    run = cli("score", BEES)
    assert run.code == 0
    for expected in ("Grade", "CEFR", "Learner", "Flesch-Kincaid", "rare, long, late-learned"):
        assert expected in run.out


@pytest.mark.parametrize("times", [0, 1, 1100])
def test_json_is_the_documents_dictionary(cli, times):
    text = "Owls hunt mice. " * times
    run = cli("score", "-", "--format", "json", stdin=text.encode())
    assert json.loads(run.out) == {"file": "-"} | foveal.score(text).to_dict()


@pytest.mark.parametrize(
    ("unit", "count", "column"),
    [("document", 1, "grade_low"), ("sentence", 11, "cefr"), ("word", 159, "learner_total_ms")],
)
def test_rows_by_unit(cli, unit, count, column):
    table = rows(cli("score", BEES, "--format", "csv", "--by", unit))
    assert len(table) == count
    assert all(row[column] for row in table)
    assert len(cli("score", BEES, "--format", "json", "--by", unit).out.splitlines()) == count
    assert len(cli("score", BEES, "--by", unit).out.splitlines()) > count


def test_bad_files_get_a_line_each_and_the_others_are_scored(cli, tmp_path):
    (tmp_path / "binary.txt").write_bytes(bytes(range(256)) * 20)
    (tmp_path / "empty.txt").write_text("")
    with (tmp_path / "huge.txt").open("wb") as huge:
        huge.truncate(2**30)
    names = ["missing.txt", "binary.txt", "huge.txt", "empty.txt"]
    run = cli("score", *(tmp_path / name for name in names), BEES, "--format", "csv")
    assert run.code == 2
    assert all(name in line for name, line in zip(names[:3], run.err.splitlines(), strict=True))
    assert [row["unscored"] for row in rows(run)] == ["no prose", ""]


def test_text_stays_text(cli):
    text = b"=SUM(A1) is what the [red]teacher[/red] typed in the box. It \x1b[2Jwas wrong."
    assert rows(cli("score", "-", "--format", "csv", "--by", "sentence", stdin=text))[0][
        "text"
    ].startswith("'=SUM")
    shown = cli("score", "-", "--by", "sentence", stdin=text).out
    assert "[red]" in shown
    assert "\x1b" not in shown


def test_compare(cli):
    assert "bees.txt is harder" in cli("compare", SIMPLE_BEES, BEES).out.replace("\n", "")
    assert (
        json.loads(cli("compare", BEES, SIMPLE_BEES, "--format", "json").out)["first_is_harder"]
        > 0.9
    )
    first, second = rows(cli("compare", BEES, SIMPLE_BEES, "--format", "csv"))
    assert float(first["is_harder"]) > 0.9 > 0.1 > float(second["is_harder"])
    assert "no score: no prose" in cli("compare", BEES, "-", stdin=b"***").out


def test_scoring_loads_no_training_library_and_leaves_no_trace(tmp_path):
    script = (
        "import sys, foveal; foveal.score('Owls hunt mice.');"
        "print({'torch', 'pandas', 'polars', 'matplotlib', 'numba'} & set(sys.modules))"
    )
    environment = {k: v for k, v in os.environ.items() if not k.startswith(("ORT_", "XDG_"))}
    done = subprocess.run(
        [sys.executable, "-c", script],
        env=environment | {"HOME": str(tmp_path)},
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert done.stdout == "set()\n"
    assert not list(tmp_path.iterdir())  # ONNX Runtime's telemetry would store a device id
