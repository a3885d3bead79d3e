"""Which segments are the same action: greedy merging, down to `fewest` groups.

Both kinds yield each segment's group, first all apart and then after every merge.
"""

from collections.abc import Iterator

import numpy as np

from etcic.plus.gaussians import fit_costs, pair_costs
from etcic.plus.lookalikes import evidence

QUIET = 0.2  # of the average variance: segments stiller than this are not scaled up further


def merge_gaussians(moments: np.ndarray, fewest: int, ridge: float) -> Iterator[np.ndarray]:
    """Join the two groups whose pooled cost rises least."""
    yield (groups := np.arange(len(moments)))
    if len(groups) <= fewest:
        return
    moments = moments.copy()
    costs = fit_costs(moments, ridge)
    rises = np.full((len(groups),) * 2, np.inf)

    def compare(one: np.ndarray, others: np.ndarray) -> None:
        pooled = pair_costs(moments, one, 1.0, others, float(ridge))
        rises[one, others] = rises[others, one] = pooled - costs[one] - costs[others]

    compare(*np.tri(len(groups), k=-1, dtype=bool).nonzero())
    for _ in range(len(groups) - fewest):
        kept, gone = divmod(int(rises.argmin()), len(groups))
        moments[kept] += moments[gone]
        costs[kept] += costs[gone] + rises[kept, gone]
        rises[gone] = rises[:, gone] = np.inf
        yield (groups := np.where(groups == gone, kept, groups))
        (others,) = np.isfinite(rises[kept]).nonzero()
        compare(np.full_like(others, kept), others)


def merge_linked(counts: np.ndarray, fewest: int) -> Iterator[np.ndarray]:
    """Join the two groups whose look-alike evidence rises most."""
    yield (groups := np.arange(counts.shape[1]))
    counts, is_open = counts.copy(), np.tri(len(groups), k=-1, dtype=bool)
    for _ in range(len(groups) - fewest):
        corners, totals = counts.diagonal(axis1=1, axis2=2), counts[0].sum(axis=1)
        own = evidence(corners[0], totals, corners[1])
        inside, chance = corners[:, None] + corners[:, :, None] + counts + counts.mT
        rises = evidence(inside, totals + totals[:, None], chance) - own - own[:, None]
        gone, kept = divmod(int(np.where(is_open, rises, -np.inf).argmax()), len(groups))
        counts[:, kept] += counts[:, gone]
        counts[:, :, kept] += counts[:, :, gone]
        counts[:, gone] = counts[:, :, gone] = is_open[gone] = is_open[:, gone] = 0
        yield (groups := np.where(groups == gone, kept, groups))


def ways_of_moving(moments: np.ndarray, mean_share: float) -> np.ndarray:
    """Moments with differences in mean and in amplitude played down.

    An action that comes back is seldom in the same place or done with the same vigour, but it
    moves in the same directions.
    """
    counts = moments[:, :1, :1]
    means = moments[:, :1] / counts
    scatters = moments - counts * means.mT * means
    traces = np.einsum("sii->s", scatters)[:, None, None] / max(moments.shape[1] - 1, 1)
    # Scaled so that the ridge is as small beside them as beside a state.
    within = 2.3 * max(traces.sum() / counts.sum(), 1e-6)
    amplitudes = np.sqrt(2.3 * traces / counts / within + QUIET)
    means[:, :, 1:] *= mean_share / np.sqrt(within)
    return scatters / (within * amplitudes) + counts * means.mT * means
