import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import spearmanr
from sklearn.metrics import cohen_kappa_score

from foveal.metrics import (
    gwet_ac2,
    nearest_labels,
    pearson,
    quadratic_weighted_kappa,
    rmse,
    spearman,
)

SCALE = [1, 2, 3, 4]
COMPLETE = [(1, 1, 2), (2, 2, 2), (3, 4, 3), (4, 4, 4), (2, 3, 3)]
WITH_GAPS = [(1, 2, None), (2, 2, 2), (4, 4, 2), (4, None, None), (1, 1, 1)]
pairs = st.lists(st.tuples(st.sampled_from(SCALE), st.sampled_from(SCALE)), min_size=3).filter(
    lambda rows: all(len(set(side)) > 1 for side in zip(*rows, strict=True))
)


@pytest.mark.parametrize(
    ("weights", "complete", "with_gaps"),
    [
        ("identity", 0.47162, 0.46480),
        ("linear", 0.69213, 0.59760),
        ("ordinal", 0.79911, 0.68025),
        ("quadratic", 0.85091, 0.71721),
    ],
)
def test_ac2_equals_irrcac(weights, complete, with_gaps):
    assert gwet_ac2(COMPLETE, SCALE, weights) == pytest.approx(complete, abs=1e-5)
    assert gwet_ac2(WITH_GAPS, SCALE, weights) == pytest.approx(with_gaps, abs=1e-5)


@given(pairs)
def test_ac2_ignores_order_and_unrated_items(rows):
    table = np.array(rows, dtype=float)
    turned = np.vstack([table[::-1, ::-1], [np.nan, np.nan]])
    assert gwet_ac2(turned, SCALE) == pytest.approx(gwet_ac2(table, SCALE))
    assert gwet_ac2(table[:, [0, 0]], SCALE) == pytest.approx(1)


def test_kappa_counts_labels_that_do_not_occur():
    kappa = quadratic_weighted_kappa([1, 2, 4, 4, 2, 1], [1, 4, 4, 2, 2, 2], SCALE)
    assert kappa == pytest.approx(0.47059, abs=1e-5)


@given(pairs)
def test_kappa_and_rank_correlation_equal_their_oracles(rows):
    a, b = zip(*rows, strict=True)
    expected = cohen_kappa_score(a, b, labels=SCALE, weights="quadratic")
    assert quadratic_weighted_kappa(a, b, SCALE) == pytest.approx(expected, abs=1e-12)
    assert spearman(a, b) == pytest.approx(spearmanr(a, b).statistic, abs=1e-12)


def test_undefined_measures_are_nan():
    assert math.isnan(quadratic_weighted_kappa([2, 2], [2, 2], SCALE))
    assert math.isnan(quadratic_weighted_kappa([], [], SCALE))
    assert math.isnan(gwet_ac2([(1, None), (None, 3)], SCALE))
    assert math.isnan(pearson([1, 1, 1], [1, 2, 3]))
    assert math.isnan(rmse([], []))


def test_ratings_off_the_scale_and_unequal_lists_are_refused():
    with pytest.raises(ValueError, match="5 is not on the scale"):
        gwet_ac2([(1, 5)], SCALE)
    with pytest.raises(ValueError, match="one length"):
        quadratic_weighted_kappa([1, 2], [1], SCALE)


def test_rmse_and_rounding():
    assert rmse([0, 0], [3, 4]) == pytest.approx(math.sqrt(12.5))
    assert nearest_labels([-3, 1.24, 1.25, 9], [1, 1.5, 2]).tolist() == [1, 1, 1.5, 2]
