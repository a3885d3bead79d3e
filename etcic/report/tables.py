"""A result as tables."""

import re

import numpy as np
import pandas as pd

from etcic.io.clock import LONGEST_STEP
from etcic.labels import equal_blocks, segments
from etcic.recording import Recording
from etcic.result import Result
from etcic.spreadsheet import as_text

_SIGNED_NUMBER = re.compile(r"[-+][\d.]+(?:[eE][-+]?\d+)?")


def frame_table(result: Result) -> pd.DataFrame:
    """One row per frame. `time` is NaN without a frame rate."""
    edges = result.recording.edges
    table = {
        "frame": np.arange(len(result.labels)),
        "time": np.nan if edges is None else edges[:-1].round(6),
        "state": result.labels,
        "confidence": result.confidence.astype(float).round(4),
        "observed": np.isfinite(result.recording.values).mean(axis=1).round(4),
    }
    return pd.DataFrame(table)


def segment_table(result: Result) -> pd.DataFrame:
    """One row per run of a state. `end_frame` is exclusive."""
    starts, ends, states = segments(result.labels).T
    table = {"recording": result.name, "state": states, "start_frame": starts, "end_frame": ends}
    if result.recording.fps:
        first, last = _segment_times(result)
        table["start_time"], table["end_time"] = first.round(6), last.round(6)
        table["duration"] = (last - first).round(6)
    table["confidence"] = (np.add.reduceat(result.confidence, starts) / (ends - starts)).round(4)
    return pd.DataFrame(table)


def state_table(result: Result) -> pd.DataFrame:
    """One row per state that occurs: how often, and for how long."""
    runs = segment_table(result)
    runs["frames"] = runs["end_frame"] - runs["start_frame"]
    groups = runs.groupby(["recording", "state"], as_index=False)
    table = groups.agg(segments=("frames", "size"), frames=("frames", "sum"))
    table["share"] = (table["frames"] / table["frames"].sum()).round(4)
    table["duration"] = groups["duration"].sum()["duration"] if "duration" in runs else np.nan
    return table


def label_track(result: Result) -> str:
    """Audacity's label track, which ELAN imports too. Needs a frame rate."""
    rows = segment_table(result)[["start_time", "end_time", "state"]].itertuples(index=False)
    return "".join(f"{start:.6f}\t{end:.6f}\tstate {state}\n" for start, end, state in rows)


def filled_table(recording: Recording, filled: np.ndarray) -> pd.DataFrame:
    """The completed features, then the columns that were set aside, safe for a spreadsheet."""
    others = recording.set_aside | recording.verbatim
    extras = pd.DataFrame({name: _as_cells(column) for name, column in others.items()})
    table = pd.concat([pd.DataFrame(filled, columns=recording.columns), extras], axis=1)
    return table.rename(columns=as_text)


def scores_of(result: Result) -> dict[str, float]:
    """Scores over the labelled frames, beside the accuracy of cutting them into equal blocks."""
    if result.truth is None:
        return {}
    from etcic.metrics import accuracy, scores

    is_labelled = result.truth != ""
    names, codes = np.unique(result.truth[is_labelled], return_inverse=True)
    control = accuracy(codes, equal_blocks(len(codes), len(names)))
    return {**scores(codes, result.labels[is_labelled]), "equal_blocks_accuracy": control}


def _segment_times(result: Result) -> tuple[np.ndarray, np.ndarray]:
    """When each segment starts and ends. A pause in the clock between two belongs to neither."""
    seconds, fps = result.recording.edges, result.recording.fps
    assert seconds is not None and fps is not None
    starts, ends, _ = segments(result.labels).T
    is_paused = seconds[ends] - seconds[ends - 1] >= LONGEST_STEP / fps
    return seconds[starts], np.where(is_paused, seconds[ends - 1] + 1 / fps, seconds[ends])


def _as_cells(column: np.ndarray) -> pd.Series:
    if column.dtype.kind not in "OU":
        return pd.Series(column).convert_dtypes()
    cells = [
        as_text(cell) if isinstance(cell, str) and not _SIGNED_NUMBER.fullmatch(cell) else cell
        for cell in column
    ]
    return pd.Series(cells, dtype=object)
