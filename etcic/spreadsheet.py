"""Text that stays text when a table is opened in a spreadsheet."""

import csv
import os
import re
from pathlib import Path

import numpy as np
import pandas as pd

_ROWS_AT_ONCE = 50_000
_SIGNED_NUMBER = re.compile(r"[-+][\d.]+(?:[eE][-+]?\d+)?")


def as_text(cell: str) -> str:
    """The cell, marked so that a spreadsheet does not take it for a formula."""
    return f"'{cell}" if cell.startswith(("=", "+", "-", "@", "\t", "\r")) else cell


def for_spreadsheet(table: pd.DataFrame) -> pd.DataFrame:
    """The table with no text, in a cell or a name, that a spreadsheet would run."""
    texts = [name for name, column in table.items() if column.dtype.kind not in "iufbMm"]
    table = table.copy(deep=False)
    for name in texts:
        table[name] = pd.Series(list(map(_as_cell, table[name])), table.index, object)
    return table.rename(columns=as_text)


def write_csv(table: pd.DataFrame, path: Path) -> None:
    """Save `for_spreadsheet(table)`. Spelling each distinct value once is faster than `to_csv`."""
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator=os.linesep)
        writer.writerow(map(as_text, table.columns))
        for start in range(0, len(table), _ROWS_AT_ONCE):
            rows = table.iloc[start : start + _ROWS_AT_ONCE]
            writer.writerows(zip(*(_spelt(column) for _, column in rows.items()), strict=True))


def _spelt(column: pd.Series) -> list[str]:
    codes, values = pd.factorize(column)
    cells = values.tolist() if column.dtype.kind in "iuf" else map(_as_cell, values)
    return np.array([*map(str, cells), ""], object)[codes].tolist()


def _as_cell(cell: object) -> object:
    return as_text(cell) if isinstance(cell, str) and not _SIGNED_NUMBER.fullmatch(cell) else cell
