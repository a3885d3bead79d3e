"""A labelled recording, and a data set as a lazy list of them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np


@dataclass(frozen=True, eq=False)
class Sequence:
    """One recording with its ground truth.

    Attributes
    ----------
    name : str
        Unique within its data set.
    values : (frames, features) float array
        NaN where the recording itself has a gap.
    labels : (frames,) int array
        The action of each frame, numbered from 0, or -1 where it is unlabelled and so not scored.
    groups : (features,) int array
        The HOG cell, joint or sensor that each feature belongs to, numbered from 0.
    kind : {"cells", "joints", "sensors"}
        What the groups are.
    number : int or None
        The place of the recording, or of its subject, in the source, from 1; None is its place in
        the data set. Odd and even numbers split a data set in halves, and sequences of one number
        count once in intervals and tests.
    pixels : (frames, height, width) uint8 array or None
        The grey video that `values` are the HOG features of, where there is one.
    actions : tuple of str
        What each label is called, where that holds for the whole data set.
    parts : (frames,) int array or None
        Which recording each frame is from, if the sequence joins several.
    """

    name: str
    values: np.ndarray
    labels: np.ndarray
    groups: np.ndarray
    kind: Literal["cells", "joints", "sensors"] = "cells"
    number: int | None = None
    pixels: np.ndarray | None = None
    actions: tuple[str, ...] = ()
    parts: np.ndarray | None = None

    @property
    def n_clusters(self) -> int:
        """The number of distinct actions."""
        return len(np.unique(self.labels[self.labels >= 0]))


@dataclass(frozen=True)
class Dataset:
    """Sequences that are read only when indexed: `build(i)` makes the one called `names[i]`.

    `numbers` repeats the sequences' numbers where those are not their places, so that a half can
    be chosen without reading. `checksum` digests files that no manifest pins.
    """

    names: list[str]
    build: Callable[[int], Sequence]
    numbers: list[int] | None = None
    checksum: Callable[[], str] | None = None

    def __len__(self) -> int:
        return len(self.names)

    def __getitem__(self, index: int) -> Sequence:
        return self.build(range(len(self))[index])

    def __iter__(self) -> Iterator[Sequence]:
        return map(self.build, range(len(self)))


def renumber(labels: np.ndarray) -> np.ndarray:
    """Flatten labels of any type and number them 0..K-1, in sorted order."""
    return np.unique(labels.ravel(), return_inverse=True)[1]
