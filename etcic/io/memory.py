"""Recordings, DataFrames and arrays that are in memory already, read by the rules of files."""

from copy import deepcopy
from typing import Any

import numpy as np
import pandas as pd

from etcic.errors import InputError
from etcic.io.arrays import from_array
from etcic.io.assemble import assemble, blank_out, check_recording
from etcic.io.dataframes import from_frame
from etcic.io.options import ReadOptions
from etcic.recording import Recording
from etcic.validation import check_frames


def as_recording(data: Any, options: ReadOptions) -> Recording:
    """A Recording, DataFrame, Series or array as a recording of its own. `data` is not changed."""
    if isinstance(data, Recording):
        return _copy(data, options)
    if isinstance(data, pd.DataFrame | pd.Series):
        return assemble(from_frame(pd.DataFrame(data), options), options)
    array = np.asarray(data)
    if np.ma.is_masked(data):
        array = np.where(data.mask, np.nan, array)
    return assemble(from_array(array, options, [len(array)] if array.ndim else []), options)


def _copy(original: Recording, options: ReadOptions) -> Recording:
    """Its columns have their roles already, so only gaps and columns can still be taken out."""
    if options.keep or options.min_confidence is not None or options.time_axis is not None:
        raise InputError("is read already; give `keep`, `min_confidence` and `time_axis` to read")
    recording = deepcopy(original)
    recording.values = check_frames(recording.values)
    if len(recording.columns) != recording.values.shape[1]:
        raise InputError(
            f"has {len(recording.columns)} names for {recording.values.shape[1]} columns"
        )
    options.check_names([*recording.columns, *recording.set_aside])
    if options.missing is not None:
        blank_out(recording.values, options.missing)
    if ignored := list(filter(options.ignores, recording.columns)):
        if recording.skeleton is not None:
            raise InputError("drives a skeleton, which needs every column; leave out `ignore`")
        recording.take_out(ignored)
    check_recording(recording, options)
    return recording
