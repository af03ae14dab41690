"""What release 0.1 wrote stays usable. Never write the files in stored/ again."""

import shutil
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from foveal.batch import score_corpus
from foveal.batch.sources import open_source

STORED = Path(__file__).with_name("stored") / "0.1"


def columns(path):
    return open_source(path, "text", None).columns


@pytest.mark.parametrize("name", ["out.csv", "out.jsonl", "out.parquet"])
def test_output_keeps_its_columns_and_can_be_scored_again(name, tmp_path):
    stored = columns(STORED / name)
    score_corpus(STORED / "in.csv", tmp_path / name, model="fast")
    assert columns(tmp_path / name)[: len(stored)] == stored
    assert score_corpus(STORED / name, tmp_path / name, model="fast").written == 2
    assert {*stored, "foveal_grade"} <= set(columns(tmp_path / name))


def test_parquet_output_keeps_its_types(tmp_path):
    score_corpus(STORED / "in.csv", tmp_path / "out.parquet", model="fast")
    stored, new = (list(pq.read_schema(folder / "out.parquet")) for folder in (STORED, tmp_path))
    assert new[: len(stored)] == stored


def test_a_run_that_was_stopped_with_another_model_ends_with_none_of_its_scores(tmp_path):
    shutil.copytree(STORED / "out.csv.partial", tmp_path / "out.csv.partial")
    for name in ("out.csv", "plain.csv"):
        assert score_corpus(STORED / "in.csv", tmp_path / name, model="fast").resumed == 0
    assert (tmp_path / "out.csv").read_bytes() == (tmp_path / "plain.csv").read_bytes()
    assert not (tmp_path / "out.csv.partial").exists()
