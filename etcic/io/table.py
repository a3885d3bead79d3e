"""What a parser gives: the source's columns, and whatever its format states about them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, time
from typing import Any, Self

import numpy as np
import pandas as pd

from etcic.errors import InputError
from etcic.skeleton import Skeleton


@dataclass
class Table:
    """A source's rows, before anything is guessed.

    Attributes
    ----------
    data : DataFrame
        Numbers, text or dates, under distinct names.
    kind, fps, skeleton, name, notes, units, start, links
        As in `Recording`, where the format states them.
    part : str or None
        The only array of a file, which names the recording unless an individual is chosen from it.
    companions : list of str
        Columns that the file stores beside the array, and so are not features.
    is_named : bool
        False if the parser made the column names up.
    point_size : int
        For an array of frames by points, how many numbers each point has.
    is_typed : bool
        True if the format says that every column is a feature, or a point's confidence.
    numbers, seconds : ndarray of shape (rows,) or None
        Frame numbers and times that are part of the format, and so are not columns.
    faults : dict of str to str
        Columns of numbers with text among them, and what to say if one is wanted as a feature.
    spell : callable or None
        For a text file, gives the named columns as they are spelt, indexed like `data`.
    """

    data: pd.DataFrame
    kind: str = "table"
    fps: float | None = None
    skeleton: Skeleton | None = None
    name: str | None = None
    notes: list[str] = field(default_factory=list)
    units: dict[str, str] = field(default_factory=dict)
    start: datetime | time | None = None
    part: str | None = None
    companions: list[str] = field(default_factory=list)
    is_named: bool = True
    point_size: int = 0
    is_typed: bool = False
    numbers: np.ndarray | None = None
    seconds: np.ndarray | None = None
    faults: dict[str, str] = field(default_factory=dict)
    spell: Callable[[list[str]], pd.DataFrame] | None = None
    links: list[tuple[str, str]] = field(default_factory=list)

    @classmethod
    def typed(cls, values: np.ndarray, columns: Sequence[str], kind: str, **facts: Any) -> Self:
        """A table of a format that says what its `values` (rows, columns) are."""
        if values.shape[1] != len(columns):
            raise InputError(
                f"names {len(columns)} of its {values.shape[1]} columns; export it again"
            )
        return cls(pd.DataFrame(values, columns=columns, copy=False), kind, is_typed=True, **facts)

    @property
    def columns(self) -> list[str]:
        """The names, in order."""
        return list(self.data.columns)

    def floats(self, names: Sequence[str]) -> np.ndarray:
        """A new array (rows, names) of some columns of numbers."""
        return self.data[list(names)].to_numpy(float, copy=True)

    def keep_rows(self, is_kept: np.ndarray) -> None:
        """Drop the other rows."""
        self.data = self.data[is_kept]
        self.numbers = None if self.numbers is None else self.numbers[is_kept]
        self.seconds = None if self.seconds is None else self.seconds[is_kept]


def is_numeric(column: pd.Series) -> bool:
    """Whether a column holds numbers, as opposed to text, dates or truth values."""
    return column.dtype.kind in "iuf"
