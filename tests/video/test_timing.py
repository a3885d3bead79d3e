import av
import numpy as np
import pytest
from av.bitstream import BitStreamFilterContext
from numpy.testing import assert_allclose

import etcic
from etcic.video import read_video
from etcic.video.timing import frame_rate, frame_times
from tests.video.films import film, moving_stripes, write

SLOWING = np.r_[np.arange(30), 30 + 2 * np.arange(30)]


def copy_stream(source, target):
    """The same H.264 packets in another container."""
    with av.open(source) as old, av.open(target, "w") as new:
        stream = new.add_stream_from_template(old.streams.video[0])
        bare = BitStreamFilterContext("h264_mp4toannexb", old.streams.video[0], stream)
        for packet in old.demux():
            for each in bare.filter(packet) if packet.size else []:
                each.stream = stream
                new.mux(each)
    return target


@pytest.mark.parametrize(
    ("name", "codec"), [("a.mp4", "libx264"), ("a.mkv", "libx264"), ("a.avi", "mpeg4")]
)
def test_each_frame_has_its_own_time(name, codec, tmp_path):
    path = write(tmp_path / name, moving_stripes(60), codec, ticks=SLOWING)
    features = read_video(path, view="plain")
    assert_allclose(features.times, SLOWING / 25, atol=1e-3)
    assert features.fps == pytest.approx(25 * 59 / 88, rel=0.02)


@pytest.mark.parametrize("suffix", ["avi", "ts", "h264"])
@pytest.mark.parametrize("b_frames", [0, 3])
def test_a_copied_stream_keeps_its_times(suffix, b_frames, tmp_path):
    source = write(tmp_path / "a.mp4", moving_stripes(60), "libx264", bf=b_frames)
    features = read_video(copy_stream(source, tmp_path / f"b.{suffix}"), view="plain")
    assert_allclose(features.times, np.arange(60) / 25, atol=1e-3)
    assert features.fps == 25


def test_a_cut_is_written_at_its_time(tmp_path):
    frames, _ = film([("wave", 30, 1), ("walk", 40, 1)])
    ticks = np.r_[np.arange(50), 50 + 2 * np.arange(50)]
    result = etcic.segment(write(tmp_path / "a.mkv", frames, ticks=ticks), states=2)
    assert_allclose(result.segments.duration, [2, 4], atol=0.1)


@pytest.mark.parametrize(
    ("stamps", "expected"),
    [
        ([5, 6, None, 9, 10], [0, 1, 2.5, 4, 5]),
        ([None, 1, 2, None], [0, 1, 2, 3]),
        ([7, 8, 9, 0, 1], [0, 1, 2, 3, 4]),
        ([0, 1, 1, 2], [0, 1, 2, 3]),
        ([None, None, None], [0, 0.1, 0.2]),
        ([3], [0]),
    ],
)
def test_time_rises_whatever_the_stamps(stamps, expected):
    assert_allclose(frame_times(stamps, [10]), expected)


def test_the_rate_ignores_pauses_and_rounding():
    rounded = (np.arange(50) / 30).round(3)
    assert frame_rate(rounded, [600, 30]) == 30
    assert frame_rate(np.r_[rounded, 3600 + rounded], []) == pytest.approx(30, rel=0.001)
    assert frame_times([None, None], []) is None
    assert frame_rate(None, []) is None
