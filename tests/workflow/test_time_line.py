"""Gaps, pauses and joined sensors, from the input to the written files."""

from pathlib import Path

import av
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import etcic
from etcic.errors import InputError
from tests.workflow.tables import steps


def test_every_output_has_a_row_per_input_row():
    frames = np.delete(np.arange(130), np.s_[20:30])
    table = steps().assign(frame=frames)
    Path("truth.txt").write_text("a\n" * 60 + "b\n" * 60)
    found = etcic.segment(table, states=2, fps=10, out="out", fill=True, truth="truth.txt")
    assert len(found.labels[0]) == len(found.filled[0]) == 120
    assert found.facts[0]["accuracy"] > 95 and found.facts[0]["frames"] == 120
    for name in ("frames", "filled"):
        assert_array_equal(pd.read_csv(f"out/recording_1.{name}.csv").frame, frames)
    assert found.segments.end_frame.tolist() == pytest.approx([70, 130], abs=2)


def test_a_dataframes_index_is_its_clock():
    table = steps().set_axis(pd.date_range("2024-03-05 10:00", periods=120, freq="100ms"))
    found = etcic.segment(table.drop(table.index[20:30]), states=2)
    assert len(found.labels[0]) == 110
    assert found.segments.end_time_of_day.iloc[-1] == "2024-03-05 10:00:12.000"


def test_a_trials_name_stays_text():
    etcic.segment(steps().assign(trial=np.repeat(["=1+1", "b"], 60)), out="out")
    for name in ("frames", "segments"):
        assert pd.read_csv(f"out/recording_1.{name}.csv").trial[0] == "'=1+1"


def sensor(name, rate, start, seconds=12):
    """A file whose x is a known function of the time since a fixed moment."""
    times = start + np.arange(seconds * rate) / rate
    table = pd.DataFrame({"epoch (ms)": 1709632800000 + 1000 * times, "x": np.sin(times)})
    table.to_csv(name, index=False)


def test_sensors_are_joined_by_their_clocks():
    sensor("day1_slow.csv", 10, 2)
    sensor("day1_fast.csv", 40, 0)
    found = etcic.segment(["day1_slow.csv", "day1_fast.csv"], join=True, out="out")
    recording = found.results[0].recording
    assert (recording.columns, recording.fps) == (["slow_x", "fast_x"], 40)
    assert np.isnan(recording.values[:76, 0]).all()
    assert_allclose(recording.values[80:, 0], recording.values[80:, 1], atol=0.002)
    assert len(pd.read_csv("out/day1_slow.joined.frames.csv")) == 480


def test_a_column_to_ignore_may_be_in_one_of_the_joined_files():
    both = [steps(), steps().rename(columns=str.upper)]
    assert list(etcic.segment(both, join=True, ignore="A").filled[0]) == list("abcBC")
    with pytest.raises(InputError, match="no column 'd'"):
        etcic.segment(both, join=True, ignore="d")


def test_a_video_of_varying_rate_keeps_its_frame_numbers_and_times():
    stamps = np.r_[0:40, 40:100:2]
    stripes = np.tile(np.arange(64) // 4 % 2 * 200, (64, 1)).astype(np.uint8)
    with av.open("clip.mkv", "w") as file:
        stream = file.add_stream("mpeg4", 20, width=64, height=64)
        for stamp in stamps:
            frame = av.VideoFrame.from_ndarray(stripes if stamp < 80 else stripes.T.copy(), "gray")
            frame.pts = int(stamp)
            file.mux(stream.encode(frame))
        file.mux(stream.encode())
    found = etcic.segment("clip.mkv", states=2, view="frame", out="out")
    assert_array_equal(found.frames.frame, np.arange(70))
    assert_allclose(found.frames.time, stamps / 20)
    assert found.segments.start_time.iloc[-1] == pytest.approx(4, abs=0.15)


def test_what_cannot_be_joined():
    sensor("a.csv", 10, 0)
    sensor("later.csv", 10, 500)
    for given, message in [
        (["a.csv", "later.csv"], "not recorded at the same time"),
        (["a.csv", steps(50)], "do not both have a clock"),
        (["a.csv", "absent.csv"], "absent.csv"),
        (["a.csv"], "two or more"),
    ]:
        with pytest.raises(InputError, match=message):
            etcic.segment(given, join=True, on_error=print)
