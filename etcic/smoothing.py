"""Moving means of (frames, features) arrays with gaps."""

import numpy as np
from numba import njit


def smooth(values: np.ndarray, width: float, enough: float = 0.9) -> np.ndarray:
    """A triangular mean over `width` frames each way; missing unless `enough` of them is seen."""
    reach = int(width / 2)
    if reach == 0 or values.size == 0:
        return values

    def blur(columns: np.ndarray) -> np.ndarray:
        rows = np.ascontiguousarray(columns).reshape(len(columns), -1)
        return _box_means(_box_means(rows, reach), reach).reshape(columns.shape)

    missing = np.isnan(values)
    if not missing.any():
        return blur(values)
    seen = blur((~missing).astype(values.dtype))
    return blur(np.where(missing, 0, values)) / np.where(seen > enough, seen, np.nan)


@njit(cache=True)
def _box_means(rows: np.ndarray, reach: int) -> np.ndarray:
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
