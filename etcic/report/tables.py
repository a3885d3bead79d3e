"""A result as tables."""

from collections.abc import Iterable
from datetime import datetime

import numpy as np
import pandas as pd

from etcic.io.dates import shifted
from etcic.labels import boundaries, equal_blocks
from etcic.recording import Recording
from etcic.result import Result


def names_of(result: Result) -> np.ndarray:
    """The name of each state of the model; empty for one that has none."""
    return np.array(result.state_names or [""] * (result.labels.max() + 1), object)


def titles_of(names: Iterable[str]) -> np.ndarray:
    """What to call each state: its name, or else as in "state 3"."""
    return np.array([name or f"state {state}" for state, name in enumerate(names)])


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
        "name": names_of(result)[result.labels],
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
    table["name"] = names_of(result)[result.labels[starts]]
    table |= {name: column[starts] for name, column in recording.locators.items()}
    if recording.fps and recording.start is not None:
        for side in ("start", "end"):
            table[f"{side}_time_of_day"] = [
                _time_of_day(recording, s) for s in table[f"{side}_time"]
            ]
    return pd.DataFrame(table)


def state_table(result: Result) -> pd.DataFrame:
    """One row per state of the model, whether it occurs or not: how often, and for how long.

    `share` and `bouts_per_minute` leave out the frames in which nothing was observed.
    """
    runs, names, fps = segment_table(result), names_of(result), result.recording.fps
    states, count = runs["state"].to_numpy(), len(names)
    frames = runs["end_frame"].to_numpy() - runs["start_frame"].to_numpy()
    seconds = runs["duration"].to_numpy() if fps else np.full(len(runs), np.nan)
    is_observed = np.isfinite(result.recording.values).any(axis=1)
    observed = np.bincount(result.labels[is_observed], minlength=count)
    bouts = np.bincount(states, minlength=count)

    def medians(lengths: np.ndarray) -> np.ndarray:
        return np.array(
            [np.median(lengths[states == k]) if n else np.nan for k, n in enumerate(bouts)]
        )

    table = {
        "recording": result.name,
        "state": np.arange(count),
        "segments": bouts,
        "frames": np.bincount(states, frames, count).astype(int),
        "share": (observed / observed.sum()).round(6),
        "duration": np.bincount(states, seconds, count).round(6) if fps else np.nan,
        "name": names,
        "median_frames": medians(frames),
        "median_duration": medians(seconds).round(6),
        "bouts_per_minute": (60 * fps * bouts / observed.sum()).round(4) if fps else np.nan,
    }
    return pd.DataFrame(table)


def transition_table(result: Result) -> pd.DataFrame:
    """One row per kind of switch that occurs. No switch is counted across a pause."""
    names, labels = names_of(result), result.labels
    cuts = np.setdiff1d(boundaries(labels), result.recording.breaks)
    counts = np.zeros((len(names), len(names)), int)
    np.add.at(counts, (labels[cuts - 1], labels[cuts]), 1)
    before, after = np.nonzero(counts)
    table = {
        "recording": result.name,
        "from_state": before,
        "to_state": after,
        "count": counts[before, after],
        "probability": (counts[before, after] / counts.sum(axis=1)[before]).round(6),
        "from_name": names[before],
        "to_name": names[after],
    }
    return pd.DataFrame(table)


def label_track(result: Result) -> str:
    """Audacity's label track, which ELAN imports too. Needs a frame rate."""
    rows = segment_table(result)[["start_time", "end_time", "state"]].itertuples(index=False)
    titles = titles_of(names_of(result))
    return "".join(f"{start:.6f}\t{end:.6f}\t{titles[state]}\n" for start, end, state in rows)


def is_scored(truth: np.ndarray, known: np.ndarray | None) -> np.ndarray:
    """Which frames have a label, and were not taught."""
    return (truth != "") & (known is None or known == "")


def scores_of(result: Result) -> dict[str, float]:
    """Scores over the labelled frames that were not taught, beside those of equal blocks."""
    if result.truth is None:
        return {}
    from etcic.metrics import accuracy, scores

    if not (rows := is_scored(result.truth, result.known)).any():
        return {}
    truth, labels = result.truth[rows], result.labels[rows]
    names, codes = np.unique(truth, return_inverse=True)
    control = accuracy(codes, equal_blocks(len(codes), len(names)))
    found = {**scores(codes, labels), "equal_blocks_accuracy": control}
    if set(result.state_names).intersection(names):
        titles = titles_of(names_of(result))
        found["accuracy_by_name"] = 100 * float(np.mean(titles[labels] == truth))
    return found


def _time_of_day(recording: Recording, seconds: float) -> str:
    """ISO 8601, with the date and the offset from UTC where the source gives them."""
    moment = shifted(recording.start, round(seconds, 6) + 0.0005)  # as `isoformat` cuts
    if isinstance(moment, datetime):
        return moment.isoformat(" ", "milliseconds")
    return "" if moment is None else moment.isoformat("milliseconds")
