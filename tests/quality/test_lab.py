"""A lab's files, the model fitted to them, and rating with a simulated reader's gaze."""

import json
import shutil

import numpy as np
import polars as pl
import pytest

import foveal
from foveal import gaze
from foveal.errors import InputError
from foveal.metrics import pearson
from foveal.quality import Rater
from foveal.quality.paper.readings import TextIndex, reading_features, readings_of
from foveal.studies.quality.simulation import simulate_lab
from foveal.training.quality.lab import load_features, train_lab_model
from foveal.training.quality.network import Schedule
from foveal.training.quality.trials import load_trials


@pytest.fixture(scope="module")
def lab(prose, tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    simulate_lab(list(prose.values()), folder, readers=12)
    return folder


def trials_in(lab, ratings=None):
    return load_trials(lab / "texts", ratings or lab / "ratings.csv", [lab / "fixations.csv"])


@pytest.fixture(scope="module")
def model(lab):
    train_lab_model(trials_in(lab), load_features(), lab / "model", Schedule(epochs=20))
    return lab / "model"


@pytest.fixture(scope="module")
def measures(lab):
    return gaze.read_measures(lab / "fixations.csv")


def test_the_model_predicts_new_readers(model, prose, tmp_path):
    simulate_lab([prose["news"]], tmp_path, readers=25, seed=1)
    ratings = Rater(model).rate_readers(
        prose["news"], gaze.read_measures(tmp_path / "fixations.csv")
    )
    truth = pl.read_csv(tmp_path / "ratings.csv")
    assert (
        pearson([ratings[reader].cohesion for reader in truth["reader"]], truth["cohesion"]) > 0.5
    )
    assert all(1 < rating.organization < 4 for rating in ratings.values())


def test_command_and_function_agree(cli, lab, model, measures, prose):
    text, recording = lab / "texts" / "text01.txt", lab / "fixations.csv"
    run = cli("rate", text, "--gaze", recording, "--model", model, "--format", "json")
    rows = [json.loads(line) for line in run.out.splitlines()]
    own = foveal.rate(prose["child"], gaze=measures.filter(reader=rows[3]["reader"]), model=model)
    assert len(rows) == 12 and rows[3]["quality"] == own.quality
    assert foveal.rate(prose["child"], model=model).quality != own.quality


def test_gaze_that_does_not_fit_is_refused(model, measures, prose):
    one = measures.filter(reader="simulated01")
    for text, table, message in [
        (prose["child"], measures, "12 readers"),
        ("Saffron is the most expensive spice by weight.", one, "no trial"),
        (prose["child"], one.drop("run_count"), "does not give run_count"),
        (prose["child"], "fixations.csv", "must be a table"),
    ]:
        with pytest.raises(InputError, match=message):
            foveal.rate(text, gaze=table, model=model)


def test_pages_are_pooled_and_unlisted_words_count_as_skipped():
    text = (
        "Glaciers form where more snow falls than melts. Their weight turns buried snow into ice."
    )
    words = text.split()
    fixated = [0, 1, 2, 4, 5, 6, 7, 8, 9, 10, 11, 13, 14]
    fixations = pl.DataFrame(
        [(1 + (n > 7), n + 1, words[n], 300.0) for n in fixated],
        ["trial", "area", "label", "duration_ms"],
        orient="row",
    )
    [reading] = readings_of(text, gaze.measures(gaze.Recording.from_frames(fixations))).values()
    features = reading_features(reading)
    assert features["skip_count"] == pytest.approx(2 / 15)
    assert (features["dwell_time_ms"], features["first_fixation_ms"]) == (260, 300)


def test_a_text_is_told_from_its_damaged_copies(prose):
    first, second, third = prose["news"].split("\n\n")
    texts = {
        "whole": prose["news"],
        "turned": third + second + first,
        "longer": prose["news"] + "Owls hunt.",
    }
    assert [TextIndex(texts).best(text, texts) for text in texts.values()] == [[n] for n in texts]


def test_a_spreadsheets_table_reads_like_the_clean_one(lab, tmp_path):
    table = pl.read_csv(lab / "ratings.csv").with_columns(
        pl.col("reader").str.to_uppercase(),
        pl.col("text") + ".txt",
        pl.format("{},0", "cohesion").alias("cohesion"),
        pl.col("comprehension").replace_strict({0: "None", 1: "Partial", 2: "Full"}),
    )
    table.columns = [
        "Participant",
        "Text ID",
        "Organisation",
        "Coherence ",
        "COHESION",
        "Comprehension",
    ]
    (tmp_path / "r.csv").write_text(
        "My study\n\n" + table.write_csv(separator=";") + ";;;;;\n", "utf-16"
    )
    clean, saved = trials_in(lab), trials_in(lab, tmp_path / "r.csv")
    assert np.array_equal(saved.targets["quality"].values, clean.targets["quality"].values)
    assert list(saved.comprehension) == list(clean.comprehension)
    assert np.array_equal(saved.gaze["run_count"], clean.gaze["run_count"])


def test_every_bad_row_is_listed(cli, lab, tmp_path):
    shutil.copytree(lab / "texts", tmp_path / "texts")
    (tmp_path / "texts" / "unread.txt").write_text("Saffron is the most expensive spice by weight.")
    lines = (lab / "ratings.csv").read_text().splitlines()
    lines[1] = ",".join([*lines[1].split(",")[:2], "5", "good", "2.5", "-1"])
    lines[3:3] = [
        "ghost,text01,1,1,1,1",
        "simulated01,text99,1,1,1,1",
        lines[2],
        "simulated01,unread,1,1,1,1",
    ]
    (tmp_path / "r.csv").write_text("\n".join(lines))
    inputs = ["--texts", tmp_path / "texts", "--ratings", tmp_path / "r.csv"]
    run = cli("train", "quality", *inputs, "--gaze", lab / "fixations.csv", "-o", tmp_path / "m")
    assert run.code == 2 and not (tmp_path / "m").exists()
    for fault in (
        "line 2: organization is '5'",
        "line 2: coherence is 'good'",
        "line 2: cohesion is '2.5'",
        "line 2: comprehension is '-1'",
        "line 4: reader ghost is in no recording",
        "line 5: there is no text named 'text99'",
        "line 6: reader simulated01 already rated",
        "line 7: no trial of reader simulated01 shows text unread",
    ):
        assert fault in run.err


def test_training_on_one_property_with_own_resources_and_no_gaze(
    cli, lab, prose, measures, tmp_path
):
    pl.read_csv(lab / "ratings.csv").select("reader", "text", "cohesion").write_csv(
        tmp_path / "r.csv"
    )
    (tmp_path / "v.txt").write_text("the 1 0\nice 0 1\nschool 1 1\n")
    arguments = ["train", "quality", "--texts", lab / "texts", "--ratings", tmp_path / "r.csv"]
    arguments += [
        "--vectors",
        tmp_path / "v.txt",
        "--lm-corpus",
        lab / "texts",
        "-o",
        tmp_path / "m",
    ]
    assert "| cohesion | text |" in cli(*arguments).out
    assert "not an empty folder" in cli(*arguments).err
    (tmp_path / "v.txt").unlink()
    rating = foveal.rate(prose["story"], model=tmp_path / "m")
    assert 1 < rating.cohesion < 4 and set(rating.unrated) == {"organization", "coherence"}
    with pytest.raises(InputError, match="not trained on readers' gaze"):
        foveal.rate(prose["story"], gaze=measures, model=tmp_path / "m")


def test_a_damaged_model_is_named(model, tmp_path):
    shutil.copy(model / "manifest.json", tmp_path)
    with pytest.raises(InputError, match="damaged"):
        foveal.rate("Owls hunt.", model=tmp_path)
