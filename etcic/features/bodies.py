"""Finding the bodies among a table's points, and learning their shapes."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from etcic.errors import listing
from etcic.features.anatomy import (
    counts_downwards,
    find_body,
    gather,
    guess_up,
    is_body_like,
    roams,
    sample_frames,
)
from etcic.features.body import Body
from etcic.features.build import Build
from etcic.points import find_points, sensor_kind, subject_of
from etcic.recording import are_unnamed, point_columns

MOST_UNNAMED = 200  # points; a wider table without names holds something else


class Found(NamedTuple):
    """`left_out` holds the columns of points that belong to no body."""

    bodies: list[Body]
    build: Build | None
    left_out: list[int]
    notes: list[str]


def fit_bodies(
    arrays: list[np.ndarray], names: list[str], up: str | None, social: bool, is_sure: bool
) -> Found:
    """One body, or with `social` one per subject. `is_sure` says that the points are places."""
    found = {
        name: axes
        for name, axes in find_points(names).items()
        if is_sure or not sensor_kind(names[axes[0]])
    }
    if len(found) < (1 if is_sure else 3):
        return Found([], None, [], [])
    points, columns = np.array(list(found)), np.array(list(found.values()))
    samples = [sample_frames(gather(values, columns.tolist()), 2000).copy() for values in arrays]
    # Recordings in other units would hide the body, and only the body tells their size exactly.
    members = _members(_alike(samples, False), points, social)
    is_body = np.any(members, axis=0)
    if not is_body.any() or not (is_sure or _move_as_a_body([s[:, is_body] for s in samples])):
        note = "position kept: the points do not move as a body; if one, give `up`"
        return Found([], None, [], [note])

    guesses_up = columns.shape[1] == 3 and up is None
    if guesses_up:
        ups = [_up([each[:, is_body]]) for each in samples]
        up = Counter(ups).most_common(1)[0][0]
        samples.insert(0, samples.pop(ups.index(up)))
    if columns.shape[1] == 3 and up:
        shift = 2 - "xyz".index(up[-1])
        columns, samples = np.roll(columns, shift, 1), [np.roll(s, shift, 2) for s in samples]
    pooled = np.vstack(_alike(samples, guesses_up, members[0]))
    turns = columns.shape[1] == 3 or up in (None, "z")  # a flat picture with an up is a side view
    bodies = [
        Body.fit(pooled[:, own], points[own].tolist(), columns[own].tolist(), turns)
        for own in members
    ]
    for body in bodies:
        body.is_inverted = up == "-y"
    build = None
    if min(len(body.names) for body in bodies) > 1:
        build = Build.fit(pooled[:, members[0]], bodies[0].columns, guesses_up)

    gone = ["size"] * bool(build) + ["position"] + ["heading"] * bodies[0].turns
    view = "seen from above" if up is None else f"with {up} up"
    notes = [f"{' and '.join(gone).replace(' and', ',', max(len(gone) - 2, 0))} taken out, {view}"]
    if not is_body.all():
        notes.append(f"left out, as unseen or not on the body: {listing(points[~is_body])}")
    return Found(bodies, build, columns[~is_body].ravel().tolist(), notes)


def unnamed_points(arrays: list[np.ndarray], columns: list[str]) -> list[str]:
    """Names for columns that have none, if they are points that roam together in one shape."""
    for axes in ("xyz", "xy") if are_unnamed(columns) else ():
        count, rest = divmod(len(columns), len(axes))
        if 3 <= count <= MOST_UNNAMED and not rest:
            samples = [sample_frames(values).reshape(-1, count, len(axes)) for values in arrays]
            if 2 * sum(roams(each) and is_body_like(each) for each in samples) >= len(samples):
                return point_columns([f"point {i + 1}" for i in range(count)], axes)
    return []


def _members(samples: list[np.ndarray], names: np.ndarray, social: bool) -> list[np.ndarray]:
    """A mask of the points for each body."""
    subjects = np.array([subject_of(name) if social else "all" for name in names])
    masks = []
    for subject in filter(None, dict.fromkeys(subjects)):
        own = subjects == subject
        own[own] = find_body([each[:, own] for each in samples], names[own].tolist())
        masks += [own] * bool(own.any())
    return masks or [np.zeros(len(names), bool)]


def _alike(
    samples: list[np.ndarray], guesses_up: bool, own: np.ndarray | slice = slice(None)
) -> list[np.ndarray]:
    """The samples at the size of the first one's points `own`, and upright as they are."""
    build = Build.fit(samples[0][:, own], [], guesses_up)
    changes = (build.compare(each[:, own]) for each in samples)
    return [f * np.roll(s, roll, axis=2) for s, (f, roll) in zip(samples, changes, strict=True)]


def _move_as_a_body(samples: list[np.ndarray]) -> bool:
    return 2 * sum(is_body_like(sample_frames(each)) for each in samples) >= len(samples)


def _up(samples: list[np.ndarray]) -> str:
    up = "xyz"[guess_up(samples, 2)]
    return "-y" if up == "y" and counts_downwards(np.vstack(samples)[..., 1]) else up
