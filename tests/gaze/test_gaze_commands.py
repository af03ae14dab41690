import re
import shlex
import shutil
from pathlib import Path

import polars as pl
import pytest

from foveal import gaze

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("suffix", ["csv", "tsv", "parquet"])
def test_a_saved_table_reads_back_equal(cli, examples, tmp_path, suffix):
    output = tmp_path / f"words.{suffix}"
    run = cli("gaze", "measures", examples / "study", "-o", output)
    assert (run.code, run.out) == (0, "")
    assert "2 readers, 4 trials" in run.err
    assert gaze.read_measures(output).equals(gaze.measures(gaze.read(examples / "study")))


def test_formulas_stay_text(cli, write, exports, tmp_path):
    path = write("p.asc", exports["p.asc"].replace("Café", "=A1").replace("Tea", "-"))
    printed = cli("gaze", "measures", path).out
    assert pl.read_csv(printed.encode())["label"].to_list() == ["'=A1", "au lait", "-"]
    assert gaze.read_measures(write("m.csv", printed))["label"].to_list() == ["=A1", "au lait", "-"]


def test_output_in_the_folder_neither_replaces_nor_joins_the_recordings(cli, write, exports):
    report = write("fixations.csv", exports["fixations.xls"])
    before = report.read_bytes()
    assert cli("gaze", "measures", report.parent, "-o", report).code == 2
    assert report.read_bytes() == before
    output = report.with_name("words.csv")
    for _ in range(2):
        assert cli("gaze", "measures", report.parent, "-o", output).code == 0
        assert len(pl.read_csv(output)) == 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["measures", "--screen", "big"], "1920x1080"),
        (["measures", "--column", "dur"], "duration_ms=dur"),
        (["measures", "--column", "length=dur"], "not a column of foveal's"),
        (["measures", "--detect", "idt"], "--dispersion-px"),
        (["measures", "-o", "words.xlsx"], ".csv, .tsv or .parquet"),
        (["measures", "--areas", "absent.csv"], "absent.csv"),
        (["plot", "--trial", "third"], "there are first, second"),
        (["plot", "-o", "one.png"], "2 pictures cannot go into"),
        (["plot", "-o", "one.jpg"], ".png, .svg or .pdf"),
    ],
)
def test_bad_options_get_a_remedy(cli, write, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    run = cli("gaze", *arguments, write("p.asc"))
    assert run.code == 2
    assert message in run.err
    assert [path.name for path in tmp_path.iterdir()] == ["p.asc"]


def test_pictures_are_named_safely_after_their_trials(cli, write, exports, tmp_path):
    path = write("p.asc", exports["p.asc"].replace("first", "../up").replace("second", "..:up"))
    assert cli("gaze", "plot", path, "-o", tmp_path / "out", "--format", "svg").code == 0
    names = sorted(file.name for file in (tmp_path / "out").iterdir())
    assert names == ["p_-up_scanpath.svg", "p_-up~2_scanpath.svg"]


@pytest.mark.parametrize("page", ["gaze", "gaze-formats", "gaze-fixations", "gaze-measures"])
def test_the_examples_in_the_docs_run(cli, examples, tmp_path, monkeypatch, page):
    shutil.copytree(examples, tmp_path / "examples/gaze")
    monkeypatch.chdir(tmp_path)
    text = (ROOT / "docs" / f"{page}.md").read_text(encoding="utf-8").replace("\\\n", "")
    commands = re.findall(r"^foveal (gaze .*)", text, re.MULTILINE)
    assert commands
    for command in commands:
        run = cli(*shlex.split(command, comments=True))
        assert run.code == 0, run.err
    for block in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        exec(block, {})
