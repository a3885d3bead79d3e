"""A recording: what every reader gives, and every model takes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

import numpy as np

from etcic.skeleton import Skeleton


@dataclass
class Recording:
    """One recording, as its file holds it.

    Attributes
    ----------
    values : ndarray of shape (frames, features)
        NaN marks a gap.
    columns : list of str
        One distinct name per feature. The coordinates of a point end in x, y and z.
    fps : float or None
        Frames per second, if the file says.
    kind : {"table", "points", "skeleton", "signals", "video"}
        What the format says the values are. A "table" may hold anything; "signals" are known
        not to be positions.
    times : ndarray of shape (frames,) or None
        Seconds since the first frame, if the file has a clock of its own.
    skeleton : Skeleton or None
        The joints that the columns drive.
    name : str or None
        Which of the file's arrays, animals or sheets this is.
    set_aside : dict of str to ndarray of shape (frames,)
        Columns that are not features: time, index, labels, confidence.
    notes : list of str
        What the reader decided on the user's behalf.
    breaks : ndarray of int
        The frames, in order, at which a new stretch starts: after a long pause, or a new trial.
    source : Path or None
        The file that it was read from.
    verbatim : dict of str to ndarray of shape (frames,)
        Columns of `set_aside` as the source spells them, where that differs.
    """

    values: np.ndarray
    columns: list[str]
    fps: float | None = None
    kind: str = "table"
    times: np.ndarray | None = None
    skeleton: Skeleton | None = None
    name: str | None = None
    set_aside: dict[str, np.ndarray] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    breaks: np.ndarray = field(default_factory=lambda: np.zeros(0, int))
    source: Path | None = None
    verbatim: dict[str, np.ndarray] = field(default_factory=dict)

    @property
    def stretches(self) -> list[slice]:
        """The runs of frames between `breaks`. Nothing moves from one into the next."""
        return [slice(*ends) for ends in pairwise([0, *map(int, self.breaks), len(self.values)])]

    @property
    def edges(self) -> np.ndarray | None:
        """When each frame starts, and the last ends (frames + 1,); None without a frame rate."""
        if self.fps is None:
            return None
        if self.times is None:
            return np.arange(len(self.values) + 1) / self.fps
        return np.append(self.times, self.times[-1] + 1 / self.fps)

    def take_out(self, names: Iterable[str]) -> None:
        """Move columns from the features to `set_aside`."""
        unwanted = set(names)
        is_kept = [name not in unwanted for name in self.columns]
        for i in np.flatnonzero(np.logical_not(is_kept)):
            self.set_aside[self.columns[i]] = self.values[:, i].copy()
        if not all(is_kept):
            self.values = self.values[:, is_kept]
            self.columns = [name for name in self.columns if name not in unwanted]


def distinct(names: Iterable[str]) -> list[str]:
    """The names, with "#2", "#3", ... added to repeats."""
    counts: dict[str, int] = {}
    for name in names:
        candidate = name
        while candidate in counts:
            counts[name] += 1
            candidate = f"{name}#{counts[name]}"
        counts[candidate] = 1
    return list(counts)


def point_columns(points: Iterable[str], axes: Sequence[str] = "xyz") -> list[str]:
    """Column names for the coordinates of named points."""
    return [f"{point}_{axis}" for point in distinct(points) for axis in axes]
