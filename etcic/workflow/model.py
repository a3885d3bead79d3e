"""Recordings in, states out: all that joins a Recording to its features and to ETCICPlus."""

import sys
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

import etcic
from etcic.errors import InputError, listing
from etcic.features import Normaliser
from etcic.io.guards import parsing
from etcic.recording import Recording
from etcic.result import Result
from etcic.workflow.likeness import check_layout, in_order, lacking, pace, resampled, shared_rate
from etcic.workflow.model_file import fields_beside, load_estimator, save_fields
from etcic.workflow.outputs import file_digest
from etcic.workflow.request import FitOptions
from etcic.workflow.state_names import renamed, states_of, taught_names

if TYPE_CHECKING:
    from etcic import ETCICPlus

_UNPLACED = "never shows enough of the body to place it; fit with `raw`"
_NOTABLE = 0.02  # share of a recording, from which frames that fit no state get a note
_LONG_FIT = 2 * 10**6  # values; from here on a log shows progress too, not only a terminal


@dataclass
class Model:
    """The states that `etcic.segment` found, with all that labelling a new recording needs.

    `fps` is the frame rate of the fit, if known. `social` says that it saw several animals at
    once, so that new files are read in the same way. `names` has one for each state, empty if it
    is not named, and `merged` the state that each of the estimator's belongs to.
    """

    estimator: "ETCICPlus"
    normaliser: Normaliser
    fps: float | None
    social: bool = False
    names: list[str] = field(default_factory=list)
    merged: list[int] = field(default_factory=list)

    @classmethod
    def fit(
        cls,
        recordings: list[Recording],
        options: FitOptions,
        known: Sequence[np.ndarray | None] | None = None,
    ) -> "Model":
        """Fit one model to recordings that passed `check_layout`.

        `known` has, for each of them, None or a name for each frame, empty where none was taught.
        """
        names = taught_names(known) if known else []
        # The order that the files came in must not matter.
        pairs = zip(recordings, known or [None] * len(recordings), strict=True)
        recordings, known = map(list, zip(*sorted(pairs, key=lambda p: _rank(p[0])), strict=True))
        columns = max((r.columns for r in recordings), key=len)
        recordings = [replace(r, values=in_order(r, columns), columns=columns) for r in recordings]
        normaliser = Normaliser(columns)
        if not options.raw:
            normaliser = Normaliser.fit(recordings, options.up, options.social)
        if options.up and not (normaliser.body or normaliser.root):
            raise InputError("has no x and y columns of points, nor a skeleton; leave out `up`")
        fps = shared_rate(recordings)
        is_still = not (
            options.raw or options.states or options.bout or names
        ) and normaliser.is_motionless([r.values for r in recordings], fps)
        if is_still:
            normaliser.notes.append("nothing moves, so there is one state")
        estimator = etcic.ETCICPlus(
            n_clusters=1 if is_still else options.states,
            # A body is brought to one size anyway, and its columns must not be scaled apart.
            scaling="per_recording" if options.rescale and not normaliser.build else "shared",
            verbose=sys.stderr.isatty() or sum(r.values.size for r in recordings) > _LONG_FIT,
            fps=fps,
            bout=options.bout,
            kinds=normaliser.feature_kinds,
        )
        model = cls(estimator, normaliser, fps, options.social, names)
        tables, lessons = [], []
        for recording, taught in zip(recordings, known, strict=True):
            for stretch, table in model._seen(recording, model._features(recording)):
                tables.append(table)
                lessons.append(model._lesson(recording, taught, stretch, len(table)))
        if not tables:
            raise InputError(_UNPLACED)
        if unheard := set(range(len(names))).difference(*map(np.unique, lessons)):
            raise InputError(
                f"`known` has {listing(names[i] for i in sorted(unheard))} only where nothing is "
                "observed, or too briefly; label another bout"
            )
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", UserWarning)  # the readers name unobserved columns
            estimator.fit(tables, known=lessons if names else None)
        estimator.verbose = None  # each recording is labelled alone, and few are long
        return model._numbered()

    @classmethod
    def load(cls, path: str | Path) -> "Model":
        """Open a model that `save` wrote, or one that ETCICPlus saved, which sees raw columns."""
        estimator = load_estimator(path)
        try:
            with parsing("a model"):
                return cls(estimator, **fields_beside(estimator))._numbered()
        except InputError as error:
            raise InputError(f"{path}: {error}") from error

    def save(self, path: str | Path) -> None:
        """Write one file that `load` reads. An existing file is replaced only if it is a model."""
        save_fields(path, vars(self))

    def digest(self) -> str:
        """What tells this model, with its names, from any other."""
        with TemporaryDirectory() as folder:
            self.save(path := Path(folder, "model"))
            return file_digest(path)

    @property
    def n_states(self) -> int:
        """How many states there are."""
        return len(self.names)

    def named(self, names: Mapping[int, str]) -> "Model":
        """A copy in which these states have these names. States of one name become one.

        The states keep their order, and are numbered from 0 again.
        """
        new, numbers = renamed(self.names, names)
        return replace(self, names=new, merged=[numbers[state] for state in self.merged])

    @property
    def notes(self) -> list[str]:
        """What the model does to every recording, for the user."""
        notes = [f"Pose: {note}" for note in self.normaliser.notes]
        if bout := getattr(self.estimator, "bout_", None):
            found = f"{bout:.3g} s" if self.fps else f"{bout:.0f} frames"
            asked = self.estimator.bout
            why = f"for the {asked:g} s asked for" if asked else "from the data; `bout` changes it"
            notes.append(f"Bouts: {found} on average, {why}")
        return notes

    def check(self, recording: Recording) -> None:
        """Refuse a recording that this model cannot label."""
        # A model of a bare array has no names, and takes those of the first recording it meets.
        self.normaliser.columns = self.normaliser.columns or recording.columns
        check_layout(recording, self.normaliser.columns, "the model")

    def label(self, recording: Recording, known: np.ndarray | None = None) -> Result:
        """The state and confidence of every frame. Those with a name in `known` keep it."""
        features = self._features(recording)
        if not (seen := self._seen(recording, features)):
            raise InputError(_UNPLACED)
        step = pace(recording.fps, self.fps)
        labels = np.zeros(len(features), np.intp)
        confidence, is_novel = np.zeros(len(features)), np.zeros(len(features), bool)
        for stretch, table in seen:
            found = self.estimator.assess(
                table, self._lesson(recording, known, stretch, len(table))
            )
            states = np.take(self.merged, found.labels)
            together = (found.probabilities * np.equal.outer(states, self.merged)).sum(axis=1)
            sureness = found.confidence * together / found.probabilities.max(axis=1)
            rows = np.rint(np.arange(stretch.stop - stretch.start) / step).astype(np.intp)
            labels[stretch], confidence[stretch], is_novel[stretch] = (
                each.take(rows, mode="clip") for each in (states, sureness, found.is_novel)
            )
        if known is not None:
            taught = states_of(known, self.names)
            labels[taught >= 0], confidence[taught >= 0] = taught[taught >= 0], 1
            is_novel &= taught < 0
        notes = [f"resampled to the model's {self.fps:g} Hz"] if step != 1 else []
        if absent := lacking(recording, self.normaliser.columns):
            notes.append(f"not in this recording, so taken as gaps: {listing(absent, 6)}")
        if is_novel.mean() >= _NOTABLE:
            notes.append(
                f"{is_novel.mean():.0%} of the frames are unlike every state of the model, "
                "and have a confidence under 0.5"
            )
        result = Result(recording, features, self.normaliser.feature_names, labels, confidence)
        return replace(result, notes=notes, state_names=self.names, known=known)

    def _numbered(self) -> "Model":
        """With each of the estimator's states, unnamed, where nothing else is said."""
        count = self.estimator.n_clusters_
        names, merged = self.names or [""] * count, self.merged or list(range(count))
        if len(merged) != count or set(merged) != set(range(len(names))):
            raise InputError("has names that do not fit its states; it is damaged")
        return replace(self, names=list(map(str, names)), merged=merged)

    def _lesson(
        self, recording: Recording, known: np.ndarray | None, stretch: slice, n_rows: int
    ) -> np.ndarray:
        """The taught state at each of the estimator's rows of a stretch, or -1."""
        if known is None:
            return np.full(n_rows, -1)
        frames = np.rint(np.arange(n_rows) * pace(recording.fps, self.fps)).astype(np.intp)
        return states_of(known[stretch].take(frames, mode="clip"), self.names)

    def _features(self, recording: Recording) -> np.ndarray:
        values = in_order(recording, self.normaliser.columns)
        fps, step = recording.fps or self.fps, pace(recording.fps, self.fps)
        parts = [self.normaliser.features(values[rows], fps, step) for rows in recording.stretches]
        return parts[0] if len(parts) == 1 else np.concatenate(parts)

    def _seen(self, recording: Recording, features: np.ndarray) -> list[tuple[slice, pd.DataFrame]]:
        """The stretches in which anything is observed, as the estimator takes them."""
        names, step = self.normaliser.feature_names, pace(recording.fps, self.fps)
        # One point has a speed, but places no body.
        is_own = np.isin(self.normaliser.feature_kinds, ["pose", "signal"])
        parts = [(rows, resampled(features[rows], step)) for rows in recording.stretches]
        return [
            (rows, pd.DataFrame(part, columns=names, copy=False))
            for rows, part in parts
            if not np.isnan(part).all(axis=0)[is_own].all()
        ]


def _rank(recording: Recording) -> tuple[int, list[str], float]:
    """The fullest recording comes first."""
    values = recording.values
    return -int(np.isfinite(values).sum()), recording.columns, float(np.nansum(values))
