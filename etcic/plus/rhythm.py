"""The rhythm view: level, vigour and asymmetry of each channel over about half a second."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from scipy.linalg import eigh

from etcic.gaps import smooth
from etcic.plus.filling import Filler, fit_filler
from etcic.plus.frames import Footing, Frames
from etcic.plus.gaussians import Track
from etcic.plus.sampling import shifted
from etcic.plus.settings import Settings
from etcic.plus.summaries import group_means, row_squares

STEPS_PER_SPAN = 6  # descriptions change slowly, so only so many are kept
N_GROUPS = 6  # per channel: its level, its power in three bands, and two skews
SPANS_PER_DIMENSION = 3
QUIET = 0.02  # of a channel's spread: less vigour than this is stillness


@dataclass(frozen=True)
class Rhythm:
    """A projection of the descriptions that plays down how recordings differ as wholes."""

    span: float  # frames
    centre: np.ndarray  # (descriptions,)
    scales: np.ndarray
    filler: Filler
    axes: np.ndarray  # (descriptions, dimensions)
    trends: np.ndarray  # the same for how the descriptions are changing; empty if that is unused

    def track(self, frames: Frames, footing: Footing, settings: Settings) -> Track:
        return self.project(describe(frames, footing, self.span), frames, settings)

    def project(self, described: np.ndarray, frames: Frames, settings: Settings) -> Track:
        coarse = self.coarse(*self.expected(described, settings))
        steps = np.rint(np.arange(len(frames.values)) / stride_of(self.span)).astype(np.intp)
        track = coarse.subset(steps.clip(max=len(described) - 1))
        return track._replace(weights=np.minimum(track.weights, frames.weights))

    def expected(self, described: np.ndarray, settings: Settings) -> tuple[np.ndarray, np.ndarray]:
        """The descriptions, scaled and without gaps, and the weight of each step."""
        scaled = (described - self.centre) / self.scales
        seen = 1 - np.isnan(scaled).sum(axis=1) / max(scaled.shape[1], 1)
        return _expected(scaled, self.filler, settings), (3 * seen).clip(1e-3, 1)

    def coarse(self, filled: np.ndarray, weights: np.ndarray) -> Track:
        """A row for each step."""
        points = filled @ self.axes + (trend(filled @ self.trends) if self.trends.size else 0)
        strays = row_squares(filled) - row_squares(filled @ np.linalg.qr(self.axes)[0])
        return Track.of(points, weights, strays)


def trend(steps: np.ndarray) -> np.ndarray:
    """The change over a span, weighted to vary about as much as a level does."""
    return 2 * (shifted(steps, STEPS_PER_SPAN // 2) - shifted(steps, -STEPS_PER_SPAN // 2))


def stride_of(span: float) -> int:
    return max(round(span / STEPS_PER_SPAN), 1)


def describe(frames: Frames, footing: Footing, span: float) -> np.ndarray:
    """(steps, descriptions), in units that mean the same in any data; NaN near a long gap."""
    stride = stride_of(span)

    def mean(values: np.ndarray, width: float = 1.2 * span, enough: float = 0.9) -> np.ndarray:
        return smooth(smooth(values, stride, enough)[::stride], width / stride, enough)

    signals = footing.channels(frames, signals_only=True)
    widths = np.maximum([span / 9, span / 3, span], [3, 5, 7])
    blurred = [signals, *(smooth(signals, width) for width in widths)]
    bands = [finer - coarser for finer, coarser in pairwise(blurred)]
    slope = (shifted(bands[1], 1) - shifted(bands[1], -1)) * np.float32(widths[0] / 3)
    sizes = [np.sqrt(mean(band * band).clip(0)) + np.float32(QUIET) for band in (*bands, slope)]
    skews = [mean(b * b * b) / size**3 for b, size in ((bands[1], sizes[1]), (slope, sizes[3]))]
    # Part of a cycle misstates a signal, but a ready description needs only a few frames.
    ready = mean(frames.ready, span / 2, enough=0.3)
    return np.hstack([mean(signals), *map(np.log, sizes[:3]), *skews, ready])


def fit_rhythm(
    excerpts: list[Frames], owners: list[int], footing: Footing, span: float, settings: Settings
) -> tuple[Rhythm, Track]:
    """Learn the view from `excerpts` of the recordings `owners`, and give their track."""
    described = [describe(frames, footing, span) for frames in excerpts]
    rows = np.concatenate(described)
    counts = np.isfinite(rows).sum(axis=0, dtype=np.float32).clip(1)
    centre = np.nansum(rows, axis=0) / counts
    rows -= centre
    spreads = np.sqrt(np.nansum(rows**2, axis=0) / counts + settings.least_spread**2)
    kinds = np.unique(footing.kinds[footing.is_ready], return_inverse=True)[1]
    groups = np.r_[
        np.arange(N_GROUPS).repeat((len(centre) - len(kinds)) // N_GROUPS), N_GROUPS + kinds
    ]
    sizes = np.bincount(groups)
    # Each group of descriptions weighs the same, however many it has.
    shares = 1 / sizes[groups]
    # A short recording holds too few independent descriptions to fit many dimensions to.
    n_dimensions = int(
        np.clip(len(rows) * stride_of(span) / span / SPANS_PER_DIMENSION, 2, settings.dimensions)
    )
    shares *= min(n_dimensions, len(centre)) / (shares.sum() or 1)
    scales = (spreads / np.sqrt(shares)).astype(np.float32)
    rows /= scales
    # A description says little of the one two spans on, however smooth it looks.
    filler = replace(fit_filler(rows), rates=np.full_like(scales, 1 / (2 * STEPS_PER_SPAN)))
    recordings = np.repeat(owners, [len(each) for each in described])
    axes = _shared_axes(_expected(rows, filler, settings), recordings, n_dimensions, settings)
    rhythm = Rhythm(span, centre, scales, filler, axes, axes[:0])
    tracks = [rhythm.project(*pair, settings) for pair in zip(described, excerpts, strict=True)]
    return rhythm, Track.joined(tracks)


def _expected(scaled: np.ndarray, filler: Filler, settings: Settings) -> np.ndarray:
    rounds = min(settings.fill_rounds, 1)  # a second would forget what lay around the gap
    return filler.fill(scaled, rounds) if np.isnan(scaled).any() else scaled


def _shared_axes(
    rows: np.ndarray, recordings: np.ndarray, count: int, settings: Settings
) -> np.ndarray:
    """The directions of most variance, shrunk where it lies between recordings."""
    if rows.size == 0:
        return np.zeros((0, 0), np.float32)
    total = (rows.T @ rows).astype(float) / len(rows)
    means = group_means(rows, recordings) * np.sqrt(np.bincount(recordings) / len(rows))[:, None]
    between = settings.recording_penalty * means.T @ means
    strongest = max(len(total) - count, 0), len(total) - 1
    metric = between + np.eye(len(total)) if recordings[-1] > recordings[0] else None
    axes = eigh(total, metric, subset_by_index=strongest)[1]
    kept = np.einsum("ij,ij", axes, total @ axes)
    return (axes * np.sqrt(np.trace(total) / (kept + 1e-9))).astype(np.float32)
