"""Gaussians as moment matrices.

For points (1, z) with weights w, the sum of w (1, z)(1, z)' holds the count, the sum and the sum
of squares of z in one matrix. Moments of disjoint stretches add up.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numba import njit

from etcic.plus.sampling import chunks


class Track(NamedTuple):
    """Frames as one view sees them."""

    points: np.ndarray  # (frames, 1 + dimensions), with a leading 1
    weights: np.ndarray  # (frames,) how much of the frame was observed
    strays: np.ndarray  # (frames,) the squared size of what the points leave out

    @classmethod
    def of(cls, coordinates: np.ndarray, weights: np.ndarray, strays: np.ndarray) -> "Track":
        points = np.ones((len(coordinates), 1 + coordinates.shape[1]), np.float32)
        points[:, 1:] = coordinates
        return cls(points, weights, strays)

    @classmethod
    def joined(cls, tracks: list["Track"]) -> "Track":
        return cls(*map(np.concatenate, zip(*tracks, strict=True)))

    def subset(self, frames: np.ndarray | slice) -> "Track":
        return Track(*(np.ascontiguousarray(field[frames]) for field in self))


def stretch_moments(track: Track, edges: np.ndarray) -> np.ndarray:
    """The moments of the frames between each two `edges`, (stretches, 1 + d, 1 + d)."""
    moments = np.empty((len(edges) - 1, track.points.shape[1], track.points.shape[1]))
    scaled = track.points * np.sqrt(track.weights, dtype=float)[:, None]
    for moment, (start, end) in zip(moments, pairwise(edges.tolist()), strict=True):
        np.dot(scaled[start:end].T, scaled[start:end], out=moment)
    return moments


def state_moments(track: Track, labels: np.ndarray) -> np.ndarray:
    """The moments of each label that occurs, in order."""
    order = np.argsort(labels.astype(np.int16), kind="stable")
    return stretch_moments(track.subset(order), np.unique(np.r_[0, np.bincount(labels).cumsum()]))


def shared_moments(track: Track, shares: np.ndarray) -> np.ndarray:
    """The moments of each state, given the frames' `shares` in them (frames, states)."""
    moments = []
    for weights in shares.T * track.weights:
        rows = np.flatnonzero(weights > 1e-3 * weights.max())
        scaled = track.points[rows] * np.sqrt(weights[rows], dtype=float)[:, None]
        moments.append(scaled.T @ scaled)
    return np.array(moments)


def pool(moments: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Add up the moments of each group that occurs, in order of group number."""
    members = np.flatnonzero(np.bincount(groups))[:, None] == groups
    return (members @ moments.reshape(len(moments), -1)).reshape(-1, *moments.shape[1:])


@njit(cache=True, fastmath=True)
def fit_costs(moments: np.ndarray, ridge: float) -> np.ndarray:
    """(n / 2) log det(covariance + ridge I) for each of the moments.

    The search asks this of thousands of small matrices, on which LAPACK is mostly overhead.
    """
    costs, size = np.empty(len(moments)), moments.shape[1]
    factor = np.empty((size, size))
    for k in range(len(moments)):
        count, determinant = moments[k, 0, 0], 1.0
        for i in range(size):
            for j in range(i + 1):
                entry = moments[k, i, j] / count
                for m in range(j):
                    entry -= factor[i, m] * factor[j, m]
                if j < i:
                    factor[i, j] = entry * factor[j, j]
                else:  # the diagonal holds reciprocals
                    pivot = max(entry, 0) + ridge * (i > 0)
                    factor[i, i], determinant = 1 / np.sqrt(pivot), determinant * pivot
        costs[k] = count / 2 * np.log(determinant)
    return costs


def gain(moments: np.ndarray, ridge: float) -> float:
    """What a Gaussian for each of the moments saves over one for them all."""
    saved = fit_costs(moments.sum(axis=0)[None], ridge)[0] - fit_costs(moments, ridge).sum()
    return max(float(saved), 1e-9)


def distances(track: Track, moments: np.ndarray, ridge: float) -> tuple[np.ndarray, np.ndarray]:
    """Squared Mahalanobis distances (frames, states), and what makes each half of one a cost."""
    scaled = moments / moments[:, :1, :1]
    np.einsum("kii->ki", scaled)[:, 1:] += ridge
    factors = np.linalg.cholesky(scaled)  # eliminating the leading 1 centres the covariance
    whiteners = np.linalg.inv(factors)[:, 1:]
    # With the ridge counted as noise on each frame, a state's frames add up to its fit cost.
    constants = np.log(np.einsum("kii->ki", factors)).sum(axis=1)
    constants += ridge / 2 * np.square(whiteners[:, :, 1:]).sum(axis=(1, 2))
    stacked = whiteners.reshape(-1, moments.shape[1]).T.astype(np.float32)
    squares = np.empty((len(track.points), len(moments)), np.float32)
    for rows, _, _ in chunks(len(squares), 512):
        white = (track.points[rows] @ stacked).reshape(len(squares[rows]), *whiteners.shape[:2])
        np.einsum("tkd,tkd->tk", white, white, out=squares[rows])
    return squares, constants.astype(np.float32)
