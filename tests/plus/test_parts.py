"""Fast paths against brute force."""

from dataclasses import astuple
from itertools import combinations, pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.ndimage import uniform_filter1d
from scipy.spatial.distance import cdist
from scipy.stats import multivariate_normal

from etcic.gaps import interpolate, long_gaps, quantiles, smooth
from etcic.labels import renumbered
from etcic.plus.cues import changes, jumps
from etcic.plus.cutting import best_path, link_costs
from etcic.plus.gaussians import Track, distances, fit_costs, stretch_moments
from etcic.plus.grouping import merge_gaussians, merge_linked
from etcic.plus.lookalikes import Links, link, state_evidence, state_supports
from etcic.plus.sampling import chunks, excerpts, spread
from etcic.plus.settings import Settings
from etcic.plus.summaries import group_means, pool, principal_axes, prototypes
from etcic.plus.timing import find_timing
from etcic.plus.viterbi import cheapest_path, memberships
from etcic.stuck import without_stuck
from tests.plus.recordings import blobs, with_gaps

generators = st.integers(0, 10_000).map(np.random.default_rng)


def track_of(values):
    return Track.of(values, np.ones(len(values)), np.zeros(len(values)))


@given(generators, st.integers(1, 30), st.floats(0, 1))
def test_interpolation_and_quantiles_match_numpy(rng, n_frames, rate):
    values = with_gaps(rng.normal(size=(n_frames, 5)), rate, rng)
    filled, tails = interpolate(values), quantiles(values, 0.1, 0.9)
    for column, full, (low, high) in zip(values.T, filled.T, tails.T, strict=True):
        seen = np.flatnonzero(~np.isnan(column))
        if len(seen) == 0:
            assert np.isnan([*full, low, high]).all()
            continue
        assert full == pytest.approx(np.interp(np.arange(n_frames), seen, column[seen]))
        assert low == np.quantile(column[seen], 0.1, method="higher")
        assert high == np.quantile(column[seen], 0.9, method="lower")


@given(generators, st.integers(1, 7))
def test_decoding_finds_the_cheapest_labels(rng, n_frames):
    costs, prices = rng.random((n_frames, 3)), rng.random(n_frames)

    def total(labels):
        return costs[np.arange(n_frames), labels].sum() + prices[1:] @ (np.diff(labels) != 0)

    best = min(product(range(3), repeat=n_frames), key=total)
    assert cheapest_path(costs, prices).tolist() == list(best)


@given(generators, st.integers(2, 5))
def test_cutting_finds_the_cheapest_edges(rng, n_segments):
    costs = np.where(np.tri(9, k=-1), rng.random((9, 9)), np.inf)
    paths = [(0, *inner, 8) for inner in combinations(range(1, 8), n_segments - 1)]
    best = min(paths, key=lambda path: sum(costs[b, a] for a, b in pairwise(path)))
    assert best_path(costs, n_segments).tolist() == list(best)


@given(generators)
def test_costs_are_those_of_a_gaussian_with_a_ridge(rng):
    values = rng.normal(size=(40, 3)) @ rng.normal(size=(3, 3)) + 2
    track = track_of(values)
    moments = stretch_moments(track, np.array([0, 40]))
    covariance = np.cov(values.T, bias=True) + 0.3 * np.eye(3)
    cost = 20 * np.linalg.slogdet(covariance)[1]
    assert fit_costs(moments, 0.3)[0] == pytest.approx(cost, abs=1e-3)  # single precision
    squares, constants = distances(track, moments, 0.3)
    per_frame = (squares / 2 + constants)[:, 0]
    density = multivariate_normal(values.mean(axis=0), covariance).logpdf(values)
    assert np.ptp(per_frame + density) < 1e-3
    assert per_frame.sum() == pytest.approx(cost + 40 * 3 / 2, abs=1e-2)


@given(generators)
def test_each_merge_is_the_cheapest_one(rng):
    moments = stretch_moments(track_of(rng.normal(size=(60, 2))), np.arange(0, 61, 10))
    levels = dict(zip(range(6, 0, -1), merge_gaussians(moments, 1, 0.3), strict=True))
    for count in range(6, 1, -1):
        groups = levels[count]
        options = [np.where(groups == b, a, groups) for a, b in combinations(set(groups), 2)]
        least = min(fit_costs(pool(moments, renumbered(option)), 0.3).sum() for option in options)
        assert fit_costs(pool(moments, renumbered(levels[count - 1])), 0.3).sum() == pytest.approx(
            least, abs=1e-4
        )


@pytest.mark.parametrize("shape", [(300, 150), (300, 20), (12, 150)])
def test_principal_axes_find_the_leading_singular_values(shape):
    values = np.random.default_rng(0).normal(size=shape) / np.arange(1, shape[1] + 1)
    found = np.linalg.norm(values @ principal_axes(values, 8), axis=0) / np.sqrt(len(values))
    sizes = np.linalg.svd(values)[1][:8]
    assert found == pytest.approx(sizes / np.sqrt(np.mean(sizes**2)), rel=1e-2)


@given(st.integers(1, 500), st.integers(2, 60))
def test_samples_mirror_in_time_and_chunks_tile_it(n_frames, size):
    sample = spread(n_frames, size)
    assert (sample == n_frames - sample[::-1]).all()
    frames = np.arange(n_frames)
    pieces = [frames[wide][inner] for _, wide, inner in chunks(n_frames, size, margin=3)]
    assert (np.concatenate(pieces) == frames).all()


@pytest.mark.parametrize("rate", [0, 0.3])
def test_cues_peak_at_a_step_and_mirror_in_time(rate):
    values = with_gaps(5 * blobs(np.arange(120) // 71, 60), rate).astype(np.float32)
    for cue, given_values in ((jumps, values), (changes, interpolate(values))):
        assert cue(given_values).argmax() == 71
        assert cue(given_values[::-1])[:0:-1] == pytest.approx(cue(given_values)[1:], abs=1e-2)


@pytest.mark.parametrize("noise", [0, 0.01])
def test_a_state_that_comes_back_is_no_cycle(noise):
    values = np.c_[np.arange(500) // 100 % 2] + noise * np.random.default_rng(0).normal(
        size=(500, 3)
    )
    assert find_timing(values, None, None, Settings()).cycle < 10


@pytest.mark.parametrize("period", [20, 130])
def test_cycle_length_is_the_period(period):
    angles = 2 * np.pi * np.arange(2000) / period
    assert (
        find_timing(np.c_[np.cos(angles), np.sin(angles)], None, None, Settings()).cycle == period
    )


def test_tied_costs_give_no_needless_switch():
    costs = np.r_[np.tile([0.0, 1], (5, 1)), np.zeros((20, 2)), np.tile([1.0, 0], (5, 1))]
    assert np.count_nonzero(np.diff(cheapest_path(costs, np.ones(30)))) == 1


@given(generators, st.integers(1, 5))
def test_memberships_sum_over_all_paths(rng, n_frames):
    fits, switches = rng.random((n_frames, 3)), rng.random(n_frames)
    totals, frames = np.zeros_like(fits), np.arange(n_frames)
    for path in product(range(3), repeat=n_frames):
        steps = np.where(np.diff(path), switches[1:], 1)
        totals[frames, path] += fits[frames, path].prod() * steps.prod()
    assert memberships(fits, switches) == pytest.approx(totals / totals[0].sum())


@given(generators)
def test_link_costs_and_merges_match_counting_anew(rng):
    links = Links(*rng.integers(6, size=(2, 60)), rng.integers(6, size=(60, 4)))
    atoms = np.arange(6)

    def total(groups):
        return state_evidence(links.counts(renumbered(groups))).sum()

    costs = link_costs(links.counts(atoms))
    for start, end in combinations(range(7), 2):
        outside = ((atoms < start) | (atoms >= end)).astype(int)
        assert -costs[end, start] == pytest.approx(
            state_evidence(links.counts(outside))[0], abs=1e-6
        )
    for before, after in pairwise(merge_linked(links.counts(atoms), 1)):
        options = [np.where(before == b, a, before) for a, b in combinations(set(before), 2)]
        assert total(after) == pytest.approx(max(map(total, options)))


def test_support_is_the_share_of_links_that_stay_against_chance():
    starts, ends = np.repeat([0, 1, 2], 4), np.array([0, 0, 0, 0, 1, 1, 1, 0, 0, 1, 0, 1])
    links = Links(starts, ends, np.tile([0, 1, 1, 2], (12, 1)))
    assert state_supports(links.counts(np.arange(3))) == pytest.approx([1, 0.5, 0])


@given(generators)
def test_links_reach_the_nearest_row_that_is_far_enough_in_time(rng):
    rows, frames = rng.normal(size=(50, 3)), np.arange(50)
    links = link(rows, frames, 5, np.array([0, 50]), 50)
    apart = np.where(abs(frames[:, None] - frames) < 5, np.inf, cdist(rows, rows))
    assert (links.ends[:50] == apart.argmin(axis=1)).all()
    assert abs(links.chances - links.starts[:, None]).min() >= 5


@given(generators, st.integers(8, 200))
def test_every_prototype_is_a_mean_of_many_rows(rng, n_rows):
    groups = prototypes(rows := rng.normal(size=(n_rows, 3)), 256)
    assert np.bincount(groups[groups >= 0]).min() >= 8
    assert group_means(rows, groups)[-1] == pytest.approx(rows[groups == groups.max()].mean(axis=0))


@given(st.lists(st.integers(1, 300), min_size=1, max_size=8), st.integers(40, 400))
def test_excerpts_stay_inside_their_recordings(lengths, total):
    pieces = excerpts(lengths, total, 20)
    assert all(0 <= rows.start < rows.stop <= lengths[i] for i, rows in pieces)
    assert sum(rows.stop - rows.start for _, rows in pieces) <= total + 20


@given(generators, st.integers(1, 30), st.integers(1, 80))
def test_smoothing_matches_scipy(rng, n_frames, reach):
    values = expected = rng.normal(size=(n_frames, 3))
    for _ in range(2):
        expected = uniform_filter1d(expected, 2 * reach + 1, axis=0)
    assert smooth(values, 2 * reach) == pytest.approx(expected)


def test_a_mean_over_a_long_gap_is_missing():
    values = np.ones((100, 1))
    values[10:12] = values[40:70] = np.nan
    assert np.flatnonzero(long_gaps(np.isnan(values))).tolist() == [*range(40, 70)]
    smoothed = smooth(values, 5)[:, 0]
    assert np.isnan(smoothed[40:70]).all() and smoothed[20:35] == pytest.approx(1)


@pytest.mark.parametrize(("held", "is_gap"), [(None, True), (0, False), (50, False)])
def test_only_a_reading_that_stops_dead_is_stuck(held, is_gap):
    values = np.random.default_rng(0).normal(size=(200, 2))
    values[100:150, 0] = values[100, 0] if held is None else held
    assert np.isnan(without_stuck(values)).sum() == 49 * is_gap
    assert np.isfinite(values).all()


def test_a_coarse_sensor_at_rest_is_not_stuck():
    values = np.round(20 * np.sin(np.arange(300) / 3) * np.exp(-np.arange(300) / 30) + 7)[:, None]
    assert np.isfinite(without_stuck(values)).all()


def test_there_are_at_most_25_settings():
    assert len(astuple(Settings())) <= 25
