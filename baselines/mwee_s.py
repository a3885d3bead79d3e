"""Subspace clustering by minimum weighted error entropy, with a sparse code."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d

from baselines.base import Baseline
from baselines.lasso import weight_for_all_rows, weighted_lasso
from baselines.scaling import unit_rows
from baselines.spectral import coefficient_affinity, spectral_labels
from etcic.gaps import interpolate


@dataclass(eq=False, repr=False)
class MWEES(Baseline):
    """MWEE-S: Li, Zhou, Zheng, Tian and Tang, CVPR 2019.

    Noise is taken to be identically distributed only among neighbouring features. That leads to
    a high-pass filter along the features and a Gaussian-kernel loss, which half-quadratic steps
    minimise (equations 5, 10 and 11 of the supplement). Our choices: gaps are interpolated in
    time, the window is one feature wide, the lasso weight is as in PZF-SSC, each frame's
    weights have mean 1, and the number of steps. The filter and the rule for the kernel's
    width could not be checked against the authors' code.
    """

    weight: float = 20.0  # times the least that gives every frame a code
    steps: int = 3

    def _label(self, frames: np.ndarray) -> np.ndarray:
        codes = robust_codes(high_pass(unit_rows(interpolate(frames))), self.steps, self.weight)
        return spectral_labels(coefficient_affinity(codes), self.n_clusters, self.random_state)


def local_mean(rows: np.ndarray) -> np.ndarray:
    """Apply the window `c` along each row. Reflection keeps `c` symmetric, with unit row sums."""
    return gaussian_filter1d(rows, sigma=1, axis=1, mode="reflect", truncate=3)


def high_pass(frames: np.ndarray) -> np.ndarray:
    """`frames (I - w)`, where `w = c'c` holds the weights of the entropy."""
    return frames - local_mean(local_mean(frames))


def kernel(error: np.ndarray, variance: np.ndarray | float) -> np.ndarray:
    """A Gaussian with a peak of 1, floored so that float32 products with it stay normal."""
    return np.exp(-np.minimum(error**2 / (2 * variance), 30))


def robust_codes(frames: np.ndarray, n_steps: int, factor: float) -> np.ndarray:
    """The (frames, frames) codes after a plain lasso and `n_steps` half-quadratic steps."""
    frames = unit_rows(frames).astype(np.float32)
    weight = weight_for_all_rows(frames, factor)
    codes = weighted_lasso(frames, np.full_like(frames, weight))
    for _ in range(n_steps):
        error = frames - codes @ frames
        trust = kernel(error, np.maximum(np.mean(error**2, axis=1, keepdims=True) / 2, 1e-12))
        codes = weighted_lasso(frames, weight * trust / trust.mean(axis=1, keepdims=True), codes)
    return codes
