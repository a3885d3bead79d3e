"""Putting columns on one footing: units, constants, copies, noise and outliers."""

from dataclasses import dataclass

import numpy as np

from etcic.gaps import quantiles
from etcic.plus import sampling

SAMPLE_ENTRIES = 4_000_000
SPIKE = 2.5  # distance from the neighbours' median, in widths of the column's central 90%
FENCE = 3.0  # values are clipped this many widths outside the range of all but a column's tails
NOISE_WEIGHT = 0.1


@dataclass(frozen=True)
class Columns:
    """How each column is standardised. All arrays but `medians` cover the kept columns only."""

    medians: np.ndarray  # of every input column; NaN if it was never observed
    kept: np.ndarray  # indices of the columns that vary and are not copies
    scales: np.ndarray
    spike_sizes: np.ndarray  # this and the fences are in standardised units
    lows: np.ndarray
    highs: np.ndarray

    def standardise(self, values: np.ndarray) -> np.ndarray:
        """(frames, all columns) -> (frames, kept) float32, with spikes turned into gaps."""
        scaled = values.take(self.kept, axis=1).astype(float, copy=False)
        scaled -= self.medians[self.kept]
        scaled *= 1 / self.scales
        result = np.clip(scaled, -1e30, 1e30, out=scaled).astype(np.float32)
        _drop_spikes(result, self.spike_sizes)
        return np.clip(result, self.lows, self.highs, out=result)


def fit_columns(recordings: list[np.ndarray], usable: np.ndarray, ratio: float) -> Columns:
    """Keep the `usable` columns' relative spreads, but within `ratio` of the median spread."""
    total = max(2048, SAMPLE_ENTRIES // recordings[0].shape[1])
    sample = sampling.sample(recordings, total, 64)
    tail = min(0.005, 10 / len(sample))  # too few frames to be a state
    low, inner_low, medians, inner_high, high = quantiles(sample, tail, 0.05, 0.5, 0.95, 1 - tail)
    for column in np.flatnonzero(np.isnan(medians)):  # unseen in the sample, maybe not elsewhere
        whole = np.concatenate([x[:, column : column + 1] for x in recordings])
        medians[column] = quantiles(whole, 0.5).item()
    kept = _varying(sample, medians, (high - low) * usable)
    widths = (high - low)[kept]
    inner = (inner_high - inner_low)[kept]
    unit = np.where(inner > 0, inner, widths)
    fences = np.array([low[kept] - FENCE * widths, high[kept] + FENCE * widths]) - medians[kept]

    def with_scales(scales: np.ndarray) -> Columns:
        limits = np.clip(np.vstack([SPIKE * unit, fences]) / scales, -1e15, 1e15)
        return Columns(medians, kept, scales, *limits.astype(np.float32))

    if len(kept) == 0:
        return with_scales(unit)
    centred, seen = _centre(with_scales(unit).standardise(sample))
    deviations = np.sqrt(np.square(centred, dtype=float).sum(axis=0) / seen.sum(axis=0).clip(1))
    spreads = unit * np.where(deviations > 0, deviations, 1)
    noise = _is_noise(centred, seen)
    typical = np.median(spreads[~noise])
    wanted = np.where(noise, NOISE_WEIGHT, np.clip(spreads / typical, 1 / ratio, ratio))
    return with_scales(spreads / wanted)


def _varying(sample: np.ndarray, medians: np.ndarray, widths: np.ndarray) -> np.ndarray:
    """The columns that vary by more than rounding, each only once."""
    widths = np.nan_to_num(widths)
    # Rounding leaves about 1e-13 of a value, and as much around zero in units of ordinary size.
    rounding = np.maximum(1e-12 * abs(medians), 1e-10 * min(widths.max(), 1))
    varying = np.flatnonzero(widths > rounding)
    first_with = {sample[:, column].tobytes(): column for column in varying[::-1]}
    return np.array(sorted(first_with.values()), dtype=np.intp)


def _drop_spikes(values: np.ndarray, sizes: np.ndarray) -> None:
    """Blank, in place, far-out values that the frames around them do not share."""
    frames, columns = np.divmod(np.flatnonzero(np.abs(values) > sizes), values.shape[1])
    if len(frames):
        around = np.abs(frames + np.arange(-4, 5)[:, None])
        around = np.abs(len(values) - 1 - np.abs(len(values) - 1 - around)).clip(0, len(values) - 1)
        usual = quantiles(values[around, columns], 0.5)[0]
        spike = np.abs(values[frames, columns] - usual) > sizes[columns]
        values[frames[spike], columns[spike]] = np.nan


def _centre(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Deviations from the column means, zero where missing, and the mask as floats."""
    missing = np.isnan(values)
    seen = (~missing).astype(np.float32)
    known = np.where(missing, 0, values)
    return (known - known.sum(axis=0) / seen.sum(axis=0).clip(1)) * seen, seen


def _is_noise(centred: np.ndarray, seen: np.ndarray) -> np.ndarray:
    """Columns in which neither level nor size depends on time, if other columns clearly do."""
    counts = seen.sum(axis=0).clip(1)
    sizes = np.abs(centred)
    sizes = (sizes - sizes.sum(axis=0) / counts) * seen
    pairs = np.einsum("tj,tj->j", seen[1:], seen[:-1])
    n_blocks = int(np.sqrt(len(seen)))
    blocks = np.arange(n_blocks) * len(seen) // n_blocks
    in_block = np.add.reduceat(seen, blocks).clip(1)
    scores = []  # standard scores under independence
    for series in (centred, sizes):
        variances = np.einsum("tj,tj->j", series, series) / counts + 1e-30
        products = np.einsum("tj,tj->j", series[1:], series[:-1])
        scores.append(np.abs(products) / variances / np.sqrt(pairs.clip(1)))
        between = (np.add.reduceat(series, blocks) ** 2 / in_block).sum(axis=0) / variances
        scores.append((between - n_blocks) / np.sqrt(2 * n_blocks))
    score = np.max(scores, axis=0)
    return (score < 4) & (pairs >= 50) & (score.max() > 8)
