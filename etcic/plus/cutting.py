"""Proposals for a few long segments: exact cuts by dynamic programming."""

from itertools import pairwise

import numpy as np

from etcic.plus.gaussians import fit_costs
from etcic.plus.lookalikes import evidence
from etcic.plus.sampling import spread

N_CANDIDATES = 120
SPREAD_FLOOR = 0.05  # lengths within about 20% of each other count as equal
TRIED_SPREADS = np.array([0.02, 0.1, 1.0])


class Cutter:
    """Cuts among a bounded number of candidate boundaries, so the work is linear in frames.

    `costs[end, start]` is the cost of the segment between two of `frames`; infinite unless
    start < end. The recursion reduces along the fast axis.
    """

    def __init__(self, frames: np.ndarray, costs: np.ndarray, cues: np.ndarray) -> None:
        self.frames, self.costs = frames, costs
        self.cues = np.r_[0, cues[frames[1:-1]], 0]
        self.log_lengths = np.log(np.subtract.outer(frames, frames).clip(1))
        self._best = [costs[:, 0]]

    def cut(self, n_segments: int, evenness: float) -> np.ndarray:
        """Indices into `frames` of the edges that best trade cost, cues and even lengths."""
        while len(self._best) < n_segments:
            self._best.append((self.costs + self._best[-1]).min(axis=1))
        gain = max(self.costs[-1, 0] - self._best[n_segments - 1][-1], 1e-9)
        costs = self.costs * (n_segments / gain) - self.cues
        surprise = np.square(self.log_lengths - np.log(self.frames[-1] / n_segments))
        # The penalty is concave in the spread of lengths, so it is the least of its tangents.
        slopes = np.unique(evenness / (TRIED_SPREADS + SPREAD_FLOOR))
        paths = best_paths(costs + slopes[:, None, None] * surprise, n_segments)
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
    inner = [a + int(np.argmax(cues[a:b])) for a, b in pairwise(edges)]
    return np.array([0, *inner, len(cues)])


def gaussian_costs(atoms: np.ndarray, ridge: float) -> np.ndarray:
    """`Cutter.costs` from the moments between consecutive candidates."""
    costs = np.full((len(atoms) + 1,) * 2, np.inf)
    sums = np.concatenate([0 * atoms[:1], atoms.cumsum(axis=0)])
    for end in range(1, len(sums)):
        costs[end, :end] = fit_costs(sums[end] - sums[:end], ridge)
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


def best_paths(costs: np.ndarray, n_steps: int) -> np.ndarray:
    """For each table `costs[i, to, from]`, the cheapest path of `n_steps` from first to last."""
    best = [costs[:, :, 0]]
    for _ in range(n_steps - 2):
        best.append((costs + best[-1][:, None]).min(axis=2))
    tables = np.arange(len(costs))
    paths = np.zeros((len(costs), n_steps + 1), np.intp)
    paths[:, -1] = costs.shape[1] - 1
    for step in range(n_steps - 1, 0, -1):
        paths[:, step] = (costs[tables, paths[:, step + 1]] + best[step - 1]).argmin(axis=1)
    return paths
