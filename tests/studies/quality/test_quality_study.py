"""The study on simulated readers, where the right answer is known, and on the public sets."""

import csv
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from foveal.studies.quality import corpora
from foveal.studies.quality.analyses import BOTH
from foveal.studies.quality.experiment import (
    PAPER_SPLIT,
    UNSEEN_READERS,
    UNSEEN_TEXTS,
    Experiment,
    gain,
)
from foveal.studies.quality.simulation import simulate_lab
from foveal.studies.quality.study import analyse, finding
from foveal.training.quality.lab import load_features
from foveal.training.quality.network import Schedule
from foveal.training.quality.trials import load_trials

PROSE = Path(__file__).parents[2] / "quality" / "prose"
TEXTS = [path.read_text(encoding="utf-8") for path in sorted(PROSE.glob("*.txt"))]


def simulated(folder, effect):
    simulate_lab(TEXTS, folder, readers=25, effect=effect)
    trials = load_trials(folder / "texts", folder / "ratings.csv", [folder / "fixations.csv"])
    return Experiment(trials, repeats=8, schedule=Schedule(epochs=30))


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    return simulated(tmp_path_factory.mktemp("planted"), effect=1)


def test_a_planted_effect_is_found(planted):
    analyses = analyse(planted, load_features())
    assert analyses.helped_by_gaze() == ["organization", "coherence", "cohesion", "quality"]
    assert analyses.gain("quality", BOTH, UNSEEN_READERS).mean > 0.3
    everything = analyses.ablation("group", {"all": list(planted.trials.gaze)})
    assert max(everything.rows[0][1:]) < -0.2


def test_no_effect_is_found_where_there_is_none(tmp_path):
    analyses = analyse(simulated(tmp_path, effect=0), load_features())
    assert "improves no rating's prediction" in finding(analyses)
    assert analyses.gain("quality", BOTH, UNSEEN_READERS).mean < 0.1


def test_splits_keep_their_promises(planted):
    trials = planted.trials
    for protocol, groups in ((UNSEEN_READERS, trials.readers), (UNSEEN_TEXTS, trials.names)):
        for train, test in planted.splits("cohesion", protocol):
            assert len(test) and not set(groups[train]) & set(groups[test])
    values = trials.targets["cohesion"].values
    for train, test in planted.splits("cohesion", PAPER_SPLIT):
        assert sorted([*train, *test]) == list(range(len(values)))
        assert all(abs(sum(values[test] == g) - 0.3 * sum(values == g)) <= 1 for g in range(1, 5))


def test_plain_test_equals_scipy_and_the_corrected_one_is_stricter():
    a, b = np.random.default_rng(0).normal([[0.5], [0.4]], 0.1, (2, 10))
    found = gain(a, b)
    assert found.plain_p == pytest.approx(stats.ttest_rel(a, b).pvalue)
    assert found.corrected_p > found.plain_p and gain(a, a).corrected_p == 1


def test_the_page_has_every_analysis(cli, tmp_path):
    simulate_lab(TEXTS[:4], tmp_path, readers=8)
    with (tmp_path / "ratings.csv").open() as file:
        rows = list(csv.DictReader(file))
    lines = [f"{r['reader']},{r['text']},{r['coherence']},{r['comprehension']}" for r in rows]
    (tmp_path / "one.csv").write_text("\n".join(["reader,text,coherence,comprehension", *lines]))
    inputs = ["--texts", tmp_path / "texts", "--ratings", tmp_path / "one.csv"]
    inputs += ["--gaze", tmp_path / "fixations.csv", "--repeats", 2]
    run = cli("study", "quality", *inputs, "-o", tmp_path / "out")
    assert run.code == 0, run.err
    page = (tmp_path / "out" / "index.html").read_text(encoding="utf-8")
    for phrase in ("AC2", "random forest", "unseen texts", "predicted gaze", "is_regression_full"):
        assert phrase in page
    assert page.count("<img") == 4
    with (tmp_path / "out" / "comprehension.csv").open() as file:
        counted = sum(int(row["Trials"]) for row in csv.DictReader(file))
    assert counted == sum(row["comprehension"] != "0" for row in rows)


def test_the_command_needs_one_source_of_data(cli, tmp_path):
    run = cli("study", "quality", "--corpus", "sbsat", "-o", tmp_path)
    assert run.code == 2 and "--data" in run.err


def test_public_sets(shared_data):
    sbsat, essays = corpora.sbsat(shared_data), corpora.asap_gaze(shared_data)
    assert (len(sbsat.names), len(set(sbsat.readers)), len(sbsat.texts)) == (380, 95, 4)
    difficulty = sbsat.targets["difficulty"].values
    assert difficulty[sbsat.names == "northpole"].mean() == pytest.approx(1.65, abs=0.01)
    assert 150 < np.median(sbsat.gaze["fixation_ms"]) < 300
    assert len(essays.texts) == 46 and 0 < essays.gaze["skip_rate"].max() < 1
