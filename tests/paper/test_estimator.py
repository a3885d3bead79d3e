import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.estimator_checks import parametrize_with_checks

from etcic import ETCIC
from etcic.errors import InputError
from etcic.metrics import accuracy
from etcic.paper.alternation import alternate
from etcic.paper.frames import split_frames
from scripts.bench.plain import PlainETCIC
from tests.paper.generated import actions

READINGS = {
    "default": {},
    "no temporal term": {"temporal": False},
    "eigengap": {"subspace_dim": "eigengap"},
    "described": {"init": "random", "subspace_dim": "eigengap"},
    "printed": {"init": "random", "subspace_dim": "eigengap", "assignment": "printed"},
}
each_reading = pytest.mark.parametrize("settings", READINGS.values(), ids=READINGS)
INAPPLICABLE = {
    "check_clustering": "its blobs are shuffled in time and too low-dimensional for subspaces",
    "check_dtype_object": "data that is not numeric is an InputError here, not a TypeError",
}


@parametrize_with_checks([ETCIC(2)], expected_failed_checks=lambda _: INAPPLICABLE)
def test_scikit_learn_contract(estimator, check):
    check(estimator)


@each_reading
@pytest.mark.parametrize(("n_features", "rate"), [(30, 0), (30, 0.5), (30, 0.9), (120, 0.2)])
def test_labels_match_the_plain_implementation(settings, n_features, rate):
    X, _ = actions((90, 50, 80, 60), n_features, rate)
    expected = PlainETCIC(4, **settings).fit_predict(X)
    assert np.mean(ETCIC(4, **settings).fit_predict(X) == expected) >= 0.99


def test_it_finds_actions_of_unequal_length():
    X, truth = actions((80, 45, 65))
    assert accuracy(truth, ETCIC(3, subspace_dim=3).fit_predict(X)) >= 99


def test_the_best_iterate_is_returned_when_the_objective_rises():
    models = [ETCIC(4).fit(actions(rate=0.6, seed=seed)[0]) for seed in range(5)]
    assert any(model.objective_history_[-1] > model.objective_ for model in models)
    for model in models:
        assert model.converged_
        assert model.labels_history_.shape == (model.n_iter_, 180)
        assert model.labels_history_.dtype == np.uint8
        assert model.objective_ == model.objective_history_.min()
        assert_array_equal(model.labels_, model.labels_history_[model.objective_history_.argmin()])


def test_running_out_of_iterations_is_reported():
    with pytest.warns(ConvergenceWarning):
        model = ETCIC(3, max_iter=1).fit(actions()[0])
    assert (model.n_iter_, model.converged_) == (1, False)


@pytest.mark.filterwarnings("error::UserWarning")
def test_frames_that_fit_every_subspace_are_reported():
    X = np.random.default_rng(0).normal(size=(60, 6))
    X[:40] = np.nan
    ETCIC(n_clusters=2).fit(X)
    X[::2, 0] = X[1::2, 1] = np.nan
    with pytest.warns(UserWarning, match="at most 5 observed features"):
        ETCIC(n_clusters=2).fit(X)
    ETCIC(n_clusters=2, subspace_dim=2).fit(X)


def test_a_tolerance_stops_at_the_first_small_gain_and_short_recordings_have_none(monkeypatch):
    X, _ = actions((400, 400), rate=0)
    full = ETCIC(5, subspace_dim=3, tol=0).fit(X).objective_history_
    expected = 2 + np.argmax(-np.diff(full) <= 1e-3 * full[:-1])
    assert ETCIC(5, subspace_dim=3, tol=1e-3).fit(X).n_iter_ == expected < len(full)
    assert ETCIC(5, subspace_dim=3).fit(X).n_iter_ == len(full)
    monkeypatch.setattr("etcic.paper.estimator.LONG_RECORDING", 500)
    assert ETCIC(5, subspace_dim=3).fit(X).n_iter_ == expected


def test_the_seed_decides_the_random_start():
    X, _ = actions()
    first, again, other = (ETCIC(3, "random", random_state=s).fit(X) for s in (1, 1, 2))
    assert_array_equal(first.labels_history_, again.labels_history_)
    assert (first.labels_history_[0] != other.labels_history_[0]).any()


def test_lost_frames_and_unseen_features_do_not_derail_it():
    X, truth = actions((60, 60, 60))
    X[20:30] = X[100] = X[:, 4] = np.nan
    X[::2, 5] = X[1::2, 6] = np.nan
    before = X.copy()
    assert accuracy(truth, ETCIC(3).fit_predict(X)) >= 97
    assert_array_equal(X, before)


@pytest.mark.filterwarnings("ignore:most frames have at most")
@each_reading
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("n_features", [1, 2, 8, 120])
@pytest.mark.parametrize("n_frames", [1, 2, 9])
def test_degenerate_recordings_give_finite_models(settings, n_frames, n_features):
    varied = np.random.default_rng(0).normal(size=(n_frames, n_features))
    one_value = np.full_like(varied, np.nan)
    one_value[0, 0] = 1
    for X in (varied, one_value, np.zeros_like(varied), np.full_like(varied, 0.1)):
        model = ETCIC(min(n_frames, 4), **settings).fit(X)
        assert set(model.labels_) <= set(range(model.n_clusters))
        assert np.isfinite(model.objective_history_).all()
        assert np.isfinite(model.offsets_).all()


def test_an_empty_cluster_becomes_a_point_at_zero_and_the_rest_go_on():
    X, truth = actions()
    *_, last = alternate(split_frames(X), None, truth, n_clusters=4, dim=3, printed=False)
    basis, offset = last.subspaces[3]
    assert (basis.size, offset.any()) == (0, False)
    assert_array_equal(last.labels, truth)


@pytest.mark.parametrize("n_features", [30, 120])
@pytest.mark.parametrize(("scale", "shift"), [(1e-30, 0), (1e30, 0), (1, 1e9)])
def test_units_and_origin_do_not_change_the_labels(n_features, scale, shift):
    X, _ = actions(n_features=n_features)
    assert_array_equal(ETCIC(3).fit_predict(scale * X + shift), ETCIC(3).fit_predict(X))


def test_working_memory_is_under_twice_the_input():
    X, _ = actions((20_000,) * 3, n_features=60)
    tracemalloc.start()
    ETCIC(3).fit(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2 * X.nbytes


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("n_clusters", None),
        ("init", "blocks"),
        ("subspace_dim", "auto"),
        ("subspace_dim", 0),
        ("temporal", "false"),
        ("assignment", "text"),
        ("max_iter", 0),
        ("tol", -1),
    ],
)
def test_a_bad_setting_is_named(name, value):
    with pytest.raises(InputError, match=name):
        ETCIC(**{name: value}).fit(actions()[0])


@pytest.mark.parametrize(
    ("X", "cause"), [(np.ones((2, 20_001)), "20,000 features"), ([[-1e200], [1]], "beyond")]
)
def test_data_past_the_limits_is_refused(X, cause):
    with pytest.raises(InputError, match=cause):
        ETCIC(2).fit(X)
