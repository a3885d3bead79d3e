import numpy as np
import pytest
from sklearn.linear_model import Lasso

from baselines.base import zero_fill
from baselines.lasso import weighted_lasso
from baselines.pzf_ssc import PZFSSC, pzf_problem
from baselines.ssc_ewzf import SSCEWZF, ewzf_problem
from etcic.metrics import accuracy
from tests.baselines.known_answers import drop, union_of_subspaces


def worst_ratio_to_scikit_learn(frames, weights, codes):
    """Over ten rows, the largest objective relative to that of an independent solver."""
    ratios = []
    for row in np.linspace(0, len(frames) - 1, 10, dtype=int):
        scaled = (frames * np.sqrt(weights[row]))[:, weights[row] > 0]
        others, target = np.delete(scaled, row, axis=0), scaled[row]
        lasso = Lasso(alpha=1 / len(target), fit_intercept=False, tol=1e-8, max_iter=10**6)
        both = np.stack([np.delete(codes[row], row), lasso.fit(others.T, target).coef_])
        ours, theirs = np.abs(both).sum(axis=1) + ((target - both @ others) ** 2).sum(axis=1) / 2
        ratios.append(ours / theirs)
    return max(ratios)


@pytest.mark.parametrize(("method", "problem"), [(SSCEWZF, ewzf_problem), (PZFSSC, pzf_problem)])
def test_solves_the_masked_lasso_and_finds_the_subspaces(method, problem, rng):
    frames, truth = union_of_subspaces(3, 50, 50, 4, rng)
    frames = drop(frames, 0.5, rng)
    assert accuracy(truth, method(3).fit_predict(frames)) >= 97
    scaled, weights = problem(*zero_fill(frames), method().weight)
    codes = weighted_lasso(scaled, weights)
    assert not codes.diagonal().any()
    assert worst_ratio_to_scikit_learn(scaled, weights, codes) <= 1.001


def test_warm_start_reaches_the_minimum_for_new_weights(rng):
    frames, _ = union_of_subspaces(3, 30, 20, 4, rng)
    start = weighted_lasso(frames, np.full_like(frames, 20))
    weights = 40 * rng.random(frames.shape)
    codes = weighted_lasso(frames, weights, start)
    assert worst_ratio_to_scikit_learn(frames, weights, codes) <= 1.001


@pytest.mark.parametrize("rate", [0, 0.5, 0.9])
def test_optimality_conditions_hold_on_slow_motion_with_repeated_frames(rate, rng):
    walk = np.repeat(5 + 0.1 * rng.standard_normal((100, 30)).cumsum(axis=0), 2, axis=0)
    frames, weights = pzf_problem(*zero_fill(drop(walk, rate, rng)), 20)
    codes = weighted_lasso(frames, weights)
    pulls = (weights * (frames - codes @ frames)) @ frames.T
    np.fill_diagonal(pulls, 0)
    assert np.abs(pulls).max() <= 1.021
    np.testing.assert_allclose(pulls[codes != 0], np.sign(codes[codes != 0]), atol=0.01)
