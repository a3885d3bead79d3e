"""Losing parts of frames: pixels where a sequence has them, and otherwise features."""

import numpy as np

from data_prep.corruptions import masks
from data_prep.corruptions.checks import check_rate
from data_prep.sequence import Sequence
from etcic.errors import InputError
from etcic.video.hog import cell_of_pixel, hog_features

# Degrees. The clavicles and fingers of a CMU skeleton vary by rounding error only.
_STILL = 1e-6


def none(sequence: Sequence, rng: np.random.Generator) -> np.ndarray:
    """Lose nothing."""
    return sequence.values.copy()


def mar(sequence: Sequence, rng: np.random.Generator, rate: float) -> np.ndarray:
    """Lose each pixel, or each entry, with probability `rate`."""
    check_rate(rate)
    if sequence.pixels is not None:
        return _without_pixels(sequence, masks.scattered(sequence.pixels.shape, rate, rng))
    return np.where(masks.scattered(sequence.values.shape, rate, rng), np.nan, sequence.values)


def mnar(sequence: Sequence, rng: np.random.Generator, rate: float) -> np.ndarray:
    """Lose `rate` of each frame in 20 x 20 pixel blocks, or in whole cells, joints or sensors."""
    check_rate(rate)
    if sequence.pixels is not None:
        return _without_pixels(sequence, masks.blocks(sequence.pixels.shape, rate, rng))
    sizes = np.bincount(sequence.groups)
    return _without_groups(sequence, masks.whole_groups(len(sequence.values), sizes, rate, rng))


def occlusion(sequence: Sequence, rng: np.random.Generator, rate: float) -> np.ndarray:
    """Hide the same cells, joints or sensors for 30-150 frames at a time."""
    check_rate(rate)
    hidden = masks.occlusions(len(sequence.values), np.bincount(sequence.groups), rate, rng)
    if sequence.pixels is not None:
        cells = cell_of_pixel(*sequence.pixels.shape[1:])
        return _without_pixels(sequence, hidden.take(cells, axis=1))
    return _without_groups(sequence, hidden)


def joint(sequence: Sequence, rng: np.random.Generator, joints: int) -> np.ndarray:
    """Lose `joints` of the joints that move, drawn anew for each frame."""
    if sequence.kind != "joints":
        raise InputError(
            f"missing=joint needs a skeleton, and {sequence.name} has none: "
            "use dataset=mocap, or missing=mnar or missing=occlusion."
        )
    if joints not in (1, 2, 3):
        raise InputError(f"joints={joints} is not supported: choose 1, 2 or 3.")
    reach = np.fmax.reduce(sequence.values) - np.fmin.reduce(sequence.values)
    moving = np.unique(sequence.groups[reach > _STILL])
    hidden = np.zeros((len(sequence.values), sequence.groups.max() + 1), bool)
    hidden[:, moving] = masks.shuffled_rows(len(hidden), len(moving), rng) < joints
    return _without_groups(sequence, hidden)


def _without_groups(sequence: Sequence, hidden: np.ndarray) -> np.ndarray:
    return np.where(hidden.take(sequence.groups, axis=1), np.nan, sequence.values)


def _without_pixels(sequence: Sequence, hidden: np.ndarray) -> np.ndarray:
    assert sequence.pixels is not None
    return hog_features(sequence.pixels, ~hidden) if hidden.any() else sequence.values.copy()
