"""Text that stays text when a table is opened in a spreadsheet."""

import re

import pandas as pd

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


def _as_cell(cell: object) -> object:
    return as_text(cell) if isinstance(cell, str) and not _SIGNED_NUMBER.fullmatch(cell) else cell
