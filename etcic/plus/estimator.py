"""ETCICPlus, the recommended estimator."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.utils.validation import check_is_fitted
from tqdm import tqdm

from etcic.base import FrameClusterer
from etcic.errors import InputError
from etcic.filling import fill
from etcic.labels import segments
from etcic.plus.fitting import Study, settled
from etcic.plus.frames import SIGNAL, Frames, fit_footing
from etcic.plus.recordings import (
    check_known,
    check_recordings,
    check_taught,
    column_names,
    fixed_order,
    in_order,
    is_batch,
    like,
    own_scale,
    warn_unobserved,
)
from etcic.plus.settings import Settings
from etcic.plus.states import Model
from etcic.plus.storage import Details, load_model, save_model
from etcic.stuck import without_stuck
from etcic.threads import one_blas_thread
from etcic.validation import check_count, check_positive

MOST_STATES = 200
LONG_INPUT = 100_000  # frames, from which progress is shown unasked


class ETCICPlus(FrameClusterer):
    """Segment recordings with gaps into states that may come back. See docs/model.md.

    Every method takes one recording, a (frames, features) array or DataFrame with NaN for
    missing, or a list of recordings. For a list the results are lists too, in one numbering.

    Parameters
    ----------
    n_clusters : int or None
        The number of states; None chooses it, and may choose one.
    random_state : int or None
        Accepted so that estimators are interchangeable. The fit draws no random numbers.
    scaling : {"shared", "per_recording"}
        "per_recording" centres and scales each recording's columns by themselves, for recordings
        made at different scales that hold about the same mix of actions.
    verbose : bool or None
        Whether to show progress on stderr; None does from 100,000 frames.
    settings : Settings or None
        The method's constants, for ablations.
    fps : float or None
        Frames per second. Without it, 30 is assumed, or more if the motion's cycle is long.
    bout : float or None
        About how long an action lasts, in seconds; None leaves that to the data. Needs `fps`.
    kinds : sequence of str or None
        What each column is: a "signal", as by default; a "pose" coordinate, whose rhythm other
        columns describe; or, under any other name, one of a group of such descriptions.

    Attributes
    ----------
    labels_ : ndarray of shape (frames,)
        States, numbered by first appearance.
    segments_ : ndarray of shape (segments, 3)
        Start, exclusive end and state.
    n_clusters_ : int
        The number of states found: fewer than asked for if some state wins no frame.
    score_ : float
        That of the winning proposal; NaN if the states were taught.
    bout_ : float
        The mean length of a segment, in seconds; without `fps`, in frames.
    """

    def __init__(
        self,
        n_clusters: int | None = None,
        random_state: int | None = 0,
        scaling: str = "shared",
        verbose: bool | None = None,
        settings: Settings | None = None,
        fps: float | None = None,
        bout: float | None = None,
        kinds: Sequence[str] | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.random_state = random_state
        self.scaling = scaling
        self.verbose = verbose
        self.settings = settings
        self.fps = fps
        self.bout = bout
        self.kinds = kinds

    def fit(self, X: Any, y: None = None, known: Any = None) -> Self:
        """Find the states of `X` and label its frames.

        `known` teaches the states instead: shaped like `labels_`, it has a state from 0 for some
        frames, and -1 for the others.
        """
        given = X if is_batch(X) else [X]
        names = next(filter(None, map(column_names, given)), None)
        arrays = check_recordings(given, names, None)
        n_frames = sum(map(len, arrays))
        self._check_parameters(n_frames, arrays[0].shape[1])
        lessons = check_known(known, X)
        if known is not None:
            check_taught(lessons, self.n_clusters, MOST_STATES)
        warn_unobserved(arrays, names)
        settings, order = self.settings or Settings(), fixed_order(arrays)
        kinds = np.array([SIGNAL] * arrays[0].shape[1] if self.kinds is None else self.kinds, str)
        with one_blas_thread(), self._progress("fitting", arrays) as bar:
            arrays = [self._cleaned(values, kinds) for values in arrays]
            footing = fit_footing([arrays[i] for i in order], kinds, settings)
            frames = [footing.frames(values, settings, bar.update) for values in arrays]
            ordered = [frames[i] for i in order]
            taught = None if known is None else [lessons[i] for i in order]
            study = Study(ordered, footing, self.fps, self.bout, settings, taught)
            model = study.fit(self.n_clusters) if known is None else study.teach()
            self.score_ = study.score
            del study
            if known is None:
                model, labels = settled(model, frames, not (self.n_clusters or self.bout))
            else:
                labels = [*map(model.label, frames, map(model.track, frames), lessons)]
        self._adopt(model, names)
        self.labels_ = _shaped_like(X, labels)
        self.segments_ = _shaped_like(X, runs := [*map(segments, labels)])
        self.bout_ = n_frames / sum(map(len, runs)) / (self.fps or 1)
        return self

    def predict(self, X: Any) -> Any:
        """The state of each frame, in the numbering of the fit."""
        with one_blas_thread():
            return _shaped_like(X, [*map(self._label, self._frames(X))])

    def predict_proba(self, X: Any) -> Any:
        """The probability of each state at each frame, (frames, states)."""
        found = self.assess(X)
        return [each.probabilities for each in found] if is_batch(X) else found.probabilities

    def assess(self, X: Any, known: Any = None) -> Any:
        """Each frame's `labels`, `probabilities` and `confidence`, and whether it `is_novel`.

        Frames that are `known`, as in `fit`, keep their states.
        """
        check_is_fitted(self)
        with one_blas_thread():
            found = [*map(self.model_.assess, self._frames(X), check_known(known, X))]
        return _shaped_like(X, found)

    def impute(self, X: Any) -> Any:
        """A copy of `X` with its gaps filled. A column that was never observed stays NaN."""
        filled = []
        for values, original in zip(self._checked(X), X if is_batch(X) else [X], strict=True):
            whole, footing = fill(values), self.model_.footing
            # Only the model can tell of a column that this recording lacks.
            if self.scaling == "shared" and (absent := np.isnan(whole[0])).any():
                columns = footing.columns
                usual = np.tile(columns.medians, (len(whole), 1))
                expected = footing.frames(whole, self.model_.settings).values
                usual[:, columns.kept] += expected * columns.scales
                whole[:, absent] = usual[:, absent]
            filled.append(like(original, in_order(whole, self._names(), column_names(original))))
        return _shaped_like(X, filled)

    def save(self, path: str | Path, metadata: dict[str, Any] | None = None) -> None:
        """Write the model to `path`; the JSON-able `metadata` comes back as `metadata_`."""
        check_is_fitted(self)
        metadata = self.metadata_ if metadata is None else metadata
        n_clusters = self.n_clusters and int(self.n_clusters)
        fps, bout = (value and float(value) for value in (self.fps, self.bout))
        details = Details(n_clusters, self.scaling, self._names(), metadata, fps, bout)
        save_model(path, self.model_, details)

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """A saved model, ready to predict and impute. The file runs no code."""
        model, details = load_model(path)
        loaded = cls(details.n_clusters, scaling=details.scaling, settings=model.settings)
        loaded.set_params(fps=details.fps, bout=details.bout)
        if (model.footing.kinds != SIGNAL).any():
            loaded.kinds = model.footing.kinds.tolist()
        loaded._adopt(model, details.names)
        loaded.metadata_ = details.metadata
        return loaded

    def _check_parameters(self, n_frames: int, n_features: int) -> None:
        check_positive("fps", self.fps)
        check_positive("bout", self.bout)
        if self.bout and not self.fps:
            raise InputError("bout is in seconds, so it needs the frame rate: give fps")
        if self.kinds is not None and np.shape(self.kinds) != (n_features,):
            raise InputError(f"kinds must name a kind for each of the {n_features} columns")
        if self.scaling not in ("shared", "per_recording"):
            raise InputError(f"scaling must be 'shared' or 'per_recording', not {self.scaling!r}")
        if not isinstance(self.settings, Settings | None):
            raise InputError("settings must be None or an etcic.plus.settings.Settings")
        if self.n_clusters is not None:
            check_count("n_clusters", self.n_clusters)
            if self.n_clusters > min(n_frames, MOST_STATES):
                limit = f"{n_frames} frames (n_samples={n_frames})"
                limit = limit if n_frames < self.n_clusters else f"the limit of {MOST_STATES}"
                raise InputError(f"{self.n_clusters} states are more than {limit}: ask for fewer")

    def _progress(self, task: str, arrays: list[np.ndarray]) -> tqdm:
        """A bar over the frames standardised, which is about half of any task."""
        n_frames = sum(map(len, arrays))
        shown = n_frames >= LONG_INPUT if self.verbose is None else self.verbose
        layout = "{l_bar}{bar}| {elapsed}"
        return tqdm(
            desc=task, total=2 * n_frames, disable=not shown, leave=False, bar_format=layout
        )

    def _adopt(self, model: Model, names: list[str] | None) -> None:
        self.model_ = model
        self.metadata_: dict[str, Any] = {}
        self.n_clusters_ = len(model.states.moments)
        self.n_features_in_ = len(model.footing.kinds)
        self.__dict__.pop("feature_names_in_", None)
        if names:
            self.feature_names_in_ = np.array(names, dtype=object)

    def _names(self) -> list[str] | None:
        return list(getattr(self, "feature_names_in_", [])) or None

    def _checked(self, X: Any) -> list[np.ndarray]:
        check_is_fitted(self)
        return check_recordings(X if is_batch(X) else [X], self._names(), self.n_features_in_)

    def _cleaned(self, values: np.ndarray, kinds: np.ndarray) -> np.ndarray:
        values = without_stuck(values, kinds == SIGNAL)
        if self.scaling == "shared":
            return values
        centre, scale = own_scale(values)
        return (values - centre) / scale

    def _frames(self, X: Any) -> Iterator[Frames]:
        arrays = self._checked(X)
        footing, settings = self.model_.footing, self.model_.settings
        with self._progress("labelling", arrays) as bar:
            for values in arrays:
                yield footing.frames(self._cleaned(values, footing.kinds), settings, bar.update)

    def _label(self, frames: Frames) -> np.ndarray:
        return self.model_.label(frames, self.model_.track(frames))


def _shaped_like(X: Any, results: list[Any]) -> Any:
    """A result per recording if `X` was a list, and else the only one."""
    return results if is_batch(X) else results[0]
