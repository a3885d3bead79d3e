"""Histograms of oriented gradients that leave out missing pixels.

A frame of any size is reduced to a 48 x 48 grid of local means of its observed pixels, so that
gradients survive even when few neighbouring pixels do. Each of 6 x 6 cells then averages the
gradients that could be measured into 9 orientation bins. Means, unlike sums or zero filling,
neither fade as pixels go nor see the rim of a hole as an edge.
"""

from functools import lru_cache

import numpy as np

CELLS = 6
BINS = 9
CELL_OF_FEATURE = np.repeat(np.arange(CELLS**2), BINS)
COLUMNS = tuple(
    f"cell{row}{column}_bin{orientation}"
    for row, column, orientation in np.ndindex(CELLS, CELLS, BINS)
)

_CELL_SIDE = 8
# Gradients lie between samples, so there is one more sample than gradients each way.
_SAMPLES = CELLS * _CELL_SIDE + 1
# A cell with a smaller share of its gradients measured is missing.
_LEAST_MEASURED = 0.5
# Grey levels per sample. Keeps normalisation from blowing up the noise of a flat cell.
FAINT_GRADIENT = 2.0
_BATCH_PIXELS = 300_000


def hog_features(
    frames: np.ndarray, observed: np.ndarray | None = None, faint: float = FAINT_GRADIENT
) -> np.ndarray:
    """Describe each frame by the orientations of its edges.

    Parameters
    ----------
    frames : (frames, height, width) uint8 array
        Grey levels.
    observed : (frames, height, width) or (height, width) bool array, optional
        False where a pixel is missing. What `frames` holds there has no effect.
    faint : float
        Cells whose gradients are weaker than about this, in grey levels per sample, fade to 0.

    Returns
    -------
    (frames, 324) float array
        Cells row by row, 9 bins each, of norm below 1. A cell is NaN as a whole where less than
        half of it could be measured.
    """
    features = np.empty((len(frames), len(COLUMNS)))
    step = batch_length(*frames.shape[1:])
    for start in range(0, len(frames), step):
        batch = slice(start, start + step)
        seen = observed[batch] if observed is not None and observed.ndim == 3 else observed
        features[batch] = _histograms(_local_means(frames[batch], seen), faint)
    return features


def batch_length(height: int, width: int) -> int:
    """How many frames to work on at once, for the arrays to stay in the processor's cache."""
    return max(_BATCH_PIXELS // max(height * width, _SAMPLES**2), 1)


def cell_of_pixel(height: int, width: int) -> np.ndarray:
    """(height, width): the number of the cell that each pixel lies in."""
    rows, columns = (np.arange(length) * CELLS // length for length in (height, width))
    return rows[:, None] * CELLS + columns


@lru_cache(maxsize=8)
def _tents(length: int) -> np.ndarray:
    """(samples, length): each sample's weights, which fall to zero at the samples beside it."""
    spacing = length / (_SAMPLES - 1)
    distance = np.abs(np.arange(length) + 0.5 - spacing * np.arange(_SAMPLES)[:, None])
    weights = np.maximum(1 - distance / max(spacing, 1), 0)
    return (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)


def _reduce(images: np.ndarray) -> np.ndarray:
    height, width = images.shape[-2:]
    return _tents(height) @ images.astype(np.float32) @ _tents(width).T


def _local_means(frames: np.ndarray, observed: np.ndarray | None) -> np.ndarray:
    """(frames, samples, samples), NaN where a sample has no observed pixel."""
    if observed is None:
        return _reduce(frames)
    with np.errstate(invalid="ignore"):
        return _reduce(frames * observed) / _reduce(observed)


def _histograms(samples: np.ndarray, faint: float) -> np.ndarray:
    """(frames, 324) from (frames, samples, samples)."""
    falling = samples[:, 1:, 1:] - samples[:, :-1, :-1]
    rising = samples[:, :-1, 1:] - samples[:, 1:, :-1]
    across, down = (falling + rising) / 2, (falling - rising) / 2
    unmeasured = np.isnan(across)
    across[unmeasured] = down[unmeasured] = 0
    strength = np.sqrt(across**2 + down**2)

    # A gradient votes for the two bins nearest to its angle. Bins go twice round the circle, and
    # the two rounds are added, since a dark-to-light edge is the same as its opposite.
    position = np.arctan2(down, across) * np.float32(BINS / np.pi) + np.float32(2 * BINS)
    lower = np.floor(position)
    upper_vote = strength * (position - lower)
    n_cells = len(samples) * CELLS**2
    cells = cell_of_pixel(*across.shape[1:]) + np.arange(0, n_cells, CELLS**2)[:, None, None]
    slots = (cells * 4 * BINS + lower.astype(np.intp)).ravel()

    def tally(votes: np.ndarray) -> np.ndarray:
        return np.bincount(slots, votes.ravel(), n_cells * 4 * BINS).reshape(-1, 4, BINS).sum(1)

    sums = tally(strength - upper_vote) + np.roll(tally(upper_vote), 1, axis=1)
    measured = _CELL_SIDE**2 - np.bincount(cells[unmeasured], minlength=n_cells)
    enough = measured >= _LEAST_MEASURED * _CELL_SIDE**2
    means = sums / np.where(enough, measured, np.nan)[:, None]
    norms = np.sqrt(np.square(means).sum(axis=1, keepdims=True) + faint**2)
    return (means / norms).reshape(len(samples), -1)
