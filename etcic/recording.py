"""A recording: what every reader gives, and every model takes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, time
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from etcic.skeleton import Skeleton

USUAL_FPS = 30  # assumed where the rate is unknown


@dataclass
class Recording:
    """One recording, as its file holds it.

    Attributes
    ----------
    values : ndarray of shape (frames, features)
        NaN marks a gap. Frames are evenly spaced: one that the source skips is a row of NaN.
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
    units : dict of str to str
        The unit of each feature for which the source states one, such as "mm".
    rows : ndarray of int or None
        The frame of each row of the source; None if it skips no frame.
    ticks : ndarray of shape (frames,) or None
        Each frame's place in time, counted in frames, where that is not its index.
    numbers : ndarray of shape (frames + 1,) or None
        What outputs call each frame, and the end of the last, where that is not its index.
    start : datetime, time or None
        When the first frame was recorded. Only the time of day, if the date is unknown.
    locators : dict of str to ndarray of shape (frames,)
        The "trial", "source_frame" and "source_time" by which the source knows each frame, where
        they differ from what the outputs say.
    links : list of (str, str)
        The pairs of points that the file's own skeleton joins, named without their animal.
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
    units: dict[str, str] = field(default_factory=dict)
    rows: np.ndarray | None = None
    ticks: np.ndarray | None = None
    numbers: np.ndarray | None = None
    start: datetime | time | None = None
    locators: dict[str, np.ndarray] = field(default_factory=dict)
    links: list[tuple[str, str]] = field(default_factory=list)

    @property
    def source_rows(self) -> np.ndarray | slice:
        """What picks the source's rows from anything that has one entry per frame."""
        return slice(None) if self.rows is None else self.rows

    @property
    def frame_numbers(self) -> np.ndarray:
        """What outputs call each frame, and the end of the last (frames + 1,)."""
        return np.arange(len(self.values) + 1) if self.numbers is None else self.numbers

    @property
    def stretches(self) -> list[slice]:
        """The runs of frames between `breaks`. Nothing moves from one into the next."""
        return [slice(*ends) for ends in pairwise([0, *map(int, self.breaks), len(self.values)])]

    @property
    def edges(self) -> np.ndarray | None:
        """When each frame starts, and the last ends (frames + 1,); None without a frame rate."""
        if self.fps is None:
            return None
        if self.times is not None:
            return np.append(self.times, self.times[-1] + 1 / self.fps)
        ticks = np.arange(len(self.values)) if self.ticks is None else self.ticks
        return np.append(ticks, ticks[-1] + 1) / self.fps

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


def are_unnamed(columns: Iterable[str]) -> bool:
    """Whether the readers had to number these columns, for want of a header."""
    return all(name.startswith("column_") for name in columns)


def point_columns(points: Iterable[str], axes: Sequence[str] = "xyz") -> list[str]:
    """Column names for the coordinates of named points."""
    return [f"{point}_{axis}" for point in distinct(points) for axis in axes]


def named_links(pairs: Any, points: list[str], first: int = 0) -> list[tuple[str, str]]:
    """The names for a list of pairs of point numbers, which count from `first`.

    Links are only drawn, so a list that does not fit the points gives none, and is no error.
    """
    names = dict(enumerate(distinct(points), first))
    try:
        return [(names[a], names[b]) for a, b in pairs]
    except (KeyError, TypeError, ValueError):
        return []
