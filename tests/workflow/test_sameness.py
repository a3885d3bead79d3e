"""What must not change a body's states: its size, units, axes, rate, lost points or release."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.transform import Rotation

import etcic
from etcic.filling.recordings import fill_recording
from etcic.metrics import accuracy
from etcic.recording import Recording
from tests.workflow.bodies import markers, skeleton

FIRST, FIRST_ACTIONS = markers([("walk", 6), ("wave", 5), ("squat", 6), ("walk", 4)], lost=0.05)
OTHER, OTHER_ACTIONS = markers([("squat", 5), ("walk", 6), ("wave", 5)], seed=1, lost=0.05)


def recording(table, fps=30):
    return Recording(table.to_numpy(), list(table.columns), fps)


def y_up(table):
    turned = table.to_numpy().reshape(len(table), -1, 3)[..., [1, 2, 0]]
    return pd.DataFrame(turned.reshape(table.shape), columns=table.columns)


@pytest.fixture(scope="module")
def fitted():
    return etcic.segment(recording(FIRST))


@pytest.mark.parametrize(
    ("other", "step"),
    [
        (recording(0.6 * OTHER), 1),
        (recording(1000 * OTHER), 1),
        (recording(y_up(OTHER)), 1),
        (recording(OTHER[::2], fps=15), 2),
        (recording(OTHER.filter(regex="^(?!.*(ear|elbow))")), 1),
    ],
    ids=["a child", "millimetres", "y up", "half the rate", "fewer points"],
)
def test_the_same_actions_get_the_same_states(fitted, other, step):
    truth = np.r_[FIRST_ACTIONS, OTHER_ACTIONS[::step]]
    together = etcic.segment([recording(FIRST), other])
    later = etcic.segment(other, model=fitted.model)
    assert accuracy(truth, np.concatenate(together.labels)) > 97
    assert accuracy(truth, np.r_[fitted.labels[0], later.labels[0]]) > 97
    assert later.frames.confidence.median() > 0.5


def test_filling_keeps_the_recordings_own_units_and_axes():
    whole = y_up(1000 * markers([("walk", 6)], lost=0)[0])
    gappy = y_up(1000 * markers([("walk", 6)], lost=0.1)[0])
    filled = fill_recording(recording(gappy))
    assert np.abs(filled - whole.to_numpy())[gappy.isna()].mean() < 50


def test_a_lying_body_is_not_stood_up(fitted):
    points = markers([("wave", 6)], lost=0)[0].to_numpy().reshape(-1, 14, 3)
    lying = np.stack([points[..., 0], points[..., 2] + 3, 0.1 + 0 * points[..., 1]], axis=2)
    assert fitted.model.normaliser.build.compare(lying)[1] == 0


def test_an_action_that_the_model_never_saw_is_doubted_and_noted():
    known = markers([("walk", 8), ("wave", 6), ("walk", 6)])[0]
    result = etcic.segment(OTHER, fps=30, model=etcic.segment(known, fps=30).model)
    confidence = result.frames.groupby(OTHER_ACTIONS).confidence.median()
    assert confidence["squat"] < 0.5 < confidence[["walk", "wave"]].min()
    assert any("unlike every state" in note for note in result.results[0].notes)


def test_a_motionless_trial_is_one_state():
    rng = np.random.default_rng(0)
    sway = np.cumsum(rng.normal(0, 0.0003, (900, 3)), axis=0)
    body = FIRST.dropna().iloc[0].to_numpy() + np.tile(sway, 14) + rng.normal(0, 0.001, (900, 42))
    sensor = pd.DataFrame(np.c_[np.add([0, 0, 1], sway), rng.normal(size=(900, 3))])
    sensor.columns = [f"{kind}_{axis}" for kind in ("acc", "gyro") for axis in "xyz"]
    for table in (pd.DataFrame(body, columns=FIRST.columns), sensor):
        assert etcic.segment(table, fps=30).model.n_states == 1


@pytest.mark.parametrize("names", ["qw qx qy qz", "qx qy qz qw"])
def test_the_sign_and_heading_of_a_quaternion_do_not_matter(names):
    truth, time = np.arange(800) // 200 % 2, np.arange(800)
    tilts = np.c_[np.sin(time / (4 - truth)), truth] * 0.4
    tilts += np.random.default_rng(0).normal(0, 0.01, tilts.shape)
    turned = Rotation.from_euler("z", time[:, None] / 150) * Rotation.from_euler("xy", tilts)
    parts = turned.as_quat(scalar_first=names.startswith("qw")) * (-1) ** (time[:, None] // 70)
    result = etcic.segment(pd.DataFrame(parts, columns=names.split()), fps=30)
    assert accuracy(truth, result.labels[0]) > 97


def test_social_states_can_differ_in_the_distance_between_animals_alone():
    one, other = (markers([("wave", 24)], seed, lost=0.05)[0] for seed in (0, 1))
    truth = np.arange(len(one)) // 180 % 2
    other -= np.tile([other.filter(like=f"_{a}").mean(axis=None) * (a != "z") for a in "xyz"], 14)
    other += np.tile([one.filter(like=f"_{a}").mean(axis=None) * (a != "z") for a in "xyz"], 14)
    other += np.outer(1 + 4 * truth, np.tile([1, 0, 0], 14))
    pair = pd.concat([one.add_prefix("a:"), other.add_prefix("b:")], axis=1)
    assert accuracy(truth, etcic.segment(pair, fps=30, social=True).labels[0]) > 95


def test_a_body_without_a_header_loses_its_position_too(fitted):
    bare = etcic.segment(FIRST.to_numpy(), fps=30)
    assert any("unnamed columns" in note for note in bare.notes)
    assert accuracy(fitted.labels[0], bare.labels[0]) > 99


@pytest.mark.parametrize("kind", ["markers", "skeleton"])
@pytest.mark.parametrize("version", [1, 2, 3])
def test_models_of_every_format_label_as_they_did(kind, version, tmp_path):
    """The models and their segments were written by the code of that format."""
    old = Path(__file__).with_name(f"format_{version}")
    source = markers([("squat", 5), ("walk", 6), ("wave", 4), ("walk", 3)], 1, lost=0.2)[0]
    if kind == "skeleton":
        (source := tmp_path / "new.bvh").write_text(skeleton([2, 0, 1, 0, 2], 1))
    states, ends = np.transpose(json.loads((old / "segments.json").read_text())[kind])
    result = etcic.segment(source, model=old / f"{kind}.etcic", save_model=tmp_path / "again")
    assert np.mean(result.labels[0] == states.repeat(np.diff(ends, prepend=0))) > 0.98
    assert (etcic.segment(source, model=tmp_path / "again").labels[0] == result.labels[0]).all()
