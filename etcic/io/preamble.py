"""What the lines above a table state: its rate, its unit of length and when it starts."""

import re
from datetime import datetime, time

import pandas as pd

from etcic.io.dates import read_moments, shifted

_GAP = r"""[\s"':;,=|]{0,20}"""
_NUMBER = r"(\d+(?:\.\d+)?|\d+,\d+(?= ?Hz|[\t;]|$))(?![\d.]*[-/:]\d)"
_KEY_START = r"""(?:^|[,;\t|{])[\s"#%/]{0,20}"""
# The surest wording first. A key opens its cell, so that a heart rate or a filter is not one.
_RATES = [
    rf"{_KEY_START}export frame rate{_GAP}{_NUMBER}",
    rf"{_KEY_START}(?:(?:sampl(?:e|ing)|(?:capture )?frame|output|data|update|measurement)"
    rf"[ _]?(?:rate|freq(?:uency)?)|frequency|rate|fps|fs)(?: ?[(\[]hz[)\]]|_hz)?{_GAP}{_NUMBER}"
    r"(?P<kilo> ?kHz)?",
    rf"(?:created by|sampled|recorded|captured)\b.{{0,200}}?\bat {_NUMBER} ?(?:Hz|fps)",
]
_INTERVAL = re.compile(
    rf"{_KEY_START}sampl(?:e|ing)[ _](?:interval|period){_GAP}{_NUMBER} ?(m?)s", re.I | re.M
)
_LENGTH = re.compile(
    rf"{_KEY_START}(?:length )?units?{_GAP}"
    r"(?:(?P<prefix>[mc])(?:illi|enti)?)?m(?:et(?:er|re)s?)?\b",
    re.I | re.M,
)
_START = re.compile(
    rf"{_KEY_START}(?:start[ _]?time|time_stamp){_GAP}(\d[\d:./ T,-]*\d(?: [AP]M)?)", re.I | re.M
)
_START_DATE = re.compile(rf"{_KEY_START}start[ _]?date{_GAP}(\d[\d./-]+)", re.I | re.M)
_LONGEST = 50_000  # characters


def stated_rate(text: str) -> float | None:
    """The frames per second that `text` states."""
    for pattern in _RATES:
        if match := re.search(pattern, text[:_LONGEST], re.I | re.M):
            return float(match[1].replace(",", ".")) * (
                1000 if match.groupdict().get("kilo") else 1
            )
    if (match := _INTERVAL.search(text[:_LONGEST])) and (step := float(match[1].replace(",", "."))):
        return (1000 if match[2] else 1) / step
    return None


def stated_length(text: str) -> str | None:
    """The unit of length that `text` states: "mm", "cm" or "m"."""
    match = _LENGTH.search(text[:_LONGEST])
    return match and f"{match['prefix'] or ''}m".lower()


def stated_start(text: str) -> datetime | time | None:
    """The moment of the first frame, as `text` states it."""
    moment, date = (pattern.search(text[:_LONGEST]) for pattern in (_START, _START_DATE))
    if moment is None:
        return None
    found = read_moments(pd.Series([moment[1]]), pd.Series([date[1]]) if date else None)
    return found and shifted(found.origin, found.seconds[0])
