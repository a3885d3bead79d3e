"""Bringing any recording of a body to one size, one unit and one vertical axis."""

from dataclasses import dataclass

import numpy as np

from etcic.features.anatomy import distances, sample_frames
from etcic.gaps import quantiles

_DISTANCES = 10**6  # that are measured in a recording


@dataclass
class Build:
    """How large the fitted body is, and how it stands.

    Attributes
    ----------
    columns : list, (points, axes)
        A third axis is up.
    lengths, slack : list, (points, points)
        The usual distance between two points, and its range as a share of that; 0 if unknown.
    heights : list, (points,)
        Each point's usual height; empty if the vertical axis is not to be guessed.
    """

    columns: list[list[int]]
    lengths: list[list[float]]
    slack: list[list[float]]
    heights: list[float]

    @classmethod
    def fit(cls, points: np.ndarray, columns: list[list[int]], guesses_up: bool) -> "Build":
        """Measure `points` (frames, points, axes)."""
        points = _sample(points)
        usual, spread = np.nan_to_num(distances(points))
        heights = np.nan_to_num(quantiles(points[..., -1], 0.5)[0]) if guesses_up else np.zeros(0)
        slack = spread / np.where(usual > 0, usual, np.inf)
        return cls(columns, usual.tolist(), slack.tolist(), heights.tolist())

    def compare(self, points: np.ndarray) -> tuple[float, int]:
        """The factor and the roll of the axes that make `points` like the fitted ones."""
        points = _sample(points)
        with np.errstate(divide="ignore", invalid="ignore"):
            ratios = np.divide(self.lengths, distances(points)[0])
        is_known = np.isfinite(ratios) & (ratios > 0)
        if not is_known.any():
            return 1.0, 0
        # Bones keep their length whatever the action, so the stiffest links measure the body.
        stiffness = 1 / (np.array(self.slack)[is_known] + 0.02) ** 2
        factor = float(np.exp(np.average(np.log(ratios[is_known]), weights=stiffness)))
        return factor, self._roll(factor * points) if self.heights else 0

    def _roll(self, points: np.ndarray) -> int:
        """Another axis is up only if both the floor and the posture say so.

        The posture alone would stand a lying body on its feet.
        """
        usual = quantiles(points, 0.5)[0]
        is_seen = np.isfinite(usual[:, 0])
        heights = np.array(self.heights)[is_seen]
        errors = usual[is_seen] - heights[:, None]
        posture = abs(errors - errors.mean(axis=0)).mean(axis=0)
        lowest = np.fmin.reduce(points, axis=1)
        floor = quantiles(abs(lowest - heights.min()), 0.5)[0]
        best = int(posture.argmin())
        return 2 - best if 3 * posture[best] < posture[2] and floor[best] < floor[2] else 0


def _sample(points: np.ndarray) -> np.ndarray:
    """Many frames, since an error of 1% in the size already tells one recording from another."""
    return sample_frames(points, max(_DISTANCES // max(points.shape[1], 1) ** 2, 300))
