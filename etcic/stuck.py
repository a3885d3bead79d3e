"""Telling a sensor that holds its last reading from one at rest."""

import numpy as np

LEAST_HOLD = 8  # frames
HABIT = 1000  # frames that a hold may last, times the share of brief holds in its column
MANY_HOLDS = 50


def without_stuck(values: np.ndarray, checked: np.ndarray | bool = True) -> np.ndarray:
    """`values` with gaps where a `checked` column is stuck; a copy only if one is."""
    has_holds = ((values[1:] == values[:-1]) & (values[1:] != 0)).sum(axis=0) >= LEAST_HOLD
    holds = [
        (column, *hold)
        for column in np.flatnonzero(has_holds & checked)
        for hold in _holds(values[:, column])
    ]
    leaps = [leap for *_, leap in holds]
    # Some trackers hold every point that hardly moves. Those holds end without a leap.
    if not holds or (len(holds) >= MANY_HOLDS and np.median(leaps) < 2):
        return values
    result = values.copy()
    for column, frames, _ in holds:
        result[frames, column] = np.nan
    return result


def _holds(track: np.ndarray) -> list[tuple[slice, float]]:
    """Where a column stops dead amid steps far above its resolution, and how far it then leaps.

    One at rest slows down first, or sits at zero, at the end of its range, or at a level that it
    jumped to.
    """
    seen = np.flatnonzero(~np.isnan(track))
    steps = np.abs(np.diff(track[seen]))
    starts, ends = np.flatnonzero(np.diff(steps == 0, prepend=0, append=0)).reshape(-1, 2).T
    lengths = ends - starts
    brief = lengths[lengths < LEAST_HOLD].sum() / len(steps)
    is_long = (lengths >= LEAST_HOLD + HABIT * brief) & (starts >= LEAST_HOLD)
    starts, ends = starts[is_long], ends[is_long]
    before = steps[starts[:, None] + np.arange(-LEAST_HOLD, 0)]
    is_stuck = np.median(before, axis=1) > 2 * steps[steps > 0].min(initial=np.inf)
    is_stuck &= before[:, -1] < 3 * before[:, :-1].max(axis=1)
    is_stuck &= ~np.isin(track[seen[starts]], [0, np.nanmin(track), np.nanmax(track)])
    leaps = steps[ends.clip(max=len(steps) - 1)] / before[:, -1]
    return [
        (slice(seen[starts[i]] + 1, seen[ends[i]] + 1), leaps[i]) for i in np.flatnonzero(is_stuck)
    ]
