import numpy as np
import pytest
from scipy import stats

from experiments.ranking import cliques
from experiments.significance import holm, leads, ranks
from experiments.summary import mean_of, summarise
from experiments.table_formats import Table


def rows_of(scores, dataset="a", numbers=None):
    """`scores` is (sequences, trials)."""
    scores = np.reshape(scores, (len(scores), -1))
    numbers = numbers or range(len(scores))
    shared = {"status": "ok", "dataset": dataset, "seed": "0"}
    return [
        shared | {"number": str(numbers[i]), "trial": str(trial), "accuracy": str(score)}
        for (i, trial), score in np.ndenumerate(scores)
    ]


def half_width(interval):
    return (interval.high - interval.low) / 2


def test_a_summary_never_averages_over_fewer_runs():
    rows = rows_of([[10, 40], [30, 40]])
    whole = summarise(rows)
    assert (whole.mean, whole.spread) == pytest.approx((30, 14.142), abs=1e-3)
    assert str(summarise([*rows, None])) == "incomplete"
    assert str(summarise([*rows, {"status": "failed"}])) == "1 of 5 failed"
    assert str(summarise([None, None])) == "not run"
    assert str(summarise([*rows, rows[0] | {"accuracy": ""}])) == "not measured"
    assert mean_of([whole, summarise(rows_of([[40, 20]]))]).spread == 0
    assert str(mean_of([whole, summarise([None])])) == "incomplete"


def test_the_interval_is_over_sequences_however_well_the_trials_agree():
    scores = np.array([90, 100, 85, 97.0, 93])
    summary = summarise(rows_of(np.tile(scores[:, None], 5)))
    expected = half_width(stats.ttest_1samp(scores, 0).confidence_interval())
    assert (summary.margin, summary.spread) == pytest.approx((expected, 0))
    assert str(summary) == f"93.0 ± {expected:.1f}"
    assert str(summarise(rows_of([[90, 80]]))) == "85.0"


def test_a_few_sequences_show_their_range():
    assert str(summarise(rows_of([13.8, 99.4]))) == "56.6 [13, 100]"
    four = summarise(rows_of([[50, 60], [70, 70], [65, 65], [90, 90]]))
    assert four.bounds == (55, 90) and np.isnan(four.margin)
    assert str(mean_of([four, summarise(rows_of([30], "b"))])) == "50.0"


def test_the_interval_of_a_mean_of_data_sets_is_stratified():
    first, second = np.array([50, 70, 65.0]), np.array([80, 82, 90.0])
    mean = mean_of([summarise(rows_of(first)), summarise(rows_of(second, "b"))])
    half = half_width(stats.ttest_ind(first / 2, -second / 2).confidence_interval())
    assert mean.bounds == pytest.approx((mean.mean - half, mean.mean + half))


def test_a_small_set_does_not_blow_up_the_interval_of_a_mean():
    sets = {"a": [13, 100], "b": np.linspace(60, 80, 20), "c": np.linspace(50, 70, 5)}
    low, high = mean_of([summarise(rows_of(x, name)) for name, x in sets.items()]).bounds
    assert 0 < low < 40 and 85 < high < 100


def test_seeing_a_recording_again_does_not_narrow_the_interval():
    once = summarise(rows_of([50, 70, 65, 40, 55]))
    assert mean_of([once, once]).margin == pytest.approx(once.margin)
    edits = summarise(rows_of([50, 70, 65, 40, 55] * 4, numbers=[1, 2, 3, 4, 5] * 4))
    assert edits.margin == pytest.approx(once.margin)


def test_holms_correction():
    assert holm([0.04, 0.01, 0.03, 0.6, 0.005]) == pytest.approx([0.09, 0.04, 0.09, 0.6, 0.025])
    assert holm([0.7, 0.8]).tolist() == [1, 1]


def test_leads_are_paired_and_corrected_and_ranks_share_ties():
    ours = np.linspace(30, 90, 8)  # sequences differ far more than methods do
    others = {"worse": ours - np.arange(1, 9) / 10, "same": ours, "absent": None}
    rows = [
        (name, [summarise([None] if scores is None else rows_of(scores))])
        for name, scores in ({"ours": ours} | others).items()
    ]
    table = Table("Accuracy, %", ["a"], rows)
    worse, same, absent = (cells[0] for _, cells in leads(table, 0).rows)
    assert (worse.mean, worse.p) == pytest.approx((0.45, 2 * 2 / 2**8))
    assert (str(same), str(absent)) == ("+0.0 (1.000)", "-")
    assert [cells[0][2] for _, cells in leads(table, 0).cells()] == [True, False, False]
    assert [str(cells[0]) for _, cells in ranks(table).rows] == ["1.5", "3.0", "1.5", "not run"]


def test_cliques_join_only_methods_that_no_test_separates():
    noise = np.random.default_rng(0).normal(size=(5, 40))
    noise -= noise.mean(axis=1, keepdims=True)
    assert cliques(noise + np.array([[20], [10], [10], [0], [0]])) == [(1, 2), (3, 4)]
    assert cliques(noise[:, :4] + 100 * np.arange(5)[:, None]) == [(0, 4)]
