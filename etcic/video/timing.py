"""Each frame's time, and the frame rate, from the frames' own stamps."""

from collections.abc import Sequence

import numpy as np


def frame_times(stamps: Sequence[float | None], stated_rates: Sequence[float]) -> np.ndarray | None:
    """Seconds since the first frame, always rising; None if neither stamps nor header tell.

    A frame without a stamp, as in a bare stream, lies evenly between its neighbours. Where the
    clock stalls or starts again, as in files joined end to end, time goes on by the usual step.
    """
    seconds = np.array(stamps, float)
    known = np.flatnonzero(np.isfinite(seconds))
    spans = np.diff(known)
    measured = np.repeat(np.diff(seconds[known]) / spans, spans)
    if not (measured > 0).any():
        return np.arange(len(seconds)) / stated_rates[0] if stated_rates else None
    steps = np.full(len(seconds) - 1, np.median(measured[measured > 0]))
    np.copyto(steps[known[0] : known[-1]], measured, where=measured > 0)
    return np.r_[0, np.cumsum(steps)].round(9)


def frame_rate(times: np.ndarray | None, stated_rates: Sequence[float]) -> float | None:
    """The mean rate. Stamps are rounded, so a stated rate that fits them wins."""
    if times is None or len(times) < 2:
        return stated_rates[0] if stated_rates else None
    steps = np.diff(times)
    # Rare long steps are pauses or dropped frames, and say nothing about the rate.
    rate = float(1 / steps[steps < 1.5 * np.quantile(steps, 0.9, method="lower")].mean())
    return next((stated for stated in stated_rates if abs(stated / rate - 1) < 0.005), rate)
