import json
from dataclasses import replace

import h5py
import numpy as np
import pytest
from numpy.testing import assert_allclose

from etcic import read
from etcic.features import Normaliser
from etcic.recording import Recording
from etcic.report.camera import Camera, facing_turns
from etcic.report.links import mirror_pairs
from etcic.report.rig import find_rig
from tests.io import samples
from tests.report.results import data_of, page_of, sensors, walkers
from tests.workflow.bodies import markers, skeleton


@pytest.fixture(scope="module")
def walking():
    return walkers()


def linked(figure):
    return {frozenset((figure.names[a], figure.names[b])) for a, b in figure.links}


def poses(recording, normaliser, rows):
    """Each point's track, by name, with the first axis forwards."""
    rig = find_rig(recording, normaliser)
    camera = Camera(rig, recording, 30)
    (turn,), (shot,) = facing_turns([camera.stance], rig.figure), camera.film([rows], 1)
    ground = shot.points[..., :2] @ [1, 1j] * np.exp(1j * turn)
    points = np.dstack([ground.real, ground.imag, shot.points[..., 2:]])
    return dict(zip(rig.figure.names, points.swapaxes(0, 1), strict=True))


@pytest.mark.parametrize(
    ("pairs", "expected"), [([[2, 0]], [(2, 0)]), ([], []), ([[0, 7]], []), ([1, 2], [])]
)
def test_the_skeletons_of_sleap_and_coco_are_read_if_they_fit(tmp_path, pairs, expected):
    samples.write_sleap(tmp_path / "a.h5", ["tom", "jerry"])
    with h5py.File(tmp_path / "a.h5", "a") as file:
        file["edge_inds"] = pairs
    category = {"keypoints": list(samples.MARKERS), "skeleton": (np.array(pairs) + 1).tolist()}
    content = {"categories": [category], "annotations": json.loads(samples.coco())}
    (tmp_path / "a.json").write_text(json.dumps(content))
    names = [(samples.MARKERS[a], samples.MARKERS[b]) for a, b in expected]
    assert read(tmp_path / "a.h5", social=True).links == read(tmp_path / "a.json").links == names


def test_a_sleap_mouse_has_its_own_skeleton(real_data):
    recording = read(real_data / "formats/predictions.analysis.h5")
    recording.values = recording.values[:3000]
    links = linked(find_rig(recording, Normaliser.fit([recording])).figure)
    assert len(links) == 10 and {"neck", "Left ear"} in links


def test_one_files_skeleton_serves_the_whole_run(tmp_path, walking):
    (first, second), normaliser = walking
    own = replace(second.recording, links=[("left_ear", "right_ear"), ("left_ear", "gone")])
    path = page_of(tmp_path / "a.html", [first, replace(second, recording=own)], normaliser)
    assert [figure["links"] for figure in data_of(path)["figures"]] == [[[0, 1]]]
    assert "are a guess" not in path.read_text("utf-8")


def test_each_animal_gets_the_files_links(walking):
    one, other = (result.recording for result in walking[0])
    columns = [f"{who}:{name}" for who in ("ann", "bo") for name in one.columns]
    both = Recording(np.c_[one.values, other.values], columns, links=[("left_hip", "left_knee")])
    figure = find_rig(both, Normaliser.fit([both], social=True)).figure
    assert linked(figure) == {
        frozenset((f"{who}:left_hip", f"{who}:left_knee")) for who in ("ann", "bo")
    }


def test_guessed_links_follow_the_limbs_and_are_the_same_in_every_recording(walking):
    results, normaliser = walking
    first, second = (linked(find_rig(each.recording, normaliser).figure) for each in results)
    assert first == second
    assert {"left_elbow", "left_wrist"} in first and {"right_ear", "right_shoulder"} in first
    assert {"left_ankle", "right_ankle"} not in first


def test_sides_are_told_only_by_names_with_a_twin():
    names = ["LASI", "RASI", "wingR", "wingL", "Left ear", "Right ear", "tail", "root", "leg"]
    assert [pair[:2] for pair in mirror_pairs(names)] == [(0, 1), (3, 2), (4, 5)]


def test_a_walker_stays_in_place_upright_and_facing_forwards(walking):
    (result, _), normaliser = walking
    walk = poses(result.recording, normaliser, np.arange(180))
    assert abs(walk["left_hip"][:, 0]).max() < 0.25 and walk["left_shoulder"][:, 1].min() > 0.1
    assert np.ptp(walk["left_ankle"][:, 0]) > 4 * np.ptp(walk["left_ankle"][:, 1])
    assert abs(walk["left_ankle"][:, 2]).max() < 0.05
    squat = poses(result.recording, normaliser, np.arange(270, 390))
    assert squat["left_ear"][:, 2].min() < 0.8 * walk["left_ear"][:, 2].min()
    assert np.mean(squat["left_knee"][:, 0] - squat["left_hip"][:, 0]) > 0.2


def test_other_units_and_another_order_of_columns_give_the_same_figure(walking):
    (result, _), normaliser = walking
    own = result.recording
    other = replace(own, values=1000 * own.values[:, ::-1], columns=own.columns[::-1])
    expected, found = (poses(each, normaliser, np.arange(60)) for each in (own, other))
    assert_allclose(found["left_wrist"], expected["left_wrist"], atol=1e-6)


def test_unnamed_columns_are_a_figure_only_if_they_roam_as_a_body():
    def names_for(values):
        return [f"column_{i + 1}" for i in range(values.shape[1])]

    def rig_of(values):
        return find_rig(Recording(values, names_for(values)), Normaliser(names_for(values)))

    figure = rig_of(markers([("walk", 16)])[0].to_numpy()).figure
    assert (len(figure.names), figure.n_axes, figure.has_own_points) == (14, 3, False)
    body = Recording(values := markers([("walk", 16)])[0].to_numpy(), names_for(values))
    assert find_rig(body, Normaliser.fit([body])).figure.has_own_points  # the model's own guess
    noise = sensors(n_columns=12).features
    assert rig_of(noise + 50 * np.arange(12)) is None
    assert rig_of(0.1 * noise + 9 * np.sin(np.arange(900)[:, None] / 40) + np.arange(12)) is None


def test_a_skeletons_joints_are_drawn_with_its_bones(tmp_path):
    (path := tmp_path / "a.bvh").write_text(skeleton([0, 1]))
    recording = read(path)
    assert find_rig(recording, Normaliser.fit([recording])).figure.links == recording.skeleton.bones
