"""The usual fill for markers: a lost one moves with three others, as if on one rigid body."""

from collections.abc import Callable

import numpy as np

from etcic.gaps import interpolate
from etcic.points import find_points
from etcic.recording import Recording


def rigid_fill(recording: Recording, summary: Callable[..., np.ndarray]) -> np.ndarray:
    """The donors are the three, seen throughout a gap, with the least `summary` of distance.

    A gap at an end, without three donors, or in a marker that stands still is interpolated.
    """
    columns = np.array([*find_points(recording.columns).values()])
    points, filled = recording.values[:, columns], interpolate(recording.values)
    is_seen = np.isfinite(points).all(axis=2)
    reaches = np.linalg.norm(np.fmax.reduce(points) - np.fmin.reduce(points), axis=1)
    is_landmark = reaches < 0.01 * np.nanmedian(reaches)
    for marker, own in enumerate(columns):
        edges = np.flatnonzero(np.diff(~is_seen[:, marker], prepend=False, append=False))
        for start, stop in edges.reshape(-1, 2):
            span = slice(start - 1, stop + 1)
            if start == 0 or stop == len(points) or is_landmark[marker]:
                continue
            if len(donors := np.flatnonzero(is_seen[span].all(axis=0))) >= 3:
                lengths = np.linalg.norm(points[:, donors] - points[:, [marker]], axis=2)
                donors = _triangle(donors[np.argsort(summary(lengths, axis=0))], points[start])
                guess = _carry(points[span, marker], points[span, donors])
                filled[start:stop, own] = guess[1:-1]
    return filled


def _triangle(ranked: np.ndarray, places: np.ndarray) -> np.ndarray:
    """The first two markers, and the next that is far enough from their line to fix a rotation."""
    sides = places[ranked[1:]] - places[ranked[0]]
    areas = np.linalg.norm(np.cross(sides[0], sides[1:]), axis=1)
    squares = np.square(sides).sum(axis=1)
    return ranked[[0, 1, 2 + int(np.argmax(areas > 0.2 * np.maximum(squares[0], squares[1:])))]]


def _carry(track: np.ndarray, donors: np.ndarray) -> np.ndarray:
    """The first and last point of `track`, moved with `donors` (frames, 3, 3) and cross-faded."""
    centres = donors.mean(axis=1)
    shapes, guesses = donors - centres[:, None], []
    for end in (0, -1):
        left, _, right = np.linalg.svd(shapes[end].T @ shapes)
        left[:, :, -1] *= np.linalg.det(left @ right)[:, None]
        guesses.append(centres + (track[end] - centres[end]) @ (left @ right))
    share = np.linspace(0, 1, len(track))[:, None]
    return (1 - share) * guesses[0] + share * guesses[1]
