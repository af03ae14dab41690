"""A table of measures with foveal's predictions, and as training data."""

import numpy as np
import polars as pl
import pytest

import foveal
from foveal import gaze
from foveal.errors import InputError
from foveal.readability.predictors import PREDICTORS, add_predictors
from foveal.training.corpora.gaze import MEASURES
from foveal.training.corpora.lab import lab_passages


def readings(*trials):
    """A table of measures for (labels, fixated areas) of each trial; every fixation is 100 ms."""
    areas = [(n, label) for n, (labels, _) in enumerate(trials) for label in labels]
    fixations = [(n, area, 100) for n, (_, path) in enumerate(trials) for area in path]
    return gaze.measures(
        gaze.Recording.from_frames(
            pl.DataFrame(fixations, ["trial", "area", "duration_ms"], orient="row"),
            pl.DataFrame(areas, ["trial", "label"], orient="row"),
        )
    )


def test_predictors_line_up_with_areas():
    labels = ["The", "zookeeper", "didn't", "yawn", "—", "at_all.", "We", "left."]
    german = ["Der", "Zug", "kommt", "heute", "leider", "später", "an."]
    with pytest.warns(gaze.GazeWarning, match="1 of 2 texts .not English"):
        table = add_predictors(readings((labels, [1]), (german, [1]), (labels, [2])))
    first, foreign, again = table.select("trial", *PREDICTORS).partition_by(
        "trial", include_key=False
    )
    assert first.equals(again)
    assert foreign["zipf"].is_null().all()
    assert first["sentence"].to_list() == [1, 1, 1, 1, None, 1, 2, 2]
    words = foveal.score("The zookeeper didn't yawn — at all. We left.").words
    times = first["predicted_learner_total_ms"]
    assert times[1] == pytest.approx(words[1].learner.total_ms)
    assert times[5] == pytest.approx(words[4].learner.total_ms + words[5].learner.total_ms)
    assert first["zipf"][0] > first["zipf"][1]
    surprisal = foveal.parse("We left.").surprisal
    assert first["surprisal_bits"].tail(2).sum() == pytest.approx(surprisal, abs=0.01)


def test_a_lab_table_becomes_mean_gaze(tmp_path):
    labels = ["Owls", "hunt", "small_mice."]
    gaze.write_table(readings((labels, [1, 3, 2]), (labels, [1, 1, 3])), tmp_path / "m.csv")
    (passage,) = lab_passages(tmp_path / "m.csv", "learner")
    assert (passage.text, passage.readers, passage.split) == (
        "Owls hunt small mice.",
        "learner",
        "train",
    )
    means = dict(zip(MEASURES, passage.measures[:2].T.tolist(), strict=True))
    assert means["first_pass_ms"] == means["total_ms"] == [150, 50]
    assert means["skip_probability"] == [0, 0.5]
    assert np.isnan(passage.measures[2:]).all()


def test_versions_of_an_item_share_a_split(tmp_path):
    frames = [
        "The old {} crossed the busy road at noon.",
        "My sister saw a {} near our school yesterday.",
        "Nobody wanted that {} to stay in their house.",
    ]
    trials = [(frame.format(word).split(), [1]) for frame in frames for word in ("dog", "fox")]
    gaze.write_table(readings(*trials), tmp_path / "m.csv")
    splits = {}
    for passage in lab_passages(tmp_path / "m.csv"):
        splits.setdefault(passage.tokens[0], []).append(passage.split)
    assert sorted(splits.values()) == [["dev", "dev"], ["train", "train"], ["train", "train"]]


def test_a_table_without_english_is_refused(tmp_path):
    labels = ["Der", "Zug", "kommt", "heute", "leider", "später", "an."]
    gaze.write_table(readings((labels, [1])), tmp_path / "m.csv")
    with pytest.raises(InputError, match="no fixated English text"):
        lab_passages(tmp_path / "m.csv")
