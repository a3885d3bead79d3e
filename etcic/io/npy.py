"""NumPy's NPY and NPZ files. Pickled objects are never loaded."""

from math import prod
from pathlib import Path
from typing import IO
from zipfile import ZipFile, is_zipfile

import numpy as np
from numpy.lib import format as npy_format

from etcic.errors import InputError
from etcic.io.arrays import choose_array, from_array
from etcic.io.guards import check_size, parsing
from etcic.io.options import ReadOptions
from etcic.io.table import Table


def read_npy(path: Path, options: ReadOptions) -> Table:
    """Read an array, or one of an archive's."""
    with parsing("a NumPy file"):
        if path.suffix.lower() == ".npy" or not is_zipfile(path):
            with path.open("rb") as stream:
                array = _load(stream, path.stat().st_size)
            if array is None:
                raise InputError("holds pickled objects, which could run code; save plain numbers")
            return from_array(array, options)
        arrays = {}
        with ZipFile(path) as archive:
            members = [member for member in archive.infolist() if member.filename.endswith(".npy")]
            check_size([sum(member.file_size for member in members) // 8])
            for member in members:
                with archive.open(member) as packed:
                    if (array := _load(packed, member.file_size)) is not None:
                        arrays[member.filename.removesuffix(".npy")] = array
    return choose_array(arrays, options)


def _load(stream: IO[bytes], size: int) -> np.ndarray | None:
    """The array in a stream of `size` bytes; None if it is pickled."""
    is_first_version = npy_format.read_magic(stream) == (1, 0)
    read_header = (
        npy_format.read_array_header_1_0 if is_first_version else npy_format.read_array_header_2_0
    )
    shape, _, dtype = read_header(stream)
    if dtype.hasobject:
        return None
    if prod(shape) * dtype.itemsize > size - stream.tell():
        raise InputError(f"claims shape {shape}, which is more than it holds; save it again")
    check_size(shape)
    stream.seek(0)
    return npy_format.read_array(stream, allow_pickle=False)
