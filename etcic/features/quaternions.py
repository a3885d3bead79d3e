"""Orientations as unit quaternions, of which q and -q are one."""

import re
from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from etcic.features.rates import rate
from etcic.gaps import interpolate


@dataclass
class Quaternion:
    """Four columns, the scalar first, described by their tilt from z and their rates of turning."""

    name: str
    columns: list[int]
    n_rates = 3

    @property
    def feature_names(self) -> list[str]:
        return [f"{self.name} {what} {axis}" for what in ("tilt", "turning") for axis in "xyz"]

    def features(self, values: np.ndarray) -> np.ndarray:
        """Columns (frames, 6) that are the same for either sign, and for any heading."""
        parts = values[:, self.columns]
        is_seen = np.linalg.norm(parts, axis=1) > 0.5
        axes = np.full((len(values), 3, 3), np.nan)
        if is_seen.any():
            axes[is_seen] = Rotation.from_quat(parts[is_seen], scalar_first=True).as_matrix()
        spin = axes.mT @ rate(axes)
        return np.c_[axes[:, 2], (spin - spin.mT)[:, [2, 0, 1], [1, 2, 0]] / 2]

    def interpolated(self, values: np.ndarray) -> np.ndarray:
        """Unit quaternions (frames, 4) that cross each gap by the short way."""
        parts = values[:, self.columns]
        whole = np.flatnonzero(np.isfinite(parts).all(axis=1))
        flips = np.zeros(len(parts))
        flips[whole[1:]] = (parts[whole[1:]] * parts[whole[:-1]]).sum(axis=1) < 0
        signs = (-1) ** flips.cumsum()[:, None]
        filled = signs * interpolate(signs * parts)
        return filled / np.linalg.norm(filled, axis=1, keepdims=True).clip(1e-9)


def find_quaternions(sample: np.ndarray, names: list[str]) -> list[Quaternion]:
    """Runs of four columns that have length 1 together, and only together."""
    found: list[Quaternion] = []
    for first in range(sample.shape[1] - 3):
        if found and first <= max(found[-1].columns):
            continue
        squares = np.square(sample[:, first : first + 4])
        squares = squares[squares.sum(axis=1) > 0]
        # A column that is always 0 or 1 would make a quaternion of any unit vector or one-hot code.
        is_graded = ((squares > 0) & (squares < 1)).any(axis=0).sum() in (2, 4)
        if is_graded and np.mean(abs(squares.sum(axis=1) - 1) < 0.01) > 0.98:
            is_scalar_last = re.search(r"w\W*$|(?:^|[^a-z])w(?:[^a-z]|$)", names[first + 3], re.I)
            columns = np.roll(np.arange(first, first + 4), bool(is_scalar_last)).tolist()
            found.append(Quaternion(names[columns[0]], columns))
    return found
