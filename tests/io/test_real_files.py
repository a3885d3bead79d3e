import ezc3d
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from etcic import read
from etcic.errors import InputError
from etcic.features import Normaliser


def find(real_data, pattern):
    return next((real_data / "formats").glob(pattern))


@pytest.mark.parametrize(
    ("pattern", "options", "shape", "missing", "fps"),
    [
        ("runway03.c3d", {}, (379, 48), 4548, 200),
        ("EPM*", {}, (962, 50), 6496, None),
        ("EPM*", {"min_confidence": 0}, (962, 50), 0, None),
        ("EPM*", {"min_confidence": 0.9}, (962, 50), 10140, None),
        ("m3v1*", {}, (2330, 8), 0, None),
        ("m3v1*", {"min_confidence": 0.9}, (2330, 8), 22, None),
        ("predictions*", {}, (21690, 22), 29828, None),
        ("*.trc", {}, (466, 138), 2220, 60),
        ("markers.csv", {}, (580, 153), 915, 100),
        ("*.bvh", {}, (455, 60), 0, 30),
        ("mcdemo*", {"select": "dance1"}, (1500, 84), 0, 60),
        ("mcdemo*", {"select": "dance2"}, (1500, 84), 0, 60),
        ("mcdemo*", {"select": "walk1"}, (351, 84), 81, 60),
        ("mcdemo*", {"select": "walk2"}, (401, 84), 0, 60),
        ("mcdemo*", {"select": "wiidata"}, (1826, 3), 0, 100),
        ("testfile1.mat", {"select": "data/arr_float"}, (2, 3), 0, None),
        ("a1_raw.csv", {}, (1747, 18), 0, None),
    ],
)
def test_size_gaps_and_rate(real_data, pattern, options, shape, missing, fps):
    recording = read(find(real_data, pattern), **options)
    assert recording.values.shape == shape
    assert np.isnan(recording.values).sum() == missing
    assert recording.fps == fps


def test_c3d_agrees_with_ezc3d(real_data):
    path = find(real_data, "*.c3d")
    expected = ezc3d.c3d(str(path))["data"]["points"][:3].T.reshape(379, 48)
    assert_allclose(read(path).values, expected)


def test_amc_agrees_with_its_array(real_data):
    motion, array = (read(real_data / "mocap" / f"86_01.{suffix}") for suffix in ("amc", "npy"))
    assert motion.values.shape == (4579, 62)
    assert_allclose(motion.values, array.values, atol=1e-4)
    heights = motion.skeleton.positions(motion.values[:1])[0, :, 1]
    assert motion.skeleton.joints[heights.argmax()].name == "head"
    assert abs(heights.min()) < 1


def test_matlab_files(real_data):
    with pytest.raises(InputError, match="5 recordings: dance1, dance2, walk1, walk2, wiidata"):
        read(find(real_data, "mcdemo*"))
    array = read(find(real_data, "testfile1.mat"), "data/arr_two_three")
    assert_array_equal(array.values, [[1, 2], [3, 4], [5, 6]])


def test_sleap_scores_cut_only_on_request(real_data):
    values = read(find(real_data, "predictions*"), min_confidence=0.6).values
    assert np.isnan(values).mean() == pytest.approx(0.2131, abs=5e-5)


@pytest.mark.parametrize(
    ("pattern", "left_out", "up"),
    [
        ("EPM*", range(24), None),  # the maze
        ("markers.csv", range(24), "z"),  # the box
        ("*.trc", range(126, 138), "y"),  # the floor
        ("*.c3d", range(36, 48), "z"),  # never seen
        ("*.bvh", [], "y"),
        ("predictions*", [], None),
    ],
)
def test_the_body_and_the_vertical_are_found(real_data, pattern, left_out, up):
    normaliser = Normaliser.fit([read(find(real_data, pattern))])
    assert sorted(normaliser.left_out) == list(left_out)
    view = f"with {up} up" if up else "seen from above"
    size = "" if normaliser.root else "size, "
    assert normaliser.notes[0] == f"{size}position and heading taken out, {view}"
