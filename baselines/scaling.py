"""Scalings that leave zero rows and zero matrices at zero."""

import numpy as np


def divide(top: np.ndarray, bottom: np.ndarray | float) -> np.ndarray:
    """`top / bottom` for a non-negative `bottom`, and 0 where `bottom` is 0."""
    return top / np.where(bottom > 0, bottom, np.inf)


def unit_rows(rows: np.ndarray) -> np.ndarray:
    """Scale each row to norm 1."""
    return divide(rows, np.linalg.norm(rows, axis=-1, keepdims=True))


def standardised(frames: np.ndarray) -> np.ndarray:
    """Give each feature of complete frames mean 0 and, unless it is constant, deviation 1."""
    centred, spread = frames - frames.mean(axis=0), frames.std(axis=0)
    # Rounding noise in a constant feature must not be blown up into a signal.
    return divide(centred, np.where(spread > 1e-9 * spread.max(), spread, 0))


def unit_on_average(rows: np.ndarray) -> np.ndarray:
    """Scale all rows by one factor, to a mean squared norm of 1."""
    return divide(rows, np.linalg.norm(rows) / np.sqrt(len(rows)))
