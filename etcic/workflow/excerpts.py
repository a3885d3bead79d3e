"""How much of a study is fitted at once, and which part of a recording stands for the rest."""

from dataclasses import replace
from fractions import Fraction
from zlib import crc32

import numpy as np

from etcic.recording import USUAL_FPS, Recording

# A sample holds SAMPLE_VALUES. Of wide data it holds more, so as to have enough frames.
SAMPLE_VALUES, _WIDE_FRAMES, _WIDE_VALUES = 6 * 10**6, 10**5, 50 * 10**6
WHOLE_LOAD = 2  # samples; a study up to this size is fitted whole
_BLOCK = 32  # frames; excerpts are made of whole blocks
_FEWEST_FRAMES = 256  # of any recording, however many there are
_SECONDS = 60  # of an excerpt, if the share allows: it should hold whole bouts
_CONTEXT = 5  # seconds on each side of taught frames
_SCATTERED = 32  # excerpts, where their spread must be that of the whole recording


def load_of(recording: Recording) -> Fraction:
    """The share of a sample that the whole recording would take."""
    return Fraction(len(recording.values), _sample_frames(recording))


def excerpted(
    recording: Recording, known: np.ndarray | None, share: Fraction, is_scattered: bool
) -> tuple[Recording, np.ndarray | None]:
    """Evenly spaced stretches that take `share` of a sample, and all that was taught.

    `is_scattered` gives many short ones with no breaks between them, to be scaled as one.
    """
    n_frames = max(int(share * _sample_frames(recording)), _FEWEST_FRAMES)
    if n_frames >= len(recording.values):
        return recording, known
    fps = recording.fps or USUAL_FPS
    n_excerpts = _SCATTERED if is_scattered else int(n_frames / max(_SECONDS * fps, 1000))
    is_kept = _spaced(recording.values, n_frames, n_excerpts)
    if known is not None:
        from scipy.ndimage import maximum_filter1d

        is_kept |= maximum_filter1d(known != "", 2 * int(_CONTEXT * fps) + 1)
    frames = np.flatnonzero(is_kept)
    is_new = np.diff(np.searchsorted(recording.breaks, frames, "right")) > 0
    if not is_scattered:
        is_new |= np.diff(frames) > 1
    excerpts = replace(
        recording,
        values=recording.values[frames],
        breaks=np.flatnonzero(is_new) + 1,
        times=None,
        rows=None,
        ticks=None,
        numbers=None,
        set_aside={},
        verbatim={},
        locators={},
    )
    return excerpts, None if known is None else known[frames]


def _sample_frames(recording: Recording) -> int:
    width = len(recording.columns)
    return max(SAMPLE_VALUES // width, min(_WIDE_FRAMES, _WIDE_VALUES // width), 1)


def _spaced(values: np.ndarray, n_frames: int, n_excerpts: int) -> np.ndarray:
    """Which frames are in the excerpts. Blocks in which nothing was observed are passed over."""
    is_observed = np.isfinite(values).any(axis=1)
    is_used = np.logical_or.reduceat(is_observed, np.arange(0, len(values), _BLOCK))
    blocks, n_blocks = np.flatnonzero(is_used), n_frames // _BLOCK
    n_excerpts = min(max(n_excerpts, 1), n_blocks, len(blocks))
    length = n_blocks // n_excerpts
    # Recordings of one protocol must not all be cut at the same moment. The place follows from
    # the values, and so not from the files' order or names.
    marks = np.sort(values[is_observed.argmax() :: max(len(values) // 16, 1)], None)
    place = crc32(np.nan_to_num(marks).astype(np.float32).tobytes()) / 2**32
    is_used[:] = False
    for part in np.array_split(blocks, n_excerpts):
        start = max(min(round(place * len(part) - length / 2), len(part) - length), 0)
        is_used[part[start : start + length]] = True
    return np.repeat(is_used, _BLOCK)[: len(values)]
