"""Which recordings can share a model, and bringing them to its columns and its rate."""

from collections import Counter

import numpy as np
import pandas as pd

from etcic.errors import InputError, listing
from etcic.recording import Recording

_SAME_RATE = 0.1  # rates this close are left alone
_SLOWEST = 4  # a recording this many times slower than most does not set the model's rate


def choose_leader(recordings: list[Recording]) -> int:
    """The index of the recording whose columns suit the most others."""
    layouts = [frozenset(recording.columns) for recording in recordings]
    counts = Counter(layouts)

    def followers(layout: frozenset[str]) -> int:
        return sum(count for other, count in counts.items() if _is_part(other, layout))

    return layouts.index(max(counts, key=followers))


def check_layout(recording: Recording, columns: list[str], owner: str) -> None:
    """Refuse a recording whose columns are not a good part of `owner`'s."""
    own, wanted = frozenset(recording.columns), frozenset(columns)
    # The order of a joint's rotations changes what they mean.
    if recording.columns == columns or (_is_part(own, wanted) and recording.skeleton is None):
        return
    differences = {
        "lacks": listing(lacking(recording, columns), 6),
        "adds": listing((name for name in recording.columns if name not in wanted), 6),
    }
    how = "; ".join(f"{verb} {names}" for verb, names in differences.items() if names)
    remedy = "segment it on its own" + ", or `join` sensors of one session" * own.isdisjoint(wanted)
    raise InputError(f"has other columns than {owner} ({how or 'another order'}); {remedy}")


def lacking(recording: Recording, columns: list[str]) -> list[str]:
    """Those of `columns` that the recording does not have."""
    own = set(recording.columns)
    return [name for name in columns if name not in own]


def in_order(recording: Recording, columns: list[str]) -> np.ndarray:
    """The recording's values under `columns`, with gaps for those it lacks."""
    if recording.columns == columns:
        return recording.values
    places = pd.Index(recording.columns).get_indexer(columns)
    return np.where(places >= 0, recording.values[:, places], np.nan)


def shared_rate(recordings: list[Recording]) -> float | None:
    """The lowest usual rate, since frames can be left out but not made up."""
    rates = [recording.fps for recording in recordings if recording.fps]
    return min((rate for rate in rates if _SLOWEST * rate >= np.median(rates)), default=None)


def pace(fps: float | None, model_fps: float | None) -> float:
    """How many frames at `fps` pass in one of the model's."""
    ratio = fps / model_fps if fps and model_fps else 1
    return 1 if abs(ratio - 1) < _SAME_RATE else ratio


def resampled(values: np.ndarray, step: float) -> np.ndarray:
    """The rows at every `step` frames, from their two neighbours where that is no whole frame."""
    if step == 1:
        return values
    times = np.arange(0, len(values) - 1 + 1e-9, step)
    before, after = values[np.floor(times).astype(int)], values[np.ceil(times - 1e-6).astype(int)]
    return before + (times % 1)[:, None] * (after - before)


def _is_part(own: frozenset[str], wanted: frozenset[str]) -> bool:
    # Columns without names match by position alone, which says nothing if their number differs.
    is_named = not any(name.startswith("column_") for name in own)
    return own == wanted or (is_named and own < wanted and 3 * len(own) >= len(wanted))
