"""Zeros on every axis: how many programs write a gap, and what a sensor at rest reads."""

import numpy as np

from etcic.errors import listing
from etcic.io.options import ReadOptions
from etcic.io.table import Table
from etcic.points import find_axes, sensor_kind


def mask_zeros(
    values: np.ndarray, features: list[str], table: Table, options: ReadOptions
) -> list[str]:
    """Blank each point or sensor in `values` where its zeros are no reading. Returns notes."""
    if table.kind not in ("table", "points") or options.time_axis is not None:
        return []
    groups = find_axes(features)
    has_names = bool(groups) or table.is_named
    if not has_names and len(features) % 3 == 0:
        groups = {features[i]: [i, i + 1, i + 2] for i in range(0, len(features), 3)}
    is_zero = values == 0
    zeros = {
        stem: rows
        for stem, axes in groups.items()
        if (rows := is_zero[:, axes].all(axis=1)).any()
        and not any(options.keeps(features[i]) for i in axes)
    }
    kinds = {stem: sensor_kind(features[axes[0]]) for stem, axes in groups.items()}
    is_body = has_names and list(kinds.values()).count(None) >= 3
    gaps = [
        stem
        for stem, rows in zeros.items()
        if table.kind == "points" or _is_gap(values[:, groups[stem]], rows, kinds[stem], is_body)
    ]
    # A point that is always at zero was never seen, unless the others are measured from it.
    if is_body and (gaps or not (values < 0).any()):
        gaps += [s for s, rows in zeros.items() if rows.all() and not kinds[s] and s not in gaps]
    if not gaps:
        return []
    for stem in gaps:
        values[np.ix_(zeros[stem], groups[stem])] = np.nan
    if table.kind == "points":  # it is what these formats mean by it
        return []
    for stem, rows in zeros.items():
        # A gyroscope that is zero just when an accelerometer is has dropped out with it.
        for lost in (zeros[gap] for gap in gaps if kinds[gap] == "field"):
            if (rows & lost).sum() > 0.8 * (rows | lost).sum():
                values[np.ix_(rows & lost, groups[stem])] = np.nan
    return [f"zeros on every axis are gaps: {listing((stem or 'x, y, z' for stem in gaps), 6)}"]


def _is_gap(readings: np.ndarray, is_zero: np.ndarray, kind: str | None, is_body: bool) -> bool:
    """Whether the `readings` (frames, axes) that are not zero stay well away from it."""
    readings = readings[np.isfinite(readings).all(axis=1) & ~is_zero]
    if kind in ("motion", "orientation") or len(readings) == 0:
        return False
    sizes = np.linalg.norm(readings, axis=1)
    low, usual = np.quantile(sizes, [0.05, 0.5])
    if is_body and kind is None:
        return bool(low > 0.02 * usual)
    are_counts = readings.shape[1] == 3 and (readings == abs(readings).round()).all()
    if kind == "field":
        return bool(low > 0.25 * usual and not (are_counts and is_zero.mean() > 0.25))
    circles_zero = np.linalg.norm(readings.mean(axis=0)) < 0.5 * usual
    return bool(low > 0.25 * usual and not are_counts and not circles_zero)
