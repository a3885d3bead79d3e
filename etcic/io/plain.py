"""A plain table, with or without a header."""

import re
from itertools import chain, pairwise

import pandas as pd

from etcic.errors import InputError
from etcic.io.arrays import from_array
from etcic.io.header import Header, find_header
from etcic.io.options import ReadOptions
from etcic.io.preamble import stated_length, stated_rate, stated_start
from etcic.io.rows import Body
from etcic.io.table import Table, is_numeric
from etcic.io.text import Sheet
from etcic.points import find_axes, sensor_kind
from etcic.recording import distinct

# A number however it is dressed: "12 mm", "1,234.5", "(3)", "$4".
_NUMBER_LIKE = re.compile(
    r"\W{0,3}\d[\d\s.,'\u2019\u00a0\u202f]*(?:[eEdD][-+]?\d+)?\W{0,2}[^\d_]{0,4}"
)
_SAMPLE = 1000  # rows


def parse_plain(sheet: Sheet, options: ReadOptions, header: Header | None = None) -> Table:
    """Parse a table, and the facts in the lines above it. `header` is found if not given."""
    header = header or find_header(sheet)
    preamble = sheet.text[: header.start]
    if header.width == 1:  # here an empty line is an empty cell
        cells = re.sub(r"(?m)^(?=\n)", "NaN", sheet.text[header.start :].strip("\n"))
        sheet = Sheet(preamble + cells, sheet.separator, sheet.decimal)
    body = Body(sheet, header.start, header.width)
    data = body.table()
    if data.empty:
        raise InputError("has a header but no frames; export it again")
    names = _column_names(header.names, data)
    columns, faults = {}, {}
    for i, name in names.items():
        columns[name], fault = _as_numbers(data[i], body)
        if fault:
            faults[name] = fault
    table = Table(
        pd.DataFrame(columns, copy=False), is_named=header.names is not None, faults=faults
    )
    if header.names is None and all(map(is_numeric, columns.values())):
        bare = from_array(table.floats(table.columns), options)
        table = table if not bare.notes else bare  # with a note, its frames are not its rows
    elif options.time_axis:
        raise InputError("has a header or text, so its frames are rows; leave out `time_axis`")
    if len(table.data) == len(data) and not table.notes:
        index = {name: i for i, name in names.items()}
        table.spell = lambda wanted: body.cells([index[n] for n in wanted if n in index]).rename(
            columns=names
        )
    table.units = {names[i]: unit for i, unit in enumerate(header.units) if i in names}
    if length := stated_length(preamble):
        axes = [table.columns[i] for point in find_axes(table.columns).values() for i in point]
        places = [name for name in axes if not sensor_kind(name)]
        table.units |= dict.fromkeys(places, length)
        table.kind = "points" if axes and places == axes else "table"
    # Some programs write a row of keys above a row of values.
    above = Sheet(preamble, sheet.separator).head()
    pairs = [
        zip(a.cells, b.cells, strict=True)
        for a, b in pairwise(above)
        if len(a.cells) == len(b.cells) > 2
    ]
    table.fps = stated_rate(preamble) or stated_rate("\n".join(map(",".join, chain(*pairs))))
    table.start = stated_start(preamble)
    return table


def _column_names(header: list[str] | None, data: pd.DataFrame) -> dict[int, str]:
    """A name for each column but the spacers. An unnamed first one, an index, keeps its ""."""
    if header is None:
        used = [i for i in data if data[i].notna().any()]  # separators may trail each row
        return {i: f"column_{i + 1}" for i in range(max(used, default=0) + 1)}
    used = [i for i, name in enumerate(header) if name or data[i].notna().any()]
    names = distinct(header[i] or f"column_{i + 1}" * (i > 0) for i in used)
    return dict(zip(used, names, strict=True))


def _as_numbers(column: pd.Series, body: Body) -> tuple[pd.Series, str | None]:
    """A column as numbers if it is; else unchanged, with a fault if it holds some numbers."""
    if column.dtype.kind in "iufb":
        return column, None
    numbers, wrong = body.coerce(column.iloc[:_SAMPLE])
    if len(wrong) < _SAMPLE:  # else it is plainly text, which is slow to try as numbers
        numbers, wrong = body.coerce(column.drop_duplicates())
    if wrong.empty:
        return body.coerce(column)[0], None
    has_numbers = numbers.notna().any() or any(
        map(_NUMBER_LIKE.fullmatch, wrong.iloc[:_SAMPLE].str[:100])
    )
    return column, body.fault(wrong, column.name) if has_numbers else None
