"""HDF5 files: SLEAP's analysis files, pandas' tables (DeepLabCut's among them), or any arrays."""

import json
from pathlib import Path

import h5py
import numpy as np

from etcic.errors import InputError
from etcic.io.arrays import RATE_NAMES, choose_array, load
from etcic.io.guards import parsing
from etcic.io.options import ReadOptions
from etcic.io.pandas_store import read_frame
from etcic.io.table import Table
from etcic.recording import distinct, named_links, point_columns


def read_hdf5(path: Path, options: ReadOptions) -> Table:
    """Read whichever layout the file has."""
    with parsing("an HDF5 file"), h5py.File(path) as file:
        entries = datasets(file)
        if {"tracks", "node_names"} <= entries.keys():
            return _read_sleap(entries, options)
        groups = {name.rpartition("/")[0] for name in entries} - {""}
        kinds = {name: str(file[name].attrs.get("pandas_type", "")) for name in sorted(groups)}
        if frames := [name for name, kind in kinds.items() if "frame" in kind]:
            if file.visititems_links(lambda _, link: isinstance(link, h5py.ExternalLink) or None):
                raise InputError("keeps part of its tables in other files; save it as one file")
            return read_frame(file, frames, options)
        table = choose_array({k: v for k, v in entries.items() if v.shape is not None}, options)
        array = file[table.part]
        for holder in (array, array.parent, file):
            for key in holder.attrs:
                if (
                    table.fps is None
                    and key.lower() in RATE_NAMES
                    and np.size(holder.attrs[key]) == 1
                ):
                    table.fps = float(np.ravel(holder.attrs[key])[0])
        return table


def _check_filters(name: str, dataset: h5py.Dataset) -> None:
    settings = dataset.id.get_create_plist()
    for code, _, _, title in map(settings.get_filter, range(settings.get_nfilters())):
        if not h5py.h5z.filter_avail(code):
            raise InputError(
                f"has {name} compressed with {title.decode(errors='replace')[:20] or code}, which "
                "h5py cannot unpack; save it with gzip (zlib) or no compression"
            )


def datasets(file: h5py.File) -> dict[str, h5py.Dataset]:
    """Every data set by path. Links are not followed, so that no other file is ever read."""
    found = {}

    def visit(name: str, item: h5py.HLObject) -> None:
        if isinstance(item, h5py.Dataset):
            if item.external or item.is_virtual:
                raise InputError(f"keeps {name} in other files; save it as one file")
            if (item.size or 0) > 10**6 and item.id.get_storage_size() == 0:
                raise InputError(f"claims shape {item.shape} for {name} but holds none of it")
            _check_filters(name, item)
            found[name] = item

    file.visititems(visit)
    return found


def _read_sleap(entries: dict[str, h5py.Dataset], options: ReadOptions) -> Table:
    tracks = _in_order(entries["tracks"], ["track", "xy", "node", "frame"])
    nodes = [name.decode().strip() for name in load(entries["node_names"])]
    links = named_links(load(entries.get("edge_inds", np.array([]))).tolist(), nodes)
    names = [name.decode() for name in load(entries.get("track_names", np.array([])))]
    if len(names) != len(tracks):
        names = [f"track_{i}" for i in range(len(tracks))]
    names = distinct(names)
    name = None if options.social else options.choose(names, "tracks")
    chosen = list(range(len(names))) if name is None else [names.index(name)]
    if name is None:
        nodes = [f"{animal}:{node}" for animal in names for node in nodes]
    points = np.concatenate(tracks[chosen], axis=1).T.astype(float, order="C")
    axes = list("xyz"[: points.shape[2]])
    if options.min_confidence is not None:  # SLEAP marks its own gaps, so only if asked
        scores = _in_order(entries["point_scores"], ["track", "node", "frame"])
        points, axes = np.dstack([points, np.concatenate(scores[chosen]).T]), [*axes, "score"]
    columns = point_columns(nodes, axes)
    flat = points.reshape(len(points), len(columns))
    return Table.typed(flat, columns, "points", name=name, links=links)


def _in_order(dataset: h5py.Dataset, axes: list[str]) -> np.ndarray:
    """Newer files name their axes; older ones have them in this order."""
    stored = json.loads(dataset.attrs["dims"]) if "dims" in dataset.attrs else axes
    return load(dataset).transpose([stored.index(axis) for axis in axes])
