"""A recording split into its values and its mask."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

# Work proceeds in blocks of about this many numbers, which stay in the processor's cache.
BLOCK_SIZE = 2**16
# Keeps the matrix products efficient when frames are wide.
MIN_BLOCK_FRAMES = 256
# Residuals are differences of squares, which lose their digits this many spreads from zero.
FAR_FROM_ZERO = 1e3


class Frames(NamedTuple):
    """The data as the solver reads it."""

    values: np.ndarray  # (frames, features), less `origin`, zero where missing
    observed: np.ndarray  # (frames, features), boolean
    counts: np.ndarray  # (frames,), the paper's m_i, but at least 1
    energies: np.ndarray  # (frames,), the squared norms of `values`
    origin: np.ndarray  # (features,)


def cache_blocks(n_frames: int, width: int) -> Iterator[slice]:
    """Slices that cover `n_frames` rows of `width` numbers each."""
    size = max(BLOCK_SIZE // width, MIN_BLOCK_FRAMES)
    return (slice(start, start + size) for start in range(0, n_frames, size))


def split_frames(X: np.ndarray) -> Frames:
    """Prepare a (frames, features) array in which NaN is missing. `X` is not changed."""
    origin = _origin(X)
    values, observed = np.empty(X.shape), np.empty(X.shape, bool)
    for rows in cache_blocks(*X.shape):
        observed[rows] = ~np.isnan(X[rows])
        values[rows] = np.where(observed[rows], X[rows] - origin, 0)
    counts = np.maximum(np.count_nonzero(observed, axis=1), 1)
    return Frames(values, observed, counts, np.einsum("ij,ij->i", values, values), origin)


def _origin(X: np.ndarray) -> np.ndarray:
    """Zero, as in the paper, unless the data lies so far away that it must be brought closer."""
    low, high = np.nan_to_num(np.fmin.reduce(X)), np.nan_to_num(np.fmax.reduce(X))
    middle = (low + high) / 2
    is_far = np.abs(middle).max() > FAR_FROM_ZERO * (high - low).max()
    return middle if is_far else np.zeros_like(middle)
