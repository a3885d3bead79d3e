"""Bare arrays: which one is the recording, and which of its axes is time."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from etcic.errors import InputError
from etcic.io.guards import check_size
from etcic.io.options import ReadOptions
from etcic.io.roles import apply_confidence, role, set_counter_aside, set_unnamed_labels_aside
from etcic.recording import Recording, point_columns

_FEWEST_FRAMES = 10
_RATE_NAMES = {"fps", "fs", "freq", "frequency", "rate", "frame_rate", "framerate", "sampling_rate"}


def choose_array(entries: Mapping[str, Any], options: ReadOptions) -> Recording:
    """The selected or only recording among a file's arrays, which are keyed by "path/name".

    Entries need a `shape` and a `dtype`; only the chosen one and its neighbours are loaded.
    """
    arrays = {name: entry for name, entry in entries.items() if entry.dtype.kind in "biuf"}
    sized = [name for name, array in arrays.items() if 0 not in array.shape and array.shape]
    offered = [name for name in sized if max(arrays[name].shape) >= _FEWEST_FRAMES] or sized
    offered = [name for name in offered if not _is_companion(name, arrays[name])] or offered
    if not offered:
        raise InputError("holds no array of real numbers; save one of frames by features")
    name = options.select if options.select in sized else options.choose(offered, "arrays")
    assert name is not None
    array = load(arrays[name])

    folder = name[: name.rfind("/") + 1]
    beside = {key.removeprefix(folder): entries[key] for key in entries if key.startswith(folder)}
    companions = {
        key: load(entry).ravel()
        for key, entry in beside.items()
        if folder + key != name and _is_companion(key, entry) and entry.size in array.shape
    }
    recording = from_array(array, options, [len(vector) for vector in companions.values()])
    recording.name = name
    recording.set_aside |= {k: v for k, v in companions.items() if len(v) == len(recording.values)}
    for key, entry in beside.items():
        if key.lower() in _RATE_NAMES and entry.size == 1 and entry.dtype.kind in "iuf":
            recording.fps = float(load(entry).item())
    return recording


def load(entry: Any) -> np.ndarray:
    """An array's content, if it is within the size limit."""
    check_size(entry.shape)
    return np.asarray(entry)


def from_array(
    array: np.ndarray, options: ReadOptions, lengths: list[int] | None = None
) -> Recording:
    """A recording from a vector, a matrix, or an array of frames, points and coordinates.

    `lengths` are those of any label or time vectors that come with it.
    """
    if array.dtype.kind not in "biuf" or array.size == 0 or array.ndim == 0:
        raise InputError(f"holds {array.dtype} of shape {array.shape}; save frames by features")
    with np.errstate(all="ignore"):
        array = np.array(array, dtype=float)
        axis = _time_axis(array, lengths or []) if options.time_axis is None else options.time_axis
    if not 0 <= axis < array.ndim:
        raise InputError(f"has no axis {axis} in its shape {array.shape}; mend `time_axis`")
    notes = [f"frames run along axis {axis} of {array.shape} (see `time_axis`)"] if axis else []
    array = np.moveaxis(array, axis, 0)
    array = array.reshape(len(array), *(size for size in array.shape[1:] if size > 1))
    if array.ndim == 3 and array.shape[2] > 3 >= array.shape[1]:
        array = array.swapaxes(1, 2)
    if array.ndim > 3:
        raise InputError(f"has shape {array.shape}; save one individual, as frames by features")

    values = np.ascontiguousarray(array.reshape(len(array), -1))
    if array.ndim == 3 and array.shape[2] <= 3:
        points = [f"point{i + 1}" for i in range(array.shape[1])]
        recording = Recording(values, point_columns(points, _axis_names(array)), notes=notes)
        apply_confidence(recording, options.min_confidence)
        return recording
    recording = Recording(values, [f"column_{i + 1}" for i in range(values.shape[1])], notes=notes)
    if options.time_axis is None:  # saying where time is also says to take the array as it is
        set_counter_aside(recording)
        set_unnamed_labels_aside(recording)
    return recording


def _is_companion(name: str, entry: Any) -> bool:
    """Whether this is a vector of labels or times, which goes with a recording."""
    leaf = name.rpartition("/")[2]
    return entry.size in entry.shape and (role(leaf) is not None or "label" in leaf.lower())


def _axis_names(points: np.ndarray) -> list[str]:
    """Pose trackers write a confidence in [0, 1] after pixel coordinates."""
    third, is_large = points[..., 2:], (abs(points[..., :2]) > 20).any()
    if third.size and is_large and not ((third < 0) | (third > 1)).any() and (third > 0).any():
        return ["x", "y", "confidence"]
    return ["x", "y", "z"][: points.shape[2]]


def _time_axis(array: np.ndarray, lengths: list[int]) -> int:
    """The first axis, unless there is clear evidence for a longer one."""
    matching = [axis for axis, size in enumerate(array.shape) if size in lengths]
    longest = int(np.argmax(array.shape))
    if matching:
        return matching[0]
    if longest == 0 or array.shape[longest] < _FEWEST_FRAMES:
        return 0
    corner = array[(slice(300),) * array.ndim]
    steps = [np.diff(corner, axis=axis) for axis in (0, longest)]
    first, other = (np.nansum(abs(step)) / np.isfinite(step).sum() for step in steps)
    return longest if len(array) < _FEWEST_FRAMES or other < first / 2 else 0
