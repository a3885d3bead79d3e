"""Recordings on one footing: standardised, with their gaps and cues, ready for every view."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from etcic.gaps import depths, long_gaps
from etcic.plus.columns import SAMPLE_ENTRIES, Columns, fit_columns
from etcic.plus.cues import changes, jumps, strengths
from etcic.plus.filling import Filler, fit_filler
from etcic.plus.sampling import chunks, sample
from etcic.plus.settings import Settings

CHUNK_FRAMES = 4096
MARGIN = 192  # frames of context on each side of a chunk
FADE = 3  # a frame's weight falls by e for about this many frames into a gap
SIGNAL, POSE = "signal", "pose"  # any other kind names a group of ready descriptions


class Frames(NamedTuple):
    """One recording, or an excerpt. Each field has a row per frame."""

    values: np.ndarray  # the kept columns, standardised, with expected values in the gaps
    lost: np.ndarray  # true where those lie in a long gap
    ready: np.ndarray  # the columns that are descriptions already, with NaN
    weights: np.ndarray  # 1 if anything was observed, falling off inside a gap
    cues: np.ndarray  # reward for a boundary just before the frame
    jumps: np.ndarray  # the part of that reward that is exact to the frame

    def part(self, rows: slice) -> "Frames":
        return Frames(*(field[rows] for field in self))


@dataclass(frozen=True)
class Footing:
    """What is learnt about the columns before any view is."""

    kinds: np.ndarray  # of each input column
    columns: Columns
    filler: Filler
    mixing: np.ndarray  # (kept columns, channels); empty if each column is a channel

    @property
    def is_ready(self) -> np.ndarray:
        return ~np.isin(self.kinds, [SIGNAL, POSE])

    def frames(
        self, values: np.ndarray, settings: Settings, advance: Callable[[int], object] = int
    ) -> Frames:
        """Standardise and fill a chunk at a time, telling `advance` the frames done."""
        filled = np.zeros((len(values), len(self.columns.kept)), np.float32)
        missing = np.zeros(filled.shape, bool)
        jump, change = np.zeros((2, len(values)))
        for rows, wide, inner in chunks(len(values), CHUNK_FRAMES, MARGIN) if filled.size else []:
            chunk = self.columns.standardise(values[wide])
            whole = self.filler.fill(chunk, settings.fill_rounds)
            filled[rows], missing[rows] = whole[inner], np.isnan(chunk[inner])
            jump[rows], change[rows] = jumps(chunk)[inner], changes(whole)[inner]
            advance(rows.stop - rows.start)
        empty = np.c_[missing.all(axis=1) & bool(filled.size)]
        weights = np.exp(-depths(empty)[:, 0].clip(max=7 * FADE) / FADE)
        jumped, changed = strengths(jump, change)
        jumped *= settings.jump_weight
        cues = jumped + settings.change_weight * changed
        ready = values[:, self.is_ready].astype(np.float32)
        return Frames(filled, long_gaps(missing), ready, weights, cues, jumped)

    def channels(self, frames: Frames, signals_only: bool = False) -> np.ndarray:
        """A few series that carry the motion, with NaN in long gaps."""
        used = (self.kinds[self.columns.kept] == SIGNAL) | (not signals_only)
        if not (self.mixing.size and used.any()):
            return np.where(frames.lost, np.nan, frames.values)[:, used]
        mixed = frames.values @ (self.mixing * used[:, None])
        return np.where(frames.lost.all(axis=1, keepdims=True), np.nan, mixed)


def fit_footing(recordings: list[np.ndarray], kinds: np.ndarray, settings: Settings) -> Footing:
    """Learn the columns' scales and typical values from a bounded sample."""
    columns = fit_columns(recordings, np.isin(kinds, [SIGNAL, POSE]), settings.column_ratio)
    total = max(2048, SAMPLE_ENTRIES // 4 // len(kinds))
    filler = fit_filler(columns.standardise(sample(recordings, total, 128)))
    return Footing(kinds, columns, filler, np.zeros((0, 0), np.float32))
