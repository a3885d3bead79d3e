"""Evenly spread samples and chunks of frames."""

from itertools import pairwise

import numpy as np


def spread(last: int, count: int) -> np.ndarray:
    """About `count` distinct integers from 0 to `last`, symmetric about the middle."""
    if count > last:
        return np.arange(last + 1)
    half = np.linspace(0, last, count + count % 2)[: (count + 1) // 2].round().astype(np.intp)
    return np.unique(np.r_[half, last - half])


def excerpts(lengths: list[int], total: int, length: int) -> list[tuple[int, slice]]:
    """(recording, frames) of evenly spaced stretches, about `total` frames in all; or of all."""
    firsts = np.cumsum([0, *lengths])
    if firsts[-1] <= total:
        return [(i, slice(0, n)) for i, n in enumerate(lengths)]
    pieces = []
    for start in spread(firsts[-1] - length, total // length):
        edges = [start, *firsts[(firsts > start) & (firsts < start + length)], start + length]
        for a, b in pairwise(edges):
            i = int(np.searchsorted(firsts, a, "right")) - 1
            pieces.append((i, slice(int(a - firsts[i]), int(b - firsts[i]))))
    return pieces


def sample(recordings: list[np.ndarray], total: int, length: int) -> np.ndarray:
    """The `excerpts` of the recordings, end to end."""
    pieces = excerpts([*map(len, recordings)], total, length)
    return np.concatenate([recordings[i][frames] for i, frames in pieces])


def chunks(n_frames: int, length: int, margin: int = 0) -> list[tuple[slice, slice, slice]]:
    """Cover the frames with (chunk, chunk with margins, the chunk's place within that)."""
    covers = []
    for start in range(0, n_frames, length):
        end, low = min(start + length, n_frames), max(start - margin, 0)
        covers.append((slice(start, end), slice(low, end + margin), slice(start - low, end - low)))
    return covers


def shifted(values: np.ndarray, lag: int) -> np.ndarray:
    """Row t is row t + lag of `values`, or the nearest row that exists."""
    return values.take(np.arange(len(values)) + lag, axis=0, mode="clip")
