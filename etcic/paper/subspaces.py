"""The weighted affine subspace of one cluster (section 3.4)."""

from typing import NamedTuple

import numpy as np
from scipy.linalg.blas import dsyrk

from etcic.paper.frames import Frames, cache_blocks
from etcic.paper.spectrum import leading_directions

# The paper does not give the dimension of its random subspaces.
RANDOM_START_DIM = 5
# Added to denominators, so that a mean over no observations is zero.
TINY = 1e-300


class Subspace(NamedTuple):
    """The paper's (U_k, o_k)."""

    basis: np.ndarray  # (features, dim), orthonormal columns
    offset: np.ndarray  # (features,), orthogonal to the basis


def through(point: np.ndarray, basis: np.ndarray) -> Subspace:
    """The subspace along `basis` that holds `point` (Proposition 3)."""
    return Subspace(basis, point - basis @ (basis.T @ point))


def random_subspace(n_features: int, rng: np.random.Generator) -> Subspace:
    """A uniformly random subspace through zero (line 2 of Algorithm 1)."""
    directions = rng.normal(size=(n_features, min(RANDOM_START_DIM, n_features - 1)))
    return Subspace(np.linalg.qr(directions)[0], np.zeros(n_features))


def fit_subspace(frames: Frames, weights: np.ndarray, dim: int | str) -> Subspace:
    """Solve problem (5) for the (frames,) `weights`; `dim` is a number or "eigengap"."""
    support = np.flatnonzero(weights)
    parts = [support[rows] for rows in cache_blocks(len(support), frames.values.shape[1])]
    mean = _weighted_mean(frames, weights, parts)
    return through(mean, leading_directions(_scatter(frames, weights, parts, mean), dim))


def _weighted_mean(frames: Frames, weights: np.ndarray, parts: list[np.ndarray]) -> np.ndarray:
    """The paper's o'_k."""
    sums, totals = np.zeros((2, frames.values.shape[1]))
    for rows in parts:
        shares = weights[rows] / frames.counts[rows]
        sums += shares @ frames.values.take(rows, axis=0)
        totals += shares @ frames.observed.take(rows, axis=0)
    return sums / (totals + TINY)


def _scatter(
    frames: Frames, weights: np.ndarray, parts: list[np.ndarray], mean: np.ndarray
) -> np.ndarray:
    """The lower triangle of the paper's S_k, in Fortran order."""
    shape = (len(mean), len(mean))
    products, pair_weights = np.zeros(shape, order="F"), np.full(shape, TINY, order="F")
    for rows in parts:
        mask = frames.observed.take(rows, axis=0) * np.sqrt(weights[rows])[:, None]
        centred = frames.values.take(rows, axis=0)
        centred -= mean
        centred *= mask
        centred *= frames.counts[rows, None] ** -0.5
        products = dsyrk(1, centred.T, beta=1, c=products, lower=True, overwrite_c=True)
        pair_weights = dsyrk(1, mask.T, beta=1, c=pair_weights, lower=True, overwrite_c=True)
    products /= pair_weights
    return products
