"""If these fail, the features have changed, and stored models need a new format version.

The folders are tiny, and were fitted to the texts in `prose` and to simulated readers. The general
one ignores predicted gaze, which changes a little whenever `fast` is trained anew.
"""

import shutil
from pathlib import Path

import polars as pl
import pytest

import foveal
from foveal import gaze
from foveal.quality.rubric import PROPERTIES

STORED = Path(__file__).with_name("stored") / "format-1"
TEXT = (
    "Snow fell on the school all night. In the morning, the children could not open the door, so "
    "their teacher fetched a spade. She dug for an hour.\n\nHowever, the ice under the snow was "
    "too hard for her. In the end they all went home, and nobody was sorry."
)


def ratings(folder, measures=None):
    rating = foveal.rate(TEXT, measures, STORED / folder)
    return tuple(getattr(rating, name) for name in PROPERTIES)


@pytest.mark.parametrize(
    ("folder", "expected"),
    [
        ("general", (3.318, 3.261, 3.385)),
        ("lab", (2.033, 1.868, 1.902)),
        ("lab-vectors", (2.829, 2.749, 2.779)),
    ],
)
def test_a_folder_of_format_1_rates_as_it_did_when_it_was_written(folder, expected):
    assert ratings(folder) == pytest.approx(expected, abs=0.005)


def test_a_folder_of_format_1_uses_gaze_as_it_did():
    words = TEXT.split()
    path = [*range(20), 12, 12, *range(20, len(words), 2), 30]
    fixations = pl.DataFrame({"area": path, "duration_ms": [180 + 7 * (n % 9) for n in path]})
    areas = pl.DataFrame({"area": range(len(words)), "label": words})
    measures = gaze.measures(gaze.Recording.from_frames(fixations, areas))
    assert ratings("lab", measures) == pytest.approx((1.263, 1.076, 1.221), abs=0.005)


@pytest.mark.parametrize(
    "file", sorted(STORED.glob("*/*")), ids=lambda f: f"{f.parent.name}/{f.name}"
)
def test_any_file_that_is_cut_short_gets_a_message(file, tmp_path):
    folder = shutil.copytree(file.parent, tmp_path / "model")
    (folder / file.name).write_bytes(file.read_bytes()[:60])
    with pytest.raises(foveal.InputError, match="damaged"):
        foveal.rate(TEXT, model=folder)
