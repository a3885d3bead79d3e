"""Excel workbooks, read as the CSV that each sheet would be saved as."""

import warnings
from dataclasses import replace
from pathlib import Path
from zipfile import ZipFile

import pandas as pd

from etcic.errors import InputError
from etcic.io.delimited import read_sheet
from etcic.io.guards import MAX_BYTES, parsing
from etcic.io.options import ChoiceError, ReadOptions
from etcic.io.table import Table
from etcic.io.text import NUMBER, Sheet


def read_workbook(path: Path) -> dict[str, pd.DataFrame]:
    """The cells of each sheet."""
    with parsing("an Excel workbook"), warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # about styles
        with ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise InputError(f"unpacks to over {MAX_BYTES / 1e9:g} GB; save it as CSV")
        return pd.read_excel(
            path, sheet_name=None, header=None, dtype=object, na_filter=False, engine="openpyxl"
        )


def read_excel(path: Path, options: ReadOptions) -> Table:
    """Read the selected sheet, or the only one that holds a table."""
    sheets = read_workbook(path)
    filled = [name for name, cells in sheets.items() if _has_numbers(cells)]
    if not filled:
        raise InputError("has no sheet with numbers; export it again")
    if len(filled) == 1 and options.select not in filled:
        return _read_cells(sheets[filled[0]], options)
    name = options.choose(filled, "sheets")
    try:
        return replace(_read_cells(sheets[name], replace(options, select=None)), name=name)
    except ChoiceError as error:
        raise InputError(f"sheet {name} holds several recordings; save it alone") from error


def _has_numbers(cells: pd.DataFrame) -> bool:
    return any(NUMBER.fullmatch(str(cell)) for cell in cells.to_numpy().flat)


def _read_cells(cells: pd.DataFrame, options: ReadOptions) -> Table:
    cells = cells.loc[:, cells.ne("").any().cummax()]  # the table may start at B2
    text = cells.to_csv(header=False, index=False, lineterminator="\n")
    return read_sheet(Sheet(text, ",", options.decimal or "."), options)
