"""Floors on real recordings; results/tables/imputation.md has the figures."""

import pytest

from experiments.filling import LINEAR, METHODS, OURS, load, measures, mocap_errors, outcomes

pytestmark = pytest.mark.usefixtures("real_data")


@pytest.mark.parametrize("name", ["test_file_03.trc", "runway03.c3d"])
def test_markers_beat_the_rigid_fills_by_a_quarter_without_a_jerk(name):
    recording = load(f"formats/{name}")
    length = round(recording.fps / 2)
    *others, ours = (measures(outcomes(m, recording, length, 1), length) for m in METHODS.values())
    assert ours[0] < 0.75 * min(median for median, _, _ in others)
    assert ours[2] < 1.5


def test_mocap_has_half_the_error_of_interpolation():
    ours, linear = mocap_errors(0.3, trial=0).sum(axis=0)
    assert ours < 0.5 * linear


def test_flat_keypoints_beat_interpolation():
    recording = load("formats/m3v1*")
    ours, linear = (measures(outcomes(m, recording, 30, 3), 30)[1] for m in (OURS, LINEAR))
    assert ours < 0.7 * linear
