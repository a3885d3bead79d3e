import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.transform import Rotation

from etcic.filling import fill
from etcic.filling.gap import Gap
from etcic.filling.recordings import fill_recording
from etcic.filling.regression import guess_columns
from etcic.gaps import interpolate
from etcic.recording import Recording, point_columns

FRAMES = np.arange(400)


def body():
    """Six markers on a tumbling block that travels, and one on the floor."""
    turns = Rotation.from_rotvec(np.sin(FRAMES[:, None] / [23, 37, 51]) * 1.5).as_matrix()
    shape = np.random.default_rng(0).normal(0, 100, (6, 3))
    path = FRAMES[:, None, None] * [9, 4, 0] + 200 * np.sin(FRAMES / 13)[:, None, None]
    return np.c_[(shape @ turns + path).reshape(len(FRAMES), -1), np.full((len(FRAMES), 3), 50)]


def markers(values, **facts):
    names = point_columns(f"m{i}" for i in range(values.shape[1] // 3))
    return Recording(values, names, 60, "points", **facts)


def test_markers_follow_their_body_and_a_landmark_stays():
    values = np.c_[body(), np.full((400, 3), np.nan)]
    values[100:220, :6] = values[:40, 6:9] = values[370:, 9:12] = values[250:300, 18:21] = np.nan
    values[320:322] = np.nan
    given = values.copy()
    filled = fill_recording(markers(values))
    assert_array_equal(values, given)
    assert_array_equal(filled[~np.isnan(values)], values[~np.isnan(values)])
    assert np.isnan(filled[:, 21:]).all()
    assert abs(filled[:, :21] - body()).max() < 5


def test_a_gap_in_everything_is_left_and_met_smoothly():
    truth = np.sin(FRAMES[:, None] / [20, 31])
    values = np.where((FRAMES[:, None] - 50) % 100 < 12, np.nan, truth)
    ours, linear = (abs(np.diff(f(values), 2, axis=0)).max() for f in (fill, interpolate))
    assert ours < 0.35 * linear
    assert abs(fill(values) - truth).max() < 0.3 * abs(interpolate(values) - truth).max()


def test_unrelated_walks_are_filled_about_as_by_interpolation():
    random = np.random.default_rng(0)
    truth = random.normal(size=(1200, 4)).cumsum(axis=0)
    values = np.where((random.random((100, 4)) < 0.15).repeat(12, axis=0), np.nan, truth)
    assert (
        np.square(fill(values) - truth).sum() < 1.1 * np.square(interpolate(values) - truth).sum()
    )


def test_a_jump_in_level_elsewhere_stays_out_of_a_gap():
    values = np.sin(FRAMES[:, None] / 9 + np.arange(3))
    values[150:, 0] += 300
    guess = guess_columns(Gap.among(FRAMES, 60, 120), values, np.isnan(values), np.array([0]))
    assert abs(guess - values[60:120, :1]).max() < 0.5


def test_nothing_crosses_a_break():
    values = body()
    values[180:230, :3] = values[195:205] = values[200:, 3:6] = np.nan
    moved = values + 5000 * (FRAMES >= 200)[:, None]
    first, second = (fill_recording(markers(x, breaks=np.array([200]))) for x in (values, moved))
    assert_allclose(first[:200], second[:200], atol=1e-6)
    assert np.isnan(first[200:, 3:6]).all()


@pytest.mark.parametrize("turn", [360, 2 * np.pi])
@pytest.mark.parametrize("spins", [False, True])
def test_angles_cross_their_jump_the_short_way(turn, spins):
    angles = FRAMES / 100 + 0.003 if spins else 0.5 + 0.1 * np.sin(FRAMES * np.pi / 50 + 1)
    wrapped = turn * ((angles + 0.5) % 1 - 0.5)[:, None]
    gappy = np.where(FRAMES[:, None] % 3 == 1, np.nan, wrapped)
    assert_allclose(fill_recording(Recording(gappy, ["yaw"])), wrapped, atol=turn / 1000)


def test_quaternions_stay_rotations_whatever_their_sign():
    truth = Rotation.from_rotvec(FRAMES[:, None] * [0.01, 0.02, 0.005]).as_quat()
    values = truth * np.where(FRAMES < 105, 1, -1)[:, None]
    values[100:110] = np.nan
    filled = fill_recording(Recording(values, ["qx", "qy", "qz", "qw"]))
    assert_allclose(abs((filled * truth).sum(axis=1)), 1, atol=1e-6)


def test_units_do_not_matter():
    values = np.sin(FRAMES[:, None] / [9, 9, 4.5, 14] + np.arange(4))
    values[100:160, 0] = values[140:200, 2] = np.nan
    units = np.array([1e-6, 1, 1e6, 30])
    assert_allclose(fill(values * units + 5 * units) / units - 5, fill(values), atol=1e-4)


@settings(max_examples=25)
@given(
    st.sampled_from([1, 2, 5, 60, 130]),
    st.sampled_from([0, 2, 3]),
    st.sampled_from([0.1, 0.4, 0.9]),
    st.sampled_from([0, 0.05, 1e12]),
)
def test_any_input_is_filled_with_finite_values(n_frames, n_axes, rate, scale):
    random = np.random.default_rng(n_frames)
    values = np.round(scale * random.normal(size=(n_frames, 6)).cumsum(axis=0))
    values[(random.random((n_frames, 6)) < rate).repeat(6, axis=0)[:n_frames]] = np.nan
    filled = fill(values, np.arange(6).reshape(-1, n_axes).tolist() if n_axes else [])
    assert_array_equal(np.isfinite(filled).all(axis=0), np.isfinite(values).any(axis=0))
