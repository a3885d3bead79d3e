"""The generated recordings behind fingerprints. Each is hard, so that a method's details matter."""

import numpy as np

N_STATES = 4


def cycles(rng: np.random.Generator) -> np.ndarray:
    """24 features: noisy cycles around poses, one returning, with scattered gaps."""
    states = np.repeat([0, 1, 2, 1, 3], rng.integers(20, 50, 5))
    return _scatter(_motion(states, 24, 0.4, 0.7, rng), 0.2, rng)


def long_gaps(rng: np.random.Generator) -> np.ndarray:
    """18 features in unlike units: points vanish for tens of frames, and so do whole frames."""
    states = np.repeat([0, 1, 2, 0, 3, 2], rng.integers(30, 80, 6))
    values = _motion(states, 18, 0.6, 0.5, rng) * np.geomspace(0.2, 5, 18)
    for point, start in zip(
        rng.integers(6, size=16), rng.integers(len(states), size=16), strict=True
    ):
        values[start : start + 50, 3 * point : 3 * point + 3] = np.nan
    values[100:112] = np.nan
    return values


def rhythm_changes(rng: np.random.Generator) -> np.ndarray:
    """Four channels at one level, whose states differ only in period and waveform.

    With fewer, MWEE-S's filter leaves ties that each build of LAPACK breaks in its own way.
    """
    states = np.repeat([0, 1, 2, 0, 3, 1], rng.integers(60, 130, 6))
    phase = np.cumsum(2 * np.pi / np.array([7, 11, 17, 11])[states])[:, None] + [0, 1, 2.5, 4.5]
    values = np.sin(phase) + 0.7 * (states == 3)[:, None] * np.sin(2 * phase)
    return _scatter(rng.normal(values, 0.25), 0.05, rng)


def splices(rng: np.random.Generator) -> np.ndarray:
    """30 features that drift smoothly, with a cut between clips of very uneven length."""
    lengths = rng.permutation([25, 50, 80, 130])
    clips = [rng.normal(0, 0.4, 30) + rng.normal(0, 0.2, (n, 30)).cumsum(axis=0) for n in lengths]
    return _scatter(rng.normal(np.concatenate(clips), 0.3), 0.1, rng)


def bouts(rng: np.random.Generator) -> np.ndarray:
    """Nine features: many short visits to each state, no two alike, with smooth changes."""
    lengths = rng.integers(12, 40, 20)
    states = np.repeat(rng.integers(1, N_STATES, 20).cumsum() % N_STATES, lengths)
    values = _motion(states, 9, 0.7, 0.4, rng) + np.repeat(rng.normal(0, 0.3, (20, 9)), lengths, 0)
    return _scatter((values[2:] + values[1:-1] + values[:-2]) / 3, 0.1, rng)


def _motion(
    states: np.ndarray, n_features: int, apart: float, noise: float, rng: np.random.Generator
) -> np.ndarray:
    phase = 2 * np.pi * np.arange(len(states)) / rng.uniform(8, 16, N_STATES)[states]
    pose, first, second = rng.normal(size=(3, N_STATES, n_features))[:, states]
    values = 3 + apart * pose + np.sin(phase)[:, None] * first + np.cos(phase)[:, None] * second
    return rng.normal(values, noise)


def _scatter(values: np.ndarray, rate: float, rng: np.random.Generator) -> np.ndarray:
    return np.where(rng.random(values.shape) < rate, np.nan, values)


PROBES = {make.__name__: make for make in (cycles, long_gaps, rhythm_changes, splices, bouts)}
