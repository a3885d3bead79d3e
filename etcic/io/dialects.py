"""Plain tables whose programs put the names or the rate somewhere of their own."""

import re
from datetime import UTC, datetime
from itertools import pairwise, takewhile

from etcic.errors import InputError
from etcic.io.header import Header, find_header
from etcic.io.options import ReadOptions
from etcic.io.plain import parse_plain
from etcic.io.table import Table
from etcic.io.text import NUMBER, Row, Sheet
from etcic.recording import point_columns

_END_HEADER = re.compile(r"^[ \t]*endheader\W*?$", re.I | re.M)
_EMPATICA_RATES = {1, 4, 32, 64}


def is_opensim(sheet: Sheet) -> bool:
    """Whether this is an OpenSim motion or storage file."""
    return _END_HEADER.search(sheet.text, 0, 20_000) is not None


def parse_opensim(sheet: Sheet, options: ReadOptions) -> Table:
    """Coordinates, forces or activations, after a free-form header."""
    end = _END_HEADER.search(sheet.text)
    assert end is not None
    table = parse_plain(sheet, options, find_header(sheet, end.end()))
    table.kind = "signals"
    return table


def is_qualisys(head: list[Row]) -> bool:
    """Whether these first rows hold the header of a Qualisys marker export."""
    return any(row.cells[0] == "MARKER_NAMES" for row in head)


def parse_qualisys(sheet: Sheet, options: ReadOptions) -> Table:
    """Markers, named in the header; the row of column names is optional."""
    above = list(takewhile(lambda row: not NUMBER.fullmatch(row.cells[0]), sheet.head()))
    keyed = [row for row in above if re.fullmatch(r"[A-Z_0-9]{6,}|EVENT", row.cells[0])]
    markers = next((row.cells[1:] for row in keyed if row.cells[0] == "MARKER_NAMES"), None)
    if markers is None:
        raise InputError("has frames above its MARKER_NAMES; export it again")
    header = find_header(sheet, keyed[-1].end)
    if header.names is None:
        columns = point_columns(filter(None, markers))
        width = max(len(list(filter(None, row.cells))) for row in sheet.head(header.start))
        if width - len(columns) not in (0, 2):
            raise InputError(
                f"names {len(columns) // 3} markers above rows of {width} cells; "
                "export it with the column header"
            )
        header = Header(["Frame", "Time"][: width - len(columns)] + columns, width, header.start)
    table = parse_plain(sheet, options, header)
    table.kind = "points"
    table.units = dict.fromkeys(table.columns, "mm")
    return table


def is_empatica(head: list[Row]) -> bool:
    """Whether every column opens with the same start, and then the same rate."""
    return _empatica_facts(head) is not None or _is_damaged_empatica(head)


def parse_empatica(sheet: Sheet, options: ReadOptions) -> Table:
    """One sensor of a wristband: a row of start times, a row of rates, then the samples."""
    facts = _empatica_facts(sheet.head(count=40))
    if facts is None:
        raise InputError(
            "looks like an Empatica export, but does not open with a row of equal start times "
            "and a row of equal rates; mend those rows, or remove both"
        )
    start, fps, rates = facts
    width = len(list(filter(None, rates.cells)))
    table = parse_plain(sheet, options, Header(None, width, rates.end))
    table.fps, table.start = fps, start
    return table


def _empatica_facts(head: list[Row]) -> tuple[datetime, float, Row] | None:
    rows = [row for row in head if row.cells[0][:1].isdecimal()][:2]
    if len(rows) < 2 or any(len(set(map(_number, filter(None, row.cells)))) != 1 for row in rows):
        return None
    start, rate = (row.cells[0].replace(",", ".") for row in rows)
    try:
        is_unix = NUMBER.fullmatch(start)
        moment = (
            datetime.fromtimestamp(float(start), UTC)
            if is_unix
            else datetime.fromisoformat(f"{start}Z")
        )
        fps = float(rate)
    except (ValueError, OverflowError, OSError):
        return None
    return (moment, fps, rows[1]) if 2010 < moment.year < 2060 and fps in range(1, 65) else None


def _is_damaged_empatica(head: list[Row]) -> bool:
    """Whether one of the two opening rows is plain to see, and would pass for a frame."""
    rows = [list(filter(None, row.cells)) for row in head]
    if len(rows) < 3:
        return False
    for row, below in pairwise(rows[:3]):  # the start may be missing altogether
        is_padded = all(re.fullmatch(r"\d+[.,]000000", cell) for cell in row)
        if is_padded and _is_rate(row) and not any(re.search(r"[.,]\d{3}", x) for x in below):
            return True
    if not (_is_rate(rows[1]) or any(re.fullmatch(r"1\d{9}(?:[.,]0+)?", x) for x in rows[0])):
        return False
    first, _, *samples = (max(map(_whole_digits, row)) for row in rows)
    return first >= max(samples) + 4


def _is_rate(cells: list[str]) -> bool:
    values = set(map(_number, cells))
    return len(values) == 1 and values <= _EMPATICA_RATES


def _whole_digits(cell: str) -> int:
    """The digits before any decimal mark, unless they are only part of a name."""
    whole = re.split("[.,]", cell)[0]
    return 0 if sum(map(str.isalpha, whole)) > 1 else sum(map(str.isdecimal, whole))


def _number(cell: str) -> float | str:
    """A cell's value, so that two spellings of one number are equal."""
    is_number = NUMBER.fullmatch(cell) and cell.isascii()
    return float(cell.replace(",", ".")) if is_number else cell
