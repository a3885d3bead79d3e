"""ETC-IC as a scikit-learn clusterer."""

import warnings
from typing import Any, Self

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from etcic.base import FrameClusterer
from etcic.errors import InputError
from etcic.labels import equal_blocks
from etcic.paper.alternation import Iterate, alternate
from etcic.paper.frames import Frames, split_frames
from etcic.paper.neighbours import Neighbours, squared_steps
from etcic.paper.residuals import masked_residuals
from etcic.paper.subspaces import random_subspace, through
from etcic.threads import one_blas_thread
from etcic.validation import check_count, check_frames

# A subspace update holds two features x features arrays: 6.4 GB at this width.
MAX_FEATURES = 20_000
# Sums of squares of larger values can overflow.
MAX_MAGNITUDE = 1e100
# The more frames, the longer some few of them keep moving, so the paper's stopping rule takes more
# iterations on longer recordings. A tolerance keeps the time linear in their length.
LONG_RECORDING = 50_000
LONG_RECORDING_TOL = 1e-3
CHOICES = {
    "init": ("contiguous", "random"),
    "assignment": ("prose", "printed"),
    "temporal": (True, False),
}


class ETCIC(FrameClusterer):
    """Cluster incomplete frames by affine subspaces, keeping neighbours in time together.

    The method of "Exploring Temporal Semantic for Incomplete Clustering". The defaults are the
    reading of it that works; ``init="random", subspace_dim="eigengap"`` is the one that the paper
    describes. docs/method.md lists every departure.

    Parameters
    ----------
    n_clusters : int
        The number of actions, K. A cluster may end up empty.
    init : "contiguous" or "random"
        Start from K equal blocks of time, or from K random subspaces as in the paper.
    subspace_dim : int or "eigengap"
        The dimension of each subspace, or the paper's rule for choosing it. It is capped at the
        rank of the cluster and at one less than the number of features.
    temporal : bool
        Whether a frame's cost includes the mean cost of its neighbours in time.
    random_state : int, numpy.random.Generator or None
        Seeds the random start. The contiguous start is deterministic.
    assignment : "prose" or "printed"
        Assign frames as the paper's text says, or by its printed formula, which prefers any
        cluster of zero weight and serves only to show that.
    max_iter : int
        The most iterations to run.
    tol : float or None
        Stop when an iteration lowers the objective by no more than this share of it. None means
        0, the paper's rule, up to 50,000 frames and 0.001 beyond.

    Attributes
    ----------
    labels_ : (frames,) int array
        The labels of the iteration with the least objective.
    objective_ : float
        That objective, of the paper's problem (3).
    bases_ : list of K (features, d_k) arrays
        That iteration's orthonormal bases.
    offsets_ : (K, features) array
        Their offsets, each orthogonal to its basis.
    n_iter_ : int
        The iterations run, counting a last one that failed to lower the objective.
    converged_ : bool
        Whether the objective stopped falling within `max_iter`.
    objective_history_ : (n_iter_,) array
    labels_history_ : (n_iter_, frames) array of the smallest unsigned type that holds K
    n_features_in_ : int
    """

    def __init__(
        self,
        n_clusters: int = 10,
        init: str = "contiguous",
        subspace_dim: int | str = 5,
        temporal: bool = True,
        random_state: int | np.random.Generator | None = 0,
        assignment: str = "prose",
        max_iter: int = 50,
        tol: float | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.subspace_dim = subspace_dim
        self.temporal = temporal
        self.random_state = random_state
        self.assignment = assignment
        self.max_iter = max_iter
        self.tol = tol

    def fit(self, X: Any, y: None = None) -> Self:
        """Cluster `X`, (frames, features) in time order with NaN for missing. `y` is ignored."""
        self._check_settings()
        values = check_frames(X, self.n_clusters)
        _check_limits(values)
        frames = split_frames(values)
        _warn_if_too_sparse(frames, self.subspace_dim)
        with one_blas_thread():
            history, self.converged_ = self._descend(frames)
        if not self.converged_:
            message = f"ETCIC was still improving after max_iter={self.max_iter} iterations"
            warnings.warn(message, ConvergenceWarning, stacklevel=2)

        best = min(history, key=lambda iterate: iterate.objective)
        self.labels_ = best.labels.astype(np.intp)
        self.objective_ = best.objective
        self.bases_ = [basis for basis, _ in best.subspaces]
        self.offsets_ = np.array(
            [through(offset + frames.origin, basis).offset for basis, offset in best.subspaces]
        )
        self.n_iter_ = len(history)
        self.objective_history_ = np.array([iterate.objective for iterate in history])
        self.labels_history_ = np.array([iterate.labels for iterate in history])
        self.n_features_in_ = values.shape[1]
        return self

    def _descend(self, frames: Frames) -> tuple[list[Iterate], bool]:
        """The iterates, and whether they converged."""
        neighbours = Neighbours(squared_steps(frames)) if self.temporal else None
        start, printed = self._start(frames), self.assignment == "printed"
        iterates = alternate(frames, neighbours, start, self.n_clusters, self.subspace_dim, printed)
        default_tol = LONG_RECORDING_TOL if len(start) > LONG_RECORDING else 0
        tol = default_tol if self.tol is None else self.tol
        history: list[Iterate] = []
        for iterate in iterates:
            history.append(iterate)
            # With missing entries the update is not an exact minimiser: the objective can rise.
            if len(history) > 1 and iterate.objective >= (1 - tol) * history[-2].objective:
                break
            if len(history) == self.max_iter:
                previous = history[-2].labels if len(history) > 1 else start
                return history, np.array_equal(iterate.labels, previous)
        return history, True

    def _start(self, frames: Frames) -> np.ndarray:
        n_frames, n_features = frames.values.shape
        if self.init == "contiguous":
            return equal_blocks(n_frames, self.n_clusters)
        rng = np.random.default_rng(self.random_state)
        residuals = np.empty((n_frames, self.n_clusters))
        subspaces = {k: random_subspace(n_features, rng) for k in range(self.n_clusters)}
        masked_residuals(frames, subspaces, out=residuals)
        return residuals.argmin(axis=1)

    def _check_settings(self) -> None:
        check_count("n_clusters", self.n_clusters)
        check_count("max_iter", self.max_iter)
        if self.subspace_dim != "eigengap":
            check_count('subspace_dim, unless "eigengap",', self.subspace_dim)
        if not (self.tol is None or (isinstance(self.tol, int | float) and 0 <= self.tol < 1)):
            raise InputError(f"tol must be None or a number in [0, 1), not {self.tol!r}")
        for name, choices in CHOICES.items():
            if (value := getattr(self, name)) not in choices:
                raise InputError(f"{name} must be {choices[0]!r} or {choices[1]!r}, not {value!r}")


def _warn_if_too_sparse(frames: Frames, dim: int | str) -> None:
    usual = int(np.median(frames.counts[frames.observed.any(axis=1)]))
    if not isinstance(dim, str) and usual <= min(dim, frames.values.shape[1] - 1):
        warnings.warn(
            f"most frames have at most {usual} observed features, so they fit every subspace and "
            "their labels say little: lower subspace_dim, or use ETCICPlus",
            stacklevel=3,
        )


def _check_limits(values: np.ndarray) -> None:
    if values.shape[1] > MAX_FEATURES:
        raise InputError(
            f"ETCIC takes at most {MAX_FEATURES:,} features, not {values.shape[1]:,}: "
            "reduce them, or transpose the data if its frames are columns"
        )
    if max(np.nanmax(values), -np.nanmin(values)) > MAX_MAGNITUDE:
        raise InputError(
            f"the data holds values beyond {MAX_MAGNITUDE:g}: rescale it, or replace them with "
            "NaN if they mark gaps"
        )
