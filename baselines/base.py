"""The estimator interface that every comparison method shares."""

from dataclasses import dataclass, fields
from numbers import Real
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from etcic.base import FrameClusterer
from etcic.errors import InputError
from etcic.gaps import interpolate
from etcic.validation import check_count, check_frames


@dataclass(eq=False, repr=False)
class Baseline(FrameClusterer):
    """A clusterer of frames that takes NaN as missing. A subclass's fields are its settings.

    Parameters
    ----------
    n_clusters : int
        The number of actions.
    random_state : int or None
        Seeds every random choice.

    Attributes
    ----------
    labels_ : ndarray of shape (frames,)
    """

    n_clusters: int = 8
    random_state: int | None = 0

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        """Label the frames of `X`, which is (frames, features)."""
        self._check_settings()
        frames = check_frames(X, self.n_clusters)
        frames = np.ascontiguousarray(frames[:, ~np.isnan(frames).all(axis=0)])
        nothing_to_split = self.n_clusters == 1
        labels = np.zeros(len(frames)) if nothing_to_split else self._label(frames)
        self.labels_ = labels.astype(np.intp)
        return self

    def _check_settings(self) -> None:
        """Whole-number settings are counts, and the other numbers are weights."""
        for field in fields(self):
            value = getattr(self, field.name)
            if field.type is int:
                check_count(field.name, value)
            elif field.type is float and not (
                isinstance(value, Real) and 0 <= float(value) < np.inf
            ):
                raise InputError(f"{field.name} must be a number, 0 or more, not {value!r}")
            elif field.type is bool and not isinstance(value, bool):
                raise InputError(f"{field.name} must be true or false, not {value!r}")

    def _label(self, frames: np.ndarray) -> np.ndarray:
        """One label per frame. Every feature of `frames` is observed at least once."""
        raise NotImplementedError


def zero_fill(frames: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The frames with 0 in their gaps, and a mask that is 1 where observed and 0 elsewhere.

    Wholly missing frames are first interpolated in time, since they give a mask nothing to fit.
    """
    lost = np.isnan(frames).all(axis=1, keepdims=True)
    if lost.any():
        frames = np.where(lost, interpolate(frames), frames)
    observed = ~np.isnan(frames)
    return np.where(observed, frames, 0.0), observed.astype(float)
