"""The automatic temporal neighbours of section 3.2, in linear time and memory."""

import numpy as np

from etcic.paper.frames import Frames, cache_blocks


def squared_steps(frames: Frames) -> np.ndarray:
    """(frames - 1,) mean squared change from each frame to the next.

    The paper does not define a step between incomplete frames. Ours is over the features observed
    in both, and zero if there are none.
    """
    values, observed = frames.values, frames.observed
    steps = np.empty(len(values) - 1)
    for rows in cache_blocks(len(steps), values.shape[1]):
        shared = observed[1:][rows] & observed[:-1][rows]
        change = (values[1:][rows] - values[:-1][rows]) * shared
        steps[rows] = (change * change).sum(axis=1) / np.maximum(shared.sum(axis=1), 1)
    return steps


class Neighbours:
    """The sets N_i, given the (frames - 1,) lengths of the steps between frames.

    The strict local maxima of the step length cut time into pieces of two frames or more. A frame's
    neighbours are the rest of its piece. The paper's search starts one step away from the frame,
    so the first frame of a piece also has the piece before, and the last has the piece after.
    """

    def __init__(self, steps: np.ndarray) -> None:
        is_peak = (steps[1:-1] > steps[:-2]) & (steps[1:-1] > steps[2:])
        self._cuts = np.flatnonzero(is_peak) + 2
        self._starts = np.r_[0, self._cuts]
        self._lengths = np.diff(self._starts, append=len(steps) + 1)
        self._sizes = np.maximum(self._total(np.ones(len(steps) + 1)), 1)

    def mean(self, values: np.ndarray) -> np.ndarray:
        """For each frame, the mean of the (frames,) `values` over its neighbours (equation 3)."""
        return self._total(values) / self._sizes

    def votes(self, members: np.ndarray) -> np.ndarray:
        """n_k(i) of Theorem 2: the sum of 1 / |N_j| over the `members` j that have i as neighbour.

        `members` is a (frames,) boolean mask. This is the transpose of `mean`.
        """
        shares = members / self._sizes
        totals = np.add.reduceat(shares, self._starts)
        totals[:-1] += shares[self._cuts]
        totals[1:] += shares[self._cuts - 1]
        return np.repeat(totals, self._lengths) - shares

    def _total(self, values: np.ndarray) -> np.ndarray:
        pieces = np.add.reduceat(values, self._starts)
        totals = np.repeat(pieces, self._lengths) - values
        totals[self._cuts] += pieces[:-1]
        totals[self._cuts - 1] += pieces[1:]
        return totals
