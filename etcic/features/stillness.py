"""Telling a trial in which nothing moves from one in which little does.

The model measures change against the recording's own, so it would find states in the sway of
someone standing. A body's size, or gravity, says how little that is.
"""

import numpy as np

from etcic.gaps import smooth
from etcic.points import find_points, sensor_kind

SLIGHT = 0.05  # of the body's size
TILT = 0.1  # of gravity


def is_body_still(points: np.ndarray, size: float, span: float) -> bool:
    """Whether `points` (frames, points, axes) all stay where they are."""
    return _excursion(points, span) < SLIGHT * size


def are_sensors_still(arrays: list[np.ndarray], names: list[str], span: float) -> bool:
    """Whether the columns are inertial sensors, that feel the same gravity or field throughout."""
    sensors = {name: axes for name, axes in find_points(names).items() if len(axes) == 3}
    columns = [axes for axes in sensors.values() if sensor_kind(names[axes[0]]) == "field"]
    if not columns or 3 * len(sensors) < len(names):
        return False
    readings = np.concatenate([values[:, columns] for values in arrays])
    gravity = np.linalg.norm(np.nan_to_num(readings), axis=2).mean(axis=0).clip(1e-30)
    return _excursion(readings / gravity[:, None], span) < TILT


def _excursion(points: np.ndarray, span: float) -> float:
    """The largest root mean square distance, over some `span` frames, of a point from its mean."""
    centres = np.nansum(points, axis=0) / np.isfinite(points).sum(axis=0).clip(1)
    squares = np.nan_to_num(np.square(points - centres).sum(axis=2))
    return float(np.sqrt(smooth(squares, span).max().clip(0)))
