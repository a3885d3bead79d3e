"""Delimited text: finding its separator and decimal mark, and parsing its rows."""

import csv
import re
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from etcic.errors import InputError
from etcic.io.blocks import Stream, count_of, line_blocks, parse_in_parts, single_spaced
from etcic.io.guards import check_size, parsing
from etcic.io.options import ReadOptions

SPACES = " "  # as a separator: any run of blanks
NUMBER = re.compile(r"[-+\u2212]?(?:(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[-+]?\d+)?|inf(?:inity)?)", re.I)
GAPS = {"", "nan", "-nan", "na", "n/a", "#n/a", "<na>", "null", "none", "-", "--", "?", "."}
_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_LINE_END = re.compile(r"\n(?=.*\S)")
_SAMPLE_ROWS = 200
_SAMPLE_CHARACTERS = 400_000


class Row(NamedTuple):
    """The stripped cells of a row, and its span in the text."""

    cells: list[str]
    start: int
    end: int


def read_text(path: Path, options: ReadOptions) -> str:
    """The file's text, with "\\n" line ends."""
    try:
        text = path.read_text(encoding=options.encoding)
    except (UnicodeError, LookupError) as error:
        raise InputError(
            f"is not {options.encoding.removesuffix('-sig')} text; save it as UTF-8, or name its "
            "encoding, as in `encoding=cp1252` or `encoding=utf-16`"
        ) from error
    if "\0" in text:
        raise InputError("holds NUL bytes, so is damaged or not text; for UTF-16, use `encoding`")
    return text


def _within_limit(blocks: Iterator[bytes], width: int, row_counts: list[int]) -> Iterator[bytes]:
    """Pass `blocks` on until the table grows too large; all its parts share `row_counts`."""
    for block in blocks:
        row_counts.append(count_of(block, "\n"))
        check_size((sum(row_counts), width))
        yield block


@dataclass
class Sheet:
    """Text with a known separator and decimal mark."""

    text: str
    separator: str = SPACES
    decimal: str = "."

    @classmethod
    def sniff(cls, text: str, options: ReadOptions) -> "Sheet":
        """Take the separator that makes the largest share of cells numbers."""
        marks = [mark for mark in ";|, " if mark in text[:_SAMPLE_CHARACTERS]]
        sheets = [cls(text, mark) for mark in ["\t", *marks] if mark != options.decimal]
        sheet = max(sheets, key=cls._share_of_numbers)
        sheet.decimal = options.decimal or sheet._decimal_mark()
        return sheet

    def rows(self, start: int = 0) -> Iterator[Row]:
        """The rows from offset `start` on, without blank lines."""
        end = start

        def lines() -> Iterator[str]:
            nonlocal end
            for line in _LINE.finditer(self.text, end):
                end = line.end()
                yield line[0].expandtabs(1).strip() if self.separator == SPACES else line[0]

        with parsing("delimited text", (csv.Error,)):
            for cells in csv.reader(lines(), delimiter=self.separator, skipinitialspace=True):
                if len(cells) > 1 or self.text[start:end].strip():
                    yield Row([cell.strip() for cell in cells], start, end)
                start = end

    def head(self, start: int = 0, count: int = _SAMPLE_ROWS) -> list[Row]:
        """The first `count` rows that hold anything; fewer, if they are very long."""
        sample: list[Row] = []
        for row in islice((row for row in self.rows(start) if any(row.cells)), count):
            sample.append(row)
            if len(sample) >= 20 and row.end - sample[0].start > _SAMPLE_CHARACTERS:
                break
        return sample

    def line_at(self, offset: int) -> int:
        """The line number, from 1, of an offset."""
        return self.text.count("\n", 0, offset) + 1

    def body(
        self, start: int, width: int, stop: int | None = None, ragged: bool = False
    ) -> pd.DataFrame:
        """The rows between two offsets as `width` columns, numbered from 0.

        Rows of another width are refused, unless `ragged` says to pad and cut them.
        """
        padded = max([width, *(len(row.cells) for row in self.head(start, 20))])
        try:
            table = self._parse(start, stop, padded, range(width) if ragged else None)
        except pd.errors.ParserError as error:
            self._check_widths(start, stop, width)
            raise InputError(f"has unclosed quotes or uneven rows ({error}); mend them") from error
        if not ragged:
            overflows = table.iloc[:, width:].notna().any(axis=None)
            # pandas pads a short row without a word, which leaves a gap in the last column.
            may_be_short = table[width - 1].isna().any() and len(table) * (padded - 1) != sum(
                count_of(block, self.separator) for block in self._blocks(start, stop)
            )
            if overflows or may_be_short:
                self._check_widths(start, stop, width)
        return table.iloc[:, :width]

    def cells(self, start: int, width: int, columns: list[int]) -> pd.DataFrame:
        """Some columns of `body(start, width)` as they are spelt, but with a decimal point."""
        if not columns:
            return pd.DataFrame()
        padded = max([width, *(len(row.cells) for row in self.head(start, 20))])
        table = self._parse(start, None, padded, columns, as_text=True).set_axis(columns, axis=1)
        if self.decimal == ",":
            table = table.replace(r"^([-+]?\d*),(\d+)$", r"\1.\2", regex=True)
        return table.fillna("")

    def numbers(self, table: pd.DataFrame, start: int, remedy: str = "") -> np.ndarray:
        """Columns of `body(start)` as floats (rows, columns). Refuses text that is no gap mark."""
        texts = [name for name, dtype in table.dtypes.items() if dtype.kind not in "fiu"]
        if texts:
            table = table.copy()
        for name in texts:
            unparsed = table[name].map(type).eq(str)
            cells = table[name].fillna("").astype(str).str.strip()
            spelt = cells.str.replace("\u2212", "-").str.replace(self.decimal, ".")
            table[name] = pd.to_numeric(spelt, errors="coerce")
            wrong = table[name].isna() & ~cells.str.lower().isin(GAPS)
            if self.decimal == ",":  # a point may then separate thousands
                wrong |= unparsed & cells.str.contains(r"\d\.\d")
            if wrong.any():
                index = wrong.idxmax()
                row = next(islice(self.rows(start), index, None), Row([], len(self.text), 0))
                raise InputError(
                    f"line {self.line_at(row.start)}, column {name + 1}: {cells[index][:40]!r} is "
                    "not a plain number; correct it, or leave the cell empty for a gap" + remedy
                )
        return table.to_numpy(dtype=float, copy=True)

    def numbered_rows(
        self, start: int, width: int, stop: int | None = None, ragged: bool = False
    ) -> np.ndarray:
        """Floats (rows, width) of a body whose rows start with a frame number."""
        values = self.numbers(self.body(start, width, stop, ragged), start)
        is_unnumbered = np.isnan(values[:, 0])
        if not np.isnan(values[is_unnumbered]).all():
            raise InputError("has values in a row without a frame number; mend or remove that row")
        return values[~is_unnumbered] if is_unnumbered.any() else values

    def _blocks(self, start: int, stop: int | None) -> Iterator[bytes]:
        blocks = line_blocks(self.text, start, stop)
        return map(single_spaced, blocks) if self.separator == SPACES else blocks

    def _parse(
        self,
        start: int,
        stop: int | None,
        width: int,
        used: Sequence[int] | None,
        as_text: bool = False,
    ) -> pd.DataFrame:
        header = self.separator.join(map(str, range(width))) + "\n"
        has_blanks = self.separator != SPACES and self.text.find(" ", start, stop) >= 0
        first_row = [self._blocks(row.start, row.end) for row in self.head(start, 1)]
        lead = b"".join(chain(*first_row, [b"\n"]))
        row_counts: list[int] = []

        def parse(begin: int, end: int) -> pd.DataFrame:
            # pandas cuts an overlong first row without a word, so later parts open with a good one.
            opening = header.encode() + (lead if begin > start else b"")
            table = pd.read_csv(
                Stream(
                    chain([opening], _within_limit(self._blocks(begin, end), width, row_counts))
                ),
                sep=self.separator,
                decimal=self.decimal,
                usecols=used,
                index_col=False,
                skipinitialspace=has_blanks,  # it is slow
                keep_default_na=False,  # "null" and "None" may be labels
                na_values=[""] if as_text else ["", "NaN", "nan", "NA"],
                dtype=str if as_text else None,
            )
            return table.iloc[1:] if begin > start and first_row else table

        span = start, len(self.text) if stop is None else stop
        is_quoted = self.text.find('"', *span) >= 0  # then a line end may lie inside a cell
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", pd.errors.DtypeWarning)  # `numbers` sorts these out
            table = parse(*span) if is_quoted else parse_in_parts(parse, self.text, span, _LINE_END)
        return table.set_axis(range(table.shape[1]), axis=1)

    def _check_widths(self, start: int, stop: int | None, width: int) -> None:
        for cells, offset, _ in Sheet(self.text[:stop], self.separator).rows(start):
            if any(cells[width:]) or (len(cells) < width and any(cells)):
                raise InputError(
                    f"line {self.line_at(offset)} has {len(cells)} cells where {width} are "
                    "expected; if the file is not cut short, mend or remove that line"
                )

    @cached_property
    def _late_rows(self) -> list[Row]:
        """Rows that are most likely past any title and header."""
        sample = self.head()
        return sample[len(sample) // 2 :]

    def _share_of_numbers(self) -> tuple[float, bool]:
        try:
            rows = self._late_rows[-10:]
        except InputError:  # a wrong separator can make a whole row one oversized cell
            return -1, False
        cells = [cell for row in rows for cell in row.cells]
        numbers = sum(bool(NUMBER.fullmatch(cell)) or cell.lower() in GAPS for cell in cells)
        return numbers / max(len(cells), 1), len(cells) > len(rows)

    def _decimal_mark(self) -> str:
        cells = [cell for row in self._late_rows for cell in row.cells]
        commas = [cell for cell in cells if "," in cell and NUMBER.fullmatch(cell)]
        if not commas and self.separator != ";":
            return "."
        points = [cell for cell in cells if "." in cell and NUMBER.fullmatch(cell)]
        sure = {
            mark: sum(not re.fullmatch(r"[-+]?[1-9]\d{0,2}[.,]\d{3}", cell) for cell in marked)
            for mark, marked in ((".", points), (",", commas))
        }
        if (commas or points) and not any(sure.values()):
            raise InputError(
                f"{(commas or points)[0]!r} may have a decimal mark or a thousands separator; "
                "give `decimal=,` or `decimal=.` or save the numbers without separators"
            )
        return "," if sure[","] > sure["."] else "."
