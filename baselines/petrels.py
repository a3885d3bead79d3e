"""Robust subspace tracking, followed by k-means."""

from dataclasses import dataclass

import numpy as np
from numba import njit

from baselines.base import Baseline, zero_fill
from baselines.kmeans import kmeans
from baselines.scaling import divide
from baselines.subspaces import cap_rank, fit_frames
from etcic.errors import InputError

MAX_ADMM_STEPS = 50


@dataclass(eq=False, repr=False)
class PETRELS(Baseline):
    """PETRELS-ADMM: Thanh, Dung, Trung and Abed-Meraim, IEEE Trans. Signal Processing 69, 2021.

    It tracks one subspace through gaps and outliers, and does not cluster. Our choices: k-means
    on each frame's coefficients in the final subspace, the scale, the rank, the start from
    principal directions, and one pass of plain recursive least squares with forgetting.
    """

    rank_per_cluster: float = 2.0  # the rank is also at most a quarter of the features
    forgetting: float = 0.999

    def _label(self, frames: np.ndarray) -> np.ndarray:
        if not 0 < self.forgetting <= 1:
            raise InputError(f"forgetting must be above 0 and at most 1, not {self.forgetting}")
        filled, mask = zero_fill(frames)
        filled = divide(filled, np.sqrt(np.sum(filled**2) / mask.sum()))
        n_features = filled.shape[1]
        rank = cap_rank(
            min(round(self.rank_per_cluster * self.n_clusters), n_features // 4), filled
        )
        complete = np.where(mask, filled, filled.sum(axis=0) / mask.sum(axis=0))
        start = np.linalg.eigh(complete.T @ complete)[1][:, -rank:] * np.sqrt(n_features)
        _, coefficients = track(filled, mask, start, float(self.forgetting))
        return kmeans(coefficients, self.n_clusters, self.random_state)


def track(
    filled: np.ndarray, mask: np.ndarray, start: np.ndarray, forgetting: float
) -> tuple[np.ndarray, np.ndarray]:
    """The final orthonormal (features, rank) basis, and the (frames, rank) coefficients in it."""
    basis, trusted = start.copy(), mask > 0
    rank = basis.shape[1]
    inverses = np.tile(100 * np.eye(rank), (len(basis), 1, 1))
    ridge = 1e-9 * np.eye(rank)
    for frame, good in zip(filled, trusted, strict=True):
        if good.sum() <= rank:
            continue
        rows = basis[good]
        gram = rows.T @ rows + ridge
        outlying = _outliers(rows, np.linalg.inv(gram), frame[good])
        if outlying.any():
            good[good] = ~outlying
            rows = rows[~outlying]
            gram = rows.T @ rows + ridge
        if len(rows) > rank:
            _update(
                basis, inverses, frame, good, np.linalg.solve(gram, frame[good] @ rows), forgetting
            )
    basis = np.linalg.qr(basis)[0]
    # Spare directions can settle on one feature; the ridge tames frames that miss it.
    return basis, fit_frames(basis, filled * trusted, trusted.astype(float), ridge=1e-2)[0]


@njit(cache=True)
def _outliers(rows: np.ndarray, inverse_gram: np.ndarray, values: np.ndarray) -> np.ndarray:
    """The entries that l1 regression on `rows`, by ADMM, misses by 1 or more."""
    sparse, dual, clean = np.zeros(len(values)), np.zeros(len(values)), values.copy()
    threshold = np.sqrt(values @ values) / 1.25  # 1 / penalty; `dual` is scaled by it
    for _ in range(MAX_ADMM_STEPS):
        fitted = rows @ (inverse_gram @ (clean @ rows))
        squared_gap = 0.0
        for j in range(len(values)):
            error = values[j] - fitted[j] - dual[j]
            sparse[j] = error - min(max(error, -threshold), threshold)
            gap = fitted[j] + sparse[j] - values[j]
            dual[j] = (dual[j] + gap) / 1.5
            clean[j] = values[j] - sparse[j] - dual[j]
            squared_gap += gap * gap
        threshold /= 1.5
        if squared_gap < 1e-6:
            break
    return np.abs(sparse) >= 1


@njit(cache=True)
def _update(
    basis: np.ndarray,
    inverses: np.ndarray,
    frame: np.ndarray,
    good: np.ndarray,
    code: np.ndarray,
    forgetting: float,
) -> None:
    """One step of recursive least squares for each good feature's row of the basis, in place."""
    n_features, rank = basis.shape
    gains = (inverses.reshape(-1, rank) @ code).reshape(n_features, rank)
    errors, spreads = frame - basis @ code, gains @ code
    for j in range(n_features):
        scale = 1 / (forgetting + spreads[j]) if good[j] else 0.0
        for a in range(rank):
            basis[j, a] += errors[j] * scale * gains[j, a]
            for b in range(rank):
                change = gains[j, a] * gains[j, b] * scale
                inverses[j, a, b] = (inverses[j, a, b] - change) * (1 / forgetting)
