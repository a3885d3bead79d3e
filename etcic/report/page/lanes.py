"""A recording's time line, within a size: its states, confidence, gaps and clock."""

from typing import Any

import numpy as np

from etcic.labels import boundaries, segments
from etcic.report.display import bin_means, bin_starts, shorten
from etcic.report.page.packing import Packed, pack
from etcic.result import Result

_RUN_BYTES, _BIN_BYTES, _KNOT_BYTES = 6, 2, 12
_MOST_NAMES = 200  # of the user's labels; a column of measurements would have one in each frame


def lanes_of(result: Result, budget: int) -> dict[str, Any]:
    """What the time line draws, exact where that takes no more than about `budget` bytes."""
    recording, n_frames = result.recording, len(result.labels)
    given = {"your labels": result.truth, "taught": result.known}
    texts = {title: names for title, names in given.items() if names is not None}
    most_runs = max(budget // 2 // _RUN_BYTES // (1 + len(texts)), 20)
    most_knots = max(budget // 16 // _KNOT_BYTES, 4)
    starts = bin_starts(n_frames, max(budget // 3 // _BIN_BYTES, 20))
    missing = np.isnan(recording.values).sum(axis=1) / recording.values.shape[1]
    gaps, edges = bin_means(missing, starts), recording.edges
    return {
        "frames": n_frames,
        "missing": float(missing.mean()),
        "states": _runs(result.labels, most_runs),
        "labels": [_text_runs(title, names, most_runs) for title, names in texts.items()],
        "confidence": pack(np.rint(255 * bin_means(result.confidence, starts)), "u1"),
        "gaps": pack(np.maximum(np.rint(255 * gaps), gaps > 0), "u1"),
        "breaks": pack(recording.breaks[bin_starts(len(recording.breaks), most_knots)], "u4"),
        "numbers": _knots(recording.frame_numbers, 0.5, most_knots),
        "seconds": None if edges is None else _knots(edges, 1e-5, most_knots),
    }


def _runs(codes: np.ndarray, most: int) -> dict[str, Any]:
    """Every run; or, if they are too many, the runs of the codes at `most` even steps."""
    is_exact = len(boundaries(codes)) < most
    places = np.arange(len(codes)) if is_exact else bin_starts(len(codes), most)
    starts, _, own = segments(codes[places]).T
    return {"starts": pack(places[starts], "u4"), "codes": pack(own, "u2"), "isExact": is_exact}


def _text_runs(title: str, labels: np.ndarray, most: int) -> dict[str, Any]:
    starts = np.r_[0, boundaries(labels)]
    names, codes = np.unique(labels[starts].astype(str), return_inverse=True)
    per_frame = np.repeat(np.minimum(codes, _MOST_NAMES), np.diff(starts, append=len(labels)))
    shown = [shorten(name.removesuffix(".0"), 60) for name in names[:_MOST_NAMES]]
    return _runs(per_frame, most) | {"title": title, "names": shown}


def _knots(values: np.ndarray, tolerance: float, most: int) -> dict[str, Packed]:
    """The frames between which `values` are linear, or the `most` at which they bend most."""
    bends = abs(np.diff(values, 2))
    inner = np.flatnonzero(bends > tolerance)
    if len(inner) > most:  # pauses stand out from a clock's jitter, and even steps follow its drift
        sharpest = inner[np.argsort(-bends[inner], kind="stable")[: most // 2]]
        inner = np.r_[sharpest, bin_starts(len(bends), most // 2)]
    frames = np.unique(np.r_[0, inner + 1, len(values) - 1])
    return {"frames": pack(frames, "u4"), "values": pack(values[frames], "f8")}
