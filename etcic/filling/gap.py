"""One gap, and the observed frames around it that it may learn from."""

from dataclasses import dataclass

import numpy as np

_EDGE = 4  # frames on each side that the fill must meet
# Which observed frames are used, counted outwards: the first few, then every fourth.
_OFFSETS = np.r_[:8, 8:1032:4]
_PROBES = 24
LEAST_KNOWN = 20  # frames to learn from


@dataclass
class Gap:
    """Frames `start` to `stop` of some columns, which are observed in the frames `known`."""

    start: int
    stop: int
    known: np.ndarray

    @classmethod
    def among(cls, observed: np.ndarray, start: int, stop: int) -> "Gap":
        """Choose from the `observed` frames, leaving out any inside the gap."""
        before, after = np.searchsorted(observed, [start, stop])
        places = np.r_[before - 1 - _OFFSETS[::-1], after + _OFFSETS]
        return cls(start, stop, observed[places[(places >= 0) & (places < len(observed))]])

    @property
    def frames(self) -> np.ndarray:
        """The known frames, then the gap's own."""
        return np.r_[self.known, self.start : self.stop]

    @property
    def probes(self) -> np.ndarray:
        """A few frames that stand for the whole gap."""
        return np.arange(self.start, self.stop, -(-(self.stop - self.start) // _PROBES))

    @property
    def distances(self) -> np.ndarray:
        """How many frames each known one is from the gap."""
        return np.maximum(self.start - self.known, self.known - self.stop + 1)

    @property
    def is_edge(self) -> np.ndarray:
        """Which known frames border on the gap."""
        return self.distances <= _EDGE
