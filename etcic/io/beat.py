"""The even beat behind a column of stamps: its step, the frames it skips, and its pauses."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import maximum_filter1d, minimum_filter1d

_LONGEST_GAP = 10  # seconds, and steps; what is longer in both is a pause
_LONGEST_UNTIMED_GAP = 1000  # steps
_LONGEST_PACKET = 2  # seconds
_CATCH_UP = 9  # stamps within which a late clock must recover, for no frame to be lost
_SHORTEST_TRIAL = 64  # rows, where only a restart shows it
_MOST_ADDED = 10  # frames per row; the longest gaps beyond that count as pauses


@dataclass
class Beat:
    """Where each row falls in time.

    Attributes
    ----------
    stamps : ndarray of shape (rows,)
        From 0, never falling, without blanks, and spread out where they came in packets.
    first, step : float
        The first row's own stamp, and the mean step between frames.
    skipped : ndarray of int, shape (rows,)
        How many frames' time passes unrecorded just before each row.
    is_break : ndarray of bool, shape (rows,)
        Whether a pause, a restart or a new trial comes just before it.
    """

    stamps: np.ndarray
    first: float
    step: float
    skipped: np.ndarray
    is_break: np.ndarray

    @classmethod
    def even(cls, is_break: np.ndarray) -> "Beat":
        """The beat of rows that have no stamps."""
        return cls(
            np.arange(len(is_break), dtype=float), 0, 1, np.zeros(len(is_break), int), is_break
        )

    @property
    def missing(self) -> np.ndarray:
        """How many missing frames come just before each row. A pause adds none."""
        return np.where(self.is_break, 0, self.skipped)


def find_beat(
    stamps: np.ndarray, is_cut: np.ndarray, is_timed: bool, fps: float | None = None
) -> Beat | None:
    """The beat of `stamps` (rows,), NaN where blank; None if they do not run forwards.

    `is_cut` marks the rows that start a trial. Stamps are seconds if `is_timed`, and else counts,
    whose rate is `fps` if that is known.
    """
    knots = _without_glitches(stamps)
    steps = np.diff(stamps[knots])
    if np.count_nonzero(steps > 0) <= 2 * np.count_nonzero(steps < 0):
        return None
    first, usual = stamps[knots[0]], np.median(steps[steps > 0])
    is_break = is_cut.copy()
    is_back = (steps < -10 * usual) | ((steps < 0) & (stamps[knots[1:]] <= first))
    is_restart = is_back | ((steps < 0) & (np.diff(np.cumsum(is_cut)[knots]) > 0))
    restarts = knots[1:][is_restart & ~is_cut[knots[1:]]]
    if len(restarts) > 2 and np.median(np.diff(restarts)) < _SHORTEST_TRIAL:
        return None  # it counts round and round, within packets or points
    is_break[knots[1:][is_restart]] = True
    times = np.maximum.accumulate(np.r_[0, np.cumsum(np.where(is_restart, usual, steps))])
    if not 0 < times[-1] < 1e15 * usual:
        return None

    heads = _packet_heads(times, is_timed)
    if heads is not None:
        knots, times = knots[heads], times[heads]
    spans, steps = np.diff(knots), np.diff(times)
    lag = min(8, max(len(spans) // 4, 1)) if heads is not None else 1
    paces = (times[lag:] - times[:-lag]) / (knots[lag:] - knots[:-lag])
    step = float(np.quantile(paces, 0.5 if is_timed else 0.3, method="lower"))
    if not step > 0:
        return None
    is_jump = _jumps(times - knots * step, steps, spans, step)
    step = float(steps[~is_jump].sum() / spans[~is_jump].sum()) or step

    skipped = np.zeros(len(stamps), int)
    skipped[knots[1:][is_jump]] = np.rint(steps / step - spans)[is_jump].clip(0, 1e15)
    rate = 1 / step if is_timed else fps
    longest = _LONGEST_GAP * max(rate, 1) if rate else _LONGEST_UNTIMED_GAP
    sizes = np.sort(skipped[skipped > 0])
    longest = min([longest, *(sizes[np.cumsum(sizes) > _MOST_ADDED * len(stamps) + 1000][:1] - 1)])

    rows = np.arange(len(stamps))
    knot = (np.searchsorted(knots, rows, "right") - 1).clip(0)
    pace = np.append(np.where(is_jump, step, steps / spans), step)[knot]
    spread = times[knot] + (rows - knots[knot]) * np.where(rows < knots[0], step, pace)
    return Beat(
        spread - spread[0], first + spread[0], step, skipped, is_break | (skipped > longest)
    )


def _without_glitches(stamps: np.ndarray) -> np.ndarray:
    """The rows that have a stamp, but for any that leaps away from two neighbours in order."""
    known = np.flatnonzero(np.isfinite(stamps))
    steps = np.diff(stamps[known])
    across = steps[:-1] + steps[1:]
    is_glitch = (across >= 0) & (np.minimum(steps[:-1], steps[1:]) < -2 * across)
    return np.delete(known, np.flatnonzero(is_glitch) + 1)


def _packet_heads(times: np.ndarray, is_timed: bool) -> np.ndarray | None:
    """The stamps that start a packet, if rows share a stamp or were stamped in bursts."""
    steps = np.diff(times)
    if np.mean(steps == 0) > 0.05:
        heads = np.flatnonzero(np.r_[True, steps > 0])
        # A coarse clock has usually started part of the way through its first value.
        return heads[1:] if len(heads) > 2 else heads
    short = np.quantile(steps, 0.4)
    heads = np.flatnonzero(np.r_[True, steps > 3 * short])
    if not is_timed or len(heads) < max(4, len(times) / 500):
        return None
    period, size = np.median(np.diff(times[heads])), np.median(np.diff(heads))
    return heads if 3 * size * short < period <= _LONGEST_PACKET else None


def _jumps(lateness: np.ndarray, steps: np.ndarray, spans: np.ndarray, step: float) -> np.ndarray:
    """Which steps lose frames: they are long, beyond the jitter, and the clock never catches up."""
    low, usual = np.quantile(steps / spans, [0.05, 0.5])
    allowance = step * np.median(spans) * max(0.5, 5 * (1 - low / usual) if usual else 0)
    reach = _CATCH_UP // 2
    before = maximum_filter1d(lateness, _CATCH_UP, mode="nearest", origin=reach)
    after = minimum_filter1d(lateness, _CATCH_UP, mode="nearest", origin=-reach)
    return (steps - spans * step > 1.2 * allowance) & (after[1:] - before[:-1] > 0.4 * step)
