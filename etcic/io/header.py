"""Where a plain table starts, and what its columns are called."""

import re
from itertools import zip_longest
from typing import NamedTuple

from etcic.errors import InputError
from etcic.io.text import GAPS, NUMBER, Row, Sheet

_COMMENT = re.compile(r"(?:#(?!N/A|[A-Z/0]+[!?])|%|//) *")  # a spreadsheet's #REF! is a bad cell
_STAMP = re.compile(r"frame|time|sub frame", re.I)
_UNIT = re.compile(
    r"[(\[].*[)\]]|(?:[mcuµnk]?(?:m|s|g|v|n|t|hz|pa)|sec|seconds?|deg|degrees?|°|rad|px|pixels?"
    r"|%|frames?|nm|nmm|(?:no_)?units?|\w+[²³]|bpm|dps|local_flux)(?:/\S+)?",
    re.I,
)


class Header(NamedTuple):
    """Column names (None without a header), their number, where the frames start, and units."""

    names: list[str] | None
    width: int
    start: int
    units: tuple[str, ...] = ()


def find_header(sheet: Sheet, start: int = 0) -> Header:
    """The header of the table that follows an offset.

    A header is a row with words above columns of numbers. Titles may stand above it, and a row
    of units below it.
    """
    sample = sheet.head(start)
    rows = [row for row in sample if not _COMMENT.match(row.cells[0])]
    if not any(NUMBER.fullmatch(cell) for row in rows for cell in row.cells):
        if len(sample) < 2 or not any(cell.lower() in GAPS for cell in sample[-1].cells):
            raise InputError("has no rows of plain numbers; export it as a table, a row per frame")
        rows = sample[1:]
    late = [row.cells for row in rows[len(rows) // 2 :]]
    width = sorted(map(_filled_width, late))[len(late) // 2]
    columns = list(zip_longest(*late, fillvalue=""))[:width]
    numeric = [i for i, cells in enumerate(columns) if 2 * sum(map(_is_word, cells)) <= len(cells)]

    first = next((row for row in rows if _is_frame(row, numeric)), sample[-1])
    above = [_uncomment(row) for row in sample if row.start < first.start]
    if _is_numbered_header(first, rows, numeric):
        above.append(first)
    headers = [row for row in above if row is first or _is_header(row, numeric, width)]
    while headers and _is_title(headers[-1], late[-1], width):
        headers.pop()
    if headers:
        spelt, units = _names([row.cells for row in headers])
        names = _fit_names(spelt, late, width)
        units = units if names[:1] == spelt[:1] else []
        return Header(names, len(names), _past_dashes(headers[-1].end, sample), tuple(units))
    width = max(width, *map(len, late))
    titles = [
        row.end
        for row in sample[: sample.index(first)]
        if row not in rows or (_is_word(row.cells[0]) and _filled_width(row.cells) < width)
    ]
    if titles:
        start = next(row.start for row in sample if row.start >= titles[-1])
    return Header(None, width, start)


def join_levels(groups: list[str], names: list[str]) -> list[str]:
    """Names with their group in front. A group stands above the first of its columns."""
    joined, group = [], ""
    for above, name in zip_longest(groups, names, fillvalue=""):
        group = above or group
        joined.append("_".join(filter(None, (group, name))) if name else above)
    return joined


def _past_dashes(start: int, sample: list[Row]) -> int:
    """Skip a rule or a row of "no unit" below the header, unless dashes are how gaps look."""
    below = [row for row in sample if row.start >= start]
    is_dashes = below and not "".join(below[0].cells).strip("-=")
    return below[0].end if is_dashes and not any("-" in row.cells for row in below[1:]) else start


def _is_word(cell: str) -> bool:
    return cell.lower() not in GAPS and not NUMBER.fullmatch(cell)


def _filled_width(cells: list[str]) -> int:
    return max((i + 1 for i, cell in enumerate(cells) if cell), default=0)


def _count(row: Row, columns: list[int]) -> tuple[int, int]:
    """How many of these cells are words, and how many are numbers."""
    cells = [row.cells[i] for i in columns if i < len(row.cells)]
    return sum(map(_is_word, cells)), sum(bool(NUMBER.fullmatch(cell)) for cell in cells)


def _is_frame(row: Row, numeric: list[int]) -> bool:
    words, numbers = _count(row, numeric)
    return words == 0 and 2 * numbers >= len(numeric)


def _is_header(row: Row, numeric: list[int], width: int) -> bool:
    words, numbers = _count(row, numeric)
    numbered = _counts_up([cell for cell in row.cells if NUMBER.fullmatch(cell)])
    return words > (0 if numbered else numbers) and 3 * sum(map(bool, row.cells)) >= width


def _is_title(row: Row, frame: list[str], width: int) -> bool:
    # Commas that are both separator and decimal mark give whole numbers under half a header.
    if len(row.cells) < width and all(re.fullmatch(r"-?\d+", cell) for cell in frame):
        return False
    return bool(row.cells[0]) and 2 * sum(map(bool, row.cells)) <= width


def _counts_up(cells: list[str]) -> bool:
    return len(cells) > 1 and any(
        cells == [str(i + first) for i in range(len(cells))] for first in (0, 1)
    )


def _is_numbered_header(first: Row, rows: list[Row], numeric: list[int]) -> bool:
    """Whether the first row is the 0, 1, 2, ... that pandas writes above unnamed columns."""
    cells = [cell for cell in first.cells if NUMBER.fullmatch(cell)]
    has_fractions = any(re.search(r"[.,]\d", cell) for row in rows[:20] for cell in row.cells)
    return first is rows[0] and _counts_up(cells) and (has_fractions or len(numeric) > 3)


def _uncomment(row: Row) -> Row:
    """The row without the "#" that NumPy puts before a header."""
    first = (
        _COMMENT.sub("", row.cells[0], count=1) if _COMMENT.match(row.cells[0]) else row.cells[0]
    )
    return row._replace(cells=[first, *row.cells[1:]])


def _names(headers: list[list[str]]) -> tuple[list[str], list[str]]:
    """A name for each column and any units, from the rows of words above the first frame."""
    units: list[str] = []
    if len(headers) > 1 and _is_units(headers[-1]):
        *headers, units = headers
    *levels, names = headers
    # "nose,,,ear,," above "x,y,z,x,y,z". A frame or time in front stands under the rows' titles.
    lead = next((i for i, name in enumerate(names) if not _STAMP.match(name)), 0)
    for level in reversed(levels):
        joined = names[:lead] + join_levels(level[lead:], names[lead:])
        if "ID" not in level[:2] and _repeats(joined) < _repeats(names):
            names = joined
    units = [re.sub(r"^[(\[](.*)[)\]]$", r"\1", unit) for unit in units[: len(names)]]
    is_timed = re.compile(r"[munµ]?s|sec|seconds?|min", re.I).fullmatch
    pairs = zip_longest(names, units, fillvalue="")
    return [f"{name} ({unit})" if is_timed(unit) else name for name, unit in pairs], units


def _is_units(cells: list[str]) -> bool:
    is_unit = [bool(_UNIT.fullmatch(cell)) for cell in cells if _is_word(cell)]
    return sum(is_unit) >= 0.7 * len(is_unit)


def _repeats(names: list[str]) -> int:
    named = list(filter(None, names))
    return len(named) - len(set(named))


def _fit_names(names: list[str], late: list[list[str]], width: int) -> list[str]:
    """The names, moved to stand above their columns."""
    if names[0] == "" and all(len(cells) == len(names) - 1 for cells in late):
        names = names[1:]  # a "#" that stood alone
    is_one_short = len(names) > 1 and all(
        len(cells) == _filled_width(cells) == len(names) + 1 for cells in late
    )
    numbers = [int(cells[0]) for cells in late if re.fullmatch(r"\d{1,9}", cells[0])]
    if is_one_short and len(numbers) == len(late) and numbers[-1] - numbers[0] == len(late) - 1:
        return ["", *names]  # R writes no name above its row numbers
    if width > len(names):
        raise InputError(
            f"has {len(names)} column names above rows of {width} cells; name every column, or "
            "save it with a separator that the numbers do not use (`decimal=,` for one column)"
        )
    return names[: max(_filled_width(names), width)]
