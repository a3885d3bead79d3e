"""k-means, as a method of its own and as the last step of others."""

from dataclasses import dataclass

import numpy as np
from sklearn import cluster

from baselines.base import Baseline
from baselines.scaling import standardised
from etcic.gaps import interpolate


def kmeans(points: np.ndarray, n_clusters: int, seed: int | None) -> np.ndarray:
    """The labels of the best of ten runs on the rows of `points`."""
    return cluster.KMeans(n_clusters, n_init=10, random_state=seed).fit_predict(points)


@dataclass(eq=False, repr=False)
class KMeans(Baseline):
    """scikit-learn's k-means. Interpolating the gaps in time first is our choice."""

    standardise: bool = False  # for features in unlike units

    def _label(self, frames: np.ndarray) -> np.ndarray:
        frames = interpolate(frames)
        points = standardised(frames) if self.standardise else frames
        return kmeans(points, self.n_clusters, self.random_state)
