"""Temporally weighted clustering by first neighbours."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from baselines.base import Baseline
from baselines.scaling import standardised, unit_rows
from etcic.gaps import interpolate

PAIRS_AT_ONCE = 2**20  # bounds memory


@dataclass(eq=False, repr=False)
class TWFINCH(Baseline):
    """TW-FINCH: Sarfraz, Murray, Sharma, Diba, Van Gool and Stiefelhagen, CVPR 2021.

    Each cluster joins its nearest, by cosine distance times distance in time, level by level.
    The last level with enough clusters is then merged one pair at a time. Our choices: gaps are
    interpolated in time, and where cosines tie, time decides.
    """

    standardise: bool = False  # for features in unlike units

    def _label(self, frames: np.ndarray) -> np.ndarray:
        frames = standardised(interpolate(frames)) if self.standardise else interpolate(frames)
        labels = np.arange(len(frames))
        while (count := labels.max() + 1) > self.n_clusters:
            nearest, distance = first_neighbours(*_centres(frames, labels))
            merged = _components(np.arange(count), nearest, count)
            if merged.max() + 1 < self.n_clusters:
                break
            labels = merged[labels]
        while (count := labels.max() + 1) > self.n_clusters:
            nearest, distance = first_neighbours(*_centres(frames, labels))
            closest = distance.argmin(axis=0, keepdims=True)
            labels = _components(closest, nearest[closest], count)[labels]
        return labels


def first_neighbours(points: np.ndarray, times: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each of the (points, features), the nearest other one and its weighted distance."""
    directions = unit_rows(points)
    nearest, least = np.empty(len(points), np.intp), np.empty(len(points))
    for rows in np.array_split(np.arange(len(points)), 1 + len(points) ** 2 // PAIRS_AT_ONCE):
        distance = np.maximum(1 - directions[rows] @ directions.T, 1e-12)
        distance *= np.abs(times[rows, None] - times)
        distance[np.arange(len(rows)), rows] = np.inf
        nearest[rows], least[rows] = distance.argmin(axis=1), distance.min(axis=1)
    return nearest, least


def _centres(frames: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each cluster's mean frame and mean time."""
    time = np.arange(len(frames))
    averaging = sparse.csr_array((1 / np.bincount(labels)[labels], (labels, time)))
    return averaging @ frames, averaging @ time


def _components(sources: np.ndarray, targets: np.ndarray, count: int) -> np.ndarray:
    links = sparse.coo_array((np.ones(len(sources)), (sources, targets)), shape=(count, count))
    return connected_components(links, directed=False)[1]
