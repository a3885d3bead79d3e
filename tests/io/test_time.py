"""Every frame number and time leads to the right moment of the source."""

from datetime import UTC, datetime, time

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from etcic.report.tables import frame_table, segment_table
from etcic.result import Result
from tests.io.samples import waves

N = 200
ROWS = np.arange(N)
RANDOM = np.random.default_rng(0)


def tables(recording, change=None):
    """The frames and segments of a recording in one state, or in two from frame `change` on."""
    labels = (np.arange(len(recording.values)) >= (change or np.inf)).astype(int)
    result = Result(recording, recording.values, recording.columns, labels, np.ones(len(labels)))
    return frame_table(result), segment_table(result)


def with_gap(stamps, row, size):
    return stamps + size * (row <= ROWS)


@pytest.mark.parametrize(
    ("name", "stamps"),
    [
        ("time", np.where(ROWS == 77, np.nan, ROWS / 50)),
        ("time", np.where(ROWS == 0, np.nan, ROWS / 50)),
        ("time", np.where(ROWS % 10 == 0, ROWS / 50, np.nan)),
        ("time", np.where(ROWS == 77, 0, 500 + ROWS / 50)),
        ("time", ROWS // 5 / 10 + ROWS % 5 / 1000),
        ("time", ROWS // 2 / 25 + ROWS % 2 / 1000),
        ("time", ROWS // 20 * 0.4),
        ("time (s)", (ROWS + 13) // 50),
        ("time", ROWS / 50 + RANDOM.uniform(0, 0.015, N)),
        ("time", with_gap(ROWS / 50, 77, 0.014) - 0.014 * (ROWS > 77)),
        ("time", (86398 + ROWS / 50) % 86400),
        ("stamp", 1709632800 + ROWS / 50),
        ("stamp", 1709632800000 + ROWS * 20),
        ("stamp", 1709632800 * 10**9 + ROWS * 20 * 10**6),
        ("SampleTimeFine", (2**32 - 10**6 + ROWS * 20_000) % 2**32),
        ("millisecond", ROWS % 50 * 20),
        ("date", 45356.5 + ROWS / 50 / 86400),
    ],
)
def test_the_rate_survives_its_stamps(parse, name, stamps):
    recording = parse(waves().assign(**{name: stamps}))
    assert recording.fps == pytest.approx(50, rel=0.005)
    assert (recording.values.shape, len(recording.breaks)) == ((N, 3), 0)
    assert_allclose(recording.edges, np.arange(N + 1) / 50, atol=0.016)


@pytest.mark.parametrize(
    ("spelling", "has_date"),
    [
        ("%Y-%m-%dT%H:%M:%S.%f", True),
        ("%Y/%m/%d %H:%M:%S:%f", True),
        ("%d/%m/%Y %H:%M:%S.%f", True),
        ("%m/%d/%Y %I:%M:%S.%f %p", True),
        ("%d.%m.%Y %H:%M:%S,%f", True),
        ("%d-%b-%Y %H:%M:%S.%f", True),
        ("%H:%M:%S.%f", False),
    ],
)
def test_dates_across_midnight(parse, spelling, has_date):
    moments = pd.date_range("2024-03-05 23:59:58", periods=N, freq="20ms")
    recording = parse(waves().assign(when=moments.strftime(spelling)))
    assert (recording.fps, len(recording.values)) == (50, N)
    runs = tables(recording, change=150)[1]
    assert runs.start_time_of_day[1] == "2024-03-06 " * has_date + "00:00:01.000"


def test_a_date_that_may_be_either_way_gives_only_the_time_of_day(parse):
    moments = pd.date_range("2024-03-05 10:00", periods=N, freq="20ms")
    assert parse(waves().assign(t=moments.strftime("%d/%m/%Y %H:%M:%S.%f"))).start == time(10)
    apart = waves().assign(Date=moments.strftime("%Y-%m-%d"), Time=moments.strftime("%H:%M:%S.%f"))
    assert parse(apart).start == datetime(2024, 3, 5, 10)
    epoch = waves().assign(t=1709632800 + ROWS / 50)
    assert parse(epoch).start == datetime(2024, 3, 5, 10, tzinfo=UTC)


@pytest.mark.parametrize(
    ("name", "step"), [("frame", 1), ("time", 0.02), ("Kz7", 1), ("ticks", 640)]
)
@pytest.mark.parametrize("lost", [1, 30])
def test_skipped_frames_are_gaps(parse, name, step, lost):
    kept = with_gap(ROWS, 50, lost)
    recording = parse(waves().assign(**{name: kept * step}, label="walk"))
    assert_array_equal(recording.values[kept], waves())
    assert np.isnan(recording.values[50 : 50 + lost]).all() and len(recording.breaks) == 0
    assert (recording.set_aside["label"] == "walk").sum() == N
    frames, runs = tables(recording, change=120)
    assert_array_equal(frames.frame, kept)
    assert runs.end_frame.tolist() == [120, N + lost]


def test_a_pause_ends_a_segment_and_adds_no_frames(parse):
    stamps = with_gap(ROWS / 50, 75, 3600)
    recording = parse(waves().assign(time=stamps))
    assert (len(recording.values), recording.breaks.tolist(), recording.fps) == (N, [75], 50)
    frames, runs = tables(recording)
    assert_allclose(frames.time, stamps)
    assert runs[["start_time", "duration"]].to_numpy().tolist() == [[0, 1.5], [3601.5, 2.5]]


def test_a_videos_frame_numbers_are_kept(parse):
    numbers = with_gap(ROWS + 300, 75, 50_000)
    recording = parse(waves().assign(frame_idx=numbers))
    recording.fps = 25
    frames, runs = tables(recording)
    assert len(recording.values) == N
    assert_array_equal(frames.frame, numbers)
    assert_allclose(frames.time, numbers / 25)
    assert runs.end_frame.tolist() == [375, numbers[-1] + 1]


def test_a_cropped_trial_counts_from_0_beside_its_own_numbers(parse):
    frames, runs = tables(parse(waves().assign(Frame=ROWS + 614, Time=6.13 + ROWS / 100)), 50)
    assert (frames.frame[0], frames.time[0]) == (0, 0)
    assert runs[["source_frame", "source_time"]].to_numpy().tolist() == [[614, 6.13], [664, 6.63]]


@pytest.mark.parametrize("has_clock", [True, False])
def test_consecutive_trials(parse, has_clock):
    table = waves().assign(trial=np.where(ROWS < 80, "first", "second"))
    own = np.where(ROWS < 80, ROWS, ROWS - 80) / 50
    table = table.assign(time=own) if has_clock else table
    recording = parse(table)
    frames, runs = tables(recording)
    assert runs[["trial", "start_frame"]].to_numpy().tolist() == [["first", 0], ["second", 80]]
    assert len(parse(table, select="second").values) == 120
    if has_clock:
        assert_allclose(frames.source_time, own, atol=1e-9)
        assert runs.duration.tolist() == [1.6, 2.4]


def test_stamps_without_a_unit_give_only_their_pauses(parse):
    stamps = RANDOM.choice([31, 31, 32, 47], N).cumsum()
    paused = parse(waves().assign(timestamp=with_gap(stamps, 75, 10**6)))
    assert (paused.fps, len(paused.values), paused.breaks.tolist()) == (None, N, [75])
    minutes, rest = np.divmod(stamps + 57 * 60_000 - 3000, 60_000)
    assert len(parse(waves().assign(timestamp=minutes * 100_000 + rest)).breaks) == 0


def test_a_clock_that_runs_backwards_is_reported(parse):
    recording = parse(waves().assign(time=ROWS[::-1] / 50))
    assert recording.fps is None and "time runs backwards" in recording.notes[0]


@pytest.mark.parametrize(
    ("line", "fps"),
    [
        ("Sampling Rate: 51.2 Hz", 51.2),
        ("# fs = 100", 100),
        ("OutputRate:,60Hz", 60),
        ("Sample frequency (Hz),25", 25),
        ("--- Data File Created By Logger v6.13 at 30 Hz Filter Normal ---", 30),
        ("Sampling interval: 20 ms", 50),
        ("name,frequency,count\nwalk,40,200", 40),
        ("Heart rate: 60", None),
        ("Low-pass filtered at 6 Hz", None),
    ],
)
def test_a_rate_above_the_header(parse, line, fps):
    assert parse(f"{line}\n\n" + waves().to_csv(index=False)).fps == fps
