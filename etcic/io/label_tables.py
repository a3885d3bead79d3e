"""A file of the user's labels, parsed: a label per row of a recording, or a row per bout."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd

from etcic.errors import InputError, listing
from etcic.io.boris import boris_bouts, is_boris
from etcic.io.cells import SEPARATORS, table_text, under_header, unmarked
from etcic.io.guards import MAX_BYTES, parsing
from etcic.io.options import ReadOptions
from etcic.io.roles import Role, suggested_role
from etcic.io.text import NUMBER, Sheet
from etcic.points import words

_SPAN = re.compile(r"(?:(start|begin|onset)|end|stop|offset)(?: (frame)s?| (time|s|sec)\b.*)?")


@dataclass
class LabelTable:
    """Labels that are not yet placed on a recording.

    Attributes
    ----------
    rows : DataFrame
        `name`, and any of `recording`, `media` and `subject`, which say whose label it is. A bout
        has `start_frame` and `end_frame`, or `start_time` and `end_time`, and its line as index.
    may_overlap : bool
        Whether several behaviours may go on at once, as in BORIS.
    is_bare : bool
        Whether no header was recognised, so that the number of rows must tell what they are.
    """

    rows: pd.DataFrame
    may_overlap: bool = False
    is_bare: bool = False


def read_labels(source: Any, options: ReadOptions, only_names: bool = False) -> LabelTable:
    """The labels in a file, a DataFrame or an array.

    With `only_names`, the state numbers in etcic's own tables are not labels.
    """
    if isinstance(source, Path) and source.suffix.lower() == ".npy":
        if source.stat().st_size > MAX_BYTES:
            raise InputError(f"is over the limit of {MAX_BYTES / 1e9:g} GB; split it")
        with parsing("a NumPy file"):
            source = np.load(source, mmap_mode="r").ravel()
    if not isinstance(source, Path | pd.DataFrame):
        return LabelTable(pd.DataFrame({"name": as_names(source)}))
    if not (text := table_text(source, options).strip("\n")).strip():
        raise InputError("is empty; check it")
    if (table := under_header(text, _is_header)) is None:
        return _without_header(text, only_names)
    if is_boris(list(table)):
        bouts = boris_bouts(table.assign(behavior=as_names(table["behavior"])), text)
        return LabelTable(_with_numbers(bouts), may_overlap=True)
    table = table.rename(columns=_standard)
    table = table.loc[:, ~table.columns.duplicated()]
    rows = table.filter(["recording", "start_frame", "end_frame", "start_time", "end_time"])
    rows = rows.assign(name=as_names(table[_label_column(table, only_names)].map(unmarked)))
    if "recording" in rows:
        rows = _with_owners(rows)
    if _has_bouts(set(rows)):
        return LabelTable(_with_numbers(rows[rows["name"] != ""]))
    return LabelTable(rows.filter(["recording", "name"]))


def as_names(labels: Any) -> np.ndarray:
    """Labels of any type as text: 2.0 is "2", and None and NaN are empty."""
    labels = np.asarray(labels, dtype=None if hasattr(labels, "dtype") else object)
    if labels.ndim != 1:
        raise InputError("must have one dimension, with a name for each frame")
    codes, values = pd.factorize(labels)
    names = [_as_name(value) for value in values]
    return np.array([*names, ""])[codes]


def _as_name(value: object) -> str:
    text = value.decode(errors="replace") if isinstance(value, bytes) else str(value)
    text = re.sub(r"[\s\x00-\x1f\x7f]+", " ", normalize("NFC", text)).strip()
    return re.sub(r"^(-?\d+)\.0$|^(?:nan|NaN)$", r"\1", text)


def _with_owners(rows: pd.DataFrame) -> pd.DataFrame:
    """A row that was added to one recording's table need not repeat its name."""
    owners = rows["recording"].map(unmarked)
    if len(named := set(owners) - {""}) == 1:
        return rows.assign(recording=named.pop())
    if named and (is_lost := (owners == "") & (rows["name"] != "")).any():
        raise InputError(f"has no recording in line {is_lost.idxmax()}; add it")
    return rows.assign(recording=owners)


def _standard(name: str) -> str:
    if not (span := _SPAN.fullmatch(name)):
        return name
    return f"{'start' if span[1] else 'end'}_{'time' if span[3] else 'frame'}"


def _has_bouts(names: set[str]) -> bool:
    return any({f"start_{unit}", f"end_{unit}"} <= names for unit in ("frame", "time"))


def _is_label(name: str) -> bool:
    return name == "name" or suggested_role(name) is Role.LABEL


def _is_header(header: list[str]) -> bool:
    if is_boris(header) or _has_bouts(set(map(_standard, header))):
        return True
    is_text = not any(cell[:1].isdigit() for cell in header) and sum(map(bool, header)) > 1
    return is_text and any(map(_is_label, header))


def _label_column(table: pd.DataFrame, only_names: bool) -> str:
    labels = [name for name in table if _is_label(name) and name != "name"]
    is_ours = "state" in table and "confidence" in table
    if is_ours:
        labels.remove("state")
    if "name" in table and (is_ours or not labels) and (table["name"] != "").any():
        return "name"
    if labels:
        return labels[0]
    if is_ours and only_names:
        raise InputError("names no frame; type the names that you know in a column called name")
    others = [name for name in table if not re.match("start_|end_|recording$", name)]
    if not others:
        raise InputError(f"has no labels among {listing(table)}; add a column called name")
    return "state" if is_ours else others[-1]


def _without_header(text: str, only_names: bool) -> LabelTable:
    lines = text.split("\n")
    if not (separator := next((mark for mark in SEPARATORS if mark in lines[0]), None)):
        names = [line.strip(' "') for line in lines]
        has_header = _is_label(words(names[0]))
        rows = pd.DataFrame({"name": as_names(names[has_header:])})
        return LabelTable(rows, is_bare=not has_header and names[0] not in names[1:])
    cells = [row.cells for row in Sheet(text, separator).rows() if any(row.cells)]
    if len({len(row) for row in cells}) != 1:
        raise InputError("has rows of different lengths; mend them")
    table = pd.DataFrame(cells, range(1, len(cells) + 1), dtype=object)
    rows = pd.DataFrame({"name": as_names(table.iloc[:, -1])}, table.index)
    is_audacity = separator == "\t" and len(cells[0]) == 3
    if is_audacity and all(NUMBER.fullmatch(cell) for row in cells for cell in row[:2]):
        rows.loc[only_names & rows["name"].str.fullmatch(r"state \d+"), "name"] = ""
        rows = _with_numbers(rows.assign(start_time=table[0], end_time=table[1]))
    return LabelTable(rows, is_bare=True)


def _with_numbers(bouts: pd.DataFrame) -> pd.DataFrame:
    """The bouts with all four of their ends, as numbers or NaN."""
    rows = bouts.copy()
    for column in ("start_frame", "end_frame", "start_time", "end_time"):
        cells = rows[column].astype(str) if column in rows else pd.Series("", rows.index)
        rows[column] = pd.to_numeric(cells.str.replace(",", "."), errors="coerce").astype(float)
        is_bad = (cells != "") & ~np.isfinite(rows[column])
        if column.endswith("frame"):  # 1,000 and 1.000 may be a thousand
            is_bad |= (rows[column] % 1 > 0) | cells.str.contains(r"[.,]\d{3}")
        if is_bad.any():
            line = is_bad.idxmax()
            raise InputError(
                f"has {cells[line]!r} in line {line}; give whole frames in start_frame and "
                "end_frame, or seconds in start_time and end_time, as plain numbers"
            )
    return rows
