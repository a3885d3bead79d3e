"""A Gaussian process that predicts a gap from other columns and from time."""

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from etcic.filling.gap import Gap

_PREDICTORS = 32
_EXAMPLES = 112
_CHUNK = 4096  # frames
# Weights in the kernel, beside 1 for a like pose: a like pose at about that time, a linear
# relation, and time alone.
_RECENT, _LINEAR, _TIME = 0.5, 1.0, 0.15
_MEMORY = 25  # "about that time", in units of the time that the target takes to change
_POSE_SCALE = 0.8  # standard deviations
_JUMP = 8  # times the size of a large step
_LEAST_NOISE = 1e-4  # of the target's variance


def guess_columns(gap: Gap, filled: np.ndarray, missing: np.ndarray, own: np.ndarray) -> np.ndarray:
    """Values (gap's frames, columns) for the columns `own`, from all the others."""
    known = filled[gap.known]
    trust = 1 - missing[gap.probes].mean(axis=0)
    trust[own] = 0
    target = _without_jumps(gap, known[:, own])
    scale = target.std(axis=0) + 1e-100
    target /= scale
    best, factors = choose_predictors(known, target, trust)
    return scale * regress(gap, target, filled[gap.frames[:, None], best] * factors)


def choose_predictors(
    known: np.ndarray, target: np.ndarray, trust: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The columns of `known` that tell most about `target`, and a factor that weighs each.

    `trust` is the share of the gap in which each column is observed.
    """
    mean, scale = known.mean(axis=0), known.std(axis=0)
    usable = np.flatnonzero((scale > 1e-9 * abs(mean)) & (trust > 0))
    centred = target - target.mean(axis=0)
    covariances = (known - mean).T[usable] @ centred / (len(known) * scale[usable, None])
    explained = np.square(covariances).sum(axis=1) / (centred.var(axis=0).sum() + 1e-100)
    weights = (explained + 0.02) * trust[usable] ** 2
    best = np.argsort(-weights)[:_PREDICTORS]
    return usable[best], np.sqrt(weights[best] / weights[best].sum()) / scale[usable[best]]


def regress(gap: Gap, target: np.ndarray, poses: np.ndarray) -> np.ndarray:
    """Continue `target` (known frames, columns) over the gap, given `poses` at `gap.frames`."""
    known, inside = np.split(poses - poses[: len(target)].mean(axis=0), [len(target)])
    chosen = _examples(gap, known, inside[gap.probes - gap.start])
    times, examples = gap.known[chosen], known[chosen]
    pace, noise = _pace_and_noise(gap, target)

    def kernel(frames: np.ndarray, seen: np.ndarray) -> np.ndarray:
        apart = abs(frames[:, None] - times) * pace
        alike = _matern(np.sqrt(_squared_distances(seen, examples)) / _POSE_SCALE)
        alike *= 1 + _RECENT * _matern(apart / _MEMORY)
        return 1 + alike + _LINEAR * seen @ examples.T + _TIME * _matern(apart)

    level = target[chosen].mean(axis=0)
    factor = cho_factor(kernel(times, examples) + noise * np.eye(len(times)), check_finite=False)
    loads = cho_solve(factor, target[chosen] - level, check_finite=False)
    frames = np.arange(gap.start, gap.stop)
    chunks = (slice(first, first + _CHUNK) for first in range(0, len(frames), _CHUNK))
    return level + np.vstack([kernel(frames[rows], inside[rows]) @ loads for rows in chunks])


def _without_jumps(gap: Gap, target: np.ndarray) -> np.ndarray:
    """The frames beyond a sudden change of level, such as an angle's flip, at the gap's level."""
    steps = np.diff(target, axis=0, prepend=target[:1])
    is_jump = abs(steps) > _JUMP * np.quantile(abs(steps), 0.95, axis=0)
    is_jump[1:][gap.is_edge[1:] & gap.is_edge[:-1]] = False
    shifts = (steps * is_jump).cumsum(axis=0)
    return target - shifts + shifts[gap.distances.argmin()]


def _examples(gap: Gap, known: np.ndarray, probes: np.ndarray) -> np.ndarray:
    """The known frames that are nearest to some part of the gap, in pose and in time."""
    unlike = _squared_distances(probes, known) + 1e-6
    unlike /= np.partition(unlike, 4, axis=1)[:, 4, None]
    remoteness = gap.distances / (gap.distances + (gap.stop - gap.start) / 2 + 10)
    return np.argsort(np.where(gap.is_edge, 0, unlike.min(axis=0) * remoteness**2))[:_EXAMPLES]


def _pace_and_noise(gap: Gap, target: np.ndarray) -> tuple[float, float]:
    """The target's usual step and the variance of its jitter, were its own variance 1."""
    steps = np.diff(target, axis=0) / np.diff(gap.known)[:, None]
    steps /= np.sqrt(target.var(axis=0).sum() + 1e-100)
    bends = np.diff(steps, axis=0)[gap.known[2:] - gap.known[:-2] == 2]
    jitter = np.square(bends).sum() / (6 * max(len(bends), 1))
    return np.sqrt(np.square(steps).sum(axis=1).mean()), _LEAST_NOISE + jitter


def _squared_distances(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    squares = np.square(first).sum(axis=1)[:, None] + np.square(second).sum(axis=1)
    return np.maximum(squares - 2 * first @ second.T, 0)


def _matern(distances: np.ndarray) -> np.ndarray:
    return (1 + distances) * np.exp(-distances.clip(max=50))
