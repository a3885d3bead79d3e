"""Sparse self-expression: each frame as a weighted lasso on all the others."""

import numpy as np
from numba import njit

from baselines.feature_sign import feature_sign

# A row is done when no frame outside its code pulls harder than this; 1 is exact optimality.
PULL_LIMIT = 1.02
NEWCOMERS = 32
MAX_ROUNDS = 30


def weighted_lasso(
    frames: np.ndarray, weights: np.ndarray, start: np.ndarray | None = None
) -> np.ndarray:
    """Minimise `sum |C| + sum weights * (frames - C frames)^2 / 2`, with `diag(C) = 0`.

    Each row is solved exactly on a working set: its present code and the frames that most
    violate the optimality conditions. One matrix product then checks all frames for all rows.

    Parameters
    ----------
    frames, weights : ndarray of shape (frames, features)
        Finite values, and non-negative weights.
    start : ndarray of shape (frames, frames), optional
        The result for similar weights.

    Returns
    -------
    ndarray of shape (frames, frames), float32
    """
    frames = np.ascontiguousarray(frames, np.float32)
    roots = np.ascontiguousarray(np.sqrt(weights), np.float32)
    codes = np.zeros((len(frames),) * 2, np.float32) if start is None else start.copy()
    weighted_error = roots**2 * (frames if start is None else frames - codes @ frames)
    rows = np.arange(len(frames))
    for round_ in range(MAX_ROUNDS):
        pulls = weighted_error[rows] @ frames.T
        rows = rows[_improve(frames, roots, codes, weighted_error, rows, pulls, round_ == 0)]
        if not len(rows):
            break
    return codes


def best_matches(frames: np.ndarray) -> np.ndarray:
    """Each frame's largest absolute inner product with another. Below 1 / this, its code is 0."""
    single = frames.astype(np.float32)
    products = np.abs(single @ single.T)
    np.fill_diagonal(products, 0)
    return products.max(axis=1)


def weight_for_all_rows(frames: np.ndarray, factor: float) -> float:
    """`factor` times the least lasso weight that gives every frame a non-zero code."""
    matches = best_matches(frames)
    return factor / float(matches[matches > 0].min(initial=1))


@njit(cache=True)
def _improve(
    frames: np.ndarray,
    roots: np.ndarray,
    codes: np.ndarray,
    weighted_error: np.ndarray,
    rows: np.ndarray,
    pulls: np.ndarray,
    first: bool,
) -> np.ndarray:
    """Re-solve the rows that are not optimal, in place, and return a mask of them."""
    changed = np.zeros(len(rows), np.bool_)
    for k, row in enumerate(rows):
        pulls[k, row] = 0
        members, violated = _working_set(codes[row], pulls[k])
        if not len(members) or not (violated or first):
            continue
        changed[k] = True
        root = roots[row]
        atoms = np.empty((len(members), len(root)), np.float32)
        code, pull = np.empty(len(members)), np.empty(len(members))
        for m, member in enumerate(members):
            code[m], pull[m] = codes[row, member], pulls[k, member]
            for f in range(len(root)):
                atoms[m, f] = frames[member, f] * root[f]
        feature_sign(atoms @ atoms.T, pull, code, (1 + PULL_LIMIT) / 2)
        for m, member in enumerate(members):
            codes[row, member] = code[m]
        fitted = code.astype(np.float32) @ atoms
        for f in range(len(root)):
            weighted_error[row, f] = root[f] * (root[f] * frames[row, f] - fitted[f])
    return changed


@njit(cache=True)
def _working_set(code: np.ndarray, pull: np.ndarray) -> tuple[np.ndarray, bool]:
    """The frames in the code and the strongest outside it, and whether any is over the limit."""
    members, count = np.empty(len(code) + NEWCOMERS, np.int64), 0
    # Sorted downwards. Frames that nearly qualify often do so after the next solve.
    strength, newcomer = np.full(NEWCOMERS, 0.8), np.full(NEWCOMERS, -1)
    for j in range(len(code)):
        if code[j] != 0:
            members[count] = j
            count += 1
        elif abs(pull[j]) > strength[-1]:
            k = NEWCOMERS - 1
            while k > 0 and strength[k - 1] < abs(pull[j]):
                strength[k], newcomer[k] = strength[k - 1], newcomer[k - 1]
                k -= 1
            strength[k], newcomer[k] = abs(pull[j]), j
    for j in newcomer:
        if j >= 0:
            members[count] = j
            count += 1
    return members[:count], strength[0] > PULL_LIMIT
