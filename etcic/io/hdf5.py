"""HDF5 files: SLEAP's analysis files, pandas' tables (DeepLabCut's among them), or any arrays."""

import json
from pathlib import Path

import h5py
import numpy as np

from etcic.errors import InputError
from etcic.io.arrays import choose_array, load
from etcic.io.clock import set_clock
from etcic.io.guards import parsing
from etcic.io.options import ReadOptions
from etcic.io.pandas_store import read_frame
from etcic.io.roles import CUTOFF_NOTE
from etcic.recording import Recording, distinct, point_columns


def read_hdf5(path: Path, options: ReadOptions) -> Recording:
    """Read whichever layout the file has."""
    with parsing("an HDF5 file"), h5py.File(path) as file:
        entries = datasets(file)
        if {"tracks", "node_names"} <= entries.keys():
            return _read_sleap(entries, options)
        groups = {name.rpartition("/")[0] for name in entries} - {""}
        if frames := sorted(name for name in groups if "pandas_type" in file[name].attrs):
            return read_frame(file, frames, options)
        recording = choose_array({k: v for k, v in entries.items() if v.shape is not None}, options)
        for holder in (file[recording.name], file):
            if recording.fps is None and np.size(rate := holder.attrs.get("fps", [])) == 1:
                recording.fps = float(np.ravel(rate)[0])
    if recording.fps is None:
        set_clock(recording)
    return recording


def datasets(file: h5py.File) -> dict[str, h5py.Dataset]:
    """Every data set by path. Links are not followed, so that no other file is ever read."""
    found = {}

    def visit(name: str, item: h5py.HLObject) -> None:
        if isinstance(item, h5py.Dataset):
            if item.external or item.is_virtual:
                raise InputError(f"keeps {name} in other files; save it as one file")
            if (item.size or 0) > 10**6 and item.id.get_storage_size() == 0:
                raise InputError(f"claims shape {item.shape} for {name} but holds none of it")
            found[name] = item

    file.visititems(visit)
    return found


def _read_sleap(entries: dict[str, h5py.Dataset], options: ReadOptions) -> Recording:
    tracks = _in_order(entries["tracks"], ["track", "xy", "node", "frame"])
    nodes = [name.decode().strip() for name in load(entries["node_names"])]
    names = [name.decode() for name in load(entries.get("track_names", np.array([])))]
    if len(names) != len(tracks):
        names = [f"track_{i}" for i in range(len(tracks))]
    names = distinct(names)
    name = None if options.social else options.choose(names, "tracks")
    chosen = list(range(len(names))) if name is None else [names.index(name)]
    if name is None:
        nodes = [f"{animal}:{node}" for animal in names for node in nodes]
    points = np.concatenate(tracks[chosen], axis=1).T.astype(float, order="C")
    notes = []
    if options.min_confidence is not None:
        notes.append(CUTOFF_NOTE.format(options.min_confidence))
        scores = _in_order(entries["point_scores"], ["track", "node", "frame"])
        points[(np.concatenate(scores[chosen]) < options.min_confidence).T] = np.nan
    columns = point_columns(nodes, "xyz"[: points.shape[2]])
    values = points.reshape(len(points), len(columns))
    return Recording(values, columns, kind="points", name=name, notes=notes)


def _in_order(dataset: h5py.Dataset, axes: list[str]) -> np.ndarray:
    """Newer files name their axes; older ones have them in this order."""
    stored = json.loads(dataset.attrs["dims"]) if "dims" in dataset.attrs else axes
    return load(dataset).transpose([stored.index(axis) for axis in axes])
