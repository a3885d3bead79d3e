"""Dates and times of day, however they are spelt, as seconds."""

import re
import warnings
from datetime import datetime, time, timedelta, timezone
from typing import NamedTuple

import numpy as np
import pandas as pd

DAY = 86_400
_DATE = r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}|\d{8}|(?:\w+,? )?\w{1,9}[ -]\w{1,9},?[ -]\d{2,4}"
_MOMENT = re.compile(
    rf"^(?:(?P<date>{_DATE})[ T_,]+)?(?P<first>\d{{1,3}}):(?P<second>\d\d)(?::(?P<third>\d\d))?"
    r"(?:(?:[.,]|:(?=\d{3}))(?P<fraction>\d+)|[:;]\d\d)?"  # a time code's frame is no fraction
    r" ?(?P<half>[AP]M)? ?(?:Z|UTC|GMT)?(?P<zone>[-+]\d\d:?\d\d)?$",
    re.I,
)


class Moments(NamedTuple):
    """Seconds (rows,) from some origin, NaN for a blank, and when that origin was, if known."""

    seconds: np.ndarray
    origin: datetime | time | None = None


def is_moment(column: pd.Series, is_expected: bool) -> bool:
    """Whether a column holds times, or, if `is_expected` by its name, bare dates."""
    if column.dtype.kind in "Mm":
        return True
    cells = column.iloc[:1000].dropna().iloc[:20].astype(str).str.strip()
    is_time = [bool(_MOMENT.match(c) or (is_expected and re.fullmatch(_DATE, c))) for c in cells]
    return 2 * sum(is_time) > len(is_time)


def read_moments(column: pd.Series, dates: pd.Series | None = None) -> Moments | None:
    """The times in a column of text or dates. `dates` may give the day of bare times."""
    if column.dtype.kind == "m":
        return Moments(column.dt.total_seconds().to_numpy())
    if column.dtype.kind == "M":
        return _since_first(column)
    cells = column.astype("string").fillna("").tolist()
    pieces = [cell.rpartition(".") for cell in cells]
    if not all(whole.count(":") == 2 and digits.isdecimal() for whole, _, digits in pieces):
        return _read_text(pd.Series(cells, column.index, "string"), dates)
    # Many frames share each second, which is then parsed only once.
    wholes = pd.Series([whole for whole, _, _ in pieces], column.index, object)
    is_new = (wholes != wholes.shift()).to_numpy()
    found = _read_text(wholes[is_new].astype("string"), None if dates is None else dates[is_new])
    fractions = np.array([float("." + digits) for _, _, digits in pieces])
    return found and found._replace(seconds=found.seconds[np.cumsum(is_new) - 1] + fractions)


def _read_text(cells: pd.Series, dates: pd.Series | None) -> Moments | None:
    cells = cells.str.strip()
    if cells.iloc[:20].str.match(r"\d{4}-\d\d-\d\d[ T]\d\d:").all():  # by far the quickest
        moments = pd.to_datetime(cells, format="ISO8601", errors="coerce", utc=True)
        if moments.notna().mean() > 0.9 and (found := _since_first(moments)):
            first = pd.Timestamp(cells[moments.notna()].iloc[0])
            return found._replace(origin=first.to_pydatetime(warn=False))
    parts = cells.str.extract(_MOMENT)
    if dates is not None:
        parts["date"] = parts["date"].fillna(dates.astype("string").str.strip())
    return _from_parts(parts[parts["first"].notna()].reindex(parts.index))


def shifted(moment: datetime | time | None, seconds: float) -> datetime | time | None:
    """A moment, or a time of day, some seconds later."""
    if isinstance(moment, time):
        return (
            datetime.combine(datetime(2000, 1, 1), moment) + timedelta(0, seconds % DAY)
        ).timetz()
    try:
        return moment and moment + timedelta(seconds=seconds)
    except OverflowError:
        return None


def unwrap(values: np.ndarray, period: float) -> np.ndarray:
    """A clock that starts again from 0 at every `period`, as one that runs on."""
    known = np.isfinite(values)
    wraps = np.diff(values[known], prepend=values[known][:1]) < -period / 2
    result = values.copy()
    result[known] += period * np.cumsum(wraps)
    return result


def _since_first(moments: pd.Series) -> Moments | None:
    if moments.isna().all():
        return None
    first = moments.dropna().iloc[0]
    return Moments((moments - first).dt.total_seconds().to_numpy(), first.to_pydatetime(warn=False))


def _from_parts(parts: pd.DataFrame) -> Moments | None:
    if parts["first"].isna().all():
        return None
    first, second, third = (
        parts[name].astype("Float64").to_numpy(float, na_value=np.nan)
        for name in ("first", "second", "third")
    )
    fraction = ("0." + parts["fraction"].fillna("0")).astype(float).to_numpy()
    has_dates = parts["date"].notna().any()
    if np.isnan(third).all() and not has_dates:
        # Without a fraction, 10:30 may be hours and minutes or minutes and seconds.
        return Moments(unwrap(60 * first + second + fraction, 3600)) if fraction.any() else None
    half = parts["half"].fillna("").str.upper().to_numpy(str)
    hours = np.where(half == "", first, first % 12 + 12 * (half == "PM"))
    seconds = 3600 * hours + 60 * second + np.nan_to_num(third) + fraction
    zones = parts["zone"].dropna()
    midnight = time(tzinfo=_zone(zones.iloc[0]) if len(zones) else None)
    days, day = _days(parts["date"].ffill().bfill()) if has_dates else (0, None)
    if days is None:
        return None
    seconds = seconds + DAY * days
    if np.ptp(days) == 0:
        seconds = unwrap(seconds, DAY)
    if day is not None:
        return Moments(seconds, datetime.combine(day, midnight))
    is_stopwatch = not has_dates and np.nanmin(seconds) < 60
    return Moments(seconds, None if is_stopwatch else midnight)


def _zone(text: str) -> timezone | None:
    minutes = int(text[:3]) * 60 + int(text[0] + text[-2:])
    return timezone(timedelta(minutes=minutes)) if abs(minutes) < 24 * 60 else None


def _days(dates: pd.Series) -> tuple[np.ndarray | None, datetime | None]:
    """Each row's days since the first, and that date unless day and month may be either way.

    Of the two ways to read 03/05/2024 and 03/06/2024, the one with the shorter span is taken.
    """
    codes, spellings = pd.factorize(dates)
    readings = []
    for day_first in (False, True)[: 1 if re.match(r"\d{4}", spellings[0]) else 2]:
        with warnings.catch_warnings(action="ignore"):  # about a format that fits one way only
            found = pd.to_datetime(spellings, dayfirst=day_first, errors="coerce")
        if not found.isna().any():
            readings.append(((found - found[0]).days.to_numpy(), found[0].to_pydatetime()))
    if not readings:
        return None, None
    days, first = min(readings, key=lambda reading: np.ptp(reading[0]))
    rivals = {day for other, day in readings if np.ptp(other) == np.ptp(days)}
    return days[codes], first if len(rivals) == 1 else None
