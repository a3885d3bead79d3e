"""DataFrames that pandas stored in HDF5, read without PyTables, which would run their pickles."""

import pickle
from dataclasses import replace
from io import BytesIO
from typing import Any, NoReturn

import h5py
import numpy as np

from etcic.errors import InputError
from etcic.io.arrays import load
from etcic.io.deeplabcut import from_deeplabcut
from etcic.io.options import ReadOptions
from etcic.io.table import interpret, is_named_aside
from etcic.recording import Recording, distinct

Block = tuple[list[Any], np.ndarray]  # column labels, and values (frames, columns)


class _PlainUnpickler(pickle.Unpickler):
    """Loads lists, tuples, strings and numbers, which need no import."""

    def find_class(self, module: str, name: str) -> NoReturn:
        raise InputError(f"has column names that would run {module}.{name}; export it as CSV")


def read_frame(file: h5py.File, keys: list[str], options: ReadOptions) -> Recording:
    """Read the DataFrame stored under the selected or only one of `keys`."""
    if len(keys) == 1 and options.select not in keys:
        return _read_group(file[keys[0]], options)
    key = options.choose(keys, "tables")
    return replace(_read_group(file[key], replace(options, select=None)), name=key)


def _read_group(group: h5py.Group, options: ReadOptions) -> Recording:
    blocks = _table_blocks(group["table"]) if "table" in group else _fixed_blocks(group)
    labels = [label for names, _ in blocks for label in names]
    values = np.column_stack([block for _, block in blocks]).astype(float)
    if len(labels) != values.shape[1]:
        raise InputError(f"names {len(labels)} of its {values.shape[1]} columns; export it again")
    if all(isinstance(label, tuple) and len(label) in (3, 4) for label in labels):
        return from_deeplabcut(values, [tuple(map(str, label[1:])) for label in labels], options)
    parts = [label if isinstance(label, tuple) else (label,) for label in labels]
    names = distinct("_".join(map(str, part)) for part in parts)
    recording = Recording(values, names)
    recording.take_out(name for i, name in enumerate(names) if is_named_aside(name, values[:, i]))
    return interpret(recording, options)


def _table_blocks(table: h5py.Dataset) -> list[Block]:
    rows = load(table)
    return [
        (_PlainUnpickler(BytesIO(table.attrs[f"{field}_kind"])).load(), rows[field])
        for field in table.dtype.names[1:]
        if rows[field].dtype.kind in "iuf"
    ]


def _fixed_blocks(group: h5py.Group) -> list[Block]:
    def labels(key: str) -> list[Any]:
        return [item.decode() if isinstance(item, bytes) else item for item in load(group[key])]

    blocks = []
    for i in range(group.attrs["nblocks"]):
        items, values = f"block{i}_items", group[f"block{i}_values"]
        if values.dtype.kind not in "iuf" or "value_type" in values.attrs:  # text or dates
            continue
        if items in group:
            blocks.append((labels(items), load(values)))
            continue
        levels = [
            np.array(labels(f"{items}_level{level}"))[load(group[f"{items}_label{level}"])]
            for level in range(group.attrs[f"{items}_nlevels"])
        ]
        blocks.append((list(zip(*levels, strict=True)), load(values)))
    return blocks
