"""A fitted model: one view of the frames, a Gaussian per state, and the price of a switch."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from etcic.gaps import smooth
from etcic.labels import boundaries, renumbered
from etcic.plus.frames import CHUNK_FRAMES, Footing, Frames
from etcic.plus.gaussians import Track, distances, gain, shared_moments, state_moments
from etcic.plus.pose import Pose
from etcic.plus.rhythm import Rhythm, stride_of
from etcic.plus.sampling import chunks
from etcic.plus.settings import Settings
from etcic.plus.shapes import Shapes, ShapesAndRhythm
from etcic.plus.summaries import group_means
from etcic.plus.viterbi import cheapest_path, frame_costs, shares_of, switch_prices

View = Pose | Rhythm | Shapes | ShapesAndRhythm
LASTING = 3  # spans over which a misfit is averaged before it counts
SHARPNESS = 6  # nats for a switch; neighbouring frames are no independent witnesses
LONG_BOUT = 400  # spans; longer bouts do not make a switch any dearer


@dataclass(frozen=True)
class States:
    """A Gaussian per state."""

    moments: np.ndarray  # (states, 1 + d, 1 + d)
    price: float
    misfits: np.ndarray  # (states,) the mean over each state's own frames
    supports: np.ndarray  # (states,) from 0 to 1: how far look-alikes bear each out

    def label(
        self, track: Track, prices: np.ndarray, ridge: float, known: np.ndarray | None = None
    ) -> np.ndarray:
        costs = frame_costs(track, self.moments, self.price, ridge)
        return cheapest_path(obey(costs, known), prices)

    def joined(self, other: "States", price: float) -> "States":
        moments, misfits = np.r_[self.moments, other.moments], np.r_[self.misfits, other.misfits]
        return States(moments, price, misfits, np.r_[self.supports, other.supports])

    def only(self, order: np.ndarray) -> "States":
        return States(self.moments[order], self.price, self.misfits[order], self.supports[order])


def fit_states(
    track: Track, labels: np.ndarray, price: float | None, span: float, settings: Settings
) -> States:
    """The states that `labels` describe. With no `price`, a share of a segment's mean gain."""
    moments = state_moments(track, labels)
    n_segments = len(boundaries(labels)) + 1 + len(labels) / (LONG_BOUT * span)
    price = price or settings.switch_share * gain(moments, settings.ridge) / n_segments
    labels = renumbered(labels)
    misfit = _misfit(track, moments, labels, settings.ridge)
    means = group_means(np.c_[misfit * track.weights, track.weights], labels)
    return States(moments, float(price), means[:, 0] / means[:, 1], np.zeros(len(means)))


def shared_states(track: Track, shares: np.ndarray, price: float, settings: Settings) -> States:
    """The taught states, in which the frames have these `shares` (frames, states)."""
    moments, shares = shared_moments(track, shares), shares * track.weights[:, None]
    squares = distances(track, moments, settings.ridge)[0]
    misfits = (shares * (squares + _off_view(track, settings.ridge)[:, None])).sum(axis=0)
    return States(moments, float(price), misfits / shares.sum(axis=0), np.ones(len(moments)))


def obey(costs: np.ndarray, known: np.ndarray | None) -> np.ndarray:
    """Make any state but the `known` one dearer than two switches, in place. -1 is unknown."""
    if known is not None:
        costs[known >= 0] = 3 * (known[known >= 0, None] != np.arange(costs.shape[1]))
    return costs


def _off_view(track: Track, ridge: float) -> np.ndarray:
    return track.strays.clip(0) / ridge


@dataclass(frozen=True)
class Model:
    """All that labelling a new recording needs. `span` is in frames."""

    settings: Settings
    span: float
    footing: Footing
    view: View
    states: States

    def track(self, frames: Frames) -> Track:
        """The recording in the model's view, a chunk at a time."""
        stride = stride_of(self.span)
        margin = stride * round(16 * self.span / stride)
        pieces = chunks(len(frames.values), stride * CHUNK_FRAMES * 2, margin)
        return Track.joined(
            [
                self.view.track(frames.part(wide), self.footing, self.settings).subset(inner)
                for _, wide, inner in pieces
            ]
        )

    def label(self, frames: Frames, track: Track, known: np.ndarray | None = None) -> np.ndarray:
        return self.states.label(track, prices_in(self.view, frames), self.settings.ridge, known)

    def novelty(self, track: Track, labels: np.ndarray) -> np.ndarray:
        """How unlike its state each frame's surroundings are; from 1 on, it is another action."""
        misfit = _misfit(track, self.states.moments, labels, self.settings.ridge)
        usual = self.states.misfits + 1  # a state with no spread at all tolerates some
        logs = np.log1p(misfit / usual[labels]) * track.weights
        lasting = smooth(np.c_[logs, track.weights], LASTING * self.span)
        return np.expm1(lasting[:, 0] / lasting[:, 1].clip(0.1)) / self.settings.novelty

    def assess(self, frames: Frames, known: np.ndarray | None = None) -> "Assessment":
        """Label a recording, and say how sure that is."""
        track = self.track(frames)
        costs = frame_costs(track, self.states.moments, self.states.price, self.settings.ridge)
        prices = prices_in(self.view, frames)
        labels = cheapest_path(obey(costs, known), prices)
        novelty = self.novelty(track, labels)
        familiarity = 1 / (1 + (2 * novelty - 1).clip(0, 1e6) ** 2)
        shares = _evened(shares_of(costs, prices, SHARPNESS), track.weights**0.25 * familiarity)
        # Summed over all paths, a frame's likeliest state need not lie on the best one.
        np.put_along_axis(shares, labels[:, None], shares.max(axis=1, keepdims=True) + 1e-6, axis=1)
        shares /= shares.sum(axis=1, keepdims=True)
        support = 1 - self.settings.doubt * (1 - self.states.supports[labels])
        confidence = shares.max(axis=1) * support * familiarity
        return Assessment(labels, _evened(shares, support), confidence, novelty > 1)


class Assessment(NamedTuple):
    """A row per frame."""

    labels: np.ndarray
    probabilities: np.ndarray  # (frames, states), largest at the label
    confidence: np.ndarray  # the label's probability, less doubt about its state
    is_novel: np.ndarray  # whether the frame's surroundings are unlike every state


def prices_in(view: View, frames: Frames) -> np.ndarray:
    """The price of a switch into each frame. Only the pose view is sharp enough to heed jumps."""
    return switch_prices(frames.jumps * isinstance(view, Pose))


def _evened(shares: np.ndarray, trust: np.ndarray) -> np.ndarray:
    """Each frame's `shares`, which become equal as its `trust` falls to 0."""
    return trust[:, None] * shares + (1 - trust[:, None]) / shares.shape[1]


def _misfit(track: Track, moments: np.ndarray, labels: np.ndarray, ridge: float) -> np.ndarray:
    """Each frame's squared distance from its state, inside the view and off it."""
    squares = distances(track, moments, ridge)[0][np.arange(len(labels)), labels]
    return squares + _off_view(track, ridge)
