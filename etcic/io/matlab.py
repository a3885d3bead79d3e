"""MATLAB files, v5 and v7.3, and the MoCap Toolbox structs in them."""

import warnings
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from pymatreader import read_mat

from etcic.io.arrays import choose_array
from etcic.io.guards import check_size, parsing
from etcic.io.hdf5 import datasets
from etcic.io.options import ReadOptions
from etcic.io.table import Table
from etcic.recording import point_columns


def read_matlab(path: Path, options: ReadOptions) -> Table:
    """Read the selected or only array; one in a struct is named "struct/field"."""
    with parsing("a MATLAB file"), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about the classes that we skip anyway
        if h5py.is_hdf5(path):
            with h5py.File(path) as file:
                check_size([sum(dataset.size or 0 for dataset in datasets(file).values())])
        arrays = dict(_arrays(read_mat(path), ""))
    structs = [
        name.removesuffix("/nMarkers")
        for name in arrays
        if name.endswith("/nMarkers") and name.replace("/nMarkers", "/data") in arrays
    ]
    if not structs or options.select in arrays:
        return choose_array(arrays, options)
    return _toolbox_recording(arrays, options.choose(structs, "recordings"), options)


def _arrays(value: Any, name: str) -> Iterator[tuple[str, np.ndarray]]:
    if isinstance(value, list) and value and all(isinstance(item, str) for item in value):
        value = np.array(value)
    if isinstance(value, list):  # a cell or struct array
        value = {str(i + 1): item for i, item in enumerate(value)}
    if isinstance(value, dict):
        for key, item in value.items():
            if not key.startswith(("__", "#")):
                yield from _arrays(item, f"{name}/{key}" if name else key)
    elif isinstance(value, np.ndarray | np.number | int | float):
        yield name, np.asarray(value)


def _toolbox_recording(arrays: dict[str, np.ndarray], name: str, options: ReadOptions) -> Table:
    table = choose_array(arrays, replace(options, select=f"{name}/data", time_axis=0))
    values = table.floats([column for column in table.columns if column not in table.companions])
    markers = list(map(str, arrays.get(f"{name}/markerName", [])))
    is_derivative = np.any(arrays.get(f"{name}/timederOrder", 0))
    if 3 * len(markers) == values.shape[1] and not is_derivative:
        return Table.typed(values, point_columns(markers), "points", fps=table.fps, name=name)
    return replace(table, name=name)
