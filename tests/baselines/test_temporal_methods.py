import sys

import numpy as np
import pytest
from scipy.linalg import solve_sylvester
from scipy.sparse.csgraph import laplacian
from scipy.spatial.distance import cdist

from baselines import tw_finch
from baselines.change_points import Ruptures
from baselines.clap import CLaP
from baselines.equal_blocks import EqualBlocks
from baselines.hmm import StickyHMM
from baselines.osc import OSC, ordered_codes, solve_smooth
from baselines.scaling import unit_rows
from baselines.tsc import TSC, banded_sylvester, laplacian_bands
from etcic.errors import InputError
from etcic.metrics import accuracy
from tests.baselines.known_answers import drop, noisy_segments


@pytest.mark.parametrize("size", [2, 5, 30])
def test_tsc_step_solves_its_sylvester_equation(size, rng):
    apart = np.abs(np.subtract.outer(np.arange(size), np.arange(size)))
    atoms, target = rng.random((6, 9)), rng.random((size, 6))
    right = atoms @ atoms.T + 0.11 * np.eye(6)
    expected = solve_sylvester(15 * laplacian(1.0 * (apart <= 3)), right, target)
    found = banded_sylvester(15 * laplacian_bands(size, 3), right, target)
    np.testing.assert_allclose(found, expected, rtol=0, atol=1e-8)


def test_tsc_needs_its_temporal_term(rng):
    frames, truth = noisy_segments(rng)
    assert accuracy(truth, TSC(4).fit_predict(frames)) >= 95
    assert accuracy(truth, TSC(4, smoothness=0).fit_predict(frames)) < 75


def plain_osc_step(gram, target, penalty):
    steps = np.diff(np.eye(len(gram)), axis=0)
    return solve_sylvester(penalty * (np.eye(len(gram)) + steps.T @ steps), gram, gram + target)


@pytest.mark.parametrize("size", [2, 3, 24, 61])
def test_osc_step_solves_its_sylvester_equation(size, rng):
    frames, target = rng.random((size, 7)), rng.random((size, size))
    left, singular, _ = np.linalg.svd(frames, full_matrices=False)
    expected = plain_osc_step(frames @ frames.T, target, 1.7)
    found = solve_smooth(target, left, singular**2, 1.7)
    np.testing.assert_allclose(found, expected, rtol=0, atol=1e-8)


def test_osc_matches_admm_written_out(rng):
    frames = unit_rows(noisy_segments(rng)[0][::4])
    difference = np.diff(np.eye(50), axis=0)
    smooth, code_dual = np.zeros((2, 50, 50))
    jumps, jump_dual = np.zeros((2, 49, 50))
    for penalty in 1.1 ** np.arange(40):
        codes = smooth - code_dual / penalty
        codes = np.sign(codes) * np.maximum(np.abs(codes) - 0.1 / penalty, 0) * (1 - np.eye(50))
        target = penalty * codes + code_dual + difference.T @ (penalty * jumps + jump_dual)
        smooth = plain_osc_step(frames @ frames.T, target, penalty)
        jumps = difference @ smooth - jump_dual / penalty
        jumps *= np.maximum(1 - 1 / (penalty * np.linalg.norm(jumps, axis=1, keepdims=True)), 0)
        code_dual += penalty * (codes - smooth)
        jump_dual += penalty * (jumps - difference @ smooth)
    np.testing.assert_allclose(ordered_codes(frames, 0.1, 1, 40), codes, atol=1e-5)


def test_osc_needs_its_temporal_term(rng):
    frames, truth = noisy_segments(rng)
    assert accuracy(truth, OSC(4).fit_predict(frames)) >= 92
    assert accuracy(truth, OSC(4, fusion=0).fit_predict(frames)) < 86


def test_ruptures_finds_uneven_segments(rng):
    truth = np.repeat(np.arange(3), [15, 60, 25])
    frames = drop(rng.normal(3 * truth[:, None], 1, (100, 20)), 0.1, rng)
    np.testing.assert_array_equal(Ruptures(3).fit_predict(frames), truth)


def test_ruptures_shortens_segments_that_do_not_fit(rng):
    truth = np.repeat(np.arange(3), [20, 45, 25])
    frames = rng.normal(3 * truth[:, None], 1, (90, 20))
    np.testing.assert_array_equal(Ruptures(3, shortest=40).fit_predict(frames), truth)


def test_ruptures_refuses_more_segments_than_fit():
    with pytest.raises(InputError, match="2 frames per segment"):
        Ruptures(3).fit(np.eye(5))


def test_equal_blocks_ignores_the_values(rng):
    assert EqualBlocks(3).fit_predict(rng.random((6, 2))).tolist() == [0, 0, 1, 1, 2, 2]


def test_tw_finch_weighs_cosine_distance_by_time(rng, monkeypatch):
    points, times = rng.standard_normal((30, 5)), rng.random(30)
    distance = cdist(points, points, "cosine") * np.abs(times[:, None] - times) + 9 * np.eye(30)
    monkeypatch.setattr(tw_finch, "PAIRS_AT_ONCE", 100)
    nearest, least = tw_finch.first_neighbours(points, times)
    np.testing.assert_array_equal(nearest, distance.argmin(axis=1))
    np.testing.assert_allclose(least, distance.min(axis=1))


def test_tw_finch_gives_exactly_the_clusters_asked_for(rng):
    frames, truth = noisy_segments(rng)
    assert accuracy(truth, tw_finch.TWFINCH(4).fit_predict(frames)) >= 90
    for count in (2, 7, 150):
        assert len(set(tw_finch.TWFINCH(count).fit_predict(frames))) == count


def test_the_hmm_tells_states_apart_by_their_spread_and_finds_returns(rng):
    truth = np.tile(np.repeat([0, 1], 150), 3)
    frames = drop(rng.normal(0, 1 + 3 * truth[:, None], (900, 4)), 0.05, rng)
    assert accuracy(truth, StickyHMM(2).fit_predict(frames)) >= 95


def test_clap_finds_a_rhythm_that_returns():
    pytest.importorskip("claspy", reason="needs the clap extra")
    rng, truth = np.random.default_rng(0), np.repeat([0, 1, 0], 700)
    signal = np.sin(np.cumsum(np.array([0.3, 0.7])[truth])) + rng.normal(0, 0.05, len(truth))
    frames = drop(np.column_stack([signal, np.ones(len(truth))]), 0.02, rng)
    assert accuracy(truth, CLaP().fit_predict(frames)) >= 95
    assert not CLaP().fit_predict(frames[:700]).any()


def test_clap_names_its_extra_and_takes_no_number_of_states(monkeypatch):
    monkeypatch.setitem(sys.modules, "claspy.state_detection", None)
    with pytest.raises(InputError, match=r"\[clap\]"):
        CLaP().fit(np.eye(30))
    with pytest.raises(InputError, match="chooses the number"):
        CLaP(n_clusters=3).fit(np.eye(30))
