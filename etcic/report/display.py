"""Names and values made fit to show."""

import numpy as np

from etcic.features.anatomy import sample_frames
from etcic.labels import boundaries
from etcic.recording import USUAL_FPS
from etcic.result import Result


def shorten(text: str, most: int = 24) -> str:
    """Printable text that fits a label."""
    text = "".join(filter(str.isprintable, text))
    return text if len(text) <= most else f"{text[: most // 2 - 1]}…{text[-most // 2 :]}"


def standardise(values: np.ndarray) -> np.ndarray:
    """Columns with mean 0 and spread 1 over what is observed; constant ones become 0."""
    values = values / (np.fmax.reduce(abs(values), None) or 1)
    counts = np.maximum(np.isfinite(values).sum(axis=0), 1)
    centred = values - np.nansum(values, axis=0) / counts
    spread = np.sqrt(np.nansum(centred**2, axis=0) / counts)
    return centred / np.where(spread > 1e-12, spread, np.inf)


def playing_rate(result: Result) -> float:
    """Frames per second; if unknown, a likely rate at which a bout takes about five seconds."""
    bout = len(result.labels) / (len(boundaries(result.labels)) + 1)
    return result.recording.fps or float(np.clip(round(bout / 5 / USUAL_FPS), 1, 4) * USUAL_FPS)


def telling_columns(values: np.ndarray, labels: np.ndarray, count: int) -> list[int]:
    """Columns whose mean or spread differs most between states, avoiding near copies."""
    scaled = np.clip(np.nan_to_num(standardise(values)), -4, 4)
    overall = scaled.std(axis=0)
    merit = 1e-6 * overall**2
    for state in np.unique(labels):
        own = scaled[labels == state]
        merit += len(own) * (own.mean(axis=0) ** 2 + (own.std(axis=0) - overall) ** 2)
    chosen = [int(merit.argmax())]
    while len(chosen) < count:
        likeness = np.minimum(abs(scaled[:, chosen[-1]] @ scaled) / len(scaled), 0.99)
        merit *= 1 - likeness**2
        merit[chosen[-1]] = 0
        if merit.max() <= 0:
            break
        chosen.append(int(merit.argmax()))
    return sorted(chosen)


def bin_starts(n_frames: int, most: int) -> np.ndarray:
    """The first frame of each of at most `most` bins of about equal length."""
    count = min(n_frames, most)
    return np.arange(count) * n_frames // count


def bin_means(values: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """The mean of `values` (frames, ...) from each of `starts` to the next."""
    sums = np.add.reduceat(values, starts, dtype=np.float32)
    return (sums.T / np.diff(starts, append=len(values))).T


def telling_traces(result: Result, count: int) -> dict[str, np.ndarray]:
    """The features that best tell the states apart, in deviations from their means, by name."""
    features, labels = (sample_frames(each, 1500) for each in (result.features, result.labels))
    columns = telling_columns(features, labels, count)
    traces = standardise(result.features.T[columns].T).T
    return {result.feature_names[i]: trace for i, trace in zip(columns, traces, strict=True)}
