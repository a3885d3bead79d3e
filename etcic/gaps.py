"""Finding gaps in (frames, features) arrays, and computing around them."""

import numpy as np
from scipy.ndimage import maximum_filter1d, minimum_filter1d

_SHORT_GAP = 8  # in mean steps from one observed value to the next


def interpolate(values: np.ndarray) -> np.ndarray:
    """Fill each column linearly in time, holding the first and last observed values.

    `values` is (frames, features) with NaN for missing, and is not changed. A column that was
    never observed stays NaN.
    """
    n_frames = len(values)
    columns = np.array(values.T, order="C")
    # Some columns at a time, laid end to end: one pass for short ones, bounded memory for long.
    step = max(1, 2**17 // max(n_frames, 1))
    for first in range(0, len(columns), step):
        _fill_rows(columns[first : first + step])
    return columns.T


def _fill_rows(rows: np.ndarray) -> None:
    """Interpolate each row of a contiguous array in place."""
    flat, length = rows.reshape(-1), rows.shape[1]
    gaps = np.flatnonzero(np.isnan(flat))
    if len(gaps) == 0:
        return
    times = gaps % length
    opens = np.flatnonzero((np.diff(gaps, prepend=-2) > 1) | (times == 0))
    sizes = np.diff(opens, append=len(gaps))
    before, after = gaps[opens] - 1, gaps[opens] + sizes
    at_start, at_end = times[opens] == 0, times[opens] + sizes == length
    left, right = flat.take(before, mode="clip"), flat.take(after, mode="clip")
    left = np.where(at_start, np.where(at_end, np.nan, right), left).astype(float)
    slopes = np.where(at_start | at_end, 0, (right - left) / (sizes + 1))
    flat[gaps] = np.repeat(slopes, sizes) * (gaps - np.repeat(before, sizes)) + np.repeat(
        left, sizes
    )


def depths(missing: np.ndarray) -> np.ndarray:
    """The variance, at each entry, of a unit random walk tied down at the observed entries."""
    time = np.arange(len(missing), dtype=np.float32)[:, None]
    since = time - np.maximum.accumulate(np.where(missing, -1e7, time), axis=0)
    until = np.minimum.accumulate(np.where(missing, 1e7, time)[::-1], axis=0)[::-1] - time
    return since * until / np.maximum(since + until, 1)


def long_gaps(missing: np.ndarray) -> np.ndarray:
    """The entries of gaps too long to interpolate. The sparser the data, the longer that is."""
    if not missing.any():
        return missing
    seen = np.count_nonzero(~missing, axis=0)
    length = int(_SHORT_GAP * len(missing) * np.count_nonzero(seen) / max(seen.sum(), 1)) | 1
    cores = minimum_filter1d(missing, length, axis=0)
    return maximum_filter1d(cores, length, axis=0) if cores.any() else cores


def smooth(values: np.ndarray, width: float, enough: float = 0.9) -> np.ndarray:
    """A triangular mean over `width` frames each way; missing unless `enough` of them is seen."""
    from etcic.smoothing import box_means  # reading a file should not wait for Numba

    reach = int(width / 2)
    if reach == 0 or values.size == 0:
        return values

    def blur(columns: np.ndarray) -> np.ndarray:
        rows = np.ascontiguousarray(columns).reshape(len(columns), -1)
        return box_means(box_means(rows, reach), reach).reshape(columns.shape)

    missing = np.isnan(values)
    if not missing.any():
        return blur(values)
    seen = blur((~missing).astype(values.dtype))
    return blur(np.where(missing, 0, values)) / np.where(seen > enough, seen, np.nan)


def quantiles(values: np.ndarray, *shares: float) -> np.ndarray:
    """Quantiles (shares, ...) of the observed values along axis 0; far quicker than NumPy's."""
    ordered = np.sort(np.ascontiguousarray(np.moveaxis(values, 0, -1)))
    last = (np.count_nonzero(~np.isnan(ordered), axis=-1, keepdims=True) - 1).clip(0)
    ranks = last * np.array(shares)
    # Rounding towards the middle keeps a lone outlier out of a short column's tails.
    inward = np.where(ranks < last / 2, np.ceil(ranks), np.floor(ranks)).astype(np.intp)
    return np.moveaxis(np.take_along_axis(ordered, inward, axis=-1), -1, 0)
