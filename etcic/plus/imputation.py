"""Filling a recording's gaps for the user, in the user's units."""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from etcic.gaps import interpolate
from etcic.plus.filling import Filler, blend, bridge, long_gap_share
from etcic.plus.frames import CHUNK_FRAMES, MARGIN, Footing
from etcic.plus.sampling import chunks
from etcic.plus.summaries import principal_axes

ROUNDS = 3
RANK = 16
# Noise, as a share of a column's variance in its state. In motion, this much shrinkage withstands
# odd frames; where frames are independent, the subspace is all there is to go by.
SMOOTH_NOISE, ROUGH_NOISE = 1.5, 0.1


def impute(values: np.ndarray, labels: np.ndarray, footing: Footing) -> np.ndarray:
    """An estimate of every entry of `values`, whose frames are in states `labels`."""
    columns = footing.columns
    estimate = np.empty_like(values)
    others = np.setdiff1d(np.arange(values.shape[1]), columns.kept)  # constants and copies
    bridged = interpolate(values[:, others])
    estimate[:, others] = np.where(np.isnan(bridged), columns.medians[others], bridged)
    if len(columns.kept) == 0:
        return estimate
    rough = np.median(footing.filler.rates) > 1  # a neighbour is a worse guess than the mean
    for rows, wide, inner in chunks(len(values), CHUNK_FRAMES, MARGIN):
        chunk = columns.standardise(values[wide])
        if rough or long_gap_share(np.isnan(chunk), 8) > 1e-4:
            guess = _fill(chunk, labels[wide], footing.filler, rough)
        else:  # over short gaps in smooth motion, nothing beats interpolation
            guess = bridge(chunk)
        estimate[rows, columns.kept] = guess[inner] * columns.scales + columns.medians[columns.kept]
    return estimate


def _fill(values: np.ndarray, labels: np.ndarray, filler: Filler, rough: bool) -> np.ndarray:
    """The median of three guesses: from time, from similar frames and from the state's subspace.

    Each fails badly at times, and seldom two at once. `rough` data get the last guess alone.
    """
    missing = np.isnan(values)
    drift = filler.drift(missing)
    bridged = bridge(values)
    filled = recalled = filler.refine(values, bridged, rounds=2)
    bridged = np.where(missing.all(axis=0), recalled, bridged)
    for _ in range(ROUNDS):
        projected = np.empty_like(filled)
        for state in np.unique(labels):
            rows = labels == state
            projected[rows] = _project(
                filled[rows], ~missing[rows], ROUGH_NOISE if rough else SMOOTH_NOISE
            )
        if rough:
            filled = np.where(missing, projected, filled)
            continue
        projected = blend(values, gaussian_filter1d(projected, 1.5, axis=0), drift)
        filled = projected.clip(np.minimum(recalled, bridged), np.maximum(recalled, bridged))
    return filled


def _project(filled: np.ndarray, observed: np.ndarray, noise_share: float) -> np.ndarray:
    """Each frame's likeliest point in the frames' own affine subspace, from observed entries."""
    mean, noise = filled.mean(axis=0), np.sqrt(noise_share * filled.var(axis=0) + 1e-3)
    scaled = (filled - mean) / noise
    axes, deviations = principal_axes(scaled, RANK)
    loadings, rank = axes * deviations, len(deviations)
    products = (loadings[:, :, None] * loadings[:, None]).reshape(len(loadings), rank**2)
    grams = (observed @ products).reshape(len(filled), rank, rank) + np.eye(rank)
    scores = np.linalg.solve(grams, ((scaled * observed) @ loadings)[:, :, None])[:, :, 0]
    return scores @ loadings.T * noise + mean
