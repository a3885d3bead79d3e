"""Generated recordings of a body, as markers and as a skeleton."""

import numpy as np

from docs.images.walker import walker
from tests.io.samples import bvh


def markers(plan, seed=0, lost=0.2):
    """A table of 14 points in metres with z up, at 30 Hz, and each frame's action."""
    table = walker(plan, seed, lost=lost)
    return table.iloc[:, 1:-1], table.action.to_numpy()


def skeleton(actions, seed=0):
    """A BVH file's text: for 90 frames each, a leg that swings (0), kicks (1) or is raised (2)."""
    action = np.repeat(actions, 90)
    time = np.arange(len(action))
    values = np.random.default_rng(seed).normal(scale=0.5, size=(len(action), 9))
    values[:, 0] += 2 * np.cumsum(action == 0)
    values[:, 5] += time / 4
    values[:, 7] += np.choose(action, [30 * np.sin(time / 4), 40 + 20 * np.sin(time / 2), -50])
    values[:, 6] += 25 * (action == 2)
    return bvh(values)
