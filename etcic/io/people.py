"""Who is who, in detections that come in any order within each frame."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from etcic.errors import InputError

_MOST_PEOPLE = 100


def follow_people(points: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """A number for each detection (detections, points, 3), by whose last place is nearest.

    `rows` gives each one's frame. There are as many people as the fullest frame has.
    """
    owners = np.zeros(len(rows), int)
    most = np.bincount(rows).max()
    if most > _MOST_PEOPLE:
        raise InputError(f"has {most} people in one frame, over {_MOST_PEOPLE}; keep the surest")
    if most == 1:
        return owners
    is_seen = np.isfinite(points).all(axis=2, keepdims=True) & (points[..., 2:] > 0)
    places = np.where(is_seen, points[..., :2].clip(-1e9, 1e9), 0)
    centres = places.sum(axis=1) / np.maximum(is_seen.sum(axis=1), 1)
    last = np.empty((0, 2))
    order = np.argsort(rows, kind="stable")
    for frame in np.split(order, np.flatnonzero(np.diff(rows[order])) + 1):
        found, known = linear_sum_assignment(np.linalg.norm(centres[frame, None] - last, axis=2))
        new = np.delete(frame, found)
        owners[frame[found]], owners[new] = known, len(last) + np.arange(len(new))
        last = np.vstack([last, centres[new]])
        last[owners[frame]] = centres[frame]
    return owners
