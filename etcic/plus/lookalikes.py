"""Links from moments to those elsewhere that look most like them, and what they say of states.

A state is good if its links stay inside it more often than chance has them. Splitting one action
in two cannot raise that evidence, and giving an action's returns one state does.
"""

from math import log
from typing import Any, NamedTuple

import numpy as np
from numba import vectorize

from etcic.plus.sampling import chunks, spread
from etcic.plus.summaries import row_squares

N_LINKS = 3  # from each asking moment
N_CHANCES = 4  # for each link
GOLDEN = (5**0.5 - 1) / 2  # its multiples spread evenly modulo 1, with no random numbers
ANYWHERE = 3  # one chance link in so many may end in any recording


class Links(NamedTuple):
    """Frames: where each link starts, where it ends, and where it might have ended by chance."""

    starts: np.ndarray
    ends: np.ndarray
    chances: np.ndarray  # (links, N_CHANCES)

    def counts(self, labels: np.ndarray) -> np.ndarray:
        """(2, labels, labels): the shares of real and of chance links between each two labels."""
        n = labels.max() + 1
        origins = n * labels[self.starts, None]
        pairs = (origins + labels[self.ends, None]), (origins + labels[self.chances])
        tables = [np.bincount(each.ravel(), minlength=n * n) / max(each.size, 1) for each in pairs]
        return np.reshape(tables, (2, n, n))

    @classmethod
    def joined(cls, parts: list["Links"]) -> "Links":
        nothing = (np.zeros(0, np.intp), np.zeros(0, np.intp), np.zeros((0, N_CHANCES), np.intp))
        return cls(*map(np.concatenate, zip(nothing, *parts, strict=True)))


@vectorize(cache=True)
def evidence(inside: Any, total: Any, chance: Any) -> Any:
    """The Bernoulli log likelihood ratio of `inside` links of `total`, if more than `chance`."""
    total = max(total, 1e-12)
    seen = min(inside / total, 1 - 1e-15)
    expected = min(max(chance / total, 1e-3), 1 - 1e-3)
    seen = max(seen, expected)
    return total * (seen * log(seen / expected) + (1 - seen) * log((1 - seen) / (1 - expected)))


def state_evidence(counts: np.ndarray) -> np.ndarray:
    """The evidence for each label, from its `Links.counts`."""
    inside = counts.diagonal(axis1=-2, axis2=-1)
    return evidence(inside[..., 0, :], counts[..., 0, :, :].sum(axis=-1), inside[..., 1, :])


def state_supports(counts: np.ndarray) -> np.ndarray:
    """Of each label's links that would leave it by chance, the share that stay."""
    inside, chance = counts.diagonal(axis1=1, axis2=2)
    return ((inside - chance) / (counts[0].sum(axis=1) - chance).clip(1e-9)).clip(0, 1)


def moments(weights: np.ndarray, count: int) -> np.ndarray:
    """Up to `count` frames to link, none deep in a gap. Even steps would beat with a cycle."""
    step = max(len(weights) / count, 1)
    numbers = np.arange(min(count, len(weights)))
    frames = np.unique(((numbers + numbers**2 * GOLDEN % 1) * step).astype(np.intp))
    return frames[weights[frames] > 0.1]


def link(
    rows: np.ndarray, frames: np.ndarray, apart: float, firsts: np.ndarray, n_asking: int
) -> Links:
    """Link some `frames`, described by `rows` with NaN, to their likes `apart` or more away.

    `firsts` holds the first frame of each recording, then the number of frames.
    """
    if len(frames) <= 2 * N_LINKS or rows.size == 0:
        return Links.joined([])
    asking = spread(len(frames) - 1, n_asking)
    left, right = _factors(rows[asking], rows)
    lows = frames.searchsorted(frames[asking] - apart, "right").tolist()
    highs = frames.searchsorted(frames[asking] + apart).tolist()
    reach = max(int(apart * len(frames) / firsts[-1] / 4), 1)
    ends = np.empty((N_LINKS, len(asking)), np.intp)
    for some, _, _ in chunks(len(asking), 2**19 // len(rows)):  # so many stay in the cache
        distances = left[some] @ right
        for row, low, high in zip(distances, lows[some], highs[some], strict=True):
            row[low:high] = np.inf  # an overlapping window proves nothing
        for end in ends[:, some]:
            around = distances.argmin(axis=1, out=end)[:, None] + np.arange(-reach, reach + 1)
            distances[np.arange(len(end))[:, None], around.clip(0, len(frames) - 1)] = np.inf
    starts, found = frames[np.tile(asking, N_LINKS)], frames[ends.ravel()]
    is_far = abs(found - starts) >= apart
    return _with_chances(starts[is_far], found[is_far], apart, firsts)


def _with_chances(starts: np.ndarray, ends: np.ndarray, apart: float, firsts: np.ndarray) -> Links:
    """Give each link another's end, since some moments look like everything.

    All of a recording looks alike too, so a link that stayed in its recording stays by chance.
    """
    offered, numbers = np.sort(ends), np.arange(len(ends))
    own = firsts.searchsorted(starts, "right")
    stays = (firsts.searchsorted(ends, "right") == own) & (numbers % ANYWHERE > 0)
    first = offered.searchsorted(np.where(stays, firsts[own - 1], 0))
    last = offered.searchsorted(np.where(stays, firsts[own], firsts[-1]))
    low = offered.searchsorted(starts - apart, "right").clip(first, last)
    near = offered.searchsorted(starts + apart).clip(first, last) - low
    shares = (numbers * GOLDEN + np.arange(N_CHANCES)[:, None] / N_CHANCES) % 1
    picks = first + (shares * (last - first - near)).astype(np.intp)
    return Links(starts, ends, offered[picks + (picks >= low) * near].T)


def _factors(asking: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Their product is the squared distances over what the asking row observed, plus a constant.

    An entry that the other row lacks counts as a stranger's would, so gaps never look alike.
    """
    missing = np.isnan(rows)
    if not missing.any():
        squares = row_squares(rows)[:, None]
        return np.hstack([np.ones_like(asking[:, :1]), asking]), np.hstack([squares, -2 * rows]).T
    known = np.nan_to_num(rows)
    squares = np.where(missing, np.square(known).mean(axis=0), np.square(known))
    return np.c_[~np.isnan(asking), np.nan_to_num(asking)], np.c_[squares, -2 * known].T
