"""The time scale of a recording: from its frame rate, and from how its motion repeats."""

from typing import NamedTuple

import numpy as np
from scipy.fft import irfft, next_fast_len, rfft

from etcic.plus.settings import Settings
from etcic.recording import USUAL_FPS

LONGEST_CYCLE = 4  # seconds; what repeats more slowly is a round of actions
FASTEST_UNKNOWN = 250  # frames per second, where the rate is not given
MOVEMENT = 0.125  # seconds, about, for which a body keeps moving the same way


class Timing(NamedTuple):
    """Lengths in frames."""

    span: float
    cycle: int  # 0 if the motion has none
    bout: float | None  # if the user asked for one


def find_timing(
    poses: np.ndarray, fps: float | None, bout: float | None, settings: Settings
) -> Timing:
    """`bout` is in seconds."""
    correlation = _step_correlation(poses[: 2**16], int(LONGEST_CYCLE * (fps or FASTEST_UNKNOWN)))
    cycle = _cycle(correlation)
    if fps is None:
        persistence = 0 if cycle else np.argmax(correlation < 0.5)
        fps = float(np.clip(persistence / MOVEMENT, USUAL_FPS, FASTEST_UNKNOWN))
    span = max(settings.span * fps, cycle / 2, 2)
    if bout is None:
        return Timing(span, cycle, None)
    frames = max(bout * fps, 2)
    return Timing(min(span, max(frames / 2, 2)), 0, frames)


def _step_correlation(values: np.ndarray, longest: int) -> np.ndarray:
    """How alike the motion is to itself, at each lag up to `longest`."""
    steps = values[4:] - values[:-4]
    longest = min(longest, len(steps) // 4)
    if longest < 8 or steps.size == 0:
        return np.zeros(1)
    # Capping the steps keeps a few jumps there and back from passing for a cycle.
    sizes = np.linalg.norm(steps, axis=1, keepdims=True) + 1e-12
    steps *= np.minimum(np.quantile(sizes, 0.75) / sizes, 1)
    spectra = rfft((steps - steps.mean(axis=0)).T, next_fast_len(len(steps) + longest, real=True))
    correlation = irfft(np.square(np.abs(spectra)).sum(axis=0))[:longest]
    return correlation / (correlation[0] + 1e-30)


def _cycle(correlation: np.ndarray) -> int:
    """The first lag at which the motion clearly comes back; 0 if it never does."""
    again = correlation * (np.minimum.accumulate(correlation) < 0)
    if again.max() <= 0.15:
        return 0
    first = int(np.argmax(again > 0.7 * again.max()))
    return first + int(again[first : first + first // 2 + 1].argmax())
