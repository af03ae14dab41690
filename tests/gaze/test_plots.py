import polars as pl
import pytest
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure

from foveal import gaze
from foveal.errors import InputError
from foveal.gaze import plots


def test_a_scanpath_sizes_circles_by_duration_and_marks_regressions():
    areas = pl.DataFrame(
        {
            "label": ["$a$", "\\b$"],
            "left_px": [0, 50],
            "top_px": 0,
            "right_px": [50, 99],
            "bottom_px": 30,
        }
    )
    fixations = pl.DataFrame({"x_px": [10, 60, 20], "y_px": 15, "duration_ms": [100, 300, 200]})
    ax = plots.scanpath(gaze.Recording.from_frames(fixations, areas)).axes[0]
    forward, back = ax.collections[-2:]
    assert forward.get_sizes()[1] == pytest.approx(3 * forward.get_sizes()[0])
    assert back.get_offsets().tolist() == [[20, 15]]
    assert ax.yaxis_inverted()


def test_a_heat_map_averages_readers_and_needs_no_boxes():
    table = pl.DataFrame(
        {"area": [1, 2] * 2, "label": ["a", "b"] * 2, "total_ms": [100, 0, 300, 50]}
    )
    ax = Figure().subplots()
    plots.heat_map(table, ax=ax, limit=400)
    (cells,) = (c for c in ax.collections if isinstance(c, PolyCollection))
    assert cells.get_array().tolist() == [200, 25]
    assert cells.get_clim() == (0, 400)
    with pytest.raises(InputError, match="different texts"):
        plots.heat_map(table.with_columns(label=pl.Series(list("abcd"))))
    with pytest.raises(InputError, match="no values of go_past_ms"):
        plots.heat_map(table, "go_past_ms")


def test_observed_times_count_a_skip_as_zero():
    table = pl.DataFrame(
        {
            "area": [1, 2],
            "label": ["a", "b"],
            "total_ms": [300, 0],
            "first_run_ms": [200, None],
            "predicted_native_first_pass_ms": [150, 90],
        }
    )
    ax = plots.observed_and_predicted(table, "first_pass_ms").axes[0]
    assert [bar.get_height() for bar in ax.patches] == [200, 0, 150, 90]


@pytest.mark.parametrize(
    ("suffix", "start"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")]
)
def test_saving(write, tmp_path, suffix, start):
    recording = gaze.read(write("p.asc"))
    plots.save(plots.density_map(recording, trial="first"), tmp_path / f"a.{suffix}")
    assert (tmp_path / f"a.{suffix}").read_bytes().startswith(start)
