"""Sparse subspace clustering of projected, zero-filled frames."""

from dataclasses import dataclass

import numpy as np

from baselines.base import Baseline, zero_fill
from baselines.lasso import weight_for_all_rows, weighted_lasso
from baselines.scaling import unit_rows
from baselines.spectral import coefficient_affinity, spectral_labels


@dataclass(eq=False, repr=False)
class PZFSSC(Baseline):
    """PZF-SSC: Tsakiris and Vidal, ICML 2018.

    Projecting onto a frame's observed features is the same as masking its error, so this is the
    problem of SSC-EWZF with unit frames and a larger weight. Our choices: the active-set solver,
    no ridge term, and leaving frames that match no other out of the rule for the weight.
    """

    weight: float = 20.0  # times the least that gives every frame a code

    def _label(self, frames: np.ndarray) -> np.ndarray:
        codes = weighted_lasso(*pzf_problem(*zero_fill(frames), self.weight))
        return spectral_labels(coefficient_affinity(codes), self.n_clusters, self.random_state)


def pzf_problem(
    filled: np.ndarray, mask: np.ndarray, weight: float
) -> tuple[np.ndarray, np.ndarray]:
    """The scaled frames and the weights of the lasso, both (frames, features)."""
    scaled = unit_rows(filled)
    return scaled, mask * weight_for_all_rows(scaled, weight)
