"""DataFrames and arrays that are in memory already, read by the rules of files."""

from copy import deepcopy
from typing import Any

import numpy as np
import pandas as pd

from etcic.io.arrays import from_array
from etcic.io.files import finish
from etcic.io.options import ReadOptions
from etcic.io.table import interpret, is_named_aside
from etcic.recording import Recording, distinct
from etcic.validation import check_frames


def as_recording(data: Any, options: ReadOptions) -> Recording:
    """A Recording, DataFrame, Series or array as a recording. `data` is not changed."""
    if isinstance(data, Recording):
        recording = deepcopy(data)
        recording.values = check_frames(recording.values)
    elif isinstance(data, pd.DataFrame | pd.Series):
        recording = _from_frame(pd.DataFrame(data).infer_objects(), options)
    else:
        array = np.asarray(data)
        if np.ma.is_masked(data):
            array = np.where(data.mask, np.nan, array)
        recording = from_array(array, options, [len(array)] if array.ndim else [])
    finish(recording, options)
    return recording


def _from_frame(table: pd.DataFrame, options: ReadOptions) -> Recording:
    names = distinct("_".join(map(str, np.atleast_1d(label))) for label in table.columns)
    table = table.set_axis(names, axis=1)
    numbers = table.select_dtypes("number", exclude="timedelta")
    values = numbers.to_numpy(float, na_value=np.nan, copy=True)
    recording = Recording(values, list(numbers))
    recording.take_out(n for i, n in enumerate(numbers) if is_named_aside(n, values[:, i]))
    for name in table.columns.difference(numbers.columns, sort=False):
        recording.set_aside[name] = table[name].astype("string").fillna("").to_numpy(object)
    recording.verbatim = {name: table[name].to_numpy(object) for name in recording.set_aside}
    return interpret(recording, options)
