"""The leading eigenvectors of a scatter matrix, without computing the others."""

import numpy as np
from scipy.linalg.blas import dsymv
from scipy.linalg.lapack import dpotrf
from scipy.sparse.linalg import ArpackError, LinearOperator, eigsh

# ARPACK beats `eigh`, even on a subset, from about this many features per eigenvector.
LANCZOS_FEATURES = 20
LANCZOS_TOLERANCE = 1e-8
# The largest gap is nearly always among this many leading eigenvalues.
GAP_CANDIDATES = 5
# An eigenvalue this small beside the largest variance is rounding error.
NEGLIGIBLE = 1e-13


def leading_directions(scatter: np.ndarray, dim: int | str) -> np.ndarray:
    """The (features, d) eigenvectors of the d largest eigenvalues.

    Parameters
    ----------
    scatter : (features, features) array
        The lower triangle of a symmetric matrix, which may be indefinite.
    dim : int or "eigengap"
        d, or the rule that puts it at the largest gap between eigenvalues. Directions of no
        variance are arbitrary and are left out, and d is always less than the number of features.
    """
    n_features, scale = len(scatter), scatter.diagonal().max()
    if scale == 0 or n_features == 1:
        return np.empty((n_features, 0))
    if isinstance(dim, str):
        values, vectors = _eigenpairs(scatter, GAP_CANDIDATES, scale)
        if len(values) < n_features and not _holds_largest_gap(scatter, values):
            values, vectors = _eigenpairs(scatter, n_features, scale)
        count = int(np.argmin(np.diff(values))) + 1
    else:
        count = min(dim, n_features - 1)
        values, vectors = _eigenpairs(scatter, count, scale)
    if values[count - 1] >= -NEGLIGIBLE * scale:
        count = int(np.count_nonzero(values[:count] > NEGLIGIBLE * scale))
    return vectors[:, :count].copy()


def _eigenpairs(scatter: np.ndarray, count: int, scale: float) -> tuple[np.ndarray, np.ndarray]:
    """At least the `count` largest eigenvalues, in falling order, and their vectors."""
    if len(scatter) > LANCZOS_FEATURES * max(count, GAP_CANDIDATES):
        # ARPACK's tolerance assumes a matrix of about unit size.
        operator = LinearOperator(
            scatter.shape, lambda v: dsymv(1 / scale, scatter, v, lower=True), dtype=float
        )
        start = np.random.default_rng(0).normal(size=len(scatter))
        try:
            values, vectors = eigsh(operator, count, which="LA", v0=start, tol=LANCZOS_TOLERANCE)
            return scale * values[::-1], vectors[:, ::-1]
        except ArpackError:
            pass  # It can stall on repeated eigenvalues; the full decomposition cannot.
    values, vectors = np.linalg.eigh(scatter, UPLO="L")
    return values[::-1], vectors[:, ::-1]


def _holds_largest_gap(scatter: np.ndarray, leading: np.ndarray) -> bool:
    """Whether the rest of the spectrum is too narrow for a gap as large as one in `leading`.

    That is so if no eigenvalue lies below `floor`, which a Cholesky factorisation decides.
    """
    floor = leading[-1] + np.diff(leading).min()
    shifted = scatter.copy(order="F")
    shifted[np.diag_indices_from(shifted)] -= floor
    return bool(dpotrf(shifted, lower=True, clean=False, overwrite_a=True)[1] == 0)
