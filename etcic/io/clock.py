"""What a column of stamps or frame numbers counts in."""

import re
from datetime import UTC, datetime

import numpy as np
import pandas as pd

from etcic.io.dates import DAY, Moments, read_moments, unwrap
from etcic.io.table import is_numeric
from etcic.points import words

_SECONDS_PER = {
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds", "sekunden"), 1.0),
    **dict.fromkeys(("ms", "msec", "millis", "millisecond", "milliseconds"), 1e-3),
    **dict.fromkeys(("us", "µs", "μs", "usec", "micros", "microsecond", "microseconds"), 1e-6),
    **dict.fromkeys(("ns", "nsec", "nsecs", "nanos", "nanosecond", "nanoseconds"), 1e-9),
    **dict.fromkeys(("min", "mins", "minute", "minutes"), 60.0),
    "fine": 1e-6,  # Xsens's SampleTimeFine
}
_UNIX_YEARS = (9e8, 2.6e9)  # seconds, from 1998 to 2052
_UNIX_EPOCH, _SPREADSHEET_EPOCH = datetime(1970, 1, 1, tzinfo=UTC), datetime(1899, 12, 30)


def read_clock(
    name: str, column: pd.Series, may_be_seconds: bool, dates: pd.Series | None
) -> Moments | None:
    """A column's seconds; None if its unit is unknown.

    `may_be_seconds` allows for a bare number to be seconds if its steps are below 1, as no other
    unit puts frames a small fraction apart.
    """
    if not is_numeric(column):
        return read_moments(column, dates)
    values = without_wraps(column.to_numpy(float))
    seen = values[np.isfinite(values)]
    rises = np.diff(seen)[np.diff(seen) > 0]
    if len(rises) == 0:
        return None
    first, step, own = (
        np.median(seen[:5]),
        np.median(rises),
        re.sub(r"(?<=time)(?=[mun]s$)", " ", words(name)).split(),
    )
    unit = next((_SECONDS_PER[word] for word in own if word in _SECONDS_PER), None)
    is_epoch = bool({"epoch", "unix", "utc", "posix"}.intersection(own))
    for scale in [unit] if unit else [1, 1e-3, 1e-6, 1e-9]:
        # A device's own ticks can be as large, but would then put its frames far apart.
        is_unix = _UNIX_YEARS[0] < first * scale < _UNIX_YEARS[1] and "fine" not in own
        if is_unix and (unit or is_epoch or step * scale <= 1):
            return Moments(values * scale, _UNIX_EPOCH)
    if unit is None and 25_000 < first < 60_000 and step < 1 and ("date" in own or step < 2e-4):
        return Moments((values * DAY).round(5), _SPREADSHEET_EPOCH)
    if unit is None and not (may_be_seconds and step < 1):
        return None
    seconds = values * (unit or 1)
    if unit and len(own) == 1 and (values[np.isfinite(values)] % 1 == 0).all():
        # A clock in several columns: its seconds run to 60, and its fractions to a second.
        period = 1 if unit < 1 else 60 * unit
        return Moments(unwrap(seconds, period) if np.nanmax(seconds) < period else seconds)
    return Moments(unwrap(seconds, DAY) if DAY - 60 < np.nanmax(seconds) <= DAY else seconds)


def without_wraps(values: np.ndarray) -> np.ndarray:
    """Counts that overflow a register, or run minutes and seconds together, as plain counts."""
    seen = values[np.isfinite(values)]
    steps = np.diff(seen)
    if not (steps > 0).any() or (seen != seen.round()).any() or seen.min() < 0:
        return values
    usual, period = np.median(steps[steps > 0]), 2.0 ** np.ceil(np.log2(seen.max() + 1))
    if (steps < 0).any() and period >= 16 and np.median(steps[steps < 0] + period) < 1.5 * usual:
        return unwrap(values, period)
    # In stamps such as 5759968, 5800000, a minute has 60,000 of its 100,000 numbers.
    turns_minute = np.diff(seen // 100_000) == 1
    is_run_together = turns_minute.any() and (seen % 100_000 < 60_000).all()
    if is_run_together and abs(np.median(steps[turns_minute]) - 40_000) < 10 * usual < 40_000:
        return values - values // 100_000 * 40_000
    return values
