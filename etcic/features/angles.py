"""Angles without the jump at a full turn."""

from dataclasses import dataclass

import numpy as np

_NARROWEST_CUT = 1 / 6  # of a turn


@dataclass
class Angle:
    """A column of angles.

    Unwrapping along time would give one pose different values before and after a full turn.
    Instead the circle is cut once, opposite `centre`, where no frame lies. An angle that goes
    all the way round has no such place, and becomes its cosine and sine.
    """

    name: str
    columns: list[int]
    full_turn: float
    centre: float | None

    @classmethod
    def fit(cls, angles: np.ndarray, name: str, column: int, full_turn: float) -> "Angle":
        """Find the widest arc that none of `angles` (frames,) enters."""
        seen = np.sort(angles[np.isfinite(angles)] % full_turn)
        if len(seen) == 0:
            return cls(name, [column], full_turn, 0.0)
        arcs = np.diff(seen, append=seen[0] + full_turn)
        centre = float(seen[arcs.argmax()] + arcs.max() / 2) % full_turn - full_turn / 2
        has_cut = arcs.max() >= _NARROWEST_CUT * full_turn
        return cls(name, [column], full_turn, centre if has_cut else None)

    @property
    def feature_names(self) -> list[str]:
        """One name, or two for a cosine and sine."""
        return [f"{self.name} cos", f"{self.name} sin"] if self.centre is None else [self.name]

    def features(self, values: np.ndarray) -> np.ndarray:
        """Columns (frames, 1 or 2) that are equal for equal angles."""
        angles = values[:, self.columns]
        if self.centre is not None:
            return self._around(self.centre, angles)
        radians = angles * (2 * np.pi / self.full_turn)
        return np.column_stack([np.cos(radians), np.sin(radians)]) * self.full_turn / (2 * np.pi)

    def restore(self, features: np.ndarray, values: np.ndarray) -> np.ndarray:
        """Angles (frames, 1) for completed `features`, in the range that `values` uses."""
        if self.centre is None:
            features = np.arctan2(features[:, 1:], features[:, :1]) * self.full_turn / (2 * np.pi)
        is_unsigned = (values[:, self.columns] > self.full_turn / 2).any()
        return self._around(self.full_turn / 2 if is_unsigned else 0, features)

    def _around(self, centre: float, angles: np.ndarray) -> np.ndarray:
        return angles - self.full_turn * np.round((angles - centre) / self.full_turn)


def wrapping_turn(column: np.ndarray) -> float | None:
    """360 or 2 pi, if a table's column keeps to one turn and only ever jumps from end to end."""
    low, high = np.fmin.reduce(column), np.fmax.reduce(column)
    for turn in (360.0, 2 * np.pi):
        if any(
            -1e-3 <= (low - end) / turn < (high - end) / turn <= 1.001 for end in (0, -turn / 2)
        ):
            steps = abs(np.diff(column)) / turn
            jumps = steps[steps > 0.5]
            if len(jumps) and np.median(jumps) > 0.9:
                return turn
    return None
