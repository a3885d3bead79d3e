"""A hidden Markov model by the hmmlearn library."""

import logging
from dataclasses import dataclass

import numpy as np
from hmmlearn.hmm import GaussianHMM
from sklearn.decomposition import PCA

from baselines.base import Baseline
from baselines.kmeans import kmeans
from baselines.scaling import divide, standardised
from etcic.gaps import interpolate


@dataclass(eq=False, repr=False)
class StickyHMM(Baseline):
    """hmmlearn's Gaussian HMM on principal components, with a prior for staying put.

    Our choices: gaps are interpolated in time, covariances are full, and k-means labels the
    frames if a state loses all of its own, which hmmlearn cannot recover from.
    """

    components: int = 10
    stickiness: float = 100.0  # imagined steps from each state to itself
    scatter: float = 0.1  # imagined in each state, which keeps its covariance from collapsing
    iterations: int = 30
    sticky_start: bool = False  # from k-means's clusters, rather than as hmmlearn starts
    standardise: bool = False  # for features in unlike units

    def _label(self, frames: np.ndarray) -> np.ndarray:
        logging.getLogger("hmmlearn").setLevel(logging.ERROR)
        frames = standardised(interpolate(frames)) if self.standardise else interpolate(frames)
        if not np.ptp(frames, axis=0).any():
            return np.zeros(len(frames))
        width = min(self.components, *frames.shape)
        scores = PCA(width, random_state=self.random_state).fit_transform(frames)
        scores = divide(scores, scores.std())
        hmm = GaussianHMM(
            n_components=self.n_clusters,
            covariance_type="full",
            min_covar=0.01,
            covars_prior=self.scatter * np.eye(width),
            transmat_prior=self.stickiness * np.eye(self.n_clusters) + 1,
            n_iter=self.iterations,
            random_state=self.random_state,
        )
        if self.sticky_start:
            _start(hmm, scores, kmeans(scores, self.n_clusters, self.random_state))
        try:
            with np.errstate(invalid="ignore", divide="ignore"):
                return hmm.fit(scores).predict(scores)
        except ValueError:
            return kmeans(scores, self.n_clusters, self.random_state)


def _start(hmm: GaussianHMM, scores: np.ndarray, labels: np.ndarray) -> None:
    """Start from the model that `labels` imply. hmmlearn's random transitions often trap EM."""
    hmm.init_params = ""
    members = np.eye(hmm.n_components)[labels]
    sizes = np.maximum(members.sum(axis=0), 1)
    steps = members[:-1].T @ members[1:] + hmm.transmat_prior
    hmm.startprob_ = sizes / sizes.sum()
    hmm.transmat_ = steps / steps.sum(axis=1, keepdims=True)
    hmm.means_ = members.T @ scores / sizes[:, None]
    offsets = [scores[labels == k] - mean for k, mean in enumerate(hmm.means_)]
    floor = hmm.min_covar * np.eye(scores.shape[1])
    hmm.covars_ = np.array([x.T @ x / size + floor for x, size in zip(offsets, sizes, strict=True)])
