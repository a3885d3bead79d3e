"""What each column is for. Every source's columns are judged here, and nowhere else.

The user's word comes first. A name only suggests a role, which the values must bear out.
"""

import re
from enum import Enum, auto

import numpy as np
import pandas as pd

from etcic.errors import InputError
from etcic.io.dates import is_moment
from etcic.io.options import ReadOptions
from etcic.io.scores import find_scores
from etcic.io.table import Table, is_numeric
from etcic.points import find_axes, words


class Role(Enum):
    """A column's job. Only features reach the model."""

    FEATURE = auto()
    CLOCK = auto()
    COUNTER = auto()
    LABEL = auto()
    CONFIDENCE = auto()
    INDIVIDUAL = auto()  # whose row it is
    POINT = auto()  # which point or sensor a long table's row is about
    TRIAL = auto()
    OTHER = auto()
    IGNORED = auto()


Roles = dict[str, Role]

_ID = r"(?: ?(?:id|name|no|nr|num|number|idx|index|code))?"
_NAMES = {
    Role.CLOCK: r"(?:.+ )?(?:times?|time ?stamps?|time ?code|date|date ?time|elapsed|epoch|clock"
    r"|millis|micros|nanos|zeit|temps|tiempo|tempo)(?: .+)?"
    r"|(?:t|ts)(?: \w{1,3})?|seconds?|n?secs?|milliseconds?|ms|year|month|day|hour|minute",
    Role.COUNTER: r"(?:.+ )?(?:sub ?)?(?:frames?|samples?|index|idx|row|step|packet|counter"
    rf"|unnamed)(?: ?(?:count|counter|0))?{_ID}|",
    Role.INDIVIDUAL: rf"id|(?:subject|participant|animal|individual|person|user|track){_ID}",
    Role.POINT: rf"(?:sensor|device|marker|body ?part|key ?point|joint|landmark|node|point){_ID}",
    Role.TRIAL: rf"(?:trial|session|recording|take|run|block|repetition|clip|video|file){_ID}",
    Role.LABEL: rf"(?:.+ )?(?:labels?|class|classes|annotations?|behaviou?rs?|truth){_ID}"
    r"|(?:true )?(?:act|activity|action|state|phase|gesture|target|category|cluster|segment|event"
    rf"|condition|comments?|notes?|gt){_ID}",
    Role.CONFIDENCE: r"(?:.+ )?(?:likelihood|confidence|conf|visibility)"
    r"|(?:instance|tracking) score|(?:.+ )?marker (?:error|quality)",
}
_FEWEST_ROWS = 10  # to judge a column by its values alone
_FEW_LABELS, _MOST_LABELS = 12, 200


def suggested_role(name: str) -> Role | None:
    """The role that a name suggests; None for most measurements."""
    plain = words(name)
    return next((role for role, pattern in _NAMES.items() if re.fullmatch(pattern, plain)), None)


def named(roles: Roles, *wanted: Role) -> list[str]:
    """The columns that have any of these roles."""
    return [name for name, role in roles.items() if role in wanted]


def assign_roles(table: Table, options: ReadOptions) -> tuple[Roles, list[str]]:
    """Each column's role, and a note for each that was guessed from its values alone."""
    columns = table.columns
    axes = {columns[i] for point in find_axes(columns).values() for i in point}
    scores = find_scores(table)
    roles = {}
    for name in columns:
        if options.keeps(name):
            roles[name] = _kept(table, name)
        elif options.ignores(name):
            roles[name] = Role.IGNORED
        elif name in scores:
            roles[name] = Role.CONFIDENCE
        else:
            roles[name] = Role.FEATURE if table.is_typed else _stated(table, name, name in axes)
            if name in table.companions and roles[name] is Role.FEATURE:
                roles[name] = Role.OTHER
    # Saying where time is in a bare array also says to take it as it is.
    if table.is_typed or not (table.is_named or options.time_axis is None):
        return roles, []
    unsure = [
        name
        for name in named(roles, Role.FEATURE)
        if not (name in axes or name in table.faults or options.keeps(name))
    ]
    guesses = _by_values(table, unsure, roles)
    if len(guesses) == len(named(roles, Role.FEATURE)):  # something must be measured
        return roles, []
    reasons = {
        Role.CLOCK: "climbs evenly: taken for a clock or counter",
        Role.LABEL: "is whole numbers in runs: taken for labels",
    }
    notes = [f"{name} {reasons[role]}; else give `keep={name}`" for name, role in guesses.items()]
    return roles | guesses, notes


def _kept(table: Table, name: str) -> Role:
    if table.data[name].dtype.kind not in "iufb" and name not in table.faults:
        raise InputError(f"has no numbers in {name}, so it cannot be a feature; change `keep`")
    return Role.FEATURE


def _stated(table: Table, name: str, is_axis: bool) -> Role:
    column, suggestion = table.data[name], None if is_axis else suggested_role(name)
    if not is_numeric(column):
        if is_moment(column, is_expected=suggestion is Role.CLOCK):
            return Role.CLOCK
        if suggestion in (Role.LABEL, Role.INDIVIDUAL, Role.POINT, Role.TRIAL):
            return suggestion
        # A damaged measurement must be refused, not dropped.
        has_numbers = suggestion is None or pd.to_numeric(column[:50], "coerce").notna().any()
        return Role.FEATURE if name in table.faults and has_numbers else Role.OTHER
    if suggestion is None:
        return Role.FEATURE
    values = column.to_numpy(float)
    seen = values[np.isfinite(values)]
    if suggestion is Role.CONFIDENCE:
        is_so = bool((seen >= 0).all())
    elif suggestion in (Role.CLOCK, Role.COUNTER):
        is_index = words(name) in ("", "unnamed 0", "sub frame")  # these may be shuffled, or cycle
        is_so = _runs_one_way(seen) or (is_index and _is_whole(seen))
    elif suggestion is Role.LABEL:  # labels last, which a few noisy counts do not
        is_so = is_categorical(seen) and (len(seen) < 50 or np.mean(np.diff(seen) != 0) < 0.3)
    else:
        is_so = is_categorical(seen)
    return suggestion if is_so else Role.FEATURE


def _is_whole(values: np.ndarray) -> bool:
    return bool((values == values.round()).all())


def _runs_one_way(values: np.ndarray) -> bool:
    """Whether nearly all steps go the same way, and those that do not are restarts."""
    steps = np.diff(values)
    rises, falls = steps[steps > 0], -steps[steps < 0]
    if len(rises) == 0 or len(falls) == 0:
        return True
    share = len(falls) / (len(rises) + len(falls))
    return share < 0.1 or (share < 0.35 and falls.min() > 2 * np.median(rises))


def is_categorical(values: np.ndarray) -> bool:
    """Whether numbers are codes: a few whole ones, some that last, or some that take turns."""
    count = len(pd.unique(values))
    if count <= _FEW_LABELS and _is_whole(values):
        return True
    runs = np.diff(np.flatnonzero(np.r_[True, values[1:] != values[:-1], True]))
    if np.median(runs) >= 5 and (count <= _MOST_LABELS or len(runs) == count):
        return True
    return count <= len(values) / 2 and _is_whole(values) and _takes_turns(values)


def _takes_turns(values: np.ndarray) -> bool:
    steps = np.diff(values)
    return bool(np.mean(steps == 1) > 0.6 and steps[steps < 0].size > 0)


def _by_values(table: Table, unsure: list[str], roles: Roles) -> Roles:
    if len(table.data) < _FEWEST_ROWS or not unsure:
        return {}
    is_inside = np.ones(len(table.data) - 1, bool)  # steps that stay with one trial and individual
    for name in named(roles, Role.TRIAL, Role.INDIVIDUAL):
        is_inside &= np.diff(pd.factorize(table.data[name])[0]) == 0
    head = table.data.iloc[:200][unsure].to_numpy(float)
    may_climb = (np.diff(head, axis=0) < 0).mean(axis=0) < 0.3  # spares reading every column
    guesses = {
        name: Role.CLOCK
        for name, is_candidate in zip(unsure, may_climb, strict=True)
        if is_candidate and _climbs_evenly(table.data[name].to_numpy(float), is_inside)
    }
    last = table.columns[-1 - len(table.companions)]
    if not table.is_named and last in unsure and _is_label_column(table, last, unsure[:-1]):
        guesses[last] = Role.LABEL
    return guesses


def _climbs_evenly(values: np.ndarray, is_inside: np.ndarray) -> bool:
    steps = np.diff(values)[is_inside | (is_inside.mean() < 0.5)]
    steps = steps[np.isfinite(steps)]
    if np.count_nonzero(steps > 0) < _FEWEST_ROWS - 1 or len(steps) < len(values) / 2:
        return False
    usual = np.median(steps)
    if (steps < 0).any():
        # A counter may wrap and a clock restart, to the digit; a turning angle is never so exact.
        is_exact = usual > 0 and np.mean(abs(steps / usual - 1) < 1e-4) > 0.85
        if usual == 1 and np.isin(steps, (1, steps.min())).all():
            return True
        return bool(is_exact and (_is_whole(steps) or np.count_nonzero(steps < 0) == 1))
    if usual > 0 and np.median(abs(steps / usual - 1)) < 0.1:
        return True
    # Stamps that jitter, or come in packets, are even only over many rows.
    climb, lag = np.cumsum(steps), max(len(steps) // 10, 1)
    strides = climb[lag:] - climb[:-lag]
    return bool(np.quantile(abs(strides - np.median(strides)), 0.75) < 0.15 * np.median(strides))


def _is_label_column(table: Table, name: str, others: list[str]) -> bool:
    """Whether a bare array's last column alone holds whole numbers, in long runs."""
    last = table.data[name].to_numpy(float)
    changes = np.count_nonzero(last[1:] != last[:-1])
    if len(others) < 2 or not 0 < changes <= len(last) / 20 or not _is_whole(last):
        return False
    rest = table.data.iloc[:: max(len(last) // 1000, 1)][others].to_numpy(float)
    return bool((abs(rest - rest.round()) > 0).any(axis=0).mean() > 0.5)
