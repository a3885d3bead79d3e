"""Gathering proposals, and keeping the one that scores best."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from etcic.labels import boundaries, renumbered
from etcic.plus.cutting import N_CANDIDATES, Cutter, candidates, gaussian_costs, link_costs
from etcic.plus.gaussians import Track
from etcic.plus.grouping import merge_gaussians, merge_linked, ways_of_moving
from etcic.plus.lookalikes import state_evidence
from etcic.plus.score import Evidence, Judge, Tally
from etcic.plus.settings import Settings
from etcic.plus.significance import are_plateaus, level_share, move_alike, regrouped
from etcic.plus.splitting import Splitter

ALWAYS_CUT = 16  # segments; finer cuts are tried while they win
MOST_CHOSEN_STATES = 24
FAR_BEHIND = 0.2  # in score; cuts by look-alikes end once two in a row are
NO_PATTERN = 0.015  # evidence of shapes that chance can give to all states but the best
PATIENCE = 3  # further states are tried while one of so many has raised the score


class Proposal(NamedTuple):
    """Labels, and the price of a switch at which the rhythm view gave them, if it did."""

    score: float
    labels: np.ndarray
    price: float | None = None


class Search:
    """Holds the best proposal so far; it starts as one state for all frames."""

    def __init__(self, evidence: Evidence, n_states: int | None, settings: Settings) -> None:
        self.evidence, self.settings, self.judge = evidence, settings, Judge(evidence, settings)
        self.n_frames = int(evidence.firsts[-1])
        self.fewest, self.most = n_states or 1, n_states or MOST_CHOSEN_STATES
        self.best = Proposal(self.score(one := self.judge.whole.labels), one)

    def score(self, labels: np.ndarray) -> float:
        """The judge's score, or far less for each state too few or too many."""
        count = (labels := renumbered(labels)).max() + 1
        if excess := max(self.fewest - count, count - self.most, 0):
            return -1e4 * excess
        return self.judge.score(Tally.of(labels, self.evidence))

    def run(self, prices: np.ndarray, places: Track, is_described: bool) -> Proposal:
        """The best of all proposals. `prices` are 0 where a recording or an excerpt starts.

        `places` is the pose view without its velocities. `is_described` says that the rhythm view
        holds ready descriptions, such as the distance between two animals, that the pose lacks.
        """
        if self.most == 1:
            return self.best
        cutter = self._try_cuts()
        # Cuts can place a given number of states anywhere in a short recording.
        is_short = self.n_frames < N_CANDIDATES * self.evidence.timing.span
        bout = self.evidence.timing.bout
        if bout or not (is_short and self.fewest > 1):
            self._try_splits(prices)
        if self.best.price and not bout:
            self._try_levels(places, prices)
        shapes = state_evidence(self.evidence.shape_links.counts(renumbered(self.best.labels)))
        has_pattern = np.sort(shapes)[:-1].sum() > NO_PATTERN
        if bout or has_pattern or not move_alike(self.evidence.pose, self.best.labels):
            return self.best
        return self._by_contrast(
            cutter, [self.evidence.pose, self.evidence.rhythm][: 1 + is_described]
        )

    def _by_contrast(self, cutter: Cutter, views: list[Track]) -> Proposal:
        """States that differ beyond noise, for data in which look-alikes have nothing to go by."""
        # Two more segments, of any lengths, hold a brief state that the score passed over.
        count = len(boundaries(self.best.labels)) + 3
        if count > len(cutter.frames) / 2:  # so many returns to a state are no accident
            return self.best
        edges = np.union1d(cutter.frames[cutter.cut(count, 0)], boundaries(self.best.labels))
        labels = regrouped(views, edges, self.evidence.timing.span, self.settings.least_contrast)
        is_allowed = self.fewest <= labels.max() + 1 <= self.most
        return Proposal(self.score(labels), labels, self.best.price) if is_allowed else self.best

    def _try_cuts(self) -> Cutter:
        """Cut exactly into ever more segments, by pose and by look-alikes, and group each cut."""
        evidence, ridge, fewest = self.evidence, self.settings.ridge, max(self.fewest, 2)
        count = max(min(N_CANDIDATES, self.n_frames // 4), 3 * fewest)
        is_first = np.isin(np.arange(self.n_frames), evidence.firsts)
        frames = candidates(evidence.cues + is_first, count)
        atoms = Tally.of(np.arange(len(frames) - 1).repeat(np.diff(frames)), evidence)
        by_pose = Cutter(frames, gaussian_costs(atoms.pose, ridge), evidence.cues)
        by_links = Cutter(frames, link_costs(atoms.links[0]), 0 * evidence.cues)
        lags = 0
        for count in self._segment_counts(len(frames) - 1):
            posed = _cut(atoms, by_pose.cut(count, self.settings.duration_weight / 3))
            moving = ways_of_moving(posed.pose, self.settings.mean_share)
            by_motion, by_place = (merge_gaussians(m, fewest, ridge) for m in (moving, posed.pose))
            self._offer_groupings(posed, [*by_motion, *by_place])
            if lags < 2:
                linked = _cut(atoms, by_links.cut(count, 0))
                top = self._offer_groupings(linked, [*merge_linked(linked.links[0], fewest)])
                lags = lags + 1 if top < self.best.score - FAR_BEHIND else 0
        return by_pose

    def _try_splits(self, prices: np.ndarray) -> None:
        """Split the rhythm view into ever more states, for brief bouts and for long ones."""
        span, _, bout = self.evidence.timing
        last = -np.inf
        for spans in [bout / span / 4] if bout else self.settings.prices:
            split = self._climb(self.evidence.rhythm, spans, prices)
            self.best = max(self.best, split, key=lambda each: each.score)
            if split.score < last:  # so longer bouts would do no better
                return
            last = split.score

    def _try_levels(self, places: Track, prices: np.ndarray) -> None:
        """The rhythm view blurs a sudden step, and may have made a state of the blur."""
        span, cycle, _ = self.evidence.timing
        if cycle < span and level_share(places, self.best.labels) > 1 / 4:
            levels = self._climb(places, self.settings.prices[0], prices)
            if are_plateaus(places, levels.labels, span):
                self.best = levels._replace(price=None)

    def _segment_counts(self, n_atoms: int) -> Iterator[int]:
        """Every count that could be the number of states; then steps of 15%."""
        first = count = max(self.fewest, 2)
        limit = min(n_atoms / 2.5, self.n_frames / self.evidence.timing.span)
        while count == first <= n_atoms or count <= limit:
            yield count
            count += 1 if count < min(self.most, 16) else max(1, round(0.15 * count))
            if count > max(2.5 * np.count_nonzero(np.diff(self.best.labels)), ALWAYS_CUT):
                return

    def _offer_groupings(self, cut: Tally, groupings: list[np.ndarray]) -> float:
        """Keep the best of them if it is the best so far, and return its score."""
        allowed = (each for each in groupings if len(set(each.tolist())) <= self.most)
        distinct = {each.tobytes(): each for each in map(renumbered, allowed)}.values()
        tallies = [cut.merged(groups) for groups in distinct]
        scores = [*map(self.judge.score, tallies)]
        if (top := max(scores)) > self.best.score:
            self.best = Proposal(top, tallies[scores.index(top)].labels)
        return top

    def _climb(self, track: Track, spans: float, prices: np.ndarray) -> Proposal:
        """Split while that pays, when a switch costs a nat for each frame of so many `spans`."""
        span, _, bout = self.evidence.timing
        # The dearer a switch, the longer the stretches that tell states apart.
        price, scale = spans * span, span * np.sqrt(spans)
        stride = max(round(scale / 5), 1)
        rows = np.arange(0, self.n_frames, stride)
        splitter = Splitter(
            track.subset(rows),
            self.evidence.firsts.searchsorted(rows, "right") - 1,
            np.minimum.reduceat(prices, rows),
            bout and bout / stride,
            4 * price / scale,
            self.settings.ridge,
        )
        ladder = splitter.ladder(price / stride, 1.7 * scale / stride, self.fewest)
        rungs: list[Proposal] = []
        for labels, own_price in ladder:
            labels = labels.repeat(stride)[: self.n_frames]
            rungs.append(Proposal(self.score(labels), labels, own_price * stride))
            scores = np.array([rung.score for rung in rungs])
            if len(rungs) - scores.argmax() > PATIENCE or labels.max() + 1 >= self.most:
                break
        if not rungs:
            return Proposal(-np.inf, self.judge.whole.labels)
        # The top is often flat, and there chance would choose. Its near edge is steady.
        edge = scores.argmax()
        while edge and scores[edge - 1] >= scores.max() - self.settings.slack:
            edge -= 1
        return rungs[edge]._replace(score=scores.max())


def _cut(atoms: Tally, path: np.ndarray) -> Tally:
    """A state for the atoms between each two edges of `path`."""
    return atoms.merged(np.arange(len(path) - 1).repeat(np.diff(path)))
