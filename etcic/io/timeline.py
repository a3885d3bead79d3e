"""The one time line: every source's rows are placed on it by their clock or counter."""

from dataclasses import dataclass, field
from datetime import datetime, time

import numpy as np
import pandas as pd

from etcic.errors import InputError
from etcic.io.beat import Beat, find_beat
from etcic.io.clock import read_clock, without_wraps
from etcic.io.dates import Moments, shifted
from etcic.io.guards import check_size
from etcic.io.roles import Role, Roles, named, suggested_role
from etcic.io.table import Table, is_numeric
from etcic.recording import Recording

_BACKWARDS = "{} runs backwards; rows are taken in the file's order"
_SAME_RATE = 0.02
_ROUNDING = 0.011  # seconds; stamps are written with as few as two decimals


@dataclass
class _Track:
    """A clock or counter: its name, its own value in each row, and its beat."""

    name: str
    own: np.ndarray
    beat: Beat
    start: datetime | time | None = None
    is_frames: bool = False


@dataclass
class Timeline:
    """Which frame each row is, and when."""

    beat: Beat
    fps: float | None
    clock: _Track | None
    counter: _Track | None
    trials: np.ndarray | None
    is_timed: bool  # whether `beat` is the clock's
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.rows = np.arange(len(self.beat.stamps)) + np.cumsum(self.beat.missing)
        self.n_frames = int(self.rows[-1]) + 1

    def spread(self, column: np.ndarray) -> np.ndarray:
        """Anything with an entry per row, with blanks added for the missing frames."""
        if self.n_frames == len(column):
            return column
        check_size((self.n_frames, *column.shape[1:]))
        is_text = column.dtype.kind != "f"
        shape = (self.n_frames, *column.shape[1:])
        result = np.full(shape, "", object) if is_text else np.full(shape, np.nan)
        result[self.rows] = column
        return result

    def describe(self, recording: Recording) -> None:
        """Tell a recording, whose values are `spread` already, when its frames are."""
        beat, frames = self.beat, np.arange(self.n_frames)
        recording.fps = self.fps
        recording.rows = self.rows if self.n_frames > len(self.rows) else None
        recording.breaks = self.rows[beat.is_break]
        ticks = self._between(np.arange(len(self.rows)) + np.cumsum(beat.skipped))
        if self.is_timed:
            recording.times = self._between(beat.stamps)
        numbers = frames
        if self.counter and self.counter.is_frames:
            own = self.counter.beat
            # Without a clock or rate they are a video's frames, and must still lead to them.
            offset = own.first if own.first > 1 and not self.fps else 0
            numbers = np.ceil(self._between(own.stamps + offset) - 1e-6).astype(int)
            ticks += offset / own.step
            if numbers[-1] != frames[-1] or (numbers != frames).any():
                recording.numbers = np.append(numbers, numbers[-1] + max(round(own.step), 1))
        recording.ticks = None if np.allclose(ticks, frames, 0, 1e-6) else ticks

        if self.trials is not None:
            recording.locators["trial"] = self.trials[self._row_before()]
        if self.counter and (self.counter.own != numbers[self.rows]).any():
            recording.locators["source_frame"] = (
                self._own(self.counter, numbers).round().astype(int)
            )
        if self.clock:
            recording.start = self.clock.start or recording.start
            own_times = self._own(self.clock, self._between(self.clock.beat.stamps))
            drift = abs(own_times - self._between(self.clock.beat.stamps))
            # Stamps in packets stray from the time line only within each packet.
            is_shifted = (
                np.quantile(drift, 0.02) > 1e-9 or drift[recording.breaks].max(initial=0) > 1e-3
            )
            if is_shifted and not self.clock.start:
                recording.locators["source_time"] = own_times.round(6)
        recording.notes += self.notes + self._gap_notes(numbers)

    def _between(self, per_row: np.ndarray) -> np.ndarray:
        return np.interp(np.arange(self.n_frames), self.rows, per_row)

    def _row_before(self) -> np.ndarray:
        return np.searchsorted(self.rows, np.arange(self.n_frames), "right") - 1

    def _own(self, track: _Track, ours: np.ndarray) -> np.ndarray:
        """A track's own value at every frame, carried over blanks by the steps of `ours`."""
        shift = pd.Series(self.spread(track.own) - ours).ffill().bfill()
        return np.asarray(ours + shift.to_numpy())

    def _gap_notes(self, numbers: np.ndarray) -> list[str]:
        beat, notes = self.beat, []
        if added := beat.missing.sum():
            after = numbers[self.rows[np.flatnonzero(beat.missing)[0] - 1]]
            notes.append(f"skipped frames, now gaps: {added}, the first after frame {after}")
        if count := beat.is_break.sum():
            after = numbers[self.rows[beat.is_break.argmax() - 1]]
            notes.append(
                f"pauses or new trials: {count}, the first after frame {after}; each ends a segment"
            )
        return notes


def find_timeline(table: Table, roles: Roles) -> Timeline:
    """Place the rows by the finest clock; failing that by a counter; failing that one by one."""
    if table.data.empty:
        raise InputError("holds no frames; export it again")
    trials, is_cut = _trials(table, roles)
    stated = table.fps if table.fps and 0 < table.fps < np.inf else None
    notes: list[str] = []
    clock, unitless = _find_clock(table, roles, is_cut, notes)
    fps = stated
    if clock:
        measured = 1 / clock.beat.step
        if not (stated and abs(measured / stated - 1) < _SAME_RATE):
            is_whole = abs(round(measured) / measured - 1) < 1e-4  # but for the stamps' rounding
            fps = float(round(measured) if is_whole else f"{measured:.5g}")
            differs = (
                f", though the file states {stated:g} Hz"
                if stated and table.kind != "video"
                else ""
            )
            notes.append(f"the frame rate comes from {clock.name}{differs}")
    counter = _find_counter(table, unitless, is_cut, fps)
    beat = counter.beat if counter else Beat.even(is_cut)
    is_timed = False
    if clock and fps:
        # A stated rate with frame numbers is more exact than rounded stamps that agree with it.
        by_count = (np.arange(len(is_cut)) + np.cumsum(beat.skipped)) / fps
        agrees = fps == stated and abs(by_count - clock.beat.stamps).max() < max(
            _ROUNDING, 0.5 / fps
        )
        if is_timed := not agrees:
            beat = clock.beat
    elif not counter:
        beat = _pauses_only(table, unitless, is_cut, fps)
    elif counter.is_frames and counter.beat.step > 1.5:
        notes.append(
            f"{counter.name} counts in {counter.beat.step:.0f}s; a frame rate is the rows'"
        )
    if table.kind == "video":  # its features compare each frame with the last, however late
        beat.skipped = np.where(beat.is_break, beat.skipped, 0)
    return Timeline(beat, fps, clock, counter, trials, is_timed, notes)


def _trials(table: Table, roles: Roles) -> tuple[np.ndarray | None, np.ndarray]:
    """Each row's trial, if there are several, and which rows start one."""
    trials, is_cut = None, np.zeros(len(table.data), bool)
    for name in named(roles, Role.TRIAL):
        column = table.data[name].ffill().bfill()
        changes = np.diff(pd.factorize(column)[0]) != 0
        if 0 < changes.sum() < len(column) / 2:
            is_cut[1:] |= changes
            trials = column.convert_dtypes().to_numpy(object)
    return trials, is_cut


def _find_clock(
    table: Table, roles: Roles, is_cut: np.ndarray, notes: list[str]
) -> tuple[_Track | None, list[str]]:
    """The clock with the finest steps, and the columns of numbers that have no known unit."""
    names, data = named(roles, Role.CLOCK), table.data
    dates = next((data[n] for n in names if "date" in n.lower() and not is_numeric(data[n])), None)
    found = {} if table.seconds is None else {"the frames' times": Moments(table.seconds)}
    unitless = named(roles, Role.COUNTER)
    for name in names:
        is_percent = is_numeric(data[name]) and data[name].max() in (1, 100)
        is_likely = suggested_role(name) is Role.CLOCK or not is_percent
        if moments := read_clock(name, data[name], is_likely, dates):
            found[name] = moments
        elif is_numeric(data[name]):
            unitless.append(name)
            if data[name].is_monotonic_decreasing and data[name].nunique() > 1:
                notes.append(_BACKWARDS.format(name))
    tracks = []
    for name, (seconds, origin) in found.items():
        if beat := find_beat(seconds, is_cut, is_timed=True):
            tracks.append(_Track(name, seconds, beat, shifted(origin, beat.first)))
        elif (np.diff(seconds) < 0).any():
            notes.append(_BACKWARDS.format(name))
    if not tracks:
        return None, unitless
    clock = max(tracks, key=lambda track: len(pd.unique(track.own)))
    # A date that is written out is in the user's own time zone, and an epoch is not.
    dated = sorted((t for t in tracks if t.start), key=lambda t: is_numeric(data[t.name]))
    clock.start = dated[0].start if dated else None
    return clock, unitless


def _find_counter(
    table: Table, names: list[str], is_cut: np.ndarray, fps: float | None
) -> _Track | None:
    """The column that counts frames, or else any that climbs by a fixed step."""
    columns = {} if table.numbers is None else {"the frame number": table.numbers}
    for name in sorted(names, key=lambda name: "frame" not in name.lower()):
        columns[name] = table.data[name].to_numpy(float)
    for name, own in columns.items():
        counts = without_wraps(own)
        steps = np.diff(counts[np.isfinite(counts)])
        if len(steps) == 0 or np.mean(steps <= 0) > 0.2 or abs(steps).max() > 1e15:
            continue
        multiples = steps[steps > 0] / np.quantile(steps[steps > 0], 0.3, method="lower")
        is_exact = np.mean(abs(multiples - multiples.round()) < 0.002 * multiples) > 0.95
        if is_exact and (beat := find_beat(counts, is_cut, is_timed=False, fps=fps)):
            is_whole = bool((steps == steps.round()).all())
            return _Track(name, own, beat, is_frames=is_whole and "frame" in name.lower())
    return None


def _pauses_only(table: Table, names: list[str], is_cut: np.ndarray, fps: float | None) -> Beat:
    """Uneven stamps in an unknown unit are trusted for nothing but their long pauses."""
    for name in names:
        stamps = without_wraps(table.data[name].to_numpy(float))
        if suggested_role(name) is not Role.COUNTER and (
            beat := find_beat(stamps, is_cut, False, fps)
        ):
            beat.skipped = np.where(beat.is_break, beat.skipped, 0)
            return beat
    return Beat.even(is_cut)
