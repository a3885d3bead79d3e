"""Bare arrays: which one is the recording, and which of its axes is time."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from etcic.errors import InputError
from etcic.io.guards import check_size
from etcic.io.options import ReadOptions
from etcic.io.roles import suggested_role
from etcic.io.table import Table
from etcic.recording import point_columns

_FEWEST_FRAMES = 10
RATE_NAMES = {
    "fps",
    "fs",
    "freq",
    "frequency",
    "rate",
    "frame_rate",
    "framerate",
    "sampling_rate",
    "sample_rate",
}


def choose_array(entries: Mapping[str, Any], options: ReadOptions) -> Table:
    """The selected or only recording among a file's arrays, which are keyed by "path/name".

    Entries need a `shape` and a `dtype`; only the chosen one and its neighbours are loaded.
    """
    arrays = {
        k: entry for k, entry in entries.items() if entry.dtype.kind in "biuf" or entry.dtype.names
    }
    sized = [name for name, array in arrays.items() if 0 not in array.shape and array.shape]
    offered = [name for name in sized if max(arrays[name].shape) >= _FEWEST_FRAMES] or sized
    offered = [name for name in offered if not _is_companion(name, arrays[name])] or offered
    if not offered:
        raise InputError("holds no array of real numbers; save one of frames by features")
    has_columns = any(e.dtype.names or _is_companion(name, e) for name, e in entries.items())
    if options.select in sized:
        name = options.select
    else:  # with one array, the choice may be of an individual in it
        name = (
            offered[0] if len(offered) == 1 and has_columns else options.choose(offered, "arrays")
        )
    array = load(arrays[name])

    folder = name[: name.rfind("/") + 1]
    beside = {key.removeprefix(folder): entries[key] for key in entries if key.startswith(folder)}
    companions = {
        key: load(entry).ravel()
        for key, entry in beside.items()
        if folder + key != name and _is_companion(key, entry) and entry.size in array.shape
    }
    table = from_array(array, options, [len(vector) for vector in companions.values()])
    for key, vector in companions.items():
        if len(vector) == len(table.data) and key not in table.data:
            table.data[key] = as_column(vector)
            table.companions.append(key)
    table.name = name if options.select == name else None
    table.part = name
    for key, entry in beside.items():
        if key.lower() in RATE_NAMES and entry.size == 1 and entry.dtype.kind in "iuf":
            table.fps = float(load(entry).item())
    return table


def as_column(vector: np.ndarray) -> np.ndarray:
    """A stored vector as pandas takes it: in this machine's byte order, and bytes as text."""
    if vector.dtype.kind in "iufbMm":
        return vector.astype(vector.dtype.newbyteorder("="))
    cells = [
        cell.decode(errors="replace") if isinstance(cell, bytes) else str(cell) for cell in vector
    ]
    return np.array(cells, object)


def load(entry: Any) -> np.ndarray:
    """An array's content, if it is within the size limit."""
    check_size(entry.shape)
    return np.asarray(entry)


def from_array(array: np.ndarray, options: ReadOptions, lengths: list[int] | None = None) -> Table:
    """A table from a vector, a matrix, or an array of frames, points and coordinates.

    `lengths` are those of any label or time vectors that come with it.
    """
    if array.ndim == 1 and (fields := [f for f in array.dtype.names or () if array[f].ndim == 1]):
        return Table(pd.DataFrame({field: as_column(array[field]) for field in fields}))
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

    values = array.reshape(len(array), -1)
    if array.ndim == 3 and array.shape[2] <= 3:
        axes = "xyz"[: array.shape[2]]
        columns = point_columns((f"point{i + 1}" for i in range(array.shape[1])), axes)
    else:
        columns = [f"column_{i + 1}" for i in range(values.shape[1])]
    data = pd.DataFrame(values, columns=columns, copy=False)
    return Table(
        data, is_named=False, notes=notes, point_size=array.shape[2] if array.ndim == 3 else 0
    )


def _is_companion(name: str, entry: Any) -> bool:
    """Whether this is a vector of labels or times, which goes with a recording."""
    leaf = name.rpartition("/")[2]
    is_vector = entry.size in entry.shape and not entry.dtype.names
    return is_vector and (suggested_role(leaf) is not None or "label" in leaf.lower())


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
