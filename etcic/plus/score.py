"""The one score that decides between segmentations. docs/model.md explains its terms."""

from typing import NamedTuple

import numpy as np

from etcic.labels import boundaries
from etcic.plus.cutting import N_CANDIDATES, candidates, unevenness
from etcic.plus.gaussians import Track, fit_costs, state_moments, stretch_moments
from etcic.plus.lookalikes import Links, state_evidence
from etcic.plus.settings import Settings
from etcic.plus.summaries import pool
from etcic.plus.timing import Timing

LONG = 1000  # spans of data, which halve the weight of the prior on lengths
PHASES = 100  # the charge for segments shorter than a cycle, which are phases of one action


class Evidence(NamedTuple):
    """All that the score sees of the recordings, laid end to end."""

    pose: Track
    rhythm: Track
    shape_links: Links
    rhythm_links: Links
    cues: np.ndarray
    firsts: np.ndarray  # the first frame of each recording, then the number of frames
    timing: Timing


class Tally(NamedTuple):
    """The sums that a segmentation is scored by. They add up when states merge."""

    edges: np.ndarray  # (segments + 1,) frames
    states: np.ndarray  # (segments,) from 0, with none skipped
    pose: np.ndarray  # moments of each segment
    rhythm: np.ndarray  # moments of each state
    links: np.ndarray  # (2, 2, states, states): `Links.counts` by shape, and by rhythm

    @classmethod
    def of(cls, labels: np.ndarray, evidence: Evidence) -> "Tally":
        edges = np.r_[0, boundaries(labels), len(labels)]
        links = [each.counts(labels) for each in (evidence.shape_links, evidence.rhythm_links)]
        moments = stretch_moments(evidence.pose, edges), state_moments(evidence.rhythm, labels)
        return cls(edges, labels[edges[:-1]], *moments, np.array(links))

    @property
    def labels(self) -> np.ndarray:
        return self.states.repeat(np.diff(self.edges))

    def merged(self, groups: np.ndarray) -> "Tally":
        """With state k renamed `groups[k]`, and neighbours of one name joined."""
        members, states = np.eye(groups.max() + 1)[groups], groups[self.states]
        opens = np.concatenate([[True], states[1:] != states[:-1]])
        return Tally(
            self.edges[np.append(opens, True)],
            states[opens],
            self.pose if opens.all() else pool(self.pose, opens.cumsum() - 1),
            pool(self.rhythm, groups),
            members.T @ self.links @ members,
        )


class Terms(NamedTuple):
    """What the score is made of. Evidence and gains are in nats per frame."""

    shape: float  # look-alike evidence of the shape view
    likeness: float  # and of the rhythm view
    pose: float  # the gain of a Gaussian for each segment's poses
    rhythm: float  # the gain of a Gaussian for each state's rhythm
    cue: float  # the mean at the boundaries, above that of other candidates
    unevenness: float
    n_states: int
    switches: float  # per span
    median_length: float  # frames
    mean_length: float


class Judge:
    """Scores segmentations of one set of recordings."""

    def __init__(self, evidence: Evidence, settings: Settings) -> None:
        self.evidence, self.settings = evidence, settings
        self.whole = Tally.of(np.zeros(evidence.firsts[-1], np.intp), evidence)
        self._costs = self._fit_costs(self.whole)
        self._masses = np.array([self.whole.pose[0, 0, 0], self.whole.rhythm[0, 0, 0]])
        # Where tracking jumps all the time, a jump at a boundary says nothing.
        rivals = candidates(evidence.cues, min(N_CANDIDATES, len(evidence.cues) // 4))[:-1]
        self._usual_cue = max(np.quantile(evidence.cues[rivals], 2 / 3), 0)
        self._is_inner = ~np.isin(np.arange(evidence.firsts[-1] + 1), evidence.firsts)

    def score(self, tally: Tally) -> float:
        """Higher is better."""
        terms, weights, timing = self.terms(tally), self.settings, self.evidence.timing
        explained = weights.shape_weight * terms.shape + weights.likeness_weight * terms.likeness
        explained += weights.pose_weight * terms.pose + weights.rhythm_weight * terms.rhythm
        score = 2 * np.log1p(explained) + terms.cue * np.log(terms.n_states)
        score -= weights.duration_weight * terms.unevenness + weights.state_charge * terms.n_states
        if timing.bout:
            return float(score - 4 * np.log(terms.mean_length / timing.bout) ** 2)
        is_phases = terms.median_length < timing.cycle
        score -= weights.switch_charge * terms.switches
        return float(score - PHASES * is_phases)

    def terms(self, tally: Tally) -> Terms:
        cues, firsts, timing = self.evidence[-3:]
        inner = tally.edges[self._is_inner[tally.edges]]
        lengths = np.diff(np.sort(np.concatenate([inner, firsts])))
        shape, likeness = state_evidence(tally.links).sum(axis=1)
        pose, rhythm = ((self._costs - self._fit_costs(tally)) / self._masses).clip(0)
        n_spans, n_states = firsts[-1] / timing.span, len(tally.rhythm)
        return Terms(
            shape=shape,
            likeness=likeness,
            pose=pose,
            rhythm=rhythm,
            cue=max((cues[inner] - self._usual_cue).sum(), 0) / len(lengths),
            unevenness=unevenness(lengths) * (1 - 1 / n_states) / (1 + n_spans / LONG),
            n_states=n_states,
            switches=len(inner) / n_spans,
            median_length=np.sort(lengths)[len(lengths) // 2],
            mean_length=firsts[-1] / len(lengths),
        )

    def _fit_costs(self, tally: Tally) -> np.ndarray:
        ridge = self.settings.ridge
        return np.array([fit_costs(tally.pose, ridge).sum(), fit_costs(tally.rhythm, ridge).sum()])
