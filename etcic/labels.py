"""Per-frame labels and the runs they form."""

import numpy as np


def equal_blocks(n_frames: int, n_blocks: int) -> np.ndarray:
    """Labels that cut time into blocks of equal length."""
    return np.arange(n_frames) * n_blocks // n_frames


def boundaries(labels: np.ndarray) -> np.ndarray:
    """The frames whose label differs from that of the frame before."""
    return np.flatnonzero(labels[1:] != labels[:-1]) + 1


def segments(labels: np.ndarray) -> np.ndarray:
    """One row (start, end, label) per run of equal integer labels; `end` is exclusive."""
    edges = np.r_[0, boundaries(labels), len(labels)]
    return np.column_stack([edges[:-1], edges[1:], labels[edges[:-1]]])


def renumbered(labels: np.ndarray) -> np.ndarray:
    """Integer labels counted from 0 with none skipped, in their old order."""
    return ((np.bincount(labels) > 0).cumsum() - 1)[labels]
