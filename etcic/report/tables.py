"""A result as tables."""

import re
from datetime import datetime

import numpy as np
import pandas as pd

from etcic.io.dates import shifted
from etcic.labels import boundaries, equal_blocks
from etcic.recording import Recording
from etcic.result import Result
from etcic.spreadsheet import as_text

_SIGNED_NUMBER = re.compile(r"[-+][\d.]+(?:[eE][-+]?\d+)?")


def frame_table(result: Result) -> pd.DataFrame:
    """One row per row of the source. `time` is NaN without a frame rate."""
    recording = result.recording
    edges = recording.edges
    table = {
        "frame": recording.frame_numbers[:-1],
        "time": np.nan if edges is None else edges[:-1].round(6),
        "state": result.labels,
        "confidence": result.confidence.astype(float).round(4),
        "observed": np.isfinite(recording.values).mean(axis=1).round(4),
        **recording.locators,
    }
    return pd.DataFrame(table).iloc[recording.source_rows].reset_index(drop=True)


def segment_table(result: Result) -> pd.DataFrame:
    """One row per run of a state within a stretch. `end_frame` is exclusive."""
    recording = result.recording
    cuts = np.union1d(boundaries(result.labels), recording.breaks).astype(int)
    starts, ends = np.r_[0, cuts], np.r_[cuts, len(result.labels)]
    # A pause belongs to neither segment beside it.
    is_paused = np.isin(ends, recording.breaks)
    numbers = recording.frame_numbers
    last_numbers = np.minimum(numbers[ends - 1] + numbers[-1] - numbers[-2], numbers[ends])
    table = {
        "recording": result.name,
        "state": result.labels[starts],
        "start_frame": numbers[starts],
        "end_frame": np.where(is_paused, last_numbers, numbers[ends]),
    }
    if recording.fps and (edges := recording.edges) is not None:
        last_times = np.minimum(edges[ends - 1] + 1 / recording.fps, edges[ends])
        first, last = edges[starts], np.where(is_paused, last_times, edges[ends])
        table["start_time"], table["end_time"] = first.round(6), last.round(6)
        table["duration"] = (last - first).round(6)
    table["confidence"] = (np.add.reduceat(result.confidence, starts) / (ends - starts)).round(4)
    table |= {name: column[starts] for name, column in recording.locators.items()}
    if recording.fps and recording.start is not None:
        for side in ("start", "end"):
            table[f"{side}_time_of_day"] = [
                _time_of_day(recording, s) for s in table[f"{side}_time"]
            ]
    return pd.DataFrame(table)


def for_spreadsheet(table: pd.DataFrame) -> pd.DataFrame:
    """The table with no text, in a cell or a name, that a spreadsheet would run."""
    texts = [name for name, column in table.items() if column.dtype.kind not in "iufbMm"]
    table = table.copy(deep=False)
    for name in texts:
        table[name] = pd.Series(list(map(_as_cell, table[name])), table.index, object)
    return table.rename(columns=as_text)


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
    """For each row of the source, the completed features and then the columns set aside."""
    rows = recording.source_rows
    numbers = {name: column[rows] for name, column in recording.set_aside.items()}
    extras = pd.DataFrame(numbers).convert_dtypes()
    for name, column in recording.verbatim.items():
        extras[name] = pd.Series(column[rows], dtype=object)
    return pd.concat([pd.DataFrame(filled[rows], columns=recording.columns), extras], axis=1)


def scores_of(result: Result) -> dict[str, float]:
    """Scores over the labelled frames, beside the accuracy of cutting them into equal blocks."""
    if result.truth is None:
        return {}
    from etcic.metrics import accuracy, scores

    is_labelled = result.truth != ""
    names, codes = np.unique(result.truth[is_labelled], return_inverse=True)
    control = accuracy(codes, equal_blocks(len(codes), len(names)))
    return {**scores(codes, result.labels[is_labelled]), "equal_blocks_accuracy": control}


def _time_of_day(recording: Recording, seconds: float) -> str:
    """ISO 8601, with the date and the offset from UTC where the source gives them."""
    moment = shifted(recording.start, round(seconds, 6) + 0.0005)  # as `isoformat` cuts
    if isinstance(moment, datetime):
        return moment.isoformat(" ", "milliseconds")
    return "" if moment is None else moment.isoformat("milliseconds")


def _as_cell(cell: object) -> object:
    return as_text(cell) if isinstance(cell, str) and not _SIGNED_NUMBER.fullmatch(cell) else cell
