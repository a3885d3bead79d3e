"""What a column is, judged by its name or, failing that, by its values."""

import re

import numpy as np

from etcic.points import COORDINATE, find_points
from etcic.recording import Recording

DEEPLABCUT_CUTOFF = 0.6
CUTOFF_NOTE = "points with confidence below {:g} are gaps"

_UNIT = r"(?: (?:in )?(?:s|secs?|seconds?|ms|msec|millis|milliseconds?|us|ns|min|utc))?"
_ROLES = {
    "time": r"(?:(?:elapsed|relative|rel|unix|system|sample|frame|trial|recording) )?"
    r"(?:t|ts|time|times|time ?stamps?|time ?code|date|date ?time|elapsed|epoch|seconds?|secs?"
    rf"|milliseconds?|millis|ms|zeit|temps|tiempo|tempo)(?: elapsed)?{_UNIT}",
    "index": r"(?:sub ?)?(?:frames?|samples?|index|idx|row|step|packet|counter|unnamed)"
    r"(?: ?(?:no|nr|num|number|id|idx|index|count|counter|0))?|",
    "group": r"id|(?:subject|participant|animal|individual|person|user|track|trial|session"
    r"|recording|sensor|device|marker|body ?part|keypoint|joint)(?: ?(?:id|name))?",
    "label": r"(?:.+ )?(?:labels?|class|classes|annotations?|behaviou?rs?|truth)"
    r"(?: (?:id|name|code))?|(?:true )?(?:activity|action|state|phase|gesture|target|category"
    r"|cluster|segment|event|condition|comments?|notes?|gt)(?: (?:id|name|code))?",
    "confidence": r"(?:.+ )?(?:likelihood|confidence|conf|visibility)|instance score",
}
_POINT_SCORE = re.compile(r"(.+?)[ _.:-]+(likelihood|confidence|conf|score|error|ncams)", re.I)


def words(name: str) -> str:
    """A name in lower case, with single spaces between its words."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))


def role(name: str) -> str | None:
    """One of "time", "index", "group", "label" or "confidence"; None for a measurement."""
    plain = words(name)
    return next((role for role, pattern in _ROLES.items() if re.fullmatch(pattern, plain)), None)


def apply_confidence(recording: Recording, cutoff: float | None) -> None:
    """Turn doubtful points into gaps, and set the trackers' quality columns aside."""
    points, values = find_points(recording.columns), recording.values
    scores, limits = [], set()
    for i, name in enumerate(recording.columns):
        match = _POINT_SCORE.fullmatch(name)
        if not (match and match[1] in points):
            continue
        scores.append(name)
        # SLEAP marks its own gaps, and its "score" is no probability.
        default = None if match[2].lower() == "score" else DEEPLABCUT_CUTOFF
        limit = default if cutoff is None else cutoff
        if limit and match[2].lower() not in ("error", "ncams"):
            values[np.flatnonzero(values[:, i] < limit)[:, None], points[match[1]]] = np.nan
            limits.add(limit)
    recording.take_out(scores + [name for name in recording.columns if role(name) == "confidence"])
    recording.notes += [CUTOFF_NOTE.format(limit) for limit in limits]


def set_counter_aside(recording: Recording) -> None:
    """Take out a first column that alone climbs evenly: an index or clock, whatever its name."""
    values = recording.values
    if len(values) < 10 or values.shape[1] < 2 or COORDINATE.fullmatch(recording.columns[0]):
        return
    with np.errstate(all="ignore"):
        steps = np.diff(values[:, 0])
        if not (steps > 0).all() or (np.diff(values[:, 1:], axis=0) > 0).all(axis=0).any():
            return
        if np.median(abs(steps / np.median(steps) - 1)) < 0.1:
            recording.notes.append(f"{recording.columns[0]} climbs evenly: taken for a clock")
            recording.take_out(recording.columns[:1])


def set_unnamed_labels_aside(recording: Recording) -> None:
    """Take out a last column that alone holds whole numbers, in long runs."""
    values = recording.values
    last = values[:, -1]
    changes = np.count_nonzero(last[1:] != last[:-1])
    if values.shape[1] < 3 or not 0 < changes <= len(values) / 20 or (last != last.round()).any():
        return
    others = values[:: max(len(values) // 1000, 1), :-1]
    if (abs(others - others.round()) > 0).any(axis=0).mean() > 0.5:
        recording.notes.append(
            f"{recording.columns[-1]} is whole numbers in runs: taken for labels"
        )
        recording.take_out(recording.columns[-1:])
