"""A DataFrame, in memory or from a file, as a table."""

import numpy as np
import pandas as pd

from etcic.io.deeplabcut import from_deeplabcut
from etcic.io.options import ReadOptions
from etcic.io.table import Table
from etcic.recording import distinct


def from_frame(frame: pd.DataFrame, options: ReadOptions) -> Table:
    """Its columns, and its index unless that only counts the rows. `frame` is not changed."""
    labels = [
        tuple(map(str, name if isinstance(name, tuple) else [name])) for name in frame.columns
    ]
    if labels and all(len(label) in (3, 4) for label in labels) and labels[0][-1].lower() == "x":
        values = frame.to_numpy(float, na_value=np.nan)
        has_scorer = frame.columns.names[0] != "individuals"
        table = from_deeplabcut(values, [label[has_scorer:] for label in labels], options)
        table.numbers = frame.index.to_numpy(float) if frame.index.dtype.kind in "iu" else None
        return table
    columns = [column for _, column in frame.items()]
    names = distinct("_".join(filter(None, label)) for label in labels)
    companions = []
    if not (
        isinstance(frame.index, pd.RangeIndex) or frame.index.equals(pd.RangeIndex(len(frame)))
    ):
        levels = [frame.index.get_level_values(i) for i in range(frame.index.nlevels)]
        titles = [
            str(level.name or ("index" if level.dtype.kind in "iu" else "time")) for level in levels
        ]
        companions = distinct([*names, *titles])[len(names) :]
        columns += [level.to_series() for level in levels]
    data = {name: _simple(column) for name, column in zip(names + companions, columns, strict=True)}
    is_named = not all(isinstance(name, int | np.integer) for name in frame.columns)
    return Table(
        pd.DataFrame(data, pd.RangeIndex(len(frame)), copy=False),
        is_named=is_named,
        companions=companions,
    )


def _simple(column: pd.Series) -> pd.Series:
    """A column of NumPy's numbers, dates or objects, where pandas has types of its own."""
    column = column.reset_index(drop=True)
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.astype(object).where(column.notna())
    if column.dtype == object:
        column = column.where(column.notna(), np.nan).infer_objects()
    if column.dtype.kind in "iuf" and not isinstance(column.dtype, np.dtype):
        return pd.Series(
            column.to_numpy(float, na_value=np.nan) if column.hasnans else column.to_numpy()
        )
    return column
