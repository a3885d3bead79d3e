"""Small summaries of many rows: principal axes, and prototypes that are no row of the data."""

import numpy as np
from numba import njit
from sklearn.utils.extmath import randomized_svd

from etcic.plus.sampling import spread

LEAST_MEMBERS = 8  # rows behind each prototype, so that a saved model gives away none of them


def principal_axes(centred: np.ndarray, count: int) -> np.ndarray:
    """(columns, axes): the leading axes, all of the length that gives a mean variance of 1."""
    if centred.shape[1] > 4 * count and len(centred) > 2 * count:
        _, sizes, axes = randomized_svd(
            centred, count, n_oversamples=count // 2, n_iter=3, transpose=False, random_state=0
        )
    elif len(centred) > centred.shape[1]:
        squares, columns = np.linalg.eigh(centred.T.astype(float) @ centred)
        sizes, axes = np.sqrt(squares.clip(0))[::-1], columns.T[::-1]
    else:
        _, sizes, axes = np.linalg.svd(centred, full_matrices=False)
    strong = np.flatnonzero(sizes > 1e-3 * sizes.max(initial=1e-4))[:count]
    variance = np.square(sizes[strong]).sum() / len(centred) / max(len(strong), 1)
    return (axes[strong].T / np.sqrt(variance or 1)).astype(np.float32)


def prototypes(rows: np.ndarray, most: int) -> np.ndarray:
    """Groups of similar rows, by two steps of k-means; -1 for rows in too small a group."""
    centres = rows[spread(len(rows) - 1, min(most, len(rows) // LEAST_MEMBERS + 1))]
    for is_last in (False, True):
        groups = nearest(rows, centres)
        groups *= np.bincount(groups).max() >= LEAST_MEMBERS  # else all rows make one
        counts = np.bincount(groups)
        is_large = counts >= min(LEAST_MEMBERS, counts.max())
        groups = np.where(is_large, is_large.cumsum() - 1, -1)[groups]
        centres = centres if is_last else group_means(rows, groups)
    return groups


def nearest(rows: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """The index of each row's nearest centre."""
    return (row_squares(centres) / 2 - rows @ centres.T).argmin(axis=1)


def pool(rows: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """The sum of the rows with each group number. Rows of group -1 are left out."""
    sums = np.zeros((groups.max() + 1, *rows.shape[1:]))
    _add_rows(
        np.ascontiguousarray(rows).reshape(len(rows), -1), groups, sums.reshape(len(sums), -1)
    )
    return sums


def group_means(rows: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """The mean row of each group number; zero for a number that no row has."""
    counts = np.bincount(groups + 1)[1:, None].clip(1)
    return (pool(rows, groups) / counts).astype(rows.dtype)


def row_squares(rows: np.ndarray) -> np.ndarray:
    return np.einsum("td,td->t", rows, rows)


@njit(cache=True)
def _add_rows(rows: np.ndarray, groups: np.ndarray, sums: np.ndarray) -> None:
    for i in range(len(rows)):
        row, total = rows[i], sums[groups[i]]
        for j in range(len(row) * (groups[i] >= 0)):
            total[j] += row[j]
