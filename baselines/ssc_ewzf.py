"""Sparse subspace clustering with entry-wise zero filling."""

from dataclasses import dataclass

import numpy as np

from baselines.base import Baseline, zero_fill
from baselines.lasso import best_matches, weighted_lasso
from baselines.scaling import unit_on_average
from baselines.spectral import coefficient_affinity, spectral_labels


@dataclass(eq=False, repr=False)
class SSCEWZF(Baseline):
    """SSC-EWZF: Yang, Robinson and Vidal, "Sparse Subspace Clustering with Missing Entries", 2015.

    Each frame is a sparse mix of the other zero-filled frames, judged on its observed entries.
    Our choices: the squared error, the global scale, the active-set solver, and the default
    weight (after Wang, Aeron and Aggarwal; not checked at the source).
    """

    weight: float = 7.34  # over the largest inner product of two frames

    def _label(self, frames: np.ndarray) -> np.ndarray:
        codes = weighted_lasso(*ewzf_problem(*zero_fill(frames), self.weight))
        return spectral_labels(coefficient_affinity(codes), self.n_clusters, self.random_state)


def ewzf_problem(
    filled: np.ndarray, mask: np.ndarray, weight: float
) -> tuple[np.ndarray, np.ndarray]:
    """The scaled frames and the weights of the lasso, both (frames, features)."""
    scaled = unit_on_average(filled)
    return scaled, mask * weight / (best_matches(scaled).max() or 1)
