import csv
import io
import math
import statistics

import pytest
from hypothesis import given
from hypothesis import strategies as st

import foveal
from foveal.errors import InputError
from foveal.readability.paper_features import FEATURE_NAMES, read_age_of_acquisition

SENTENCE = "She said that the old dog slept quietly in the barn."


def test_the_33_features_in_the_papers_order():
    parse = foveal.parse(SENTENCE)
    values = list(foveal.sentence_features(SENTENCE).values())
    columns = list(zip(*(word[5:9] for word in parse.words), strict=True))
    assert values[:10] == [*parse.words[0][4:9], *parse.words[1][4:9]]
    assert values[10:14] == pytest.approx(list(map(statistics.mean, columns)))
    assert values[14:18] == pytest.approx(list(map(statistics.pstdev, columns)))
    # ROOT S VP SBAR S VP PP NP NN is the longest path.
    assert values[18:26] == [11, 41 / 11, 9, 1, 3, 2, 1, 1]
    assert values[26:32] == [count / 11 for count in (2, 2, 1, 1, 1, 2)]
    assert 3 < values[32] < 7
    assert len(values) == 33


@given(st.text(max_size=20))
def test_any_sentence_with_a_word_has_finite_features(text):
    features = foveal.sentence_features(f"Go {text}")
    assert tuple(features) == FEATURE_NAMES
    assert all(map(math.isfinite, features.values()))


def test_no_word_no_features():
    with pytest.raises(InputError, match="no word"):
        foveal.sentence_features("***")


@pytest.mark.parametrize(
    "content",
    [
        b"Word,Rating.Mean\nnull,20\nDogs,10.0\nrare,NA\n",
        "My norms\n\nword;AoA\r\nnull;20\r\ndogs;10,0\r\n".encode("utf-16"),
    ],
)
def test_a_users_norms_replace_the_estimates(cli, tmp_path, content):
    (tmp_path / "aoa.csv").write_bytes(content)
    assert read_age_of_acquisition(tmp_path / "aoa.csv") == {"null": 20, "dogs": 10}
    run = cli(
        "features", "-", "--lines", "--aoa", tmp_path / "aoa.csv", stdin=b"Null dogs.\n?!\nRare"
    )
    rows = list(csv.DictReader(io.StringIO(run.out)))
    estimate = foveal.sentence_features("Rare")["mean_age_of_acquisition"]
    assert list(rows[0]) == ["file", "sentence", "text", *FEATURE_NAMES]
    assert [row["mean_age_of_acquisition"] for row in rows] == ["15.0", "", str(estimate)]


def test_a_bad_norm_is_named_by_line(tmp_path):
    (tmp_path / "aoa.csv").write_text("Word,AoA\ndog,3\ncat,young\n")
    with pytest.raises(InputError, match=r"aoa\.csv, line 3"):
        read_age_of_acquisition(tmp_path / "aoa.csv")


def test_kupermans_workbook(shared_data):
    norms = read_age_of_acquisition(next(shared_data.glob("lexicons/aoa_kuperman/*.xlsx")))
    assert len(norms) > 31_000
    assert norms["dog"] < 4 < 10 < norms["syntax"]
