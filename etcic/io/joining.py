"""Several sensors' recordings of one session, as one."""

import re
from collections import Counter
from dataclasses import replace
from datetime import datetime, time

import numpy as np

from etcic.errors import InputError
from etcic.io.dates import DAY
from etcic.io.guards import check_size
from etcic.recording import Recording, distinct


def join(recordings: list[Recording], titles: list[str]) -> Recording:
    """All the features on the time line of the fastest recording; the others are interpolated.

    Recordings that have no rate are joined row by row, if they are equally long.
    """
    for recording, title in zip(recordings, titles, strict=True):
        if recording.kind in ("skeleton", "video"):
            raise InputError(f"{title}: a {recording.kind} cannot be joined; leave it out")
    lead = int(np.argmax([round(r.fps or 0, 1) for r in recordings]))
    leader = recordings[lead]
    check_size((len(leader.values), sum(len(r.columns) for r in recordings)))
    parts, notes = [], [f"joined on the frames of {titles[lead]}"]
    for recording, title in zip(recordings, titles, strict=True):
        notes += [note for note in recording.notes if note not in notes]
        try:
            parts.append(
                recording.values if recording is leader else _on(leader, recording, notes, title)
            )
        except InputError as error:
            raise InputError(f"{title} and {titles[lead]}: {error}") from error
    old = [(recording, name) for recording in recordings for name in recording.columns]
    columns = _names(recordings, titles)
    kinds = {recording.kind for recording in recordings}
    return replace(
        leader,
        values=np.hstack(parts),
        columns=columns,
        kind=kinds.pop() if len(kinds) == 1 else "table",
        units={
            new: r.units[name]
            for new, (r, name) in zip(columns, old, strict=True)
            if name in r.units
        },
        notes=notes,
    )


def _on(leader: Recording, other: Recording, notes: list[str], title: str) -> np.ndarray:
    """The values of `other` at the frames of `leader`."""
    wanted, own = leader.edges, other.edges
    if wanted is None or own is None or other.fps is None:
        if len(other.values) != len(leader.values):
            raise InputError("differ in length and do not both have a clock, so cannot be joined")
        return other.values
    wanted, own = wanted[:-1], own[:-1] + _delay(leader, other)
    step = 1 / other.fps
    is_inside = (own > wanted[0] - step) & (own < wanted[-1] + step)
    if not is_inside.any():
        raise InputError("were not recorded at the same time, by their clocks; leave out `join`")
    if (lost := np.count_nonzero(~is_inside) * step) >= 1:
        notes.append(f"{lost:.1f} s of {title} lie outside those frames, and are left out")
    place = np.interp(wanted, own, np.arange(len(own))).round(3)
    before, after = np.floor(place).astype(int), np.ceil(place).astype(int)
    share = (place - before)[:, None]
    values = (1 - share) * other.values[before] + share * other.values[after]
    is_far = np.minimum(abs(wanted - own[before]), abs(wanted - own[after])) > 0.75 * step
    values[(is_far & (before == after)) | (np.isin(after, other.breaks) & (before < after))] = (
        np.nan
    )
    return values


def _delay(leader: Recording, other: Recording) -> float:
    """The seconds from the first frame of `leader` to that of `other`."""
    first, second = leader.start, other.start
    if first is None and second is None:
        starts = [r.locators.get("source_time", [0])[0] for r in (leader, other)]
        return float(starts[1] - starts[0])
    if first is None or second is None or (first.tzinfo is None) != (second.tzinfo is None):
        raise InputError(
            "have unlike clocks: only one has a date, or a time zone; `ignore` one's dated clock"
        )
    if isinstance(first, datetime) and isinstance(second, datetime):
        return (second - first).total_seconds()
    day = datetime(2000, 1, 1)
    a, b = (
        datetime.combine(day, t if isinstance(t, time) else t.timetz()) for t in (first, second)
    )
    return ((b - a).total_seconds() + DAY / 2) % DAY - DAY / 2


def _names(recordings: list[Recording], titles: list[str]) -> list[str]:
    """Column names; those of a file that shares one get the words that set its name apart."""
    uses = Counter(name for recording in recordings for name in recording.columns)
    stems = [
        r.source.stem if r.source else title for r, title in zip(recordings, titles, strict=True)
    ]
    pieces = [
        re.findall(r"[^\W_]+", f"{stem} {r.name or ''}")
        for r, stem in zip(recordings, stems, strict=True)
    ]
    common = set.intersection(*map(set, pieces))
    names = []
    for number, (recording, own) in enumerate(zip(recordings, pieces, strict=True), 1):
        # Long numbers are dates and times, which would tie a model's columns to one session.
        apart = [word for word in own if word not in common]
        prefix = "_".join(
            [w for w in apart if not re.fullmatch(r"\d{3,}", w)] or apart or [str(number)]
        )
        is_shared = any(uses[name] > 1 for name in recording.columns)
        names += [f"{prefix}_{name}" if is_shared else name for name in recording.columns]
    return distinct(names)
