"""States from a few labelled bouts, refined on the frames that have no label."""

from dataclasses import replace

import numpy as np
from scipy.linalg import eigh

from etcic.labels import segments
from etcic.plus.frames import Footing, Frames
from etcic.plus.gaussians import Track, shared_moments
from etcic.plus.rhythm import Rhythm, describe, stride_of, trend
from etcic.plus.settings import Settings
from etcic.plus.states import Model, obey, shared_states
from etcic.plus.viterbi import frame_costs, shares_of

ROUNDS = 2  # of learning from the other frames; more drift from the names to natural clusters
SHARPNESS = 4  # nats for a switch, when those frames are shared out
LONG_LESSON = 10  # spans; longer lessons do not make a switch any dearer


def teach(
    parts: list[Frames],
    lessons: np.ndarray,
    footing: Footing,
    rhythm: Rhythm,
    bout: float | None,
    settings: Settings,
) -> Model:
    """A state for each number in `lessons`, which has one for each frame of `parts`, or -1.

    The view is turned to the directions that tell the states apart. `bout` is in frames.
    """
    span, stride = rhythm.span, stride_of(rhythm.span)
    steps = [rhythm.expected(describe(part, footing, span), settings) for part in parts]
    rows = np.concatenate([np.c_[filled, trend(filled)] for filled, _ in steps])
    weights = np.concatenate([weights for _, weights in steps])
    firsts = np.cumsum([0, *(len(filled) for filled, _ in steps[:-1])])
    # Every frame counts for a step, so that the briefest lesson is heard.
    own_steps = (np.arange(len(part.values)) // stride for part in parts)
    nearest = np.concatenate([*map(np.add, firsts, own_steps)])
    taught = np.zeros((len(rows), lessons.max() + 1))
    np.add.at(taught, (nearest[lessons >= 0], lessons[lessons >= 0]), 1)
    known = np.where(taught.any(axis=1), taught.argmax(axis=1), -1)

    length = min((bout or _usual_length(lessons, span)) / span, LONG_LESSON)
    price = settings.lesson_price * span * length**3
    prices = 1.0 - np.isin(np.arange(len(rows)), firsts)
    shares = taught = taught / taught.sum(axis=0)
    for remaining in range(ROUNDS, -1, -1):
        axes = _telling_axes(rows, shares * weights[:, None], settings)
        track = Track.of(rows @ axes, weights, 0 * weights)
        if remaining:
            moments = shared_moments(track, shares)
            costs = frame_costs(track, moments, price / stride, settings.ridge)
            likely = shares_of(obey(costs, known), prices, SHARPNESS) ** 4
            # The sure frames count most, and all of them half as much as the lessons.
            shares = 2 * taught + likely / likely.sum(axis=0).clip(1)
    view = replace(rhythm, axes=axes[: len(axes) // 2], trends=axes[len(axes) // 2 :])
    track = Track.joined([view.coarse(*each) for each in steps])
    return Model(settings, span, footing, view, shared_states(track, shares, price, settings))


def _usual_length(lessons: np.ndarray, span: float) -> float:
    """Brief lessons show that actions are brief, but a mere click on a frame shows nothing."""
    starts, ends, states = segments(lessons).T
    lengths = (ends - starts)[(states >= 0) & (ends - starts > span / 3)]
    return float(lengths.mean()) if len(lengths) else LONG_LESSON * span / 2


def _telling_axes(rows: np.ndarray, shares: np.ndarray, settings: Settings) -> np.ndarray:
    """Fisher's discriminants, scaled so that a state is twice as thick as the ridge."""
    if rows.size == 0:
        return np.zeros((0, 0), np.float32)
    shares = (shares / shares.sum()).astype(np.float32)
    sizes = shares.sum(axis=0)
    means = shares.T @ rows / sizes[:, None]
    within = ((rows.T * shares.sum(axis=1)) @ rows - (means.T * sizes) @ means).astype(float)
    usual = np.square(rows[:, : rows.shape[1] // 2]).mean() + 1e-9
    within += settings.ridge * usual * np.eye(len(within))
    means -= means.mean(axis=0)
    axes = eigh(means.T @ means, within)[1][:, 1 - len(means) :]
    return (axes * np.sqrt(settings.ridge * 2)).astype(np.float32)
