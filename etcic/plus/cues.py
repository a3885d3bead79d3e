"""Local evidence for a boundary. Entry t of a cue is about the step from frame t - 1 to t.

Both cues average a logarithm over the columns, so they answer to many columns changing together
and not to one changing a lot.
"""

import numpy as np

from etcic.plus.sampling import shifted

WINDOW = 7  # frames on each side of a change
BASELINE = np.hanning(101)  # the frames over which the change cue's usual level is taken


def jumps(values: np.ndarray) -> np.ndarray:
    """How much larger each column's step is than its steps just before and after.

    Steps join consecutive observations of `values` (frames, columns), so nothing is filled in. A
    step over a gap speaks for every frame in it, with less weight.
    """
    n_frames = len(values)
    by_column = np.ascontiguousarray(values.T)
    observed = ~np.isnan(by_column)
    times = np.broadcast_to(np.arange(n_frames, dtype=np.int32), observed.shape)[observed]
    if len(times) < 4:
        return np.zeros(n_frames)
    lengths = np.diff(times)
    within = lengths > 0
    within[np.cumsum(observed.sum(axis=1))[:-1].clip(1, len(lengths)) - 1] = False
    inverse = within / np.maximum(lengths, 1).astype(np.float32)
    energy = np.square(np.diff(by_column[observed])) * inverse
    energy = np.log(energy + _floor(energy[within], 0.3))
    weights = inverse[1:-1] * (within[:-2] & within[2:])
    contrast = (energy[1:-1] - (energy[:-2] + energy[2:]) / 2) * weights
    times = times.astype(np.intp)
    starts, ends = times[1:-2], times[2:-1]

    def over_frames(amounts: np.ndarray) -> np.ndarray:
        amounts = amounts.astype(float)
        change = np.bincount(starts, amounts, n_frames) - np.bincount(ends, amounts, n_frames)
        return np.r_[0, np.cumsum(change)[:-1]]

    cue = over_frames(contrast) / np.sqrt(np.abs(over_frames(weights**2)) + 1e-6)
    # Among sparse observations fast motion makes a broad hump; only a cusp is a jump.
    reach = round(0.6 * (len(times) / (np.count_nonzero(lengths == 1) + 1) - 1))
    return cue - np.maximum(shifted(cue, reach), shifted(cue, -reach)) if reach > 0 else cue


def changes(filled: np.ndarray) -> np.ndarray:
    """How far each column's mean moves between adjacent windows, against its spread in them."""
    padded = np.pad(filled, ((WINDOW, WINDOW - 1), (0, 0)), mode="symmetric")
    windows = [padded[i : i + len(filled) + WINDOW] for i in range(WINDOW)]
    means = sum(windows[1:], windows[0]) / np.float32(WINDOW)
    squares = np.zeros_like(means)
    for window in windows:
        deviation = window - means
        squares += np.square(deviation, out=deviation)
    noise = squares[WINDOW:] + squares[:-WINDOW] + _floor(squares, 0.02)
    cue = np.log(1 + WINDOW * np.square(means[WINDOW:] - means[:-WINDOW]) / noise).mean(axis=1)
    if len(cue) < 2:
        return np.zeros(len(cue))
    around = np.pad(cue[1:], len(BASELINE) // 2, mode="symmetric")
    return np.r_[0, cue[1:] - np.convolve(around, BASELINE / BASELINE.sum(), "valid")]


def strengths(jump: np.ndarray, change: np.ndarray) -> np.ndarray:
    """(2, frames): both cues from 0 to about 1, by how far they stand out in their recording."""
    # Independent columns alone give the jump cue a spread of 2 to 3; smooth motion gives it less,
    # and must not make its small jerks look like cuts.
    jumped = np.interp(_standard_scores(jump, least_spread=3), [1, 5.5, 1e4], [0, 1, 1.1])
    # The slight outer slopes break ties, which would otherwise favour one direction of time.
    changed = np.interp(_standard_scores(change, 1e-3), [-1e4, 0, 6, 1e4], [-0.1, 0, 1, 1.1])
    both = np.array([jumped, changed])
    both[:, :3] = both[:, -2:] = 0  # the cues need frames on both sides
    return both


def _standard_scores(cue: np.ndarray, least_spread: float) -> np.ndarray:
    """The cue in robust standard deviations above its usual level."""
    live = cue[np.abs(cue) > 1e-4]  # frozen or empty stretches say nothing about the usual level
    if len(live) < 20:
        return np.zeros(len(cue))
    centre = np.median(live)
    return (cue - centre) / max(1.48 * np.median(np.abs(live - centre)), least_spread)


def _floor(energies: np.ndarray, share: float) -> np.float32:
    """A share of the typical energy, below which differences are not trusted."""
    # The mean fourth root is nearly as robust as the median, and needs no sort.
    typical = np.sqrt(np.sqrt(energies)).sum() / max(energies.size, 1)
    return np.float32(share * typical**4 + 1e-10)
