from functools import cache
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment

from etcic.labels import segments
from etcic.metrics import (
    accuracy,
    all_scores,
    boundary_f1,
    covering,
    edit_score,
    match_labels,
    scores,
    segment_hits,
)

cuts = st.sets(st.integers(1, 299), min_size=1, max_size=30).map(sorted)


def labels_cut_at(frames):
    return np.searchsorted(frames, np.arange(300), side="right")


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1, max_size=30))
def test_accuracy_is_that_of_the_best_renaming(pairs):
    truth, found = np.array(pairs).T
    best = max(np.mean(np.array(names)[found] == truth) for names in permutations(range(4)))
    assert accuracy(truth, found) == pytest.approx(100 * best)
    assert np.mean(match_labels(truth, found) == truth) == pytest.approx(best)


@given(cuts, cuts)
def test_boundary_f1_uses_the_largest_matching(wanted, offered):
    near = np.abs(np.subtract.outer(wanted, offered)) <= 3
    hits = near[linear_sum_assignment(near, maximize=True)].sum()
    expected = 200 * hits / (len(wanted) + len(offered))
    assert boundary_f1(labels_cut_at(wanted), labels_cut_at(offered)) == pytest.approx(expected)


def test_long_int32_labels_score_in_range():
    truth = np.repeat(np.arange(4, dtype=np.int32), 50_000)
    assert list(scores(truth, 7 - truth).values()) == pytest.approx([100] * 4)


def test_segments_have_exclusive_ends():
    assert segments(np.array([2, 2, 0, 2])).tolist() == [[0, 2, 2], [2, 3, 0], [3, 4, 2]]


label_pairs = st.lists(
    st.tuples(st.integers(0, 2), st.integers(0, 2), st.integers(1, 6)), min_size=1, max_size=14
)


def expand(runs):
    truth, found, lengths = np.array(runs).T
    return np.repeat(truth, lengths), np.repeat(found, lengths)


def frame_sets(labels):
    return [(set(range(start, end)), label) for start, end, label in segments(labels)]


def overlap(first, second):
    return len(first & second) / len(first | second)


@given(label_pairs)
def test_segment_scores_match_their_definitions(runs):
    truth, found = expand(runs)
    wanted, offered = frame_sets(truth), frame_sets(found)
    covered = sum(len(a) * max(overlap(a, b) for b, _ in offered) for a, _ in wanted)
    assert covering(truth, found) == pytest.approx(100 * covered / len(truth))

    @cache
    def distance(i, j):
        if not i * j:
            return i + j
        swap = distance(i - 1, j - 1) + (wanted[i - 1][1] != offered[j - 1][1])
        return min(swap, distance(i - 1, j) + 1, distance(i, j - 1) + 1)

    sizes = len(wanted), len(offered)
    assert edit_score(truth, found) == pytest.approx(100 - 100 * distance(*sizes) / max(sizes))
    table = np.array([[overlap(a, b) * (x == y) for a, x in wanted] for b, y in offered])
    for least in (0.1, 0.25, 0.5):
        hit = {row.argmax() for row in table if row.max() >= least}
        assert segment_hits(truth, found, least) == len(hit)


def test_unlabelled_frames_are_not_scored():
    truth, found = np.repeat([-1, 0, -1, 1], 10), np.r_[0:10, [7] * 10, 0:10, [3] * 10]
    assert list(all_scores(truth, found).values()) == pytest.approx([100] * 10)


def test_joined_recordings_share_one_matching_and_no_segment():
    truth, parts = np.repeat([0, 1, 1, 0], 10), np.repeat([0, 1], 20)
    swapped = all_scores(truth, np.repeat([0, 1, 0, 1], 10), parts)
    assert (swapped["accuracy"], swapped["covering"], swapped["f1_50"]) == (50, 100, 50)
    assert all_scores(truth, np.repeat([0, 1, 0, 1], 10))["covering"] == 75
