"""Detection, cleaning, layout and drift correction."""

import json

import numpy as np
import polars as pl
import pytest

from foveal import gaze
from foveal.errors import InputError

MONO = {"font": "DejaVu Sans Mono", "size_px": 26.576}  # 16 px a letter


@pytest.mark.parametrize("rate_hz", [60, 250, 1000])
@pytest.mark.parametrize("detector", [None, gaze.IVT(2000), gaze.IDT(20)])
def test_detection_finds_simulated_fixations(write, rate_hz, detector):
    time = np.arange(0, 1200, 1000 / rate_hz)
    x = np.interp(time, [0, 250, 280, 500, 530, 1200], [100, 100, 300, 300, 500, 500])
    x += np.random.default_rng(0).normal(0, 0.5, len(x))
    x[(time > 800) & (time < 950)] = np.nan  # a blink
    samples = pl.DataFrame({"time_ms": time, "x_px": x, "y_px": 50.0})
    recording = gaze.read(write("s.csv", samples.write_csv()), detector=detector)
    assert recording.fixations["x_px"].to_list() == pytest.approx([100, 300, 500, 500], abs=2)
    assert recording.fixations["duration_ms"].to_list() == pytest.approx(
        [250, 220, 270, 250], abs=25
    )
    assert "detected 4 fixations" in recording.notes[0]


def test_cleaning_merges_drops_and_reports():
    fixations = pl.DataFrame(
        {
            "trial": [1, 1, 1, 1, 1, 2],
            "start_ms": [0, 50, 300, 400, 1500, 0],
            "duration_ms": [40, 200, 30, 1000, 100, 20],
            "x_px": [5, 10, 200, 400, 500, 500],
            "y_px": 0,
        }
    )
    recording = gaze.Recording.from_frames(fixations)
    cleaned = gaze.clean(recording, max_duration_ms=800, merge_within_px=15)
    assert cleaned.fixations.select("start_ms", "duration_ms").rows() == [(0, 240), (1500, 100)]
    assert cleaned.notes == (
        "merged 1 fixation into a neighbour",
        "dropped 2 of 6 fixations under 80 ms (50 ms in all)",
        "dropped 1 of 6 fixations over 800 ms (1,000 ms in all)",
    )


def test_layout_wraps_and_shares_the_spaces():
    boxes = gaze.layout(
        "ab cde fg\n\nh", **MONO, left_px=100, top_px=10, line_height_px=50, width_px=100
    )
    assert boxes["label"].to_list() == ["ab", "cde", "fg", "h"]
    assert boxes.drop("area", "label").to_numpy() == pytest.approx(
        np.array([(92, 10, 140, 60), (140, 10, 204, 60), (92, 60, 140, 110), (92, 160, 124, 210)]),
        abs=0.1,
    )
    with pytest.raises(InputError, match="neither an installed font"):
        gaze.layout("a", font="No Such Font", size_px=9, left_px=0, top_px=0, line_height_px=9)


def page(lines=5):
    text = "\n".join([" ".join(["word"] * 12)] * lines)
    return gaze.layout(text, **MONO, left_px=100, top_px=100, line_height_px=60)


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize(
    ("shift", "tilt", "sag"), [(0, 0, 0), (45, 0, 0), (-20, 70, 0), (0, 0, -55)]
)
def test_drift_is_undone(shift, tilt, sag, mirrored):
    areas = page()
    if mirrored:
        areas = areas.with_columns(
            left_px=1200 - pl.col("right_px"), right_px=1200 - pl.col("left_px")
        )
    order = [*range(30), 26, 27, *range(30, 60)]
    x, y = (areas[order][side].to_numpy() + 30 for side in ("left_px", "top_px"))
    seen = y + shift + tilt * (x - 100) / 960 + sag * (y - 130) / 240
    seen += np.random.default_rng(0).normal(0, 5, len(x))
    fixations = pl.DataFrame({"x_px": [*x, 500], "y_px": [*seen, 900], "duration_ms": 200})
    corrected = gaze.correct_drift(gaze.Recording.from_frames(fixations, areas)).fixations
    assert corrected["area"].to_list() == [*(n + 1 for n in order), None]
    assert corrected["raw_y_px"].equals(fixations["y_px"], check_names=False)


def test_two_columns_are_left_uncorrected():
    beside = page(2).with_columns(pl.col("left_px", "right_px") + 1000, pl.col("area") + 24)
    fixations = pl.DataFrame({"x_px": [120], "y_px": [110], "duration_ms": 200})
    recording = gaze.Recording.from_frames(fixations, pl.concat([page(2), beside]))
    corrected = gaze.correct_drift(recording)
    assert corrected.fixations["y_px"].item() == 110
    assert "not corrected" in corrected.notes[-1]


def test_line_assignment_of_real_readers(shared_data):
    passages, sample, gold = (
        json.loads((shared_data / f"exports/carr2022_drift/{name}.json").read_bytes())
        for name in ("passages", "sample", "gold")
    )
    hits = []
    for name in [name for name, trial in gold.items() if trial["passage_id"][0] in "135"]:
        raw, right = (t[name]["fixations"]["__FixationSequence__"] for t in (sample, gold))
        text = "\n".join(passages[gold[name]["passage_id"]]["__TextBlock__"]["text"])
        areas = gaze.layout(text, **MONO, left_px=360, top_px=123, line_height_px=64)
        fixations = pl.DataFrame(raw).select(x_px="x", y_px="y", duration_ms=1)
        found = gaze.correct_drift(gaze.Recording.from_frames(fixations, areas)).fixations["y_px"]
        hits += [y == f["y"] for y, f in zip(found, right, strict=True) if "discarded" not in f]
    assert np.mean(hits) > 0.995
