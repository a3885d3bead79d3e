import json

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.transform import Rotation

from docs.images.walker import walker
from etcic import ETCICPlus, Recording, read
from etcic.features import Normaliser
from etcic.metrics import accuracy
from etcic.recording import point_columns
from tests.io import samples


def markers(lost=0.0, **extra):
    table = walker(lost=lost).drop(columns=["time_s", "action"])
    values = np.column_stack([table.to_numpy(), *extra.values()])
    return Recording(values, [*table.columns, *point_columns(extra)])


def elsewhere(values):
    turned = values.reshape(len(values), -1, 3) @ Rotation.from_euler("z", 2).as_matrix()
    return (turned + np.array([30, -4, 2])).reshape(values.shape)


def saved_and_loaded(normaliser):
    return Normaliser.from_dict(json.loads(json.dumps(normaliser.to_dict(), allow_nan=False)))


@pytest.mark.parametrize("lost", [0, 0.4])
def test_place_and_heading_do_not_matter(lost):
    recording = markers(lost)
    normaliser = Normaliser.fit([recording])
    moved = saved_and_loaded(normaliser).features(elsewhere(recording.values))
    assert_allclose(moved, normaliser.features(recording.values), atol=0.01)


def test_gaps_barely_move_the_other_points():
    normaliser = Normaliser.fit([markers(0.3)])
    full, gappy = (normaliser.features(markers(lost).values)[:, :42] for lost in (0, 0.3))
    assert np.isnan(gappy).mean() == pytest.approx(0.3, abs=0.03)
    assert np.nanmean(abs(full - gappy)) < 0.015  # metres


def test_partly_seen_points_are_not_lost():
    full = markers()
    values = np.where(np.random.default_rng(0).random(full.values.shape) < 0.6, np.nan, full.values)
    normaliser = Normaliser.fit([Recording(values, full.columns)])
    errors = abs(normaliser.features(values) - normaliser.features(full.values))[:, :42]
    assert np.isnan(errors).mean() < 0.3
    assert np.nanmean(errors) < 0.02


@pytest.mark.parametrize("together", [1, 3])
def test_actions_are_found_with_nine_in_ten_coordinates_lost(together):
    full = markers()
    lost = np.random.default_rng(0).random((len(full.values), 42 // together)) < 0.9
    values = np.where(lost.repeat(together, axis=1), np.nan, full.values)
    features = Normaliser.fit([Recording(values, full.columns)]).features(values)
    assert accuracy(walker().action, ETCICPlus(3).fit_predict(features)) > 90


def test_a_wild_point_is_a_gap_and_moves_nothing():
    recording = markers()
    normaliser = Normaliser.fit([recording])
    spiked = recording.values.copy()
    spiked[100, 6:9] += 20
    clean, features = normaliser.features(recording.values), normaliser.features(spiked)
    assert np.isnan(features[:, :46]).sum() == 3
    assert np.nanmax(abs(features - clean)) < 0.01


def test_landmarks_and_props_are_not_the_body():
    rng = np.random.default_rng(0)
    n = len(markers().values)
    scene = {f"post{i}": rng.uniform(-6, 6, 3) + rng.normal(0, 0.002, (n, 3)) for i in range(20)}
    ball = np.outer(np.sin(np.arange(n) / 40), [6, 3, 1])
    recording = markers(0.2, **scene, ball=ball)
    normaliser = Normaliser.fit([recording])
    assert normaliser.left_out == list(range(42, 105))
    assert_allclose(
        normaliser.features(recording.values),
        Normaliser.fit([markers(0.2)]).features(markers(0.2).values),
    )


def test_a_still_trunk_is_not_scenery():
    table = walker([("wave", 10)], lost=0).drop(columns=["time_s", "action"])
    normaliser = Normaliser.fit([Recording(table.to_numpy(), list(table.columns))])
    assert (len(normaliser.body.names), normaliser.left_out) == (14, [])


def test_y_up_is_found_and_a_side_view_keeps_its_tilt():
    recording = markers()
    points = recording.values.reshape(-1, 14, 3)
    y_up = Recording(points[..., [1, 2, 0]].reshape(-1, 42), recording.columns)
    assert Normaliser.fit([y_up]).notes == ["size, position and heading taken out, with y up"]
    flat = Recording(points[..., ::2].reshape(-1, 28), point_columns(map(str, range(14)), "xy"))
    assert Normaliser.fit([flat], up="y").notes == ["size and position taken out, with y up"]


def test_up_in_a_depth_camera(real_data):
    recording = read(real_data / "formats" / "a1_raw.csv")
    assert Normaliser.fit([recording]).notes[0].endswith("with -y up")
    recording.values[:, 1::3] = 9 - recording.values[:, 1::3]
    assert Normaliser.fit([recording]).notes[0].endswith("with y up")


@pytest.mark.parametrize("names", [["acc", "gyro", "mag"], ["wrist", "hip", "ankle"]])
def test_sensor_axes_are_not_points(names):
    values = np.random.default_rng(0).normal(size=(300, 9))
    normaliser = Normaliser.fit([Recording(values, point_columns(names))])
    assert_array_equal(normaliser.features(values), values)


@pytest.mark.parametrize("turn", [360, 2 * np.pi])
@pytest.mark.parametrize("spins", [False, True])
def test_one_angle_has_one_value(turn, spins):
    frames = np.arange(400)
    angles = turn * (frames / 100 + 0.003 if spins else 0.5 + 0.1 * np.sin(frames * np.pi / 50 + 1))
    wrapped = ((angles + turn / 2) % turn - turn / 2)[:, None]
    normaliser = saved_and_loaded(Normaliser.fit([Recording(wrapped, ["yaw"])]))
    features = normaliser.features(wrapped)
    assert abs(np.diff(features, axis=0)).max() < turn / 50
    assert_allclose(features[:100], features[300:], atol=1e-9)
    assert_allclose(normaliser.features(wrapped[30:]), features[30:])  # another file's start


def test_a_skeleton_turned_and_moved_has_the_same_smooth_features(tmp_path):
    frames = np.arange(200)[:, None]
    root = Rotation.from_euler("YX", np.c_[frames * 3, 10 * np.sin(frames / 9)], degrees=True)
    leg = Rotation.from_euler("XZ", np.c_[40 + frames / 2, 0 * frames + 2], degrees=True)
    recordings = []
    for yaw in (0, 140):
        turn = Rotation.from_euler("y", yaw, degrees=True)
        angles = [rotation.as_euler("ZXY", degrees=True) for rotation in (turn * root, leg)]
        values = np.column_stack([turn.apply(frames * [0.1, 0, 0]) + yaw, *angles])
        (tmp_path / "a.bvh").write_text(samples.bvh(values))
        recordings.append(read(tmp_path / "a.bvh"))
    assert abs(np.diff(recordings[0].values, axis=0)).max() > 300
    normaliser = saved_and_loaded(Normaliser.fit(recordings[:1]))
    first, second = (normaliser.features(recording.values) for recording in recordings)
    assert_allclose(first, second, atol=1e-6)
    assert abs(np.diff(first, axis=0)).max() < 2  # the leg passes through gimbal lock
