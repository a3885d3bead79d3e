"""The frame rate and times that a table's time column gives."""

import numpy as np
import pandas as pd

from etcic.io.roles import role, words
from etcic.recording import Recording

LONGEST_STEP = 2.5  # usual steps; a longer one is a pause, or frames that were dropped
_SECONDS_PER = {
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), 1.0),
    **dict.fromkeys(("ms", "msec", "millis", "millisecond", "milliseconds"), 1e-3),
    "us": 1e-6,
    "ns": 1e-9,
    "min": 60.0,
}


def set_clock(recording: Recording) -> None:
    """Set `fps` and `times` from the first time column whose unit is known."""
    for name, column in recording.set_aside.items():
        seconds = _seconds(name, column) if role(name) == "time" and len(column) > 1 else None
        if seconds is None:
            continue
        known = np.flatnonzero(np.isfinite(seconds))
        steps = np.diff(seconds[known]) / np.diff(known)
        if (steps < 0).any():
            recording.notes.append(f"{name} runs backwards; rows are taken in the file's order")
        if (steps < 0).any() or not steps.any():
            continue
        if (usual := np.median(steps)) > 0:  # else the clock is coarser than the frames
            is_jump = steps >= LONGEST_STEP * usual
            if is_jump.any():
                recording.notes.append(
                    f"jumps in {name}: {is_jump.sum()}, the first after frame "
                    f"{known[is_jump.argmax()]}; no frames are added for them"
                )
            steps = steps[~is_jump]
            recording.times = seconds - seconds[0] if len(known) == len(seconds) else None
        recording.fps = float(f"{1 / steps.mean():.5g}")
        recording.notes.append(f"the frame rate comes from {name}")
        return


def _seconds(name: str, column: np.ndarray) -> np.ndarray | None:
    if column.dtype.kind == "f":
        units = [_SECONDS_PER[word] for word in words(name).split() if word in _SECONDS_PER]
        # Without a unit, only seconds put frames a small fraction apart.
        is_fractional = 0 < np.median(np.diff(np.nan_to_num(column))) < 1
        is_days = "date" in words(name) or 25_000 < column[0] < 60_000  # a spreadsheet's dates
        return column * units[0] if units else column if is_fractional and not is_days else None
    cells = pd.Series(column, dtype=str)
    if cells[:1].str.fullmatch(r"\d+:\d\d:\d\d(?:\.\d+)?").all():
        elapsed = pd.to_timedelta(cells, errors="coerce")
    else:  # only ISO dates are unambiguous
        moments = pd.to_datetime(cells, format="ISO8601", errors="coerce", utc=True)
        elapsed = moments - moments.min()
    return elapsed.dt.total_seconds().to_numpy()
