import json
import shutil
from pathlib import Path

import pytest

import foveal
from foveal.readability.scorer import Scorer, model_folder


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(model_folder("fast"), tmp_path / "model")


def test_a_copied_folder_scores_alike(folder):
    assert foveal.score("Owls hunt mice.", folder) == foveal.score("Owls hunt mice.", "fast")


@pytest.mark.parametrize(
    "name", ["manifest.json", "network.onnx", "tokenizer.json", "lexicon.safetensors"]
)
def test_a_damaged_file_gets_one_line(cli, folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:200])
    run = cli("score", "-", "--model", folder, stdin=b"Owls hunt mice.")
    assert (run.code, run.err.count("\n")) == (2, 1)
    assert "damaged" in run.err


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 99}, "upgrade foveal"),
        ({"kind": "parser"}, "holds a parser model"),
        ({"scales": {}}, "damaged"),
    ],
)
def test_other_manifests_are_refused(folder, change, message):
    path = folder / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(foveal.InputError, match=message):
        foveal.score("Owls hunt mice.", folder)


@pytest.mark.parametrize(
    "change",
    [
        {"cefr_line": None},
        {"difficulty_line": [1, float("nan")]},
        {"grade_curve": [[2, 1], [1, 2]]},
        {"error_terms": []},
        {"rewrite_error": 0},
    ],
)
def test_scales_that_could_give_no_score_are_refused(folder, change):
    manifest = json.loads((folder / "manifest.json").read_text())
    manifest["scales"] |= change
    (folder / "manifest.json").write_text(json.dumps(manifest))
    with pytest.raises(foveal.InputError, match="damaged"):
        Scorer(folder)


def test_an_unknown_model_names_the_choices():
    with pytest.raises(foveal.InputError, match="'default' or 'fast'"):
        foveal.score("Owls hunt mice.", "quick")


def test_an_unknown_device_names_the_choices():
    with pytest.raises(foveal.InputError, match="cpu or cuda"):
        Scorer("fast", device="abacus")


@pytest.mark.parametrize(
    ("version", "difficulty", "cefr_value", "interval", "learner_seconds", "third_word"),
    [
        (1, 0.401, 3.69, (4.4, 10.4), 3.04, (67.2, 89.8, 73.2, 0.285)),
        (2, 0.516, 3.55, (4.7, 10.7), 4.11, (185.0, 209.3, 189.4, 0.488)),
    ],
)
def test_a_stored_folder_scores_as_it_did_when_it_was_written(
    version, difficulty, cefr_value, interval, learner_seconds, third_word
):
    """If this fails, the features have changed, and stored models need a new format version."""
    text = 'The owl didn\'t hunt at night, Tom said. "A half-frozen barn was cold - 12 mice hid."'
    document = foveal.score(text, Path(__file__).with_name("stored") / f"format-{version}")
    assert document.difficulty == pytest.approx(difficulty, abs=0.005)
    assert document.cefr_value == pytest.approx(cefr_value, abs=0.011)
    assert document.grade_interval == pytest.approx(interval, abs=0.11)
    assert document.learner_seconds == pytest.approx(learner_seconds, abs=0.02)
    assert document.words[2].native == pytest.approx(third_word, rel=0.01)
