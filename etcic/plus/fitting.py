"""From recordings to a model: the views, the search, and a view that keeps what it found."""

from dataclasses import replace

import numpy as np

from etcic.labels import segments
from etcic.plus.events import unexplained, with_events
from etcic.plus.frames import Footing, Frames
from etcic.plus.gaussians import Track
from etcic.plus.lookalikes import link, moments, state_supports
from etcic.plus.pose import fit_pose
from etcic.plus.rhythm import fit_rhythm
from etcic.plus.sampling import excerpts
from etcic.plus.score import Evidence
from etcic.plus.search import Search
from etcic.plus.settings import Settings
from etcic.plus.shapes import ShapesAndRhythm, fit_shapes, shape_links
from etcic.plus.states import Model, View, fit_states, prices_in
from etcic.plus.teaching import teach
from etcic.plus.timing import find_timing

SEARCH_VALUES = 2**23  # states are sought in excerpts of more than this
MOST_CHANNELS = 64  # wider data are described by their principal components
N_MOMENTS = 5000  # linked by their rhythm; with fewer, chance would pick the number of states
APART = 3  # spans, from which two descriptions of the rhythm share no frames
CONTEXT = 128  # frames on each side of a lesson
RARE = 0.03  # share of the frames
SAME = 0.15  # share of the frames, and of the segments, that may differ in one segmentation


class Study:
    """Excerpts of the recordings in every view. `bout` is in seconds.

    `known` has, for each recording, the state of each frame that was taught, and else -1.
    """

    def __init__(
        self,
        recordings: list[Frames],
        footing: Footing,
        fps: float | None,
        bout: float | None,
        settings: Settings,
        known: list[np.ndarray] | None = None,
    ) -> None:
        self.footing, self.settings, self.score = footing, settings, np.nan
        total = SEARCH_VALUES // int(np.clip(len(footing.kinds), 28, 128))
        length = int(np.clip(total // len(recordings), 256, 2048))
        pieces = excerpts([len(each.values) for each in recordings], total, length)
        if known is not None:
            pieces = _with_lessons(pieces, known, total)
            self.lessons = np.concatenate([known[i][rows] for i, rows in pieces])
        self.owners = [i for i, _ in pieces]
        self.parts = [recordings[i].part(rows) for i, rows in pieces]
        self.pose, axes = fit_pose(self.parts, settings)
        if len(axes) > MOST_CHANNELS and axes.size:
            self.footing = footing = replace(footing, mixing=axes)
        self.poses = self._track(self.pose)
        self.timing = find_timing(self.poses.points[:, 1:], fps, bout, settings)
        self.rhythm, self.rhythms = fit_rhythm(
            self.parts, self.owners, footing, self.timing.span, settings
        )

    def teach(self) -> Model:
        """The states that were taught."""
        bout = self.timing.bout
        return teach(self.parts, self.lessons, self.footing, self.rhythm, bout, self.settings)

    def fit(self, n_states: int | None) -> Model:
        """The best proposal, in a view that labels the frames that way again."""
        self.channels = np.concatenate([self.footing.channels(part) for part in self.parts])
        self.evidence = self._evidence(1 if n_states is None else 3)
        if n_states is None and not self.evidence.timing.bout:
            self._set_rarities_aside()
        search = Search(self.evidence, n_states, self.settings)
        places = self.poses._replace(
            points=self.poses.points[:, : 1 + self.pose.positions.shape[1]]
        )
        best = search.run(self._prices(self.rhythm), places, bool(self.footing.is_ready.any()))
        span = self.timing.span
        self.score = best.score
        supports = state_supports(self.evidence.shape_links.counts(best.labels))

        def attempt(view: View, track: Track, price: float | None) -> tuple[np.ndarray, Model]:
            states = fit_states(track, best.labels, price, span, self.settings)
            states = replace(states, supports=supports)
            labels = states.label(track, self._prices(view), self.settings.ridge)
            return labels, Model(self.settings, span, self.footing, view, states)

        # The pose view sees single frames, so its boundaries are the sharpest.
        attempts = [attempt(self.pose, self.evidence.pose, None)]
        if best.labels.any() and _are_same_segments(attempts[0][0], best.labels):
            return attempts[0][1]
        attempts.insert(0, attempt(self.rhythm, self.evidence.rhythm, best.price))
        # A split was made in the rhythm view, but a cut may rest on shapes.
        if self.channels.size and best.labels.any() and not best.price:
            shapes = ShapesAndRhythm(fit_shapes(self.channels, best.labels, span), self.rhythm)
            attempts.append(attempt(shapes, self._track(shapes), None))
        return max(attempts, key=lambda each: np.mean(each[0] == best.labels))[1]

    def _evidence(self, thinning: int) -> Evidence:
        """One moment in so many asks for its look-alikes, where there are plenty."""
        rhythms, span = self.rhythms, self.timing.span
        ends = np.cumsum([len(part.values) for part in self.parts])
        firsts = np.r_[0, ends[np.diff(self.owners, append=-1) != 0]]
        frames = moments(rhythms.weights, min(int(4 * firsts[-1] / span) + 1, N_MOMENTS))
        return Evidence(
            self.poses,
            rhythms,
            shape_links(self.channels, self.poses.weights, firsts, span, thinning),
            link(rhythms.points[frames, 1:], frames, APART * span, firsts, N_MOMENTS // thinning),
            np.concatenate([part.cues for part in self.parts]),
            firsts,
            self.timing,
        )

    def _set_rarities_aside(self) -> None:
        """The score hardly sees a rare event, yet is misled by it. `with_events` adds it later."""
        pose, rhythm, span = self.evidence.pose, self.evidence.rhythm, self.evidence.timing.span
        labels = np.zeros(len(rhythm.points), np.intp)
        states = fit_states(rhythm, labels, None, span, self.settings)
        one = Model(self.settings, span, self.footing, self.rhythm, states)
        events = unexplained(one, rhythm, labels)
        if sum(rows.stop - rows.start for rows in events) < RARE * len(labels):
            for rows in events:
                pose.weights[rows] = rhythm.weights[rows] = 1e-6

    def _prices(self, view: View) -> np.ndarray:
        return np.concatenate([prices_in(view, part) for part in self.parts])

    def _track(self, view: View) -> Track:
        return Track.joined([view.track(part, self.footing, self.settings) for part in self.parts])


def settled(
    model: Model, recordings: list[Frames], adds_events: bool
) -> tuple[Model, list[np.ndarray]]:
    """The states that win frames of the whole recordings, in order of appearance; their labels."""
    tracks = [model.track(each) for each in recordings]
    model = with_events(model, recordings, tracks) if adds_events else model
    while True:
        labels = [*map(model.label, recordings, tracks)]
        runs = np.concatenate([segments(each)[:, 2] for each in labels])
        appearing, n_states = np.array([*dict.fromkeys(runs)]), len(model.states.moments)
        model = replace(model, states=model.states.only(appearing))
        # Without a state that won no frame, the others may label a few frames otherwise.
        if len(appearing) == n_states:
            return model, [np.argsort(appearing)[each] for each in labels]


def _with_lessons(
    pieces: list[tuple[int, slice]], known: list[np.ndarray], total: int
) -> list[tuple[int, slice]]:
    """The excerpts, widened to hold each state's lessons, or up to its share of `total` frames."""
    wanted = [np.zeros(len(each), bool) for each in known]
    for i, rows in pieces:
        wanted[i][rows] = True
    runs = np.concatenate([np.insert(segments(each), 0, i, axis=1) for i, each in enumerate(known)])
    n_states = runs[:, 3].max() + 1
    for state in range(n_states):
        own = runs[runs[:, 3] == state]
        for run, rows in excerpts((own[:, 2] - own[:, 1]).tolist(), total // n_states, CONTEXT):
            i, first = own[run, :2]
            wanted[i][max(first + rows.start - CONTEXT, 0) : first + rows.stop + CONTEXT] = True
    return [(i, slice(a, b)) for i, each in enumerate(wanted) for a, b, on in segments(each) if on]


def _are_same_segments(found: np.ndarray, wanted: np.ndarray) -> bool:
    ours, theirs = (np.bincount(segments(labels)[:, 2]) for labels in (found, wanted))
    is_whole = len(ours) == len(theirs) and ours.all()
    changes = abs(ours.sum() / theirs.sum() - 1), np.mean(found != wanted)
    return bool(is_whole and max(changes) < SAME)
