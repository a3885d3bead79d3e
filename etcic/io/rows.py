"""The rows below a header, parsed by pandas, with the line of any fault."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from io import BytesIO
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from etcic.errors import InputError
from etcic.io.guards import check_size
from etcic.io.table import is_numeric
from etcic.io.text import GAPS, SPACES, Row, Sheet


@dataclass
class Body:
    """The rows of `sheet` between two offsets, as `width` columns numbered from 0."""

    sheet: Sheet
    start: int
    width: int
    stop: int | None = None

    def __post_init__(self) -> None:
        self._bytes = self.sheet.text[self.start : self.stop].encode(errors="replace")
        self._padded = max([self.width, *(len(r.cells) for r in self.sheet.head(self.start, 20))])
        check_size((self._bytes.count(b"\n"), self._padded))

    def table(self, ragged: bool = False) -> pd.DataFrame:
        """Numbers where they parse. Rows of another width are refused, or padded and cut."""
        try:
            used = range(self.width) if ragged else None
            table = self._parse(usecols=used, na_values=["", "NaN", "nan", "NA"])
        except (pd.errors.ParserError, pd.errors.ParserWarning, OverflowError) as error:
            self._check_widths()
            raise InputError(f"has unclosed quotes or uneven rows ({error}); mend them") from error
        if not ragged:
            overflows = table.iloc[:, self.width :].notna().any(axis=None)
            # pandas pads a short row without a word, which leaves a gap in the last column.
            may_be_short = table[self.width - 1].isna().any() and (
                len(table) * (self._padded - 1) != self._bytes.count(self.sheet.separator.encode())
            )
            if overflows or may_be_short:
                self._check_widths()
        return table.iloc[:, : self.width]

    def cells(self, columns: Sequence[int]) -> pd.DataFrame:
        """Some columns as they are spelt, but with a decimal point."""
        if not columns:
            return pd.DataFrame()
        table = self._parse(usecols=columns, dtype=object, na_values=[""]).fillna("")
        if self.sheet.decimal == ",":
            table = table.replace(r"^([-+]?\d*),(\d+)$", r"\1.\2", regex=True)
        return table

    def coerce(self, column: pd.Series) -> tuple[pd.Series, pd.Series]:
        """A column of text as numbers, and its cells that are neither numbers nor gap marks."""
        decimal = self.sheet.decimal
        cells = column.astype("string").fillna("").str.strip()
        spelt = cells.str.replace("\u2212", "-").str.replace(decimal, ".")
        numbers = pd.to_numeric(spelt.astype(object), errors="coerce").astype(float)
        is_wrong = numbers.isna() & ~cells.str.lower().isin(GAPS)
        if decimal == ",":  # a point may then separate thousands
            is_wrong |= column.map(type).eq(str) & cells.str.contains(r"\d\.\d")
        return numbers, cells[is_wrong]

    def fault(self, wrong: pd.Series, column: int) -> str:
        """What to say of the first of the `wrong` cells that `coerce` found."""
        sheet = self.sheet
        row = next(
            islice(sheet.rows(self.start), wrong.index[0], None), Row([], len(sheet.text), 0)
        )
        return (
            f"line {sheet.line_at(row.start)}, column {column + 1}: {wrong.iloc[0][:40]!r} is "
            "not a plain number; correct it, or leave the cell empty for a gap"
        )

    def numbers(self, columns: Sequence[int] | None = None, ragged: bool = False) -> np.ndarray:
        """Floats (rows, columns). Refuses text that is no gap mark."""
        table = self.table(ragged)
        table = table if columns is None else table[list(columns)]
        for i in [i for i, column in table.items() if not is_numeric(column)]:
            numbers, wrong = self.coerce(table[i])
            if len(wrong):
                raise InputError(self.fault(wrong, i))
            table = table.copy(deep=False)
            table[i] = numbers
        return table.to_numpy(dtype=float)

    def numbered(self, columns: Sequence[int] | None = None, ragged: bool = False) -> np.ndarray:
        """The `numbers` of a body whose rows start with a frame number, without empty rows."""
        values = self.numbers(columns, ragged)
        is_unnumbered = np.isnan(values[:, 0])
        if not np.isnan(values[is_unnumbered]).all():
            raise InputError("has values in a row without a frame number; mend or remove that row")
        return values[~is_unnumbered] if is_unnumbered.any() else values

    def _parse(self, **options: Any) -> pd.DataFrame:
        separator = self.sheet.separator
        header = separator.join(map(str, range(self._padded))) + "\n"
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", pd.errors.DtypeWarning)  # `coerce` sorts these out
            warnings.simplefilter("error", pd.errors.ParserWarning)  # of cells that it would drop
            table = pd.read_csv(
                BytesIO(header.encode() + self._bytes),
                sep=r"\s+" if separator == SPACES else separator,
                decimal=self.sheet.decimal,
                index_col=False,
                skipinitialspace=separator != SPACES and b" " in self._bytes,  # it is slow
                keep_default_na=False,  # "null" and "None" may be labels
                **options,
            )
        return table.set_axis(list(map(int, table.columns)), axis=1)

    def _check_widths(self) -> None:
        sheet = Sheet(self.sheet.text[: self.stop], self.sheet.separator)
        for cells, offset, _ in sheet.rows(self.start):
            if any(cells[self.width :]) or (len(cells) < self.width and any(cells)):
                raise InputError(
                    f"line {sheet.line_at(offset)} has {len(cells)} cells where {self.width} are "
                    "expected; if the file is not cut short, mend or remove that line"
                )
