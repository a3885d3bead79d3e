"""A plain table: which of its rows are frames, and which of its columns are features."""

import re
from contextlib import suppress

import numpy as np
import pandas as pd

from etcic.errors import InputError
from etcic.io.arrays import from_array
from etcic.io.clock import set_clock
from etcic.io.header import find_header
from etcic.io.options import ReadOptions
from etcic.io.roles import apply_confidence, role, set_counter_aside, words
from etcic.io.text import GAPS, Sheet
from etcic.recording import Recording, distinct

# A number however it is dressed: "12 mm", "1,234.5", "(3)", "$4".
_NUMBER_LIKE = r"\W{0,3}\d[\d\s.,'\u2019\u00a0\u202f]*(?:[eEdD][-+]?\d+)?\W{0,2}[^\d_]{0,4}"
_SUMMARY = {"total", "totals", "sum", "mean", "average", "subtotal", "grand total"}


def read_table(sheet: Sheet, options: ReadOptions) -> Recording:
    """Read a table with one row per frame, with or without a header."""
    header, width, start = find_header(sheet)
    if width == 1:  # here an empty line is an empty cell
        cells = re.sub(r"(?m)^(?=\n)", "NaN", sheet.text[start:].strip("\n"))
        sheet = Sheet(sheet.text[:start] + cells, sheet.separator, sheet.decimal)
    table = sheet.body(start, width)
    if table.empty:
        raise InputError("has a header but no frames; export it again")
    names = _column_names(header, table)
    kept = [i for i, name in names.items() if not _is_set_aside(name, table[i], options)]
    values = sheet.numbers(table[kept], start, "; `ignore=NAME` leaves out a whole column")
    if header is None and len(kept) == len(names):
        recording = from_array(values, options)
    elif options.time_axis:
        raise InputError("has a header or text, so its frames are rows; leave out `time_axis`")
    else:
        set_aside = {names[i]: _plain(table[i], sheet, start) for i in sorted({*names} - {*kept})}
        recording = Recording(values, [names[i] for i in kept], set_aside=set_aside)
        others = sorted({*names} - {*kept})
        cells = sheet.cells(start, width, others)
        recording.verbatim = {names[i]: cells[i].to_numpy(object) for i in others}
        _drop_spacers(recording)
        recording = interpret(recording, options)
    if empty := np.isnan(recording.values).all(axis=1).sum():
        recording.notes.append(f"{empty} empty rows are kept as frames with nothing observed")
    return recording


def interpret(recording: Recording, options: ReadOptions) -> Recording:
    """Pick one individual from a named table, and use its confidence and time columns."""
    _choose_group(recording, options)
    if not any(role(name) in ("time", "index") for name in recording.set_aside):
        set_counter_aside(recording)
    apply_confidence(recording, options.min_confidence)
    set_clock(recording)
    return recording


def _column_names(header: list[str] | None, table: pd.DataFrame) -> dict[int, str]:
    """A name for each column but the spacers. An unnamed first one, an index, keeps its ""."""
    if header is None:
        used = [i for i in table if table[i].notna().any()]  # separators may trail each row
        return {i: f"column_{i + 1}" for i in range(max(used, default=0) + 1)}
    used = [i for i, name in enumerate(header) if name or table[i].notna().any()]
    names = distinct(header[i] or f"column_{i + 1}" * (i > 0) for i in used)
    return dict(zip(used, names, strict=True))


def _is_set_aside(name: str, column: pd.Series, options: ReadOptions) -> bool:
    if options.ignores(name) or column.dtype.kind == "b":
        return True
    if column.dtype.kind in "fiu":
        return is_named_aside(name, column.to_numpy(float))
    if role(name) not in (None, "confidence"):
        return True
    cells = pd.Series(column.unique()).dropna().astype(str).str.strip()
    cells = cells[~cells.str.lower().isin(GAPS)]
    # Text with a number anywhere in it is a damaged measurement, which must be refused.
    return len(cells) > 0 and not cells.str.fullmatch(_NUMBER_LIKE).any()


def is_named_aside(name: str, column: np.ndarray) -> bool:
    """Whether a column of numbers is what its name suggests: a clock, an index or labels."""
    named = role(name)
    if named in (None, "confidence"):
        return False
    seen = column[np.isfinite(column)]
    is_whole = bool((seen == seen.round()).all())
    if named in ("time", "index"):  # "T" may be a temperature
        rises = np.mean(seen[1:] >= seen[:-1]) if len(seen) > 1 else 1
        return len(name) > 2 or bool(rises > 0.9) or (is_whole and not name)
    changes = int(np.count_nonzero(seen[1:] != seen[:-1]))
    return is_whole or changes < len(seen) / 5  # "phase" may be in radians


def _plain(column: pd.Series, sheet: Sheet, start: int) -> np.ndarray:
    """A column as floats if it can be, and else as text."""
    if column.dtype.kind in "fiu":
        return column.to_numpy(float)
    codes, kinds = pd.factorize(column)
    cells = np.append(kinds.astype(str).to_numpy(object), "")[codes]
    if (last := words(cells[-1])) in _SUMMARY and (codes == codes[-1]).sum() == 1:
        raise InputError(f"ends with a {last!r} row, which is not a frame; remove it")
    if re.fullmatch(_NUMBER_LIKE, cells[0]):
        with suppress(InputError):
            return sheet.numbers(column.to_frame(), start)[:, 0]
    return cells


def _is_blank(column: np.ndarray) -> np.ndarray:
    return np.isnan(column) if column.dtype.kind == "f" else column == ""


def _keep_rows(recording: Recording, rows: np.ndarray) -> None:
    recording.values = recording.values[rows]
    recording.set_aside = {name: column[rows] for name, column in recording.set_aside.items()}
    recording.verbatim = {name: column[rows] for name, column in recording.verbatim.items()}


def _drop_spacers(recording: Recording) -> None:
    """Drop empty rows, where real frames would have a time or a number."""
    aside = recording.set_aside
    if any(role(name) in ("time", "index") for name in aside):
        is_spacer = np.isnan(recording.values).all(axis=1)
        for column in aside.values():
            is_spacer[is_spacer] = _is_blank(column[is_spacer])
        if is_spacer.any():
            _keep_rows(recording, ~is_spacer)


def _choose_group(recording: Recording, options: ReadOptions) -> None:
    """Rows of several individuals, interleaved or stacked, are not one recording."""
    for name, column in recording.set_aside.items():
        if role(name) != "group":
            continue
        codes, members = pd.factorize(column, use_na_sentinel=False)
        if 1 < len(members) <= len(column) / 2:  # else it numbers the rows
            names = [str(member).removesuffix(".0") for member in members]
            recording.name = options.choose(names, f"values of {name}")
            _keep_rows(recording, codes == names.index(recording.name))
            return
