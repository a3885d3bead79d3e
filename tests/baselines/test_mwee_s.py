"""MWEE-S, and the three results in the supplement of its paper."""

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.stats import norm

from baselines.lasso import weighted_lasso
from baselines.mwee_s import MWEES, high_pass, kernel, local_mean, robust_codes
from baselines.spectral import coefficient_affinity, spectral_labels
from etcic.metrics import accuracy
from tests.baselines.known_answers import union_of_subspaces


def code_accuracy(truth, codes):
    return accuracy(truth, spectral_labels(coefficient_affinity(codes), 3, 0))


def entropies(noise, width=0.3):
    """Renyi's quadratic entropy from one Parzen density, and its mean over local densities."""
    grid, spacing = np.linspace(-15, 15, 301, retstep=True)
    bumps = norm.pdf(grid[:, None], noise, width)
    local = gaussian_filter1d(bumps, len(noise) / 40, axis=1, mode="reflect", truncate=3)
    whole = -np.log(np.sum(bumps.mean(axis=1) ** 2) * spacing)
    return whole, -np.log(np.sum(local**2, axis=0) * spacing).mean()


def test_entropies_nearly_agree_on_long_iid_noise(rng):
    short, long = (np.ptp(entropies(rng.standard_normal(size))) for size in (200, 3000))
    assert long < 0.02
    assert long < short / 4


def test_entropies_differ_on_piecewise_noise(rng):
    whole, piecewise = entropies(rng.normal(np.repeat([-3, 0, 3], 1000), 0.5))
    assert whole - piecewise > 0.7


def test_weights_are_symmetric_and_sum_to_one():
    window = local_mean(np.eye(30))
    weights = np.eye(30) - high_pass(np.eye(30))
    np.testing.assert_allclose(weights, window.T @ window, atol=1e-12)
    np.testing.assert_allclose(weights, weights.T, atol=1e-12)
    np.testing.assert_allclose(weights.sum(axis=0), 1)
    np.testing.assert_allclose(high_pass(np.full((1, 30), 7.0)), 0, atol=1e-12)


def test_half_quadratic_steps_descend(rng):
    """At a fixed kernel width, as the supplement has it; the estimator resets it each step."""
    frames, _ = union_of_subspaces(3, 20, 40, 3, rng)
    frames += 0.5 * (rng.random(frames.shape) < 0.05) + 0.02 * rng.standard_normal(frames.shape)
    variance, sparsity = 0.02, 2.0
    codes, history = np.zeros((60, 60), np.float32), []
    for _ in range(8):
        trust = kernel(frames - codes @ frames, variance)
        history.append(sparsity * np.abs(codes).sum(axis=1) - trust.sum(axis=1))
        codes = weighted_lasso(frames, trust / variance / sparsity, codes)
    assert np.diff(history, axis=0).max() < 1e-4
    assert np.mean(history[-1]) < np.mean(history[1]) < np.mean(history[0]) - 1


def test_filter_removes_smooth_drift(rng):
    frames, truth = union_of_subspaces(3, 40, 100, 4, rng)
    speed, phase = rng.uniform(0, 8, (120, 1)), rng.uniform(0, 2 * np.pi, (120, 1))
    frames += 0.5 * np.cos(np.pi * speed * np.arange(100) / 100 + phase)
    assert accuracy(truth, MWEES(3).fit_predict(frames)) >= 95
    assert code_accuracy(truth, robust_codes(frames, 3, 20)) < 70


def test_reweighting_removes_spikes(rng):
    frames, truth = union_of_subspaces(3, 40, 100, 4, rng)
    for frame in frames:
        frame[rng.choice(100, 5, replace=False)] += rng.choice([-0.7, 0.7], 5)
    assert accuracy(truth, MWEES(3).fit_predict(frames)) >= 95
    assert code_accuracy(truth, robust_codes(high_pass(frames), 0, 20)) < 70
