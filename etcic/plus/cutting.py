"""Proposals for a few long segments: exact cuts by dynamic programming."""

from itertools import pairwise

import numpy as np
from numba import njit

from etcic.plus.gaussians import pair_costs
from etcic.plus.lookalikes import evidence
from etcic.plus.sampling import spread

N_CANDIDATES = 120
SPREAD_FLOOR = 0.05  # lengths within about 20% of each other count as equal
TRIED_SPREADS = np.array([0.02, 0.1, 1.0])


class Cutter:
    """Cuts among a bounded number of candidate boundaries, so the work is linear in frames.

    `costs[end, start]` is the cost of the segment between two of `frames`; infinite unless
    start < end.
    """

    def __init__(self, frames: np.ndarray, costs: np.ndarray, cues: np.ndarray) -> None:
        self.frames, self.costs = frames, costs
        self.cues = np.r_[0, cues[frames[1:-1]], 0]
        self.log_lengths = np.log(np.subtract.outer(frames, frames).clip(1))

    def cut(self, n_segments: int, evenness: float) -> np.ndarray:
        """Indices into `frames` of the edges that best trade cost, cues and even lengths."""
        if not (evenness or self.cues.any()):
            return best_path(self.costs, n_segments)
        gain = max(self.costs[-1, 0] - _cheapest(self.costs, n_segments)[-1, -1], 1e-9)
        costs = self.costs * (n_segments / gain) - self.cues
        surprise = np.square(self.log_lengths - np.log(self.frames[-1] / n_segments))
        # The penalty is concave in the spread of lengths, so it is the least of its tangents.
        slopes = np.unique(evenness / (TRIED_SPREADS + SPREAD_FLOOR))
        paths = [best_path(costs + slope * surprise, n_segments) for slope in slopes]
        totals = [
            costs[path[1:], path[:-1]].sum()
            + evenness * n_segments * unevenness(np.diff(self.frames[path]))
            for path in paths
        ]
        return paths[np.argmin(totals)]


def candidates(cues: np.ndarray, count: int) -> np.ndarray:
    """Both ends, and the frame with the strongest cue in each of about `count` equal stretches."""
    edges = spread(len(cues) - 1, count + 3) + 1
    if len(edges) > count + 2:
        edges = edges[1:-1]  # no slivers at the two ends
    inner = [a + cues[a:b].argmax() for a, b in pairwise(edges)]
    return np.array([0, *inner, len(cues)])


def gaussian_costs(atoms: np.ndarray, ridge: float) -> np.ndarray:
    """`Cutter.costs` from the moments between consecutive candidates."""
    costs = np.full((len(atoms) + 1,) * 2, np.inf)
    sums = np.concatenate([0 * atoms[:1], atoms.cumsum(axis=0)])
    ends, starts = np.tri(len(sums), k=-1, dtype=bool).nonzero()
    costs[ends, starts] = pair_costs(sums, ends, -1.0, starts, float(ridge))
    return costs


def link_costs(counts: np.ndarray) -> np.ndarray:
    """`Cutter.costs` from the links between consecutive candidates' stretches."""
    sums = np.pad(counts.cumsum(axis=1).cumsum(axis=2), ((0, 0), (1, 0), (1, 0)))
    corners = np.einsum("kii->ki", sums)
    inside, chance = corners[:, None] + corners[:, :, None] - sums - sums.mT
    totals = np.subtract.outer(sums[0, :, -1], sums[0, :, -1]).clip(0)
    return np.where(np.tri(len(totals), k=-1), -evidence(inside, totals, chance), np.inf)


def unevenness(lengths: np.ndarray) -> float:
    """From 0 for equal lengths: the log of their mean squared log ratio to their mean."""
    ratios = np.log(lengths * (len(lengths) / lengths.sum()))
    return float(np.log1p(ratios @ ratios / len(lengths) / SPREAD_FLOOR))


def best_path(costs: np.ndarray, n_steps: int) -> np.ndarray:
    """The cheapest path of `n_steps` forward through `costs[to, from]`, from first to last."""
    best, path = _cheapest(costs, n_steps), [len(costs) - 1]
    for before in best[-2::-1]:
        path.append(int((costs[path[-1]] + before).argmin()))
    return np.array([0, *path[::-1]])


@njit(cache=True)
def _cheapest(costs: np.ndarray, n_steps: int) -> np.ndarray:
    """Row i has the least cost of reaching each end in i + 1 steps."""
    best, onward = np.full((n_steps, len(costs)), np.inf), costs.T.copy()
    for end in range(len(costs)):
        best[0, end] = costs[end, 0]
    for step in range(1, n_steps):
        for start in range(step, len(costs)):
            reach, further, so_far = (
                best[step, start:],
                onward[start, start:],
                best[step - 1, start],
            )
            for end in range(len(reach)):
                reach[end] = min(reach[end], so_far + further[end])
    return best
