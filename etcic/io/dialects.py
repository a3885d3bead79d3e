"""Plain tables whose programs put the names or the rate somewhere of their own."""

import re
from datetime import UTC, datetime
from itertools import takewhile

import pandas as pd

from etcic.errors import InputError
from etcic.io.header import Header, find_header
from etcic.io.options import ReadOptions
from etcic.io.plain import parse_plain
from etcic.io.table import Table
from etcic.io.text import NUMBER, Row, Sheet
from etcic.recording import point_columns

_END_HEADER = re.compile(r"^[ \t]*endheader\W*?$", re.I | re.M)
_START = re.compile(r"(1\d{9})(?:[.,]\d*)?|20\d\d-\d\d-\d\d \d\d:\d\d:\d\d")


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
    if len(head) < 3 or any(len(set(filter(None, row.cells))) != 1 for row in head[:2]):
        return False
    start, rate = head[0].cells[0], head[1].cells[0]
    is_rate = (
        NUMBER.fullmatch(rate)
        and 0 < abs(float(re.sub("\u2212", "", rate).replace(",", "."))) < 10_000
    )
    return bool(_START.fullmatch(start) and is_rate)


def parse_empatica(sheet: Sheet, options: ReadOptions) -> Table:
    """One sensor of a wristband: a row of start times, a row of rates, then the samples."""
    starts, rates = sheet.head(count=2)
    width = len(list(filter(None, rates.cells)))
    table = parse_plain(sheet, options, Header(None, width, rates.end))
    table.fps = float(rates.cells[0].replace("\u2212", "-").replace(",", "."))
    if NUMBER.fullmatch(start := starts.cells[0]):
        table.start = datetime.fromtimestamp(float(start.replace(",", ".")), UTC)
    elif pd.notna(moment := pd.to_datetime(start, utc=True, errors="coerce")):
        table.start = moment.to_pydatetime()
    return table
