"""The compiled loop of `etcic.gaps.smooth`."""

import numpy as np
from numba import njit


@njit(cache=True)
def box_means(rows: np.ndarray, reach: int) -> np.ndarray:
    """SciPy's `uniform_filter1d`, but on all columns at once, which is several times quicker."""
    means, sums, period = np.empty_like(rows), np.zeros(rows.shape[1]), 2 * len(rows)
    share = 1 / (2 * reach + 1)
    for t in range(-2 * reach, len(rows)):
        new, old = (t + reach) % period, (t - reach) % period
        entering, leaving = rows[min(new, period - 1 - new)], rows[min(old, period - 1 - old)]
        for j in range(len(sums)):
            sums[j] += entering[j]
        if t >= 0:
            for j in range(len(sums)):
                means[t, j] = sums[j] * share
                sums[j] -= leaving[j]
    return means
