"""Labelling frames with known states: the cheapest path, given a price for each switch."""

import numpy as np
from numba import njit

from etcic.plus.gaussians import Track, distances
from etcic.plus.sampling import shifted

FULL_JUMP = 0.35
MOST_DISCOUNT = 0.9  # the share of a switch's price that a full jump waives


def frame_costs(track: Track, moments: np.ndarray, price: float, ridge: float) -> np.ndarray:
    """(frames, states): each frame's cost in each state, in units of the price of a switch."""
    costs, constants = distances(track, moments, ridge)
    _in_prices(costs, constants, track.weights.astype(np.float32), price)
    return costs


def switch_prices(jumps: np.ndarray) -> np.ndarray:
    """The price of a switch into each frame, from 1 down. The first frame's is 0."""
    # Only the peak of a jump earns a discount: a spike has a jump on both its sides.
    peaks = (jumps >= shifted(jumps, -1)) & (jumps >= shifted(jumps, 1))
    return np.r_[0, 1 - MOST_DISCOUNT * (peaks * (jumps / FULL_JUMP).clip(max=1))[1:]]


@njit(cache=True)
def _in_prices(costs: np.ndarray, constants: np.ndarray, weights: np.ndarray, price: float) -> None:
    for t in range(len(costs)):
        least = np.inf
        for k in range(len(constants)):
            least = min(least, costs[t, k] / 2 + constants[k])
        for k in range(len(constants)):
            extra = costs[t, k] / 2 + constants[k] - least
            # No frame is worth more than half a switch, so none is a segment by itself.
            costs[t, k] = weights[t] * extra / (price + 2 * extra)


@njit(cache=True)
def cheapest_path(costs: np.ndarray, prices: np.ndarray) -> np.ndarray:
    """The labels of least total `costs` (frames, states); a switch into t costs `prices[t]`."""
    n_frames, n_states = costs.shape
    totals, stays = np.zeros(n_states), np.empty(costs.shape, np.bool_)
    labels, state = np.empty(n_frames, np.intp), 0
    for t in range(n_frames):
        labels[t], limit = state, totals[state] + prices[t]
        for k in range(n_states):
            stays[t, k] = totals[k] <= limit
            totals[k] = min(totals[k], limit) + costs[t, k]
        for k in range(n_states):
            if totals[k] < totals[state]:
                state = k
    for t in range(n_frames - 1, -1, -1):
        labels[t], state = state, state if stays[t, state] else labels[t]
    return labels


def shares_of(costs: np.ndarray, prices: np.ndarray, sharpness: float) -> np.ndarray:
    """The `memberships` if a switch at the full price costs `sharpness` nats."""
    return memberships(np.exp(-sharpness * costs), np.exp(-sharpness * prices))


@njit(cache=True)
def memberships(fits: np.ndarray, switches: np.ndarray) -> np.ndarray:
    """Each frame's share in each state over all paths, by the forward and backward passes.

    `fits` (frames, states) are likelihoods, and `switches` the weights of a switch into each frame.
    """
    n_frames, n_states = fits.shape
    shares, last = np.empty_like(fits), np.full(n_states, 1 / n_states)
    for t in range(n_frames):
        total = 0.0
        for k in range(n_states):
            last[k] = (last[k] * (1 - switches[t]) + switches[t]) * fits[t, k]
            total += last[k]
        for k in range(n_states):
            shares[t, k] = last[k] = last[k] / total
    last[:] = 1
    for t in range(n_frames - 1, -1, -1):
        mass = total = 0.0
        for k in range(n_states):
            mass += shares[t, k] * last[k]
            total += last[k] * fits[t, k]
        for k in range(n_states):
            shares[t, k] *= last[k] / mass
            last[k] = last[k] * fits[t, k] / total * (1 - switches[t]) + switches[t]
    return shares
