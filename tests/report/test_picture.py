from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from etcic.features import Normaliser
from etcic.recording import Recording
from etcic.report import overview
from etcic.report.palette import COLOURS, state_colour, state_rgb
from etcic.report.portraits import draw_portraits
from tests.report.results import result_of, sensors, walkers

# From linear RGB to what is seen: Machado, Oliveira and Fernandes (2009), at full severity.
VISIONS = {
    "normal": np.eye(3),
    "protan": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deutan": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritan": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
TO_XYZ = np.array([[0.434, 0.376, 0.190], [0.213, 0.715, 0.072], [0.018, 0.109, 0.873]])


def picture(path, result, normaliser=None):
    normaliser = normaliser or Normaliser(result.recording.columns)
    overview.draw_result(result, normaliser, {}, path)
    with Image.open(path) as image:
        return np.asarray(image)


@pytest.mark.parametrize("vision", VISIONS)
def test_colour_blind_readers_can_tell_every_two_colours_apart(vision):
    linear = ((state_colour(np.arange(len(COLOURS))) + 0.055) / 1.055) ** 2.4
    x, y, z = np.cbrt(TO_XYZ @ np.clip(VISIONS[vision] @ linear.T, 0, 1))
    lab = np.c_[116 * y, 500 * (x - y), 200 * (y - z)]
    distances = np.linalg.norm(lab[:, None] - lab, axis=2)
    assert distances[np.triu_indices(len(lab), 1)].min() > 11


def test_the_ribbon_has_each_states_colour_in_its_place(tmp_path):
    pixels = picture(tmp_path / "a.png", sensors(1000, 250))
    assert pixels[42, [300, 550, 800, 1050]].tolist() == state_rgb(np.array([0, 1, 2, 0])).tolist()


def test_names_and_taught_frames_are_written_as_they_are(tmp_path, monkeypatch):
    texts = []
    monkeypatch.setattr(overview, "write", lambda image, place, text, *_, **__: texts.append(text))
    result = replace(sensors(), state_names=["$rest$", "", "走る"])
    result.known = np.where(np.arange(900) < 80, "$rest$", "")
    picture(tmp_path / "a.png", result)
    assert {"$rest$: 33%", "state 1: 33%", "走る", "taught"} <= set(texts)


def test_a_squat_is_drawn_lower_than_a_walk():
    (result,), normaliser = walkers(1)
    tiles = {state: Image.new("RGB", (150, 150), "white") for state in (0, 2)}
    draw_portraits(result, normaliser, tiles, {})
    walk, squat = (np.nonzero(np.max(tile, axis=2) < 80)[0] for tile in tiles.values())
    assert squat.min() > walk.min() + 5 and abs(squat.max() - walk.max()) < 10


@pytest.mark.parametrize("values", [[[1.0]], [[np.nan]] * 40 + [[2.0]], [[1e300], [-1e300]] * 9])
@pytest.mark.filterwarnings("error")
def test_recordings_with_next_to_nothing_are_drawn(tmp_path, values):
    result = result_of(Recording(np.array(values), ["a"], 10.0), np.zeros(len(values), int))
    assert picture(tmp_path / "a.png", result)[42, 200].tolist() == state_rgb(0).tolist()
