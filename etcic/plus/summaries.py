"""Small summaries of many rows: principal axes, and prototypes that are no row of the data."""

import numpy as np
from scipy.linalg import qr
from scipy.sparse import csr_array

from etcic.plus.sampling import spread

LEAST_MEMBERS = 8  # rows behind each prototype, so that a saved model gives away none of them


def principal_axes(centred: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Leading axes and their deviations, by subspace iteration from evenly spaced frames."""
    if centred.shape[1] <= 4 * count:
        basis = np.eye(centred.shape[1], dtype=np.float32)
    else:
        basis = centred[spread(len(centred) - 1, 2 * count)].T
        for _ in range(3):
            basis = centred.T @ (centred @ basis)
            basis = qr(basis, mode="economic", check_finite=False)[0]
    scores = (centred @ basis).astype(float)
    variances, rotation = np.linalg.eigh(scores.T @ scores / len(scores))
    strong = np.flatnonzero(variances > 1e-6 * variances.max(initial=1e-9))[::-1][:count]
    return basis @ rotation[:, strong], np.sqrt(variances[strong])


def prototypes(rows: np.ndarray, most: int) -> csr_array:
    """(prototypes, rows): weights that average similar rows, by a few steps of k-means."""
    centres = rows[spread(len(rows) - 1, min(most, len(rows) // LEAST_MEMBERS + 1))]
    for _ in range(3):
        groups = nearest(rows, centres)
        groups *= np.bincount(groups).max() >= LEAST_MEMBERS  # else all rows make one
        counts = np.bincount(groups)
        means = _averaging(groups)[counts >= min(LEAST_MEMBERS, counts.max())]
        centres = means @ rows
    return means


def nearest(rows: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """The index of each row's nearest centre."""
    return (row_squares(centres) / 2 - rows @ centres.T).argmin(axis=1)


def group_means(rows: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """The mean row of each group number; zero for a number that no row has."""
    return _averaging(groups) @ rows


def row_squares(rows: np.ndarray) -> np.ndarray:
    return np.einsum("td,td->t", rows, rows)


def _averaging(groups: np.ndarray) -> csr_array:
    shares = (1 / np.bincount(groups)[groups]).astype(np.float32)
    return csr_array((shares, (groups, np.arange(len(groups)))))
