"""TRC marker files, as Motion Analysis, OpenSim and many a lab's own script write them."""

import json
import re
from pathlib import Path

import numpy as np

from etcic.errors import InputError
from etcic.io.guards import parsing
from etcic.io.options import ReadOptions
from etcic.io.rows import Body
from etcic.io.table import Table
from etcic.io.text import NUMBER, SPACES, Row, Sheet, read_text
from etcic.recording import point_columns


def read_trc(path: Path, options: ReadOptions) -> Table:
    """Read a TRC file."""
    sheet = Sheet.sniff(read_text(path, options), options)
    if not is_trc(sheet.head(count=40)):
        raise InputError("lacks TRC's DataRate line; export it again")
    return parse_trc(sheet, options)


def is_trc(head: list[Row]) -> bool:
    """Whether these first rows hold TRC's header."""
    return any({"DataRate", "NumMarkers"} <= set(_words(row)) for row in head)


def parse_trc(sheet: Sheet, options: ReadOptions) -> Table:
    """Short rows are padded and surplus cells ignored, as OpenSim does."""
    return _parse(sheet)[0]


class TrcCopy:
    """A file's `values` (frames, 3 * markers), and its bytes with some of them replaced."""

    def __init__(self, path: Path) -> None:
        data = path.read_bytes()
        self._encoding = json.detect_encoding(data)
        # Bytes of a name in another encoding pass through as they are.
        self._pieces = re.split(r"(\r\n?|\n)", data.decode(self._encoding, "surrogateescape"))
        sheet = Sheet.sniff("\n".join(self._pieces[::2]), ReadOptions())
        table, self._body, self._cells = _parse(sheet)
        self.values = table.floats(table.columns)

    def patched(self, changes: np.ndarray) -> bytes:
        """Only the cells for which `changes` is not NaN are spelt anew."""
        sheet, pieces = self._body.sheet, self._pieces.copy()
        separator = None if sheet.separator == SPACES else sheet.separator
        below = range(2 * sheet.line_at(self._body.start) - 2, len(pieces), 2)
        numbered = [i for i in below if re.search(r"\d", pieces[i])]
        for i, row in zip(numbered, changes, strict=True):
            if len(changed := np.flatnonzero(np.isfinite(row))):
                cells = pieces[i].split(separator)
                cells += [""] * (self._cells[-1] + 1 - len(cells))
                for column in changed:
                    cells[self._cells[2 + column]] = f"{row[column]:.6f}".replace(
                        ".", sheet.decimal
                    )
                pieces[i] = sheet.separator.join(cells)
        return "".join(pieces).encode(self._encoding, "surrogateescape")


def _parse(sheet: Sheet) -> tuple[Table, Body, list[int]]:
    head = sheet.head(count=45)
    first = next(i for i, row in enumerate(head) if is_trc([row]))
    with parsing("TRC", (ValueError, LookupError)):
        keys, entries, names, axes = head[first : first + 4]
        facts = dict(zip(_words(keys), _words(entries), strict=False))
        fps = float(facts["DataRate"].replace(",", "."))
        n_frames, n_markers = (
            int(re.sub(r"[.,]0*$", "", facts[k])) for k in ("NumFrames", "NumMarkers")
        )
    # A name may hold spaces where tabs part the names.
    tabbed = [cell.strip() for cell in re.split(r"\t", sheet.text[names.start : names.end])]
    spellings = [list(filter(None, cells))[2:] for cells in (names.cells, tabbed, _words(names))]
    markers = next((each for each in spellings if len(each) == n_markers), None)
    if markers is None:
        raise InputError(
            f"claims {n_markers} markers but names {len(spellings[0])}; mend its header"
        )
    start = axes.start if NUMBER.fullmatch(_words(axes)[0]) else axes.end
    body, cells = _layout(sheet, start, 2 + 3 * n_markers)
    values = body.numbered(cells, ragged=body.sheet.separator != SPACES)
    columns = point_columns(markers)
    table = Table.typed(values[:, 2:], columns, "points", fps=fps)
    table.numbers, table.seconds = values[:, 0], values[:, 1]
    table.units = dict.fromkeys(columns, facts.get("Units", ""))
    if len(values) != n_frames:
        table.notes.append(f"NumFrames claims {n_frames} frames, but it holds {len(values)}")
    return table, body, cells


def _words(row: Row) -> list[str]:
    return " ".join(row.cells).split()


def _layout(sheet: Sheet, start: int, width: int) -> tuple[Body, list[int]]:
    """The rows of frames, and which of their cells hold the `width` numbers."""
    sample = sheet.head(start)
    if sheet.separator == SPACES and any(
        "\t" in sheet.text[r.start : r.end].strip() for r in sample
    ):
        sheet = Sheet(sheet.text, "\t", sheet.decimal)
        sample = sheet.head(start)
    if sheet.separator == SPACES or any(" " in cell for row in sample for cell in row.cells):
        # Spaces cannot show an empty cell, so every row must be whole.
        return Body(Sheet(sheet.text, SPACES, sheet.decimal), start, width), list(range(width))
    used = sorted({i for row in sample for i, cell in enumerate(row.cells) if cell})
    # Doubled tabs leave columns that are always empty, but not in a marker's threes.
    is_spaced = len(used) == width and (np.diff([-1, *used]) - 1).max() in (1, 2)
    columns = used if is_spaced else list(range(width))
    last_line = sheet.text[sheet.text.rfind("\n") :]
    if last_line.strip() and last_line.count(sheet.separator) < columns[-1]:
        raise InputError("is cut short in its last frame; export it again")
    return Body(sheet, start, columns[-1] + 1), columns
