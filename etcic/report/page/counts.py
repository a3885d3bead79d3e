"""The numbers behind the page's plots, taken from the tables that a run writes."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from etcic.report.page.packing import pack

if TYPE_CHECKING:
    from etcic.report.page.glimpses import Glimpse

_PER_DECADE = 6
_SHORTEST, _LONGEST = -4, 8  # powers of ten, of seconds or of frames
_N_BINS = _PER_DECADE * (_LONGEST - _SHORTEST)


def bout_counts(segments: pd.DataFrame, n_states: int) -> np.ndarray:
    """How many bouts (2, states, bins) have each length, in frames and in seconds."""
    counts = np.zeros((2, n_states, _N_BINS), np.int32)
    lengths = [segments["end_frame"] - segments["start_frame"], segments.get("duration")]
    for own, length in zip(counts, lengths, strict=True):
        if length is not None:
            powers = np.log10(np.maximum(length.to_numpy(), 10.0**_SHORTEST)) - _SHORTEST
            bins = np.minimum(_PER_DECADE * powers + 1e-9, _N_BINS - 1).astype(int)
            np.add.at(own, (segments["state"].to_numpy(), bins), 1)
    return counts


def counts_of(glimpses: "list[Glimpse]", n_states: int) -> dict[str, Any]:
    """Each recording's use of each state, and the bouts and switches of all of them together.

    Lengths are in seconds if every recording has a frame rate, and else in frames.
    """
    is_timed = all(each.has_rate for each in glimpses)
    shares, medians = np.zeros((2, len(glimpses), n_states))
    bouts, switches = np.zeros((n_states, _N_BINS), int), np.zeros((n_states, n_states), int)
    medians[:] = np.nan
    for i, each in enumerate(glimpses):
        states, moves = each.summary["state"].to_numpy(), each.transitions
        shares[i, states] = each.summary["share"]
        medians[i, states] = each.summary["median_duration" if is_timed else "median_frames"]
        bouts[states] += each.bouts[int(is_timed)]
        switches[moves["from_state"], moves["to_state"]] += moves["count"].to_numpy()
    used = np.flatnonzero(bouts.any(axis=0))
    first, last = int(used[0]), int(used[-1]) + 1
    return {
        "isTimed": is_timed,
        "shares": pack(shares.T, "f4"),
        "medians": pack(medians.T, "f4"),
        "bouts": bouts[:, first:last].tolist(),
        "edges": (10 ** (_SHORTEST + np.arange(first, last + 1) / _PER_DECADE)).tolist(),
        "switches": switches.tolist(),
    }
