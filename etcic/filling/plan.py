"""Bridging every gap, then improving on the long ones as far as a rehearsal shows it to pay."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from etcic.filling.bridge import bridge, is_rough, project
from etcic.filling.gap import LEAST_KNOWN, Gap
from etcic.filling.points import guess_point
from etcic.filling.regression import guess_columns
from etcic.gaps import quantiles
from etcic.threads import one_blas_thread

_LENGTHS = [4, 10, 30]  # frames, at which each class of gap starts; shorter ones are only bridged
_TRIALS = 24  # for each class
_LONGEST_TRIAL = 150  # frames
_SHARES = np.linspace(0, 1, 6)  # of the way from the bridge to the guess
# The most gaps to predict, which keeps the time in proportion to the frames: so many, and one
# more for every so many frames.
_GAPS, _FRAMES_PER_GAP = 2000, 25


def fill(values: np.ndarray, points: Sequence[Sequence[int]] = ()) -> np.ndarray:
    """A copy of `values` (frames, columns) with each NaN filled, unless its whole column is NaN.

    The frames must follow one another without a pause. `points` lists the x, y and perhaps z
    column of each point that moves in one space with the others.
    """
    filled = np.array(values, dtype=float, order="C")
    missing = np.isnan(filled)
    if not missing.any():
        return filled
    for column in range(filled.shape[1]):
        filled[:, column] = bridge(_without_spikes(filled[:, column]))
    with one_blas_thread():
        if not len(points) and is_rough(values):
            project(filled, missing)
        else:
            _improve(_Groups.of(filled, missing, points))
    np.copyto(filled, values, where=~missing)
    return filled


@dataclass
class _Groups:
    """The columns that are lost together, the `points` first, and the frames where each is."""

    filled: np.ndarray
    missing: np.ndarray
    points: np.ndarray
    columns: list[np.ndarray]
    is_lost: list[np.ndarray]

    @classmethod
    def of(
        cls, filled: np.ndarray, missing: np.ndarray, points: Sequence[Sequence[int]]
    ) -> "_Groups":
        is_free = np.isfinite(filled[0])  # else never observed
        seen = [list(point) for point in points if is_free[list(point)].all()]
        body = np.array(seen if len(seen) > 1 else [], np.intp)
        is_free[body] = False
        cuts = 1 + np.flatnonzero((missing[:, 1:] != missing[:, :-1]).any(axis=0))
        runs = [run[is_free[run]] for run in np.split(np.arange(len(is_free)), cuts)]
        columns = [*body, *(run for run in runs if len(run))]
        is_lost = [np.logical_or.reduce(missing[:, own], axis=1) for own in columns]
        return cls(filled, missing, body, columns, is_lost)

    def gaps(self, count: int) -> np.ndarray:
        """Group, start and stop of the `count` longest gaps during which something is seen."""
        n_sighted = np.r_[0, np.cumsum(~self.missing.all(axis=1))]
        found = [np.zeros((0, 3), np.intp)]
        for group, is_lost in enumerate(self.is_lost):
            edges = np.flatnonzero(np.diff(is_lost, prepend=False, append=False))
            starts, stops = edges[::2], edges[1::2]
            is_worth = (stops - starts >= _LENGTHS[0]) & (n_sighted[stops] > n_sighted[starts])
            if np.count_nonzero(~is_lost) >= 2 * LEAST_KNOWN:
                found.append(np.c_[np.full(len(starts), group), starts, stops][is_worth])
        gaps = np.vstack(found)
        return gaps[np.sort(np.argsort(gaps[:, 1] - gaps[:, 2], kind="stable")[:count])]

    def guess(self, group: int, gap: Gap) -> np.ndarray:
        """What the other columns say of a group's gap. It never looks at the group there."""
        own = self.columns[group]
        if group >= len(self.points):
            return guess_columns(gap, self.filled, self.missing, own)
        return guess_point(gap, self.filled, self.missing, own, np.delete(self.points, group, 0))


def _improve(groups: _Groups) -> None:
    gaps = groups.gaps(_GAPS + len(groups.filled) // _FRAMES_PER_GAP)
    classes = np.digitize(gaps[:, 2] - gaps[:, 1], _LENGTHS)
    shares = np.zeros(len(gaps))
    for each in np.unique(classes):
        shares[classes == each] = _rehearse(groups, gaps[classes == each])
    for group in np.unique(gaps[:, 0]):
        observed, own = np.flatnonzero(~groups.is_lost[group]), groups.columns[group]
        is_due = (gaps[:, 0] == group) & (shares > 0)
        for (start, stop), share in zip(gaps[is_due, 1:], shares[is_due], strict=True):
            guess = groups.guess(group, Gap.among(observed, start, stop))
            groups.filled[start:stop, own] += share * (guess - groups.filled[start:stop, own])


def _rehearse(groups: _Groups, gaps: np.ndarray) -> float:
    """How far to go from the bridge to the guess: what does best in trials like `gaps`."""
    random = np.random.default_rng(0)
    models = np.resize(random.permutation(gaps), (_TRIALS, 3))
    errors = [_trial(groups, group, first, last, random) for group, first, last in models]
    return _SHARES[np.sum(errors, axis=0).argmin()]


def _trial(
    groups: _Groups, group: int, first: int, last: int, random: np.random.Generator
) -> np.ndarray:
    """The error of each of `_SHARES`, on observed frames hidden near the gap `first` to `last`."""
    observed, own = np.flatnonzero(~groups.is_lost[group]), groups.columns[group]
    length = min(last - first, _LONGEST_TRIAL, len(observed) // 4)
    near, reach, spare = int(np.searchsorted(observed, first)), 4 * length + 100, LEAST_KNOWN // 2
    limits = max(near - reach, spare), min(near + reach, len(observed) - length - spare)
    start = observed[random.integers(*limits)]
    stop = start + length
    gap = Gap.among(observed, start, stop)

    around = slice(max(start - reach, 0), stop + reach)
    inside = slice(start - around.start, stop - around.start)
    tracks = np.where(groups.missing[around, own], np.nan, groups.filled[around, own])
    truth, tracks[inside] = tracks[inside].copy(), np.nan
    bridged = np.column_stack([bridge(track)[inside] for track in tracks.T])
    blends = bridged + _SHARES[:, None, None] * (groups.guess(group, gap) - bridged)
    misses = np.nan_to_num(blends - truth)
    if group >= len(groups.points):  # only points share a unit
        scale = np.nanstd(np.r_[truth, groups.filled[gap.known[:, None], own]], axis=0)
        misses /= np.where(scale > 0, scale, np.inf)
    return np.sqrt(np.square(misses).mean(axis=(1, 2)))


def _without_spikes(track: np.ndarray) -> np.ndarray:
    """A copy of one column with a gap for each lone value that is far outside its range."""
    low, high = quantiles(track, 0.01, 0.99)
    is_wild = (abs(track - (low + high) / 2) > 5 * (high - low)) & (high > low)
    beside = np.pad(is_wild, 1)
    return np.where(is_wild & ~beside[2:] & ~beside[:-2], np.nan, track)
