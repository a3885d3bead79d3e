from dataclasses import replace

import numpy as np
import pytest
from hydra.utils import instantiate
from numpy.random import default_rng
from numpy.testing import assert_array_equal
from omegaconf import OmegaConf

from data_prep import datasets
from data_prep.corruptions import masks
from data_prep.sequence import Sequence
from etcic.errors import InputError
from etcic.labels import segments
from etcic.video import hog_features
from experiments.catalogue import read_config

LEAVE_GAPS = ["mar", "mnar", "occlusion", "gaps"]
WITH_RATE = [*LEAVE_GAPS, "frame_mar", "frame_mnar"]


def corrupt(name, sequence, seed=0, **settings):
    config = OmegaConf.merge(read_config("missing", name), settings)
    assert config.name == name and config.label and config.version >= 1
    return instantiate(config.corruption)(sequence, default_rng(seed))


def run_lengths(mask):
    starts, ends, hidden = segments(mask.astype(int)).T
    return (ends - starts)[hidden == 1]


@pytest.fixture(scope="module")
def skeleton():
    """Twenty joints of unequal size, of which joint 4 never moves."""
    groups = np.repeat(np.arange(20), [3, 1, 2, 3] * 5)
    values = default_rng(0).normal(size=(1500, len(groups))) * (groups != 4)
    values.flags.writeable = False
    return Sequence("toy", values, np.arange(1500) // 500, groups, "joints")


@pytest.fixture(scope="module")
def video():
    demo = datasets.load("demo")[0]
    return replace(demo, values=demo.values[:60], labels=demo.labels[:60], pixels=demo.pixels[:60])


@pytest.mark.parametrize("rate", [0.1, 0.5, 0.9])
@pytest.mark.parametrize("name", LEAVE_GAPS)
def test_the_rate_is_reached_and_the_rest_untouched(name, rate, skeleton):
    values = corrupt(name, skeleton, rate=rate)
    missing = np.isnan(values)
    assert missing.mean() == pytest.approx(rate, abs=0.008)
    assert_array_equal(values[~missing], skeleton.values[~missing])


@pytest.mark.parametrize("data", ["skeleton", "video"])
@pytest.mark.parametrize("name", WITH_RATE)
def test_the_seed_decides_and_rate_zero_loses_nothing(name, data, request):
    sequence = request.getfixturevalue(data)
    first, again, other = (corrupt(name, sequence, seed, rate=0.3) for seed in (1, 1, 2))
    assert_array_equal(first, again)
    assert not np.array_equal(first, other, equal_nan=True)
    for complete in (corrupt(name, sequence, rate=0), corrupt("none", sequence)):
        assert_array_equal(complete, sequence.values)
        assert not np.shares_memory(complete, sequence.values)


@pytest.mark.parametrize("rate", [-0.1, 1, 30, float("nan"), "much", None])
@pytest.mark.parametrize("name", WITH_RATE)
def test_a_bad_rate_is_refused(name, rate, skeleton):
    with pytest.raises(InputError, match=r"not in \[0, 1\)"):
        corrupt(name, skeleton, rate=rate)


@pytest.mark.parametrize("name", ["mnar", "occlusion", "joint"])
def test_groups_go_whole(name, skeleton):
    missing = np.isnan(corrupt(name, skeleton, rate=0.4, joints=2))
    assert_array_equal(missing, missing[:, np.searchsorted(skeleton.groups, skeleton.groups)])


def test_mnar_takes_its_share_of_every_frame(skeleton):
    lost = np.isnan(corrupt("mnar", skeleton, rate=0.4)).sum(axis=1)
    assert np.abs(lost - 0.4 * len(skeleton.groups)).max() < 3


def test_occlusions_last(skeleton):
    for column in np.isnan(corrupt("occlusion", skeleton, rate=0.3)).T:
        # Those cut by an end of the recording are lengthened.
        assert run_lengths(np.pad(column, 30, mode="edge")).min(initial=30) >= 30


@pytest.mark.parametrize("joints", [1, 2, 3])
def test_each_frame_loses_that_many_moving_joints(joints, skeleton):
    missing = np.isnan(corrupt("joint", skeleton, joints=joints))
    per_joint = missing[:, np.searchsorted(skeleton.groups, np.arange(20))]
    assert (per_joint.sum(axis=1) == joints).all()
    assert list(np.flatnonzero(~per_joint.any(axis=0))) == [4]


def test_joints_need_a_skeleton_and_a_count(skeleton, video):
    with pytest.raises(InputError, match="dataset=mocap"):
        corrupt("joint", video, joints=1)
    for joints in (0, 4, 1.5):
        with pytest.raises(InputError, match="choose 1, 2 or 3"):
            corrupt("joint", skeleton, joints=joints)


def test_gaps_are_whole_frames_in_runs_of_ten(skeleton):
    missing = np.isnan(corrupt("gaps", skeleton, rate=0.3))
    assert_array_equal(missing.any(axis=1), missing.all(axis=1))
    assert run_lengths(missing[:, 0]).min() == 10


@pytest.mark.parametrize(("name", "run"), [("frame_mar", 1), ("frame_mnar", 10)])
def test_lost_frames_are_interpolated(name, run, skeleton):
    values = corrupt(name, skeleton, rate=0.3)[:, 0]
    lost = values != skeleton.values[:, 0]
    assert 450 <= lost.sum() < 450 + run
    assert run_lengths(lost).min() == run
    kept = np.flatnonzero(~lost)
    np.testing.assert_allclose(values, np.interp(np.arange(1500), kept, skeleton.values[kept, 0]))


def test_losing_every_frame_is_refused(video):
    with pytest.raises(InputError, match="leaves no frame"):
        corrupt("frame_mnar", video, rate=0.999)


@pytest.mark.parametrize(("name", "mask"), [("mar", masks.scattered), ("mnar", masks.blocks)])
@pytest.mark.parametrize("rate", [0.1, 0.5, 0.9])
def test_video_loses_pixels_at_the_rate(name, mask, rate, video):
    hidden = mask(video.pixels.shape, rate, default_rng(0))
    assert hidden.mean() == pytest.approx(rate, abs=0.005)
    assert np.abs(hidden.mean(axis=(1, 2)) - rate).max() < 0.02
    assert_array_equal(corrupt(name, video, rate=rate), hog_features(video.pixels, ~hidden))


def test_blocks_are_twenty_pixels_square_and_reach_the_edges():
    hidden = masks.blocks((400, 100, 80), 0.05, default_rng(0))
    inside = ~(hidden[:, [0, -1]].any(axis=(1, 2)) | hidden[:, :, [0, -1]].any(axis=(1, 2)))
    assert inside.sum() > 50
    for frame in hidden[inside]:
        assert (frame.any(axis=0).sum(), frame.any(axis=1).sum(), frame.sum()) == (20, 20, 400)
    assert hidden[:, [0, -1]].mean() == pytest.approx(0.05, abs=0.015)


def test_occluding_pixels_loses_the_same_cells_as_occluding_features(video):
    from_pixels = corrupt("occlusion", video, rate=0.3)
    from_features = corrupt("occlusion", replace(video, pixels=None), rate=0.3)
    assert_array_equal(np.isnan(from_pixels), np.isnan(from_features))
