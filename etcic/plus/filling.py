"""What a gap is expected to hold: its neighbours in time, or the prototypes that look alike."""

from dataclasses import dataclass

import numpy as np

from etcic.gaps import depths, interpolate
from etcic.plus.sampling import chunks
from etcic.plus.summaries import group_means, prototypes

N_PROTOTYPES = 256
NEIGHBOURS = 1
LONG_GAP = 4  # frames
LONG_GAP_SHARE = 0.05  # of entries; with fewer in long gaps, interpolation does as well


@dataclass(frozen=True)
class Filler:
    """Typical rows of standardised data, and how fast each column changes."""

    prototypes: np.ndarray  # (prototypes, columns)
    supports: np.ndarray  # the same: how far each entry rests on observed values
    variances: np.ndarray  # (columns,)
    rates: np.ndarray  # (columns,) mean squared step, over the variance

    def fill(self, values: np.ndarray, rounds: int) -> np.ndarray:
        """Complete standardised `values` (frames, columns), at a cost that suits their gaps."""
        missing = np.isnan(values)
        needed = long_gap_share(missing, LONG_GAP) > LONG_GAP_SHARE or missing.all(axis=0).any()
        return self.refine(values, bridge(values), rounds) if needed else bridge(values)

    def refine(self, values: np.ndarray, filled: np.ndarray, rounds: int) -> np.ndarray:
        """Improve `filled`, a completion of `values`, by looking at similar prototypes."""
        drift = self.drift(np.isnan(values))
        for _ in range(rounds):
            filled = blend(values, self._recall(filled, drift), drift)
        return filled

    def drift(self, missing: np.ndarray) -> np.ndarray:
        """How far each entry may be from its interpolation, as a share of its column's variance."""
        return depths(missing) * self.rates

    def _recall(self, filled: np.ndarray, drift: np.ndarray) -> np.ndarray:
        """The mean of the prototypes that look like each frame."""
        other = np.c_[self.prototypes**2, -2 * self.prototypes].T
        rank = min(NEIGHBOURS, len(self.prototypes) // 4)
        recalled = np.empty_like(filled)
        for rows, _, _ in chunks(len(filled), 1024):
            # An entry counts in the distance as far as it is known.
            trust = (np.exp(-1.5 * drift[rows].clip(max=20)) + 1e-3) / np.sqrt(self.variances)
            weighted = trust * filled[rows]
            distances = np.c_[trust, weighted] @ other
            distances += ((weighted * filled[rows]).sum(axis=1) + 0.01 * filled.shape[1])[:, None]
            np.maximum(distances, 1e-6, out=distances)
            distances /= np.partition(distances, rank, axis=1)[:, rank : rank + 1]
            kernel = 1 / (1 + distances.clip(max=1e3))
            kernel = np.square(np.square(np.square(kernel)))
            recalled[rows] = kernel @ (self.prototypes * self.supports) / (kernel @ self.supports)
        return recalled


def fit_filler(sample: np.ndarray) -> Filler:
    """Learn from `sample`: standardised stretches of frames, with NaN."""
    completed = bridge(sample)
    variances = completed.var(axis=0) + np.float32(1e-6)
    every = -(-len(sample) // (16 * N_PROTOTYPES))
    typical = typical_rows(completed[::every], ~np.isnan(sample[::every]))
    steps = np.subtract(sample[1:], sample[:-1], out=completed[1:])  # the sample can be large
    counts = len(steps) - np.count_nonzero(unpaired := np.isnan(steps), axis=0)
    steps[unpaired] = 0
    rates = np.square(steps, out=steps).sum(axis=0) / variances
    # Two made-up steps at the overall rate steady a column with few adjacent observations.
    overall = (rates.sum() + 1) / (counts.sum() + 1)
    rates = (rates + 2 * overall) / (counts + 2)
    return Filler(*typical, variances, rates.astype(np.float32))


def typical_rows(completed: np.ndarray, seen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """`Filler.prototypes` and `Filler.supports`."""
    groups = prototypes(completed, N_PROTOTYPES)
    supports = group_means(seen.astype(np.float32), groups)
    # Some weight on the filled entries keeps one observed among gaps from being given away.
    typical = group_means(completed * (seen + np.float32(0.1)), groups) / (supports + 0.1)
    return typical, supports**2 + np.float32(1e-6)


def long_gap_share(missing: np.ndarray, length: int) -> float:
    """The share of entries that open a gap of `length` frames in some columns only."""
    partly = missing & ~missing.all(axis=1, keepdims=True)
    long = partly.copy()
    for lag in range(1, length):
        long[:-lag] &= partly[lag:]
    return float(long.mean())


def bridge(values: np.ndarray) -> np.ndarray:
    """Linear interpolation in time; a column with no value at all takes zero, its median."""
    filled = np.ascontiguousarray(interpolate(values))
    filled[:, np.isnan(filled[0])] = 0
    return filled


def blend(values: np.ndarray, guess: np.ndarray, drift: np.ndarray) -> np.ndarray:
    """Shift `guess` to meet the observed values, less so the deeper into a gap."""
    return guess + bridge(values - guess) * np.exp(-drift.clip(max=30))
