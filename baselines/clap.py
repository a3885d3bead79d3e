"""State detection by the claspy library."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from etcic.base import FrameClusterer
from etcic.errors import InputError
from etcic.gaps import interpolate
from etcic.validation import check_frames


@dataclass(eq=False, repr=False)
class CLaP(FrameClusterer):
    """CLaP: Ermshaus, Schäfer and Leser, 2025, as claspy's `AgglomerativeCLaPDetection`.

    It always chooses the number of states. The settings and their defaults are claspy's. Our
    choices: gaps are interpolated in time, and constant features are left out.
    """

    n_clusters: None = None
    random_state: int | None = 0
    window_size: int | str = "suss"
    classifier: str = "rocket"
    sample_size: int = 1000

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        """Label the frames of `X`, which is (frames, features)."""
        if self.n_clusters is not None:
            raise InputError("CLaP chooses the number of states: leave n_clusters at None")
        frames = interpolate(check_frames(X))
        frames = np.ascontiguousarray(frames[:, np.ptp(frames, axis=0) > 0])
        try:
            from claspy.segmentation import BinaryClaSPSegmentation
            from claspy.state_detection import AgglomerativeCLaPDetection
        except ImportError as error:
            raise InputError(
                "CLaP needs claspy: pip install '.[clap]' in a clone, on Python 3.11 or 3.12"
            ) from error
        detector = AgglomerativeCLaPDetection(
            window_size=self.window_size,
            classifier=self.classifier,
            sample_size=self.sample_size,
            n_jobs=1,  # its default fails on a machine with one core
            random_state=self.random_state,
        )
        # The detector would find these itself, and then fail if there were none.
        changes = BinaryClaSPSegmentation(n_jobs=1).fit_predict(frames) if frames.size else []
        found = detector.fit_predict(frames, changes) if len(changes) else np.zeros(len(frames))
        self.labels_ = np.unique(found, return_inverse=True)[1]
        return self
