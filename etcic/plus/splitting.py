"""Proposals for many bouts: split one state at a time, and label every frame anew."""

from collections.abc import Iterator

import numpy as np

from etcic.gaps import smooth
from etcic.labels import renumbered
from etcic.plus.gaussians import Track, shared_moments, state_moments
from etcic.plus.summaries import group_means
from etcic.plus.viterbi import cheapest_path, frame_costs, shares_of

ROUNDS = 6
CENTRING = 0.9  # not all: each recording may hold a single action
SHARPEST = 20  # nats for a switch; beyond it, shares are labels anyway


class Splitter:
    """States of a `track` whose rows lie in the given `recordings`, with switch `prices`.

    Given a `bout`, in rows, the price of a switch is adjusted until bouts are that long.
    `sharpness` is the log odds against a switch when rows are shared out among states.
    """

    def __init__(
        self,
        track: Track,
        recordings: np.ndarray,
        prices: np.ndarray,
        bout: float | None,
        sharpness: float,
        ridge: float,
    ) -> None:
        self.track, self.recordings, self.prices = track, recordings, prices
        self.bout, self.sharpness, self.ridge = bout, min(sharpness, SHARPEST), ridge

    def ladder(self, price: float, width: float, fewest: int) -> Iterator[tuple[np.ndarray, float]]:
        """Labels with ever more states, each with its price.

        States are split by how their rows differ over `width` of them.
        """
        slow = smooth(self.track.points[:, 1:], width)
        labels = np.zeros(len(slow), np.intp)
        while True:
            n_states = labels.max() + 1
            splits = [self._split(slow, np.flatnonzero(labels == k)) for k in range(n_states)]
            splits = sorted((s for s in splits if s[0] > 0), key=lambda s: -s[0])
            if not splits:
                return
            # Far from the number asked for, one at a time would take long and gain nothing.
            count = max(min(n_states // 4, fewest - n_states), 1)
            labels = labels.copy()
            for new, (_, rows) in enumerate(splits[:count], n_states):
                labels[rows] = new
            labels, price = self._settle(renumbered(labels), price)
            yield labels, price

    def _settle(self, labels: np.ndarray, price: float) -> tuple[np.ndarray, float]:
        """Fit and share out the rows in turn, but never at the cost of a state.

        With shares in place of labels, a slight change of the data changes the result slightly.
        """
        moments = state_moments(self.track, labels)
        for remaining in reversed(range(ROUNDS)):
            costs = frame_costs(self.track, moments, price, self.ridge)
            found = cheapest_path(costs, self.prices)
            if not np.bincount(found, minlength=len(moments)).all():
                break
            labels, has_moved = found, (found != labels).any()
            if not (self.bout or (remaining and has_moved)):
                break
            moments = shared_moments(self.track, shares_of(costs, self.prices, self.sharpness))
            if self.bout:
                n_bouts = np.count_nonzero((np.diff(labels) != 0) | (self.prices[1:] == 0)) + 1
                price *= np.clip(self.bout * n_bouts / len(labels), 0.5, 2)
        return labels, price

    def _split(self, slow: np.ndarray, rows: np.ndarray) -> tuple[float, np.ndarray]:
        """The variance that the best cut across a state's main axis explains, and one side.

        Each recording is centred first, so that the cut parts actions and not performers.
        """
        if len(rows) < 2 or slow.size == 0:
            return 0, rows
        own, weights, recordings = slow[rows], self.track.weights[rows], self.recordings[rows]
        own -= own.mean(axis=0)
        if recordings[0] != recordings[-1]:
            own -= CENTRING * group_means(own, recordings)[recordings]
        along = own @ np.linalg.eigh((own.T * weights) @ own)[1][:, -1]
        order = np.argsort(along)
        below, sums = weights[order].cumsum(), (weights * along)[order].cumsum()
        sums -= below * sums[-1] / below[-1]
        explained = sums[:-1] ** 2 * below[-1] / (below * (below[-1] - below) + 1e-9)[:-1]
        return float(explained.max()), rows[order[explained.argmax() + 1 :]]
