"""The user's own labels, to score against or to teach, placed on a recording's frames."""

from pathlib import Path

import numpy as np
import pandas as pd

from etcic.errors import InputError, listing
from etcic.io.label_tables import LabelTable, as_names, read_labels
from etcic.io.options import ReadOptions
from etcic.recording import Recording

_MOST_LABELS = 200  # more are measurements


def read_truth(source: str, recording: Recording, options: ReadOptions) -> np.ndarray:
    """One label per frame, as text; empty where the user gave none.

    `source` names a column of the recording's own file, or else a file of labels.
    """
    try:
        if source in recording.set_aside or not Path(source).is_file():
            labels = column_labels(source, recording)
        else:
            labels, _ = place(read_labels(Path(source), options), recording)
        if (labels == "").all():
            raise InputError("labels no frame; check it")
    except (InputError, OSError) as error:
        raise InputError(f"`truth` {source} {error}") from error
    return labels


def column_labels(column: str, recording: Recording) -> np.ndarray:
    """The label of each frame, from a column that is set aside."""
    if column not in recording.set_aside:
        others = listing(recording.set_aside) or "none"
        raise InputError(f"is neither a label file nor a label column (those are: {others})")
    return _checked(as_names(recording.set_aside[column]))


def place(table: LabelTable, recording: Recording) -> tuple[np.ndarray, list[str]]:
    """The label of each frame, and notes on what was decided."""
    n_frames = len(recording.values)
    n_rows = n_frames if recording.rows is None else len(recording.rows)
    if "start_frame" in table.rows and not (table.is_bare and len(table.rows) >= n_rows):
        labels, notes = _from_bouts(table, recording)
        return _checked(labels), notes
    labels = table.rows["name"].to_numpy(str)
    if table.is_bare and len(labels) == n_rows + 1:
        labels = labels[1:]
    if len(labels) == n_rows < n_frames:
        per_row, labels = labels, np.zeros(n_frames, labels.dtype)
        labels[recording.source_rows] = per_row
    if len(labels) != n_frames:
        raise InputError(
            f"has {len(labels)} labels for {n_rows} frames; give one per frame, "
            "or a table of start_frame, end_frame and name"
        )
    return _checked(labels), []


def _checked(labels: np.ndarray) -> np.ndarray:
    if (count := len(pd.unique(labels))) > _MOST_LABELS:
        raise InputError(f"has {count} different values, over {_MOST_LABELS}; give labels")
    return labels


def _from_bouts(table: LabelTable, recording: Recording) -> tuple[np.ndarray, list[str]]:
    bouts = table.rows[table.rows["name"] != ""]
    spans, notes = _spans(bouts, recording)
    names = bouts["name"].to_numpy(str)
    labels = np.zeros(len(recording.values), names.dtype)
    is_shared = np.zeros(len(labels), bool)
    for line, (start, end), name in zip(bouts.index, spans, names, strict=True):
        is_shared[start:end] |= (labels[start:end] != "") & (labels[start:end] != name)
        if not table.may_overlap and is_shared[start:end].any():
            raise InputError(
                f"has a bout in line {line} that overlaps one of another name; a bout's end is "
                "exclusive"
            )
        labels[start:end] = name
    if is_shared.any():
        labels[is_shared] = ""
        notes.append(f"{is_shared.sum()} frames with two behaviours at once count as unlabelled")
    return labels, notes


def _spans(bouts: pd.DataFrame, recording: Recording) -> tuple[np.ndarray, list[str]]:
    """The indices (bouts, 2) of each bout's first frame and of the one after its last."""
    numbers, edges = recording.frame_numbers, recording.edges
    frames = bouts[["start_frame", "end_frame"]].to_numpy(float)
    seconds = bouts[["start_time", "end_time"]].to_numpy(float)
    has_frames, has_seconds = (np.isfinite(ends).all(axis=1) for ends in (frames, seconds))
    _refuse(bouts, ~has_frames & ~has_seconds, "lacks its start or its end; add it")
    starts, ends = np.where(has_frames[:, None], frames, seconds).T
    _refuse(bouts, ends < starts, "ends before it starts; mend it")
    _refuse(
        bouts,
        has_frames & ((starts < 0) | (ends > numbers[-1])),
        f"lies outside the {numbers[-1]} frames; count from 0, with the end exclusive",
    )
    spans = np.searchsorted(numbers, frames)
    if edges is None or recording.fps is None:
        if not has_frames.all():
            raise InputError("is in seconds, but the frame rate is unknown; give `fps`")
        return spans, []
    middles = edges[:-1] + np.minimum(np.diff(edges), 1 / recording.fps) / 2
    timed = np.searchsorted(middles, seconds)
    notes = []
    if n_differing := (has_frames & has_seconds & (timed != spans).any(axis=1)).sum():
        notes.append(f"frames and times disagree in {n_differing} of the bouts; the frames count")
    is_late = starts >= edges[-1]
    if n_late := (~has_frames & is_late).sum():
        notes.append(f"{n_late} of the bouts start after the recording's {edges[-1]:g} s")
    if n_empty := (~has_frames & ~is_late & (ends > starts) & (np.ptp(timed, 1) == 0)).sum():
        notes.append(f"{n_empty} of the bouts hold no frame: they are in a pause, or too short")
    return np.where(has_frames[:, None], spans, timed), notes


def _refuse(bouts: pd.DataFrame, is_bad: np.ndarray, problem: str) -> None:
    if is_bad.any():
        raise InputError(f"has a bout in line {bouts.index[is_bad.argmax()]} that {problem}")
