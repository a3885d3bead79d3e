"""The shape view: windows of the channels' slopes, at several widths.

It tells apart actions that have the same level and vigour, down to one channel.
"""

from dataclasses import dataclass

import numpy as np

from etcic.gaps import smooth
from etcic.plus.frames import Footing, Frames
from etcic.plus.gaussians import Track
from etcic.plus.lookalikes import Links, link, moments
from etcic.plus.rhythm import Rhythm
from etcic.plus.sampling import shifted, spread
from etcic.plus.settings import Settings
from etcic.plus.summaries import group_means, nearest, prototypes, row_squares

FEW_CHANNELS = 8  # from so many on, a window holds more, so fewer widths and taps will do
LEAST_WINDOWS = 12  # of a width, end to end, for it to be used
N_MOMENTS = 3000  # that are linked, at each width
N_WORDS = 256
N_LESSONS = 8000  # windows from which the words are learnt


@dataclass(frozen=True)
class Shapes:
    """A vocabulary of prototype windows. A frame's point is the states that its words suggest."""

    widths: np.ndarray  # (words,) in frames
    words: np.ndarray  # (words, taps x channels)
    votes: np.ndarray  # (words, states)

    def track(self, frames: Frames, footing: Footing, settings: Settings) -> Track:
        channels = footing.channels(frames)
        votes, strays = np.zeros((len(channels), self.votes.shape[1])), np.zeros(len(channels))
        for width in np.unique(self.widths):
            rows = np.nan_to_num(windows(channels, np.arange(len(channels)), width))
            own = np.flatnonzero(self.widths == width)
            said = own[nearest(rows, self.words[own])]
            votes += self.votes[said]
            usual = row_squares(self.words[own]).mean().clip(1e-12)
            strays += row_squares(rows - self.words[said]) / usual
        return Track.of(votes, frames.weights, strays)


@dataclass(frozen=True)
class ShapesAndRhythm:
    """Both views side by side: words tell states apart, and the rhythm places their boundaries."""

    shapes: Shapes
    rhythm: Rhythm

    def track(self, frames: Frames, footing: Footing, settings: Settings) -> Track:
        one, other = (view.track(frames, footing, settings) for view in (self.shapes, self.rhythm))
        points = np.c_[one.points[:, 1:], other.points[:, 1:]]
        return Track.of(points, other.weights, one.strays + other.strays)


def windows(channels: np.ndarray, centres: np.ndarray, width: float) -> np.ndarray:
    """(centres, taps x channels): the slopes in a window of `width` frames around each centre."""
    taps = 16 if channels.shape[1] < FEW_CHANNELS else 4
    step = max(round(width / taps), 1)
    level = smooth(channels, 0.7 * step)
    slopes = shifted(level, (step + 1) // 2) - shifted(level, -((step + 1) // 2))
    offsets = np.arange(-taps // 2, taps // 2) * step + step // 2
    # A narrow window repeats its taps, so that the words of all widths have one length.
    offsets = offsets if width >= taps else np.linspace(-width / 2, width / 2, taps).astype(int)
    return slopes.take(centres[:, None] + offsets, axis=0, mode="clip").reshape(len(centres), -1)


def shape_links(
    channels: np.ndarray, weights: np.ndarray, firsts: np.ndarray, span: float, thinning: int
) -> Links:
    """Links between windows of every width."""
    # Wide windows change slowly, and wide data hold more in each.
    frames = moments(weights, min(N_MOMENTS, len(channels) // (1 + channels.shape[1] // 16)))
    if not (channels.size and len(frames)):
        return Links.joined([])
    n_asking = max(min(len(channels) // 4, N_MOMENTS // thinning), N_MOMENTS // 3)
    widths = _widths(channels, span)
    return Links.joined(
        [link(windows(channels, frames, w), frames, w, firsts, n_asking) for w in widths]
    )


def fit_shapes(channels: np.ndarray, labels: np.ndarray, span: float) -> Shapes:
    """Learn words, and the votes for each state whose sums best tell the `labels`."""
    frames = spread(len(channels) - 1, N_LESSONS)
    widths, words, sayings = [], [], []
    for width in _widths(channels, span):
        rows = np.nan_to_num(windows(channels, frames, width))
        typical = group_means(rows, prototypes(rows, N_WORDS))
        kept, said = np.unique(nearest(rows, typical), return_inverse=True)
        widths.append(np.full(len(kept), width))
        words.append(typical[kept])
        sayings.append(said)
    states = np.eye(labels.max() + 1, dtype=np.float32)[labels[frames]]
    untold = 2 * (states - states.mean(axis=0)) / states.std(axis=0).clip(0.1)
    votes = [np.zeros((len(each), states.shape[1]), np.float32) for each in words]
    for own, said in [*zip(votes, sayings, strict=True)] * 4:  # least squares, a width at a time
        own += (step := group_means(untold, said))
        untold -= step[said]
    return Shapes(*map(np.concatenate, (widths, words, votes)))


def _widths(channels: np.ndarray, span: float) -> np.ndarray:
    n_frames, n_channels = channels.shape
    widths = span * np.array([0.5, 1, 2, 4, 8] if n_channels < FEW_CHANNELS else [0.5, 1.4, 4])
    return widths[: max(np.count_nonzero(LEAST_WINDOWS * widths < n_frames), 1)]
