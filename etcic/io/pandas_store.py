"""DataFrames that pandas stored in HDF5, read without PyTables, which would run their pickles."""

import pickle
from dataclasses import replace
from io import BytesIO
from typing import Any

import h5py
import numpy as np
import pandas as pd

from etcic.errors import InputError
from etcic.io.arrays import as_column, load
from etcic.io.dataframes import from_frame
from etcic.io.guards import check_size
from etcic.io.options import ReadOptions
from etcic.io.table import Table

Block = tuple[list[Any], np.ndarray]  # column labels, and values (frames, columns)


class _Inert:
    """Stands in for NumPy's array and type in a pickle of text, and only keeps what it is given."""

    def __init__(self, *_: Any) -> None:
        self.state: Any = None

    def __setstate__(self, state: Any) -> None:
        self.state = state


class _PlainUnpickler(pickle.Unpickler):
    """Loads lists, tuples, strings and numbers, and imports nothing."""

    def find_class(self, module: str, name: str) -> type[_Inert]:
        if module.startswith("numpy") and name in ("_reconstruct", "ndarray", "dtype"):
            return _Inert
        raise InputError(f"has names or cells that would run {module}.{name}; export it as CSV")


def read_frame(file: h5py.File, keys: list[str], options: ReadOptions) -> Table:
    """Read the DataFrame stored under the selected or only one of `keys`."""
    if len(keys) == 1 and options.select not in keys:
        return from_frame(_load_frame(file[keys[0]]), options)
    key = options.choose(keys, "tables")
    return replace(from_frame(_load_frame(file[key]), replace(options, select=None)), name=key)


def _load_frame(group: h5py.Group) -> pd.DataFrame:
    blocks, index = _table_blocks(group) if "table" in group else _fixed_blocks(group)
    columns = [
        (label, as_column(column))
        for labels, block in blocks
        for label, column in zip(labels, block.reshape(len(block), -1).T, strict=True)
    ]
    if "axis0" in group:  # blocks go by type, and this has the user's order
        order = {label: i for i, label in enumerate(_labels(group["axis0"]))}
        columns.sort(key=lambda column: order[column[0]])
    frame = pd.DataFrame({i: column for i, (_, column) in enumerate(columns)}, index)
    return frame.set_axis(pd.Index([label for label, _ in columns]), axis=1)


def _table_blocks(group: h5py.Group) -> tuple[list[Block], np.ndarray]:
    table = group["table"]
    rows, blocks = _load(table), []
    for field in table.dtype.names[1:]:
        values = _typed(rows[field], table.attrs.get(f"{field}_dtype"))
        if table.attrs.get(f"{field}_meta") == b"category":
            names = as_column(load(group[f"meta/{field}/meta/table"])["values"])
            values = np.append(names.astype(object), "")[values]
        blocks.append((_unpickle(table.attrs[f"{field}_kind"]), values))
    return blocks, as_column(_typed(rows["index"], table.attrs.get("index_kind")))


def _fixed_blocks(group: h5py.Group) -> tuple[list[Block], np.ndarray | None]:
    blocks = []
    for i in range(group.attrs["nblocks"]):
        items, stored = f"block{i}_items", group[f"block{i}_values"]
        if stored.dtype == object:  # text, pickled as an array of objects
            _, shape, _, _, cells = _unpickle(stored[0].tobytes()).state
            values = np.array(cells, object).reshape(shape)
        else:
            values = _typed(_load(stored), stored.attrs.get("value_type"))
        if items in group:
            blocks.append((_labels(group[items]), values))
            continue
        levels = [
            np.array(_labels(group[f"{items}_level{level}"]))[load(group[f"{items}_label{level}"])]
            for level in range(group.attrs[f"{items}_nlevels"])
        ]
        blocks.append((list(zip(*levels, strict=True)), values))
    index = group.get("axis1")
    return blocks, None if index is None else as_column(
        _typed(load(index), index.attrs.get("kind"))
    )


def _load(dataset: h5py.Dataset) -> np.ndarray:
    """Read without conversion, which h5py cannot do for PyTables' truth values."""
    stored = dataset.id.get_type()
    if dataset.dtype.hasobject or stored.get_size() != dataset.dtype.itemsize:
        return load(dataset)
    check_size(dataset.shape)
    values = np.empty(dataset.shape, dataset.dtype)
    dataset.id.read(h5py.h5s.ALL, h5py.h5s.ALL, values, stored)
    return values.astype(bool) if stored.get_class() == h5py.h5t.BITFIELD else values


def _labels(dataset: h5py.Dataset) -> list[Any]:
    return list(as_column(load(dataset)).tolist())


def _typed(values: np.ndarray, kind: bytes | str | None) -> np.ndarray:
    """Dates and truth values, which are stored as whole numbers, as what they are."""
    name = kind.decode() if isinstance(kind, bytes) else str(kind)
    if name.startswith(("datetime64", "timedelta64")):
        return values.astype(
            name.partition(",")[0].rstrip("]") + "]" if "[" in name else f"{name}[ns]"
        )
    return values.astype(bool) if name == "bool" else values


def _unpickle(data: bytes) -> Any:
    return _PlainUnpickler(BytesIO(data)).load()
