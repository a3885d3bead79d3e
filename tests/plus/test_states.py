"""Which states and boundaries ETCICPlus finds, and what must not change them."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from etcic import ETCICPlus
from etcic.metrics import accuracy
from tests.plus.recordings import blobs, cycles, drifting, pattern, with_gaps

TRUTH = pattern("ABCAB")
VALUES = cycles(TRUTH)


def labels_of(values, n_clusters=3):
    return ETCICPlus(n_clusters).fit_predict(values)


@pytest.mark.parametrize("make", [cycles, blobs])
@pytest.mark.parametrize("seed", [0, 1, 2])
@pytest.mark.parametrize("letters", ["A", "AB", "ABA", "ABCABC", "ABCDEA", "ABCDEFGHIJKL"])
def test_chooses_the_number_of_states(make, seed, letters):
    truth = pattern(letters, 300 if letters == "A" else 90)
    model = ETCICPlus().fit(with_gaps(make(truth, seed=seed)))
    assert model.n_clusters_ == len(set(letters))
    assert np.mean(model.labels_ == truth) > 0.97  # so also numbered by first appearance


@pytest.mark.parametrize("n_clusters", [None, 2])
@pytest.mark.parametrize("make", [cycles, blobs, lambda labels: np.c_[labels, -labels] * 1.0])
def test_identical_blocks_give_two_states_and_four_boundaries(make, n_clusters):
    a, b = np.split(make(pattern("AB")), 2)
    # Noise that comes back exactly is a pattern of its own, so each visit gets new noise.
    values = make(pattern("ABABA")) if make is blobs else np.r_[a, b, a, b, a]
    model = ETCICPlus(n_clusters).fit(values)
    assert model.segments_.tolist() == [[i * 100, i * 100 + 100, i % 2] for i in range(5)]


@pytest.mark.parametrize("n_features", [1, 3, 40])
def test_a_sharp_step_is_found_to_the_frame(n_features):
    values = np.random.default_rng(0).normal(size=(500, n_features))
    values[203:] += 8
    assert ETCICPlus().fit(values).segments_.tolist() == [[0, 203, 0], [203, 500, 1]]


@pytest.mark.parametrize("n_features", [1, 3])
def test_noise_on_two_plateaus_never_makes_a_third(n_features):
    noises = np.random.default_rng(1).normal(size=(25, 500, n_features))
    step = np.c_[8 * (np.arange(500) >= 203)]
    assert {ETCICPlus().fit(noise + step).n_clusters_ for noise in noises} == {2}


def test_heavy_noise_is_not_mistaken_for_many_returns():
    truth = pattern("ABCDEFGH", 70)
    values = blobs(truth, 500) + 30 * np.random.default_rng(1).normal(size=(len(truth), 500))
    assert len(ETCICPlus(8).fit(values).segments_) <= 12


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("letters", ["AAA", "ABA", "ABCABC"])
def test_slow_noise_makes_no_states(letters, seed):
    truth = pattern(letters, 120)
    assert np.mean(labels_of(drifting(truth, seed=seed), None) == truth) > 0.98


@pytest.mark.parametrize("period", [20, 32, 50, 90])
def test_a_steady_cycle_is_not_cut_into_phases(period):
    values = np.sin(2 * np.pi * np.arange(600)[:, None] / period + np.arange(4))
    assert ETCICPlus().fit(values).n_clusters_ == 1


def test_a_short_state_among_long_ones_is_kept():
    truth = np.repeat([0, 1, 0, 1, 2, 1, 0, 1], [600, 600, 600, 300, 60, 300, 600, 600])
    assert np.mean(labels_of(blobs(truth)) == truth) > 0.99


def test_a_rare_event_is_no_constant_column():
    values = np.zeros((10_000, 2))
    values[5000:5040] = 1, 2
    assert ETCICPlus(2).fit(values).segments_[1].tolist() == [5000, 5040, 1]


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_a_frozen_stretch_is_no_state_unless_it_is_somewhere_else(seed):
    values = replaced(blobs(TRUTH, seed=seed), np.s_[120:180], blobs(TRUTH, seed=seed)[120])
    assert np.mean(labels_of(values, None) == TRUTH) > 0.99
    values[200:300] = 9
    assert np.mean(labels_of(values, None) == TRUTH) > 0.99


def test_states_may_differ_in_motion_alone():
    assert accuracy(TRUTH, labels_of(cycles(TRUTH, pose=0))) > 98


def test_lengths_may_be_very_uneven():
    truth = np.repeat([0, 1, 2, 1], [900, 60, 150, 45])
    assert np.mean(labels_of(cycles(truth)) == truth) > 0.99


@pytest.mark.parametrize("n_clusters", [None, 4])
@pytest.mark.parametrize(("n_segments", "length"), [(40, 40), (150, 60)])
def test_many_segments(n_clusters, n_segments, length):
    steps = np.random.default_rng(0).integers(1, 4, n_segments)
    truth = np.repeat(steps.cumsum() % 4, length)
    assert accuracy(truth, labels_of(with_gaps(cycles(truth)), n_clusters)) > 97


def test_a_long_recording_shows_progress_and_keeps_its_accuracy(capsys):
    truth = np.repeat(np.random.default_rng(0).integers(5, size=200), 500)
    assert accuracy(truth, labels_of(with_gaps(cycles(truth), 0.2), 5)) > 99
    captured = capsys.readouterr()
    assert "fitting" in captured.err
    assert not captured.out


@pytest.mark.parametrize("rate", [0.1, 0.5])
def test_random_gaps_change_little_and_the_input_not_at_all(rate):
    values = with_gaps(VALUES, rate)
    values[np.arange(500), np.arange(500) % 12] = np.nan
    values.flags.writeable = False
    assert np.mean(labels_of(values) == labels_of(VALUES)) > 0.98


@pytest.mark.parametrize("n_clusters", [None, 3])
@pytest.mark.parametrize("start", [0, 220, 440])
def test_empty_frames_are_labelled_unsurely_and_are_no_state(start, n_clusters):
    values = VALUES.copy()
    values[start : start + 60] = np.nan
    model = ETCICPlus(n_clusters).fit(values)
    assert np.mean(model.labels_ == TRUTH) > 0.98
    confidence = model.predict_proba(values).max(axis=1)
    assert confidence[start + 30] < 0.9 < confidence[150]


@pytest.mark.parametrize(
    "change",
    [
        pd.DataFrame,
        np.ndarray.tolist,
        lambda x: x.astype(np.float32),
        lambda x: (x + 25_000).astype(np.int16),
        lambda x: x * 1000 + 500,
        lambda x: x * 1e-30,
        lambda x: x * -1e100,
        lambda x: x + 1e11,
        lambda x: x[:, ::-1],
        lambda x: np.c_[x, np.full(500, 7.0)],
        lambda x: np.c_[x, 3 + 1e-13 * np.random.default_rng(0).normal(size=(500, 20))],
        lambda x: np.c_[x, 1e-13 * np.random.default_rng(0).normal(size=(500, 50)).cumsum(0)],
        lambda x: np.c_[x, x[:, :5]],
    ],
)
def test_the_same_values_in_another_form_give_the_same_labels(change):
    whole_numbers = np.round(100 * cycles(TRUTH, pose=0.2, noise=0.8))
    assert (labels_of(change(whole_numbers)) == labels_of(whole_numbers)).all()


@pytest.mark.parametrize("seed", range(3))
def test_reversing_time_reverses_the_labels(seed):
    values = with_gaps(cycles(TRUTH, seed=seed, pose=0.2, noise=0.8), 0.3)
    assert accuracy(labels_of(values), labels_of(values[::-1])[::-1]) > 98


def spiked(values, rng, share=0.01, size=1e4):
    return np.where(rng.random(values.shape) < share, size * rng.normal(size=values.shape), values)


def replaced(values, where, by):
    values = values.copy()
    values[where] = by
    return values


@pytest.mark.parametrize("n_clusters", [None, 3])
@pytest.mark.parametrize(
    "spoil",
    [
        lambda x, rng: x * 10.0 ** rng.integers(-3, 5, x.shape[1]),
        lambda x, rng: np.c_[x, 1000 * rng.normal(size=(len(x), 30))],
        lambda x, rng: replaced(x, np.s_[130:160], x[130]),
        lambda x, rng: replaced(x, (77, 3), 1e300),
        lambda x, rng: replaced(x, np.s_[240:243], -9999),
        lambda x, rng: replaced(x, [0, 50, 199, 333, 499], 4),
        spiked,
        lambda x, rng: spiked(x, rng, share=0.05, size=50),
    ],
    ids=["units", "noise", "frozen", "huge", "burst", "frames", "wild", "spikes"],
)
def test_faults_do_not_derail_it(spoil, n_clusters):
    model = ETCICPlus(n_clusters).fit(spoil(with_gaps(VALUES), np.random.default_rng(0)))
    assert accuracy(TRUTH, model.labels_) > 97
    assert len(model.segments_) == 5


@pytest.mark.parametrize("n_clusters", [None, 3])
@pytest.mark.parametrize("held", [np.nan, VALUES[130, :6]], ids=["lost", "stuck"])
def test_a_sensor_that_is_lost_or_stuck_is_no_state(held, n_clusters):
    labels = labels_of(replaced(VALUES, np.s_[131:270, :6], held), n_clusters)
    assert accuracy(TRUTH, labels) > 97


@pytest.mark.parametrize("shape", [(900, 42), (3000, 6), (500, 1)])
def test_noise_is_one_state(shape):
    assert ETCICPlus().fit(np.random.default_rng(0).normal(size=shape)).n_clusters_ == 1


def test_one_channel_whose_states_differ_in_shape_alone():
    truth, phase = pattern("ABCAB", 500), np.arange(2500) / 23 % 1
    shapes = np.choose(truth, [phase, 1 - phase, abs(2 * phase - 1)])
    values = shapes + np.random.default_rng(0).normal(scale=0.05, size=2500)
    assert accuracy(truth, labels_of(values[:, None], None)) > 97


@pytest.mark.parametrize(("height", "n_states"), [(8, None), (8, 3), (30, None)])
def test_a_sudden_step_between_many_plateaus_is_no_state(height, n_states):
    truth = pattern("ABC" * 30, 90)
    values = height * np.eye(3)[truth] + np.random.default_rng(0).normal(size=(len(truth), 3))
    assert accuracy(truth, labels_of(with_gaps(values), n_states)) > 99


def test_nor_is_one_between_postures_that_sway():
    truth = pattern("ABCDBA" * 14, 110)
    assert accuracy(truth, labels_of(with_gaps(drifting(truth)), None)) > 99


def test_ten_seconds_in_thirty_minutes_are_found():
    truth = np.repeat([0, 1, 0], [27_000, 300, 26_700])
    segments = ETCICPlus(fps=30).fit(cycles(truth, 3)).segments_
    assert segments[:, 2].tolist() == [0, 1, 0]
    assert segments[1, :2] == pytest.approx([27_000, 27_300], abs=30)


def test_standing_and_walking_stay_apart_in_four_hours():
    rng = np.random.default_rng(0)
    truth = np.repeat(np.arange(24) % 2, 600 * 20)
    strides = np.sin(np.cumsum(rng.normal(0.6, 0.05, len(truth)))[:, None] + [0, 1, 2])
    values = truth[:, None] * strides + [0, 0, 9.8] + rng.normal(0, 0.05, (len(truth), 3))
    assert accuracy(truth, ETCICPlus(fps=20, verbose=False).fit_predict(values)) > 99


@pytest.mark.filterwarnings("ignore:columns never observed")
@given(
    st.integers(1, 40),
    st.integers(1, 4),
    st.none() | st.integers(1, 40),
    st.sampled_from([0, 0.5, 0.95]),
    st.sampled_from([0, 0.3, 100]),
)
def test_any_small_input_gets_finite_answers(n_frames, n_features, n_clusters, rate, scale):
    values = np.round(scale * np.random.default_rng(0).normal(size=(n_frames, n_features)))
    values = replaced(with_gaps(values, rate), (0, 0), 1)
    with np.errstate(divide="raise", invalid="raise", over="raise"):
        model = ETCICPlus(n_clusters and min(n_clusters, n_frames)).fit(values)
        probabilities, filled = model.predict_proba(values), model.impute(values)
    assert probabilities.shape == (n_frames, model.n_clusters_)
    assert probabilities.sum(axis=1) == pytest.approx(1)
    assert (probabilities.argmax(axis=1) == model.labels_).all()
    assert (np.isnan(filled).any(axis=0) == np.isnan(values).all(axis=0)).all()
