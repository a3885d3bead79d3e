"""How sure each frame's label is."""

import numpy as np

from etcic.labels import segments


def margins(costs: np.ndarray, prices: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """(frames, states): the extra cost of giving each frame each state, without adding a segment.

    Either the frame's whole segment takes that state, or a neighbour in that state grows over it.
    `prices` are those of a switch into each frame.
    """
    result = costs - np.take_along_axis(costs, labels[:, None], axis=1)
    for start, end, _ in segments(labels):
        extra = result[start:end]
        grown = []
        if start > 0:  # a moved boundary also loses the discount of its cue
            state = labels[start - 1]
            grown.append((state, extra[:, state].cumsum() + 1 - prices[start]))
        if end < len(labels):
            state = labels[end]
            grown.append((state, extra[::-1, state].cumsum()[::-1] + 1 - prices[end]))
        extra[:] = extra.sum(axis=0)
        for state, cost in grown:
            extra[:, state] = np.minimum(extra[:, state], cost)
    return result


def probabilities(
    margins: np.ndarray, labels: np.ndarray, trust: np.ndarray, doubt: float
) -> np.ndarray:
    """State probabilities, largest at `labels`; they tend to be equal as `trust` falls to 0.

    Neighbouring frames are no independent witnesses, so the odds fall slowly with the margin.
    """
    odds = (1 + margins.clip(1e-3) / doubt) ** -trust[:, None].clip(1e-3)
    np.put_along_axis(odds, labels[:, None], 1, axis=1)
    return odds / odds.sum(axis=1, keepdims=True)
