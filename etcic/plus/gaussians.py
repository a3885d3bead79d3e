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
    scaled = track.points * np.sqrt(track.weights, dtype=np.float32)[:, None]
    for moment, (start, end) in zip(moments, pairwise(edges.tolist()), strict=True):
        moment[:] = scaled[start:end].T @ scaled[start:end]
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
        scaled = track.points[rows] * np.sqrt(weights[rows], dtype=np.float32)[:, None]
        moments.append(scaled.T @ scaled)
    return np.array(moments, float)


def fit_costs(moments: np.ndarray, ridge: float) -> np.ndarray:
    """(n / 2) log det(covariance + ridge I) for each of the moments."""
    each = np.arange(len(moments))
    return pair_costs(moments, each, 0.0, each, float(ridge))


@njit(cache=True, fastmath=True, error_model="numpy")
def pair_costs(
    moments: np.ndarray, ones: np.ndarray, sign: float, others: np.ndarray, ridge: float
) -> np.ndarray:
    """The `fit_costs` of `moments[ones] + sign * moments[others]`.

    The search asks this of thousands of small matrices, on which LAPACK is mostly overhead.
    Cholesky's steps on many at once are several times quicker.
    """
    costs, size, lanes = np.empty(len(ones)), moments.shape[1], max(min(len(ones), 64), 1)
    factor = np.empty((size, size, lanes), np.float32)  # the diagonal holds reciprocals
    counts, determinants = np.empty(lanes), np.empty(lanes)
    for first in range(0, len(ones), lanes):
        n = min(lanes, len(ones) - first)
        for k in range(n):
            a, b = ones[first + k], others[first + k]
            counts[k], determinants[k] = moments[a, 0, 0] + sign * moments[b, 0, 0], 1
            for i in range(1, size):
                mean = (moments[a, 0, i] + sign * moments[b, 0, i]) / counts[k]
                for j in range(1, i + 1):
                    total = moments[a, 0, j] + sign * moments[b, 0, j]
                    product = moments[a, i, j] + sign * moments[b, i, j]
                    factor[i, j, k] = (product - mean * total) / counts[k]
        for i in range(1, size):
            for j in range(1, i + 1):
                entry = factor[i, j]
                for m in range(1, j):
                    left, right = factor[i, m], factor[j, m]
                    for k in range(n):
                        entry[k] -= left[k] * right[k]
                for k in range(n if j < i else 0):
                    entry[k] *= factor[j, j, k]
            for k in range(n):
                pivot = max(factor[i, i, k], 0) + ridge
                factor[i, i, k], determinants[k] = 1 / np.sqrt(pivot), determinants[k] * pivot
        for k in range(n):
            costs[first + k] = counts[k] / 2 * np.log(determinants[k])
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
