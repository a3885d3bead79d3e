"""Delimited text: finding its separator and decimal mark, and reading its first rows."""

import csv
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from etcic.errors import InputError
from etcic.io.guards import parsing
from etcic.io.options import ReadOptions

SPACES = " "  # as a separator: any run of blanks
NUMBER = re.compile(r"[-+\u2212]?(?:(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[-+]?\d+)?|inf(?:inity)?)", re.I)
GAPS = {"", "nan", "-nan", "na", "n/a", "#n/a", "<na>", "null", "none", "-", "--", "?", "."}
_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_SAMPLE_ROWS = 300
_SAMPLE_CHARACTERS = 400_000


class Row(NamedTuple):
    """The stripped cells of a row, and its span in the text."""

    cells: list[str]
    start: int
    end: int


def read_text(path: Path, options: ReadOptions) -> str:
    """The file's text, with "\\n" line ends. It is UTF-8, or what its byte-order mark says."""
    with path.open("rb") as file:
        encoding = options.encoding or json.detect_encoding(file.read(4))
    try:
        text = path.read_text(encoding=encoding)
    except (UnicodeError, LookupError) as error:
        raise InputError(
            f"is not {encoding.removesuffix('-sig')} text; save it as UTF-8, or name its "
            "encoding, as in `encoding=cp1252`"
        ) from error
    if "\0" in text:
        raise InputError("holds NUL bytes, so is damaged or not text; if not, give `encoding`")
    return text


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
