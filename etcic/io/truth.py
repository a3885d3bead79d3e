"""The user's own labels, to score against."""

from pathlib import Path

import numpy as np

from etcic.errors import InputError, listing
from etcic.io.guards import MAX_BYTES, parsing
from etcic.io.options import ReadOptions
from etcic.io.roles import Role, suggested_role
from etcic.io.text import Sheet, read_text
from etcic.points import words
from etcic.recording import Recording

_MOST_LABELS = 200  # more are measurements


def read_truth(source: str, recording: Recording, options: ReadOptions) -> np.ndarray:
    """One label per frame, as text; empty where the user gave none.

    `source` names a column of the recording's own file, or else a file of labels.
    """
    path = Path(source)
    try:
        if source in recording.set_aside:
            labels = recording.set_aside[source]
        elif not path.is_file() or path.stat().st_size > MAX_BYTES:
            known = listing(recording.set_aside) or "none"
            raise InputError(f"is neither a label file nor a label column (those are: {known})")
        elif path.suffix.lower() == ".npy":
            with parsing("a NumPy file"):
                labels = np.load(path, mmap_mode="r").ravel()
        else:
            labels = _from_text(read_text(path, options), recording)
        n_rows = _count_rows(recording)
        if len(labels) == n_rows < len(recording.values):
            per_row, labels = labels.astype(str), np.full(len(recording.values), "", object)
            labels[recording.source_rows] = per_row
        if len(labels) != len(recording.values):
            raise InputError(
                f"has {len(labels)} labels for {n_rows} frames; give one per frame, "
                "or a table of start_frame, end_frame and label"
            )
        text = labels.astype(str)
        text[np.isin(text, ("nan", "NaN"))] = ""
        if (text == "").all():
            raise InputError("labels no frame; check it")
        if (count := len(np.unique(text))) > _MOST_LABELS:
            raise InputError(f"has {count} different values, over {_MOST_LABELS}; give labels")
    except (InputError, OSError) as error:
        raise InputError(f"`truth` {source} {error}") from error
    return text


def _count_rows(recording: Recording) -> int:
    return len(recording.values if recording.rows is None else recording.rows)


def _from_text(text: str, recording: Recording) -> np.ndarray:
    text = text.strip("\n")
    separator = next((mark for mark in "\t;," if mark in text.partition("\n")[0]), None)
    n_frames = _count_rows(recording)
    if separator is None:
        lines = [line.strip(' "') for line in text.split("\n")]
        has_header = suggested_role(lines[0]) is Role.LABEL or (
            len(lines) == n_frames + 1 and lines[0] not in lines[1:]
        )
        return np.array(lines[has_header:])
    rows = [row.cells for row in Sheet(text, separator).rows() if any(row.cells)]
    if len({len(row) for row in rows}) != 1:
        raise InputError("has rows of different lengths; mend them")
    table, header = np.array(rows), [words(cell) for cell in rows[0]]
    named = [i for i, name in enumerate(header) if suggested_role(name) is Role.LABEL]
    column = named[0] if named else -1
    for unit in (" frame", " time", ""):
        if {f"start{unit}", f"end{unit}"} <= set(header):
            spans = table[1:, [header.index(f"start{unit}"), header.index(f"end{unit}")]]
            return _from_spans(spans, table[1:, column], recording, in_seconds=unit == " time")
    if separator == "\t" and len(header) == 3 and not named and len(rows) < n_frames:  # Audacity
        return _from_spans(table[:, :2], table[:, 2], recording, in_seconds=True)
    return table[bool(named) or len(rows) == n_frames + 1 :, column]


def _from_spans(
    cells: np.ndarray, names: np.ndarray, recording: Recording, in_seconds: bool
) -> np.ndarray:
    with parsing(
        "a table of whole frames, or of start_time and end_time", (ValueError, OverflowError)
    ):
        spans = np.char.replace(cells, ",", ".").astype(float if in_seconds else int)
    if in_seconds:
        if (edges := recording.edges) is None:
            raise InputError("is in seconds, but the frame rate is unknown; give `fps`")
        middles = edges[:-1] + np.minimum(np.diff(edges), 1 / (recording.fps or 1)) / 2
        spans = recording.frame_numbers[np.searchsorted(middles, spans)]
    numbers = recording.frame_numbers
    labels = np.full(len(recording.values), "", dtype=names.dtype)
    for (start, end), name in zip(spans, names, strict=True):
        frames = slice(*np.searchsorted(numbers, [start, end]))
        if not 0 <= start <= end <= numbers[-1] or (labels[frames] != "").any():
            raise InputError(
                f"has a segment, frames {start} to {end}, that overlaps another or lies outside "
                f"the {numbers[-1]} frames; count from 0, with the end exclusive"
            )
        labels[frames] = name
    return labels
