"""Kernel change point detection by the ruptures library."""

from dataclasses import dataclass

import numpy as np
from ruptures import KernelCPD

from baselines.base import Baseline
from etcic.errors import InputError
from etcic.gaps import interpolate

KERNELS = ("rbf", "linear", "cosine")


@dataclass(eq=False, repr=False)
class Ruptures(Baseline):
    """`ruptures.KernelCPD` (Truong, Oudre and Vayatis, 2020), with one label per segment.

    Our choices: gaps are interpolated in time, and `shortest` is halved until the segments fit.
    """

    kernel: str = "rbf"
    shortest: int = 10  # frames in a segment

    def _label(self, frames: np.ndarray) -> np.ndarray:
        if self.kernel not in KERNELS:
            raise InputError(f"kernel must be one of {', '.join(KERNELS)}, not {self.kernel!r}")
        if len(frames) < 2 * self.n_clusters:
            raise InputError(
                f"ruptures needs 2 frames per segment, but there are "
                f"{len(frames)} frames for {self.n_clusters} segments; ask for fewer clusters"
            )
        shortest = self.shortest
        while shortest * self.n_clusters > len(frames):
            shortest //= 2
        detector = KernelCPD(kernel=self.kernel, min_size=shortest)
        ends = detector.fit(np.ascontiguousarray(interpolate(frames))).predict(self.n_clusters - 1)
        return np.repeat(np.arange(len(ends)), np.diff([0, *ends]))
