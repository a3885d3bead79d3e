"""First guesses, which cost little: from a column's own neighbours, or from a subspace."""

import numpy as np
from scipy.linalg import solveh_banded

from etcic.gaps import interpolate

_TENSION = 1.5
_BLOCK = 2048  # frames that share a subspace
_ROUNDS = 20


def bridge(track: np.ndarray) -> np.ndarray:
    """One column, with each gap crossed by a spline under tension.

    The steps are taken to keep a share of their speed, which is measured. In smooth motion the
    result leaves and arrives as the observed values do; in noise it is the straight line.
    """
    line = interpolate(track[:, None])[:, 0]
    gaps, steps = np.flatnonzero(np.isnan(track)), np.diff(track)
    bends = abs(np.diff(steps))
    is_known = np.isfinite(bends)
    travel = abs(steps[1:][is_known]).sum()
    if len(gaps) == 0 or (spare := travel - _TENSION * bends[is_known].sum()) <= 0:
        return line
    surprise = np.convolve([1, -1], [1, -spare / travel])
    band = np.convolve(surprise, surprise[::-1])
    lower = np.zeros((3, len(gaps)))
    for lag in range(min(3, len(gaps))):
        apart = gaps[lag:] - gaps[: len(gaps) - lag]
        lower[lag, : len(apart)] = np.append(band[2:], 0)[apart.clip(max=3)]
    pull = np.convolve(np.pad(line, 2, "edge"), band, "valid")[gaps]
    line[gaps] -= solveh_banded(lower, pull, lower=True)
    return line


def is_rough(values: np.ndarray) -> bool:
    """Whether the next frame is a worse guess than the mean, in most of the columns that vary."""
    sample = np.ma.masked_invalid(values[:_BLOCK])
    ratios = (np.square(sample[1:] - sample[:-1]).mean(axis=0) / sample.var(axis=0)).compressed()
    return len(ratios) > 1 and bool(np.median(ratios) > 1.5)


def project(filled: np.ndarray, missing: np.ndarray) -> None:
    """Move the `missing` entries of `filled` towards the subspace that its frames lie near."""
    count = -(-len(filled) // _BLOCK)
    for block, gaps in zip(*(np.array_split(x, count) for x in (filled, missing)), strict=True):
        mean, scale = block.mean(axis=0), block.std(axis=0) + 1e-300
        scaled = np.where(gaps, 0, np.nan_to_num((block - mean) / scale))
        for _ in range(_ROUNDS):
            variances, axes = np.linalg.eigh(scaled.T @ scaled)
            kept = variances**2 / (variances**2 + (2 * np.median(variances)) ** 2 + 1e-12)
            scaled = np.where(gaps, scaled @ ((axes * kept) @ axes.T), scaled)
        block[gaps] = (scaled * scale + mean)[gaps]
