"""Which moments of a recording stand best for each state."""

from dataclasses import dataclass

import numpy as np

from etcic.labels import boundaries
from etcic.report.display import standardise
from etcic.result import Result

_SECONDS = 4
_FEWEST_FRAMES = 32  # a slow sensor shows nothing in less
_CANDIDATES = 24  # for each state
_PROBES = 12  # frames looked at in each


@dataclass
class Moment:
    """Frames from `start` to before `end`, within one bout.

    Attributes
    ----------
    profile : ndarray of shape (2, features)
        The mean and the spread of each feature.
    flaw : float
        0 if it is of full length, wholly observed and sure of its state.
    """

    state: int
    start: int
    end: int
    profile: np.ndarray
    flaw: float


def example_length(rate: float) -> int:
    """How many frames an example lasts, if its bout does."""
    return max(round(_SECONDS * rate), _FEWEST_FRAMES)


def typical_moments(result: Result, length: int, count: int) -> dict[int, list[Moment]]:
    """For each state that occurs, up to `count` moments of up to `length` frames, best first.

    A bout gives a second moment only when every other bout has given one.
    """
    starts, ends, bouts = _candidates(result, length)
    # The golden ratio's multiples are spread evenly, but fall in with no rhythm.
    probes = np.sort(np.arange(0.5, _PROBES) * 0.618034 % 1)
    rows = starts[:, None] + ((ends - starts)[:, None] * probes).astype(int)
    profiles = _profiles(result.features[rows])
    lost = np.isnan(result.recording.values[rows]).mean(axis=(1, 2))
    doubt = 1 - result.confidence[rows].mean(axis=1)
    flaws = 3 * lost + doubt + (1 - (ends - starts) / length) ** 2
    labels = result.labels[starts]
    oddness = oddities(profiles, labels) + flaws
    found = {}
    for state in np.unique(labels).tolist():
        own = np.flatnonzero(labels == state)
        found[state] = [
            Moment(state, int(starts[i]), int(ends[i]), profiles[i].copy(), float(flaws[i]))
            for i in own[taking_turns(oddness[own], bouts[own])[:count]]
        ]
    return found


def oddities(profiles: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """How far each profile is from the middle of its state's, where 1 is usual for the state."""
    scaled = standardise(profiles.reshape(len(profiles), -1).astype(float))
    scaled, oddness = np.nan_to_num(scaled).clip(-4, 4), np.zeros(len(labels))
    for state in np.unique(labels):
        own = scaled[labels == state]
        distances = np.linalg.norm(own - own.mean(axis=0), axis=1)
        oddness[labels == state] = distances / (distances.mean() or 1)
    return oddness


def taking_turns(costs: np.ndarray, sources: np.ndarray) -> np.ndarray:
    """Indices from the cheapest up, with each source's best before any source's second."""
    order = np.argsort(costs, kind="stable")
    is_same = sources[order, None] == sources[order]
    return order[np.argsort(np.tril(is_same).sum(axis=1), kind="stable")]


def _candidates(result: Result, length: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The start, end and bout of windows that are spread evenly over each state's time."""
    edges = np.union1d(boundaries(result.labels), [0, *result.recording.breaks, len(result.labels)])
    sizes = np.diff(edges)
    counts = np.maximum((sizes + length // 2) // length, 1)
    bouts = np.repeat(np.arange(len(sizes)), counts)
    place = np.arange(len(bouts)) - (np.cumsum(counts) - counts)[bouts]
    spans = np.minimum(sizes // counts, length)[bouts]
    starts = edges[bouts] + (sizes[bouts] - counts[bouts] * spans) // 2 + place * spans
    labels, chosen = result.labels[starts], []
    for state in np.unique(labels):
        own = np.flatnonzero(labels == state)
        time = np.cumsum(spans[own])
        marks = np.arange(0.5, _CANDIDATES) / _CANDIDATES * time[-1]
        chosen.append(np.unique(own[np.searchsorted(time, marks)]))
    kept = np.concatenate(chosen)
    return starts[kept], (starts + spans)[kept], bouts[kept]


def _profiles(samples: np.ndarray) -> np.ndarray:
    """(moments, 2, features) from (moments, frames, features); NaN for what is never seen."""
    counts = np.isfinite(samples).sum(axis=1)
    counts = np.where(counts, counts, np.nan)
    means = np.nansum(samples, axis=1) / counts
    deviations = np.nansum(abs(samples - means[:, None]), axis=1) / counts
    return np.stack([means, deviations], axis=1)
