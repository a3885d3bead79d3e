"""Vicon's CSV export: sections, each with its own rate and five header rows."""

import re
from itertools import islice

from etcic.errors import InputError
from etcic.io.header import join_levels
from etcic.io.options import ReadOptions
from etcic.io.rows import Body
from etcic.io.table import Table
from etcic.io.text import NUMBER, Row, Sheet
from etcic.recording import distinct, point_columns

_SECTION = re.compile(r'\n[ "]*(Trajectories|Model Outputs|Devices|Joints|Segments)\W*?(?=\n)')


def is_vicon(head: list[Row]) -> bool:
    """Whether these first rows start a Vicon section."""
    titles = ["".join(row.cells) for row in head]
    return any(_SECTION.match(f"\n{title}\n") for title in titles) and any(
        cell.lower() == "sub frame" for row in head for cell in row.cells
    )


def read_vicon(sheet: Sheet, options: ReadOptions) -> Table:
    """Read the trajectories, unless another section is selected."""
    text = sheet.text
    first = _SECTION.match("\n" + text[: text.find("\n") + 1])  # no newline precedes this line
    marks = [(0, first[1])] if first else []
    marks += [(mark.start() + 1, mark[1]) for mark in _SECTION.finditer(text)]
    stops = [start for start, _ in marks[1:]] + [len(text)]
    names = distinct(title for _, title in marks)
    if not names:
        raise InputError("has no Vicon section title on a line of its own; export it again")
    by_default = options.select not in names and [m[1] for m in marks].count("Trajectories") == 1
    name = "Trajectories" if by_default else options.choose(names, "sections")
    position = names.index(name)

    header = list(islice((r for r in sheet.rows(marks[position][0]) if any(r.cells)), 5))
    if len(header) < 5 or not NUMBER.fullmatch(header[1].cells[0]) or header[4].cells[0]:
        raise InputError(f"lacks the rate, names, axes or units of its {name}; export it again")
    fps = float(header[1].cells[0].replace(",", ".").replace("\u2212", "-"))
    owners, axes = header[2].cells[2:], list(filter(None, header[3].cells[2:]))
    rows = Body(sheet, header[4].end, 2 + len(axes), stops[position]).numbered()

    if marks[position][1] == "Trajectories":
        markers = owners[: len(axes) : 3]
        if [axis.upper() for axis in axes] != ["X", "Y", "Z"] * len(markers) or not all(markers):
            raise InputError("does not have X, Y and Z for each marker; export positions only")
        table = Table.typed(rows[:, 2:], point_columns(markers), "points", fps=fps)
    else:
        columns = distinct(join_levels(owners[: len(axes)], axes))
        table = Table.typed(rows[:, 2:], columns, "signals", fps=fps)
    table.numbers = None if (rows[:, 1] > 0).any() else rows[:, 0]  # devices have sub frames
    table.units = dict(zip(table.columns, header[4].cells[2:], strict=False))
    table.name = None if by_default else name
    if others := [other for other in names if other != name]:
        table.notes.append(f"`select` reads its other sections: {', '.join(others)}")
    return table
