from itertools import combinations

import numpy as np
import pytest
from scipy.optimize import linprog

from baselines.base import zero_fill
from baselines.facility import solve_integer, solve_relaxed
from baselines.kmeans import kmeans
from baselines.miss_dsg import MISSDSG, generate
from baselines.petrels import PETRELS, track
from baselines.scaling import unit_on_average
from baselines.subspaces import fit_frames
from etcic.metrics import accuracy
from tests.baselines.known_answers import drop, random_bases, union_of_subspaces


def test_fit_is_least_squares_on_the_observed_entries(rng):
    bases = random_bases(2, 15, 3, rng)
    filled, mask = zero_fill(drop(rng.standard_normal((6, 15)), 0.3, rng))
    coefficients, errors = fit_frames(bases, filled, mask)
    for t, i in np.ndindex(2, 6):
        expected, error, *_ = np.linalg.lstsq(bases[t, mask[i] > 0], filled[i, mask[i] > 0])
        np.testing.assert_allclose(coefficients[t, i], expected, atol=1e-3)
        assert errors[t, i] == pytest.approx(error[0], abs=1e-3)


def test_petrels_tracks_through_outliers_and_gaps(rng):
    true_basis, truth = random_bases(1, 50, 3, rng)[0], rng.integers(3, size=600)
    frames = rng.normal(np.sqrt(50) * rng.normal(np.eye(3)[truth], 0.1) @ true_basis.T, 0.01)
    frames += rng.choice([-10, 0, 10], frames.shape, p=[0.025, 0.95, 0.025])
    frames = drop(frames, 0.3, rng)
    assert accuracy(truth, PETRELS(3).fit_predict(frames)) >= 99

    scaled = frames / np.sqrt(np.nanmean(frames**2))
    basis, coefficients = track(*zero_fill(scaled), rng.standard_normal((50, 3)), 0.999)
    assert np.linalg.norm(true_basis - basis @ basis.T @ true_basis, 2) < 0.02
    assert accuracy(truth, kmeans(coefficients, 3, 0)) >= 99


def relaxation_without_cuts(costs, n_open):
    """The value of the linear programme with one variable per candidate and frame."""
    n_candidates, n_frames = costs.shape
    only_if_open = np.c_[np.eye(costs.size), -np.repeat(np.eye(n_candidates), n_frames, axis=0)]
    totals = np.zeros((n_frames + 1, costs.size + n_candidates))
    totals[:-1, : costs.size] = np.tile(np.eye(n_frames), n_candidates)
    totals[-1, costs.size :] = 1
    prices, sums = np.r_[costs.ravel(), np.zeros(n_candidates)], np.r_[np.ones(n_frames), n_open]
    return linprog(prices, only_if_open, np.zeros(costs.size), totals, sums).fun


@pytest.mark.parametrize("seed", range(12))  # several of these have fractional relaxations
def test_master_problem_matches_brute_force(seed):
    costs = np.random.default_rng(seed).random((10, 30))
    best = min(costs[list(triple)].min(axis=0).sum() for triple in combinations(range(10), 3))
    plan = solve_relaxed(costs, 3, np.full(10, 0.3))
    assert costs[solve_integer(costs, 3, plan)].min(axis=0).sum() == pytest.approx(best, rel=1e-3)
    assert plan.paid.sum() <= best + 1e-9
    assert plan.paid.sum() == pytest.approx(relaxation_without_cuts(costs, 3))
    reduced = plan.reduced_costs(costs)
    assert reduced.min() >= -1e-6
    assert np.abs(reduced[plan.opened > 0]).max() <= 1e-6


def test_pricing_finds_the_subspaces_from_a_random_pool(rng):
    frames, truth = union_of_subspaces(4, 40, 20, 3, rng)
    frames = drop(frames, 0.4, rng)
    assert accuracy(truth, MISSDSG(4).fit_predict(frames)) >= 97

    filled, mask = zero_fill(frames)
    filled = unit_on_average(filled)
    rounds = list(generate(random_bases(12, 20, 3, rng), filled, mask, 4, rng, 8))
    values = [plan.paid.sum() for _, plan in rounds]
    assert np.diff(values).max() <= 1e-6
    assert values[-1] < 0.02 * values[0]
    pool, plan = rounds[-1]
    costs = fit_frames(pool, filled, mask)[1]
    assert accuracy(truth, costs[solve_integer(costs, 4, plan)].argmin(axis=0)) >= 97
