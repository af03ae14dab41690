import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from foveal import gaze
from foveal.errors import InputError
from foveal.gaze.formats.dataviewer import REPORTED

WORDS = pl.DataFrame(
    {"area": range(1, 7), "label": ["We", "ate", "figs.", "They", "were", "ripe."]}
)


def reading(path, durations=None, **columns):
    durations = durations or [100 * (n + 1) for n in range(len(path))]
    area = pl.Series(path, dtype=pl.Int64)
    fixations = pl.DataFrame({"area": area, "duration_ms": durations, **columns})
    return gaze.Recording.from_frames(fixations, WORDS)


def test_a_worked_example_under_both_conventions():
    recording = reading([1, 1, 3, 2, 3, 4, 1])
    table = gaze.measures(recording).head(5).to_dict(as_series=False)
    assert table["first_fixation_ms"] == [100, None, 300, 600, None]
    assert table["single_fixation_ms"] == [None, None, 300, 600, None]
    assert table["first_pass_ms"] == [300, None, 300, 600, None]
    assert table["go_past_ms"] == [300, None, 1200, 1300, None]
    assert table["selective_go_past_ms"] == [300, None, 800, 600, None]
    assert table["rereading_ms"] == [700, 400, 500, 0, None]
    assert table["total_ms"] == [1000, 400, 800, 600, 0]
    assert table["skipped"] == [False, True, False, False, True]
    assert table["regression_in_count"] == [1, 1, 0, 0, None]
    assert table["regression_out_count"] == [0, None, 1, 1, None]
    late = gaze.measures(recording, "data-viewer").row(1, named=True)
    assert [late[m] for m in ("first_pass_ms", "go_past_ms", "rereading_ms")] == [400, 400, 0]


def by_definition(path, durations, area):
    """Data Viewer's measures of one area, written for plainness."""
    at = [n for n, a in enumerate(path) if a == area]
    if not at:
        return dict.fromkeys(REPORTED) | {
            "total_ms": 0,
            "fixation_count": 0,
            "run_count": 0,
            "skipped": True,
        }
    higher = [n for n, a in enumerate(path) if a and a > area]
    end = next((n for n in higher if n > at[0]), len(path))
    run = [n for k, n in enumerate(at) if n == at[0] + k]
    exits = [n for n in at if n + 1 < len(path) and path[n + 1] and path[n + 1] < area]
    return {
        "earliest_fixation_ms": durations[at[0]],
        "second_fixation_ms": durations[at[1]] if at[1:] else None,
        "last_fixation_ms": durations[at[-1]],
        "first_run_ms": sum(durations[n] for n in run),
        "first_pass_fixation_count": len(run),
        "regression_path_ms": sum(durations[n] for n in range(at[0], end) if path[n]),
        "selective_go_past_ms": sum(durations[n] for n in at if n < end),
        "total_ms": sum(durations[n] for n in at),
        "fixation_count": len(at),
        "run_count": sum(n - 1 not in at for n in at),
        "skipped": any(n < at[0] for n in higher),
        "regression_in_count": sum(n - 1 in higher for n in at),
        "regression_out_count": sum(not any(h < n for h in higher) for n in exits),
        "regression_out_full_count": len(exits),
    }


fixation = st.tuples(st.sampled_from([None, 1, 2, 3, 4, 5, 6]), st.integers(1, 500))


@given(st.lists(st.lists(fixation, min_size=1, max_size=20), min_size=1, max_size=3))
def test_measures_equal_their_definitions(trials):
    rows = [(n, area, ms) for n, trial in enumerate(trials) for area, ms in trial]
    rows.append((len(trials), 1, 1))
    path, durations, numbers = ([row[k] for row in rows] for k in (1, 2, 0))
    table = gaze.measures(reading(path, durations, trial=numbers), "data-viewer")
    for row in table.filter(pl.col("trial") < len(trials)).iter_rows(named=True):
        expected = by_definition(*zip(*trials[row["trial"]], strict=True), row["area"])
        assert {name: row[name] for name in REPORTED} == expected


box = st.tuples(*[st.integers(0, 6)] * 2, *[st.integers(0, 4)] * 2)


@given(
    st.lists(box, min_size=1, max_size=6),
    st.lists(st.tuples(*[st.integers(-1, 9)] * 2), min_size=1),
)
def test_every_box_gets_the_fixations_in_it(boxes, points):
    edges = [(x, y, x + w, y + h) for x, y, w, h in boxes]
    areas = pl.DataFrame(edges, ["left_px", "top_px", "right_px", "bottom_px"], orient="row")
    fixations = pl.DataFrame(points, ["x_px", "y_px"], orient="row").with_columns(duration_ms=1)
    table = gaze.measures(gaze.Recording.from_frames(fixations, areas))
    inside = [sum(a <= x < c and b <= y < d for x, y in points) for a, b, c, d in edges]
    assert table["fixation_count"].to_list() == inside


def test_overlapping_areas_share_a_fixation_and_its_landing_position():
    sides = {"left_px": [0, 20], "top_px": 0, "right_px": [100, 60], "bottom_px": 10}
    fixations = pl.DataFrame({"x_px": [30], "y_px": [5], "duration_ms": [200]})
    table = gaze.measures(gaze.Recording.from_frames(fixations, pl.DataFrame(sides)))
    columns = ("first_pass_ms", "landing_px", "landing_fraction")
    assert table.select(columns).rows() == [(200, 30, 0.3), (200, 10, 0.25)]


def test_two_eyes_are_never_pooled():
    recording = reading([1, 1, 2], [200, 210, 50], eye=["left", "right", "right"])
    with pytest.warns(gaze.GazeWarning, match="leaves out 1 fixation"):
        assert gaze.measures(recording).select("eye", "total_ms").row(0) == ("right", 210)
    assert gaze.measures(recording, eye="left")["total_ms"].sum() == 200
    each = gaze.measures(recording, eye="each").filter(area=1)
    assert each.select("eye", "total_ms").rows() == [("left", 200), ("right", 210)]


def test_text_features_are_the_same_under_both_conventions():
    recording = reading([1, 1, 3, 2, 3, 4, 1])
    for convention in ("first-pass", "data-viewer"):
        features = gaze.text_features(gaze.measures(recording, convention))
        assert features.select(gaze.TEXT_FEATURES).row(0) == pytest.approx(
            (350, 350, 550, 2800 / 6, 7, 2, 2, 2, 800, 3, 6)
        )
    ratios = gaze.text_features(gaze.measures(recording), per_area=True)
    assert ratios["skip_count"].item() == 0.5


def test_sentence_means_count_a_skip_as_zero():
    means = gaze.sentence_means(gaze.measures(reading([1, 1, 3, 2, 3, 4, 1])))
    assert means.select("sentence", "text", "first_pass_ms", "go_past_ms").rows() == [
        (1, "We ate figs.", 200, 500),
        (2, "They were ripe.", 200, pytest.approx(1300 / 3)),
    ]


def test_an_unknown_convention_is_refused():
    with pytest.raises(InputError, match="first-pass"):
        gaze.measures(reading([1]), "popeye")


@pytest.mark.parametrize(
    ("fixations", "areas", "odd_regressions"),
    [
        ("onestop_oracle/fixations.csv", "onestop_oracle/ia.csv", 1),
        ("copco_oracle/FIX_report_P09.txt", "copco_oracle/IA_report_P09.txt.gz", 4),
    ],
)
def test_agreement_with_data_viewer(shared_data, fixations, areas, odd_regressions):
    folder = shared_data / "exports"
    ours = gaze.measures(gaze.read(folder / fixations, folder / areas), "data-viewer")
    theirs = gaze.measures(gaze.read(folder / areas), "data-viewer")
    held = [measure for measure in REPORTED if theirs[measure].is_not_null().any()]
    differences = {measure: ours[measure].ne_missing(theirs[measure]).sum() for measure in held}
    assert len(held) >= 8
    assert differences == dict.fromkeys(held, 0) | {"regression_out_count": odd_regressions}


def test_assignment_by_position_equals_data_viewers(shared_data):
    folder = shared_data / "exports/onestop_oracle"
    own, placed = (gaze.read(folder, reassign=again).fixations["area"] for again in (False, True))
    assert own.equals(placed)


@pytest.mark.parametrize("duration", [None, -1.0, float("nan"), float("inf"), "long"])
def test_a_table_in_memory_needs_real_durations(duration):
    with pytest.raises(InputError, match="duration_ms"):
        gaze.Recording.from_frames(pl.DataFrame({"duration_ms": [duration], "area": [1]}))


def test_a_line_that_no_screen_shows_is_refused_unless_it_wraps():
    place = {"font": "DejaVu Sans", "size_px": 20, "left_px": 0, "top_px": 0, "line_height_px": 30}
    assert len(gaze.layout("honeycomb " * 300, width_px=900, **place)) == 300
    with pytest.raises(InputError, match="over 2,000 characters"):
        gaze.layout("honeycomb " * 300, **place)
