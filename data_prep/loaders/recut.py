"""Harder data sets, edited from the HOG sets so that cutting time into equal blocks fails."""

from dataclasses import replace

import numpy as np

from data_prep import datasets
from data_prep.sequence import Dataset, Sequence

_SEAMLESS_SEQUENCES = 20
_SHORTEST_SHARE = 0.25
_SHORTEST_CLIP = 24
_FADE = 8


def seamless(source: str, seed: int) -> Dataset:
    """Twenty edits of the sequences of `source`, taken in turn.

    In each, the actions are shuffled, cropped to 25-100% of their length and cross-faded, so
    that lengths are uneven and no cut marks a boundary.
    """
    originals = datasets.load(source)
    turns = [divmod(index, len(originals)) for index in range(_SEAMLESS_SEQUENCES)]
    names = [f"{originals.names[original]}_edit{lap + 1}" for lap, original in turns]

    def build(index: int) -> Sequence:
        original = originals[turns[index][1]]
        clips = _uneven_clips(original, np.random.default_rng([seed, index]))
        values, frames = _cross_fade(original.values, clips)
        return replace(original, name=names[index], values=values, labels=original.labels[frames])

    return Dataset(names, build, [original + 1 for _, original in turns])


def repeats(subjects: list[int], seed: int) -> Dataset:
    """Both MAD takes of each subject, their clips shuffled: every action comes back once."""
    mad = datasets.load("mad")
    names = [f"sb{subject}" for subject in subjects]

    def build(index: int) -> Sequence:
        subject = subjects[index]
        takes = [mad[mad.names.index(f"sb{subject}seq0{take}_feature")] for take in (1, 2)]
        actions = np.tile(np.arange(takes[0].n_clusters), 2)
        clips = [take.values[take.labels == k] for take in takes for k in range(take.n_clusters)]
        order = _order_without_twins(actions, np.random.default_rng([seed, subject]))
        values = np.concatenate([clips[clip] for clip in order])
        labels = np.repeat(actions[order], [len(clips[clip]) for clip in order])
        return replace(takes[0], name=names[index], values=values, labels=labels, number=subject)

    return Dataset(names, build, list(subjects))


def _uneven_clips(sequence: Sequence, rng: np.random.Generator) -> list[np.ndarray]:
    """The frame numbers of a random stretch of each action, in random order."""
    shares = rng.permutation(np.geomspace(_SHORTEST_SHARE, 1, sequence.n_clusters))
    clips = []
    for action in rng.permutation(sequence.n_clusters):
        frames = np.flatnonzero(sequence.labels == action)
        length = min(max(int(shares[action] * len(frames)), _SHORTEST_CLIP), len(frames))
        start = rng.integers(len(frames) - length, endpoint=True)
        clips.append(frames[start : start + length])
    return clips


def _cross_fade(values: np.ndarray, clips: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """Overlap the clips' ends. Returns the blend, and the frame that weighs most in each row."""
    length = sum(map(len, clips)) - _FADE * (len(clips) - 1)
    blend = np.zeros((length, values.shape[1]))
    strongest = np.zeros(length, int)
    start = 0
    for clip in clips:
        weight = np.ones(len(clip))
        if start:
            weight[:_FADE] = np.linspace(0, 1, _FADE + 2)[1:-1]
        span = slice(start, start + len(clip))
        blend[span] = (1 - weight[:, None]) * blend[span] + weight[:, None] * values[clip]
        strongest[span] = np.where(weight > 0.5, clip, strongest[span])
        start += len(clip) - _FADE
    return blend, strongest


def _order_without_twins(actions: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A random order in which no action directly follows itself."""
    while True:
        order = rng.permutation(len(actions))
        if np.diff(actions[order]).all():
            return order
