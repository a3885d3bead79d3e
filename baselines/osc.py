"""Ordered subspace clustering."""

from dataclasses import dataclass

import numpy as np
from numba import njit
from scipy.linalg import get_blas_funcs

from baselines.base import Baseline
from baselines.scaling import unit_rows
from baselines.spectral import spectral_labels
from etcic.gaps import interpolate

PENALTY_GROWTH = 1.1


@dataclass(eq=False, repr=False)
class OSC(Baseline):
    """OSC: Tierney, Gao and Guo, "Subspace Clustering for Sequential Data", CVPR 2014.

    Minimises `|X - Z X|^2 / 2 + l1 sum |Z| + l2 sum_i |z[i+1] - z[i]|` by ADMM. Our choices:
    gaps are interpolated in time, `diag(Z) = 0`, the default settings, and the way
    the linear system is solved.
    """

    sparsity: float = 0.1  # l1
    fusion: float = 1.0  # l2
    iterations: int = 40

    def _label(self, frames: np.ndarray) -> np.ndarray:
        frames = unit_rows(interpolate(frames))
        size = np.abs(ordered_codes(frames, self.sparsity, self.fusion, self.iterations))
        return spectral_labels(size + size.T, self.n_clusters, self.random_state)


def ordered_codes(
    frames: np.ndarray, sparsity: float, fusion: float, iterations: int
) -> np.ndarray:
    """The (frames, frames) codes `Z`."""
    left, singular, _ = np.linalg.svd(frames, full_matrices=False)
    left, energy = np.ascontiguousarray(left, np.float32), (singular**2).astype(np.float32)
    smooth, codes, code_dual, step_dual = np.zeros((4, len(frames), len(frames)), np.float32)
    penalty = 1.0
    for _ in range(iterations - 1):
        smooth = solve_smooth(smooth, left, energy, penalty)
        _advance(smooth, codes, code_dual, step_dual, penalty, float(sparsity), float(fusion))
        penalty *= PENALTY_GROWTH
    return codes


def solve_smooth(
    target: np.ndarray, left: np.ndarray, energy: np.ndarray, penalty: float
) -> np.ndarray:
    """Solve `S X X' + penalty (I + D'D) S = X X' + target`, overwriting `target`.

    `X X' = left diag(energy) left'`, and `D` takes differences in time. Outside the span of
    `left` the system is tridiagonal; inside, each direction needs one more tridiagonal solve.
    """
    _solve_chain(target, np.zeros(len(target), target.dtype), penalty)
    correction = (left - target @ left) * energy
    _solve_chain(correction, energy, penalty)
    gemm = get_blas_funcs("gemm", (target,))
    return gemm(1, left.T, correction.T, beta=1, c=target.T, trans_a=True, overwrite_c=True).T


@njit(cache=True, error_model="numpy")
def _solve_chain(columns: np.ndarray, shifts: np.ndarray, penalty: float) -> None:
    """Apply `(penalty (I + D'D) + shifts[k])^-1` to each column k in place (Thomas's method)."""
    length, width = columns.shape
    link = columns.dtype.type(penalty)
    # The pivots settle within rounding after a few rows, so only those and the last are kept.
    kept = min(length, 24)
    inverse = np.zeros((kept + 1, width), columns.dtype)
    for i in range(kept):
        diagonal = link * (2 if i == 0 or i == kept - 1 else 3)
        for k in range(width):
            inverse[i, k] = 1 / (diagonal + shifts[k] - link * link * inverse[i - 1, k])
    for i in range(length):
        pivot = inverse[kept - 1 if i == length - 1 else min(i, kept - 2)]
        row, before = columns[i], columns[i - 1] if i else inverse[kept]
        for k in range(width):
            row[k] = (row[k] + link * before[k]) * pivot[k]
    for i in range(length - 2, -1, -1):
        pivot, row, after = inverse[min(i, kept - 2)], columns[i], columns[i + 1]
        for k in range(width):
            row[k] += link * pivot[k] * after[k]


@njit(cache=True, error_model="numpy")
def _advance(
    smooth: np.ndarray,
    codes: np.ndarray,
    code_dual: np.ndarray,
    step_dual: np.ndarray,
    penalty: float,
    sparsity: float,
    fusion: float,
) -> None:
    """All of an ADMM iteration but the linear system, whose next target replaces `smooth`.

    One pass over the rows, since the time goes to moving these arrays through memory.
    """
    size = len(smooth)
    old, new = np.float32(penalty), np.float32(penalty * PENALTY_GROWTH)
    per_old, per_new = np.float32(1 / old), np.float32(1 / new)
    threshold = np.float32(sparsity / new)
    step, carried = np.zeros(size, np.float32), np.zeros(size, np.float32)
    for i in range(size):
        row, code, dual, jump_dual = smooth[i], codes[i], code_dual[i], step_dual[i]
        after = smooth[min(i + 1, size - 1)]  # the last row has no step
        for k in range(size):
            step[k] = after[k] - row[k] - jump_dual[k] * per_old
        share: float = 1 - fusion / (penalty * np.sqrt(step @ step) + 1e-30)
        kept = np.float32(max(share, 0))
        for k in range(size):
            dual[k] += old * (code[k] - row[k])
            value = row[k] - dual[k] * per_new
            code[k] = value - min(max(value, -threshold), threshold)
        code[i] = 0
        for k in range(size):
            jump_dual[k] = old * (kept * step[k] - step[k])
            flow = new * kept * step[k] + jump_dual[k]
            row[k] = new * code[k] + dual[k] + carried[k] - flow
            carried[k] = flow
