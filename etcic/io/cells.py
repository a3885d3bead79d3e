"""Small tables that people type, such as labels and groups, as cells of text."""

from collections.abc import Callable
from pathlib import Path

import pandas as pd

from etcic.errors import InputError
from etcic.io.guards import MAX_BYTES
from etcic.io.options import ReadOptions
from etcic.io.text import Sheet, read_text
from etcic.points import words
from etcic.spreadsheet import as_text

SEPARATORS = "\t;,|"
_TITLE_ROWS = 100  # BORIS lists media files and variables above its header


def table_text(source: Path | pd.DataFrame, options: ReadOptions) -> str:
    """The text of a file, or a DataFrame or a workbook's first sheet as it would be saved."""
    if isinstance(source, pd.DataFrame):
        return source.to_csv(sep="\t", index=False, lineterminator="\n")
    if not source.is_file():
        raise InputError("is not a file; check the path")
    if source.stat().st_size > MAX_BYTES:
        raise InputError(f"is over the limit of {MAX_BYTES / 1e9:g} GB; split it")
    if source.suffix.lower() in (".xlsx", ".xlsm"):
        from etcic.io.excel import read_workbook

        cells = next(iter(read_workbook(source).values()))
        return cells.to_csv(sep="\t", header=False, index=False, lineterminator="\n")
    return read_text(source, options)


def under_header(text: str, is_header: Callable[[list[str]], bool]) -> pd.DataFrame | None:
    """The rows below the first that `is_header` accepts, in `words`; None if there is none.

    The index is the line of each row. Empty rows, and repeats of the header, are left out.
    """
    for separator in SEPARATORS:
        sheet = Sheet(text, separator)
        for row in sheet.head(count=_TITLE_ROWS) if separator in text[:100_000] else []:
            if len(row.cells) > 1 and is_header(header := list(map(words, row.cells))):
                return _rows_from(sheet, row.start, header)
    return None


def unmarked(cell: str) -> str:
    """The cell without the mark that keeps a spreadsheet from running it."""
    return cell[1:] if cell and as_text(cell[1:]) == cell else cell


def _rows_from(sheet: Sheet, start: int, header: list[str]) -> pd.DataFrame:
    first, *others = sheet.rows(start)
    line, rows = sheet.line_at(start), {}
    for row in others:
        line += sheet.text.count("\n", start, row.start)
        start = row.start
        if any(row.cells[len(header) :]):
            raise InputError(f"has more cells in line {line} than in its header; mend it")
        if any(row.cells) and row.cells != first.cells:
            rows[line] = (row.cells + [""] * len(header))[: len(header)]
    table = pd.DataFrame(list(rows.values()), list(rows), header, dtype=object)
    return table.loc[:, ~table.columns.duplicated()]
