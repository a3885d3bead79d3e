"""Rates of change."""

import numpy as np

_REACH = 2  # frames each way; the step to the next frame alone is mostly tracking noise


def rate(values: np.ndarray) -> np.ndarray:
    """Change per frame along axis 0, by central differences."""
    frames = np.arange(len(values))
    before, after = np.maximum(frames - _REACH, 0), np.minimum(frames + _REACH, len(values) - 1)
    return ((values[after] - values[before]).T / np.maximum(after - before, 1)).T
