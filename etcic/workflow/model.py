"""Recordings in, states out: all that joins a Recording to its features and to ETCICPlus."""

import sys
import warnings
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

import etcic
from etcic.errors import InputError, listing
from etcic.features import Normaliser
from etcic.gaps import interpolate
from etcic.io.guards import parsing
from etcic.recording import Recording
from etcic.result import Result
from etcic.workflow.request import FitOptions

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from etcic import ETCICPlus

METADATA_VERSION = 1
_UNPLACED = "never shows enough of the body to place it; fit with `raw`"
_LONG_FIT = 2 * 10**6  # values; from here on a log shows progress too, not only a terminal


@dataclass
class Model:
    """The states that `etcic.segment` found, with all that labelling a new recording needs.

    `fps` is the frame rate of the fit, if known. `social` says that it saw several animals at
    once, so that new files are read in the same way.
    """

    estimator: "ETCICPlus"
    normaliser: Normaliser
    fps: float | None
    social: bool = False

    @classmethod
    def fit(cls, recordings: list[Recording], options: FitOptions) -> "Model":
        """Fit one model to recordings that passed `check_alike`."""
        columns = recordings[0].columns
        recordings = [replace(r, values=_in_order(r, columns), columns=columns) for r in recordings]
        normaliser = Normaliser(columns) if options.raw else Normaliser.fit(recordings, options.up)
        if options.up and not (normaliser.body or normaliser.root):
            raise InputError("has no x and y columns of points, nor a skeleton; leave out `up`")
        estimator = etcic.ETCICPlus(
            n_clusters=options.states,
            scaling="per_recording" if options.rescale else "shared",
            verbose=sys.stderr.isatty() or sum(r.values.size for r in recordings) > _LONG_FIT,
        )
        fps = next(filter(None, (r.fps for r in recordings)), None)
        model = cls(estimator, normaliser, fps, options.social)
        tables = [table for r in recordings for _, table in model._seen(r, model._features(r))]
        if not tables:
            raise InputError(_UNPLACED)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", UserWarning)  # the readers name unobserved columns
            estimator.fit(tables)
        return model

    @classmethod
    def load(cls, path: str | Path) -> "Model":
        """Open a model that `save` wrote, or one that ETCICPlus saved, which sees raw columns."""
        if not Path(path).is_file():
            raise InputError(f"{path}: no such model; make one with `save_model`")
        estimator = etcic.ETCICPlus.load(path)
        try:
            with parsing("a model"):
                state = (estimator.metadata_ or {}).get("segment")
                if state is None:
                    columns = list(getattr(estimator, "feature_names_in_", []))
                    return cls(estimator, Normaliser(columns), None)
                if state["version"] > METADATA_VERSION:
                    raise InputError("is from a later release; upgrade etcic")
                normaliser = Normaliser.from_dict(state["normaliser"])
                return cls(estimator, normaliser, state["fps"], state.get("social", False))
        except InputError as error:
            raise InputError(f"{path}: {error}") from error

    def save(self, path: str | Path) -> None:
        """Write one file that `load` reads. An existing file is replaced only if it is a model."""
        state = {
            "version": METADATA_VERSION,
            "fps": self.fps,
            "social": self.social,
            "normaliser": self.normaliser.to_dict(),
        }
        self.estimator.save(path, metadata={"segment": state})

    @property
    def n_states(self) -> int:
        """How many states there are."""
        return self.estimator.n_clusters_

    @property
    def notes(self) -> list[str]:
        """What the model does to every recording, for the user."""
        return [f"Pose: {note}" for note in self.normaliser.notes]

    def check(self, recording: Recording) -> None:
        """Refuse a recording that this model cannot label."""
        # A model of a bare array has no names, and takes those of the first recording it meets.
        self.normaliser.columns = self.normaliser.columns or recording.columns
        _check_layout(recording, self.normaliser.columns, self.fps, "the model")

    def label(self, recording: Recording) -> Result:
        """The state and confidence of every frame of `recording.values`."""
        features = self._features(recording)
        if not (seen := self._seen(recording, features)):
            raise InputError(_UNPLACED)
        probabilities = np.full((len(features), self.n_states), 1 / self.n_states)
        for stretch, table in seen:
            probabilities[stretch] = self.estimator.predict_proba(table)
        labels, confidence = probabilities.argmax(axis=1), probabilities.max(axis=1)
        return Result(recording, features, self.normaliser.feature_names, labels, confidence)

    def fill(self, result: Result) -> np.ndarray:
        """The recording's own values, with the gaps filled."""
        recording, columns = result.recording, self.normaliser.columns
        values = _in_order(recording, columns).copy()
        for stretch, table in self._seen(recording, result.features):
            completed = np.asarray(self.estimator.impute(table), dtype=float)
            values[stretch] = self.normaliser.fill(values[stretch], completed)
        return _in_order(Recording(interpolate(values), columns), recording.columns)

    def portray(self, result: Result, panels: "dict[int, Axes]") -> None:
        """Draw what each state looks like, in its panel."""
        from etcic.report.portraits import draw_portraits

        draw_portraits(result, self.normaliser, panels)

    def _features(self, recording: Recording) -> np.ndarray:
        values = _in_order(recording, self.normaliser.columns)
        parts = [self.normaliser.features(values[stretch]) for stretch in recording.stretches]
        return parts[0] if len(parts) == 1 else np.concatenate(parts)

    def _seen(self, recording: Recording, features: np.ndarray) -> list[tuple[slice, pd.DataFrame]]:
        """The stretches in which anything is observed, as the estimator takes them."""
        names = self.normaliser.feature_names
        return [
            (stretch, pd.DataFrame(features[stretch], columns=names, copy=False))
            for stretch in recording.stretches
            if not np.isnan(features[stretch]).all()
        ]


def check_target(path: Path) -> None:
    """Refuse, before any long work, a path that `Model.save` would refuse."""
    from etcic.plus.storage import check_replaceable

    check_replaceable(path)


def choose_leader(recordings: list[Recording]) -> int:
    """The index of the recording that the others must be like: one with the commonest columns."""
    layouts = [frozenset(recording.columns) for recording in recordings]
    return layouts.index(Counter(layouts).most_common(1)[0][0])


def check_alike(recording: Recording, leader: Recording, owner: str) -> None:
    """Refuse a recording that cannot be fitted together with `leader`, which is called `owner`."""
    _check_layout(recording, leader.columns, leader.fps, owner)


def _check_layout(recording: Recording, columns: list[str], fps: float | None, owner: str) -> None:
    if recording.columns != columns:
        own, wanted = set(recording.columns), set(columns)
        differences = {
            "lacks": listing((name for name in columns if name not in own), 6),
            "adds": listing((name for name in recording.columns if name not in wanted), 6),
        }
        # The order of a joint's rotations changes what they mean.
        if own != wanted or recording.skeleton is not None:
            how = "; ".join(f"{verb} {names}" for verb, names in differences.items() if names)
            raise InputError(
                f"has other columns than {owner} ({how or 'another order'}); segment it on its own"
            )
    if fps and recording.fps and not 0.9 < recording.fps / fps < 1.1:
        raise InputError(
            f"runs at {recording.fps:g} Hz and {owner} at {fps:g} Hz, so the same movement would "
            "look different; resample it, or segment it on its own"
        )


def _in_order(recording: Recording, columns: list[str]) -> np.ndarray:
    if recording.columns == columns:
        return recording.values
    return recording.values[:, pd.Index(recording.columns).get_indexer(columns)]
