"""Usage, switches and the comparison of groups."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from etcic import Recording
from etcic.report.comparison import compare_groups, limits_of
from etcic.report.tables import state_table, transition_table
from etcic.result import Result


@pytest.fixture
def result():
    """Bouts of 0, 2, 0, a pause, 2 and 0. Nothing is observed in the first two frames."""
    labels = np.repeat([0, 2, 0, 2, 0], [4, 2, 1, 4, 1])
    values = np.r_[[np.nan] * 2, np.ones(10)][:, None]
    recording = Recording(values, ["a"], fps=2, breaks=np.array([7]))
    return Result(recording, values, ["a"], labels, np.ones(12), state_names=["rest", "", "", "x"])


def test_usage_is_of_the_observed_time_and_lists_absent_states(result):
    table = state_table(result)
    assert table.name.tolist() == ["rest", "", "", "x"]
    assert table.segments.tolist() == [3, 0, 2, 0]
    assert table.duration.tolist() == [3, 0, 3, 0]
    assert_allclose(table.share, [0.4, 0, 0.6, 0])
    assert_allclose(table.median_duration, [0.5, np.nan, 1.5, np.nan])
    assert_allclose(table.bouts_per_minute, [36, 0, 24, 0])


def test_no_switch_is_counted_across_a_pause(result):
    table = transition_table(result)[["from_state", "to_state", "count", "probability"]]
    assert table.to_numpy().tolist() == [[0, 2, 1, 1], [2, 0, 2, 1]]


def summary_of(shares, groups):
    n_recordings, n_states = shares.shape
    states = np.tile(np.arange(n_states), n_recordings)
    return pd.DataFrame(
        {"state": states, "name": "", "share": shares.ravel(), "group": np.repeat(groups, n_states)}
    )


def test_a_real_difference_is_found_with_welchs_interval():
    rng = np.random.default_rng(0)
    a, b = rng.dirichlet([60, 20, 20], 6), rng.dirichlet([20, 60, 20], 5)
    shares = np.c_[np.r_[a, b], np.zeros(11)]
    table = compare_groups(summary_of(shares, ["a"] * 6 + ["b"] * 5))
    assert_allclose(table.p_corrected[:2], 1 / 462, rtol=1e-3)
    assert table.p_corrected[2] > 0.2 and table.p_corrected[3] == 1
    assert (table.p <= table.p_corrected).all()
    interval = stats.ttest_ind(b, a, equal_var=False).confidence_interval()
    assert_allclose(table[["low", "high"]][:3].T, interval, atol=1e-6)
    assert limits_of(table) == []


@pytest.mark.parametrize("sizes", [(12, 8), (7, 7, 6)])
def test_false_positives_on_shuffled_groups(sizes):
    rng = np.random.default_rng(0)
    shares = rng.dirichlet(np.linspace(0.1, 3, 8), 20).round(2)  # rare states are often absent
    groups = np.repeat(list("abc")[: len(sizes)], sizes)
    tables = [compare_groups(summary_of(shares, rng.permutation(groups)), 199) for _ in range(120)]
    corrected, plain = (sum((t[p] <= 0.05).any() for t in tables) for p in ("p_corrected", "p"))
    assert 0 < corrected <= stats.binom.isf(0.02, len(tables), 0.05) < plain


def test_groups_too_small_to_show_anything_are_said_to_be():
    shares = np.random.default_rng(0).dirichlet([1, 1], 6)
    (note,) = limits_of(compare_groups(summary_of(shares, [*"aabbb", ""])))
    assert "too few for a corrected p under 0.1" in note
    table = compare_groups(summary_of(shares, list("abbbbb")))
    assert table.p.isna().all() and "needs two in each" in limits_of(table)[0]


def test_an_interval_stays_within_what_shares_can_differ_by():
    table = compare_groups(summary_of(np.array([[0.1], [0.9], [0.2], [0.7]]), list("aabb")))
    assert (table.low[0], table.high[0]) == (-1, 1)
