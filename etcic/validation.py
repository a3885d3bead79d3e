"""The checks that every estimator, and `etcic.segment`, makes on entry."""

from numbers import Integral, Real
from typing import Any

import numpy as np
from scipy.sparse import issparse

from etcic.errors import InputError


def check_frames(X: Any, n_clusters: int | None = None) -> np.ndarray:
    """Return `X` as a float64 (frames, features) array, or raise `InputError`.

    Parameters
    ----------
    X : array-like of shape (frames, features)
        NaN is missing, as are the masked entries of a masked array. A float64 array is returned
        without a copy, so callers must not write to the result.
    n_clusters : int or None
        If given, a positive integer no larger than the number of frames.
    """
    values = _as_floats(X)
    if values.ndim != 2:
        raise InputError(
            f"expected a (frames, features) array, got shape {values.shape}. "
            "Reshape your data to one row per frame"
        )
    for count, unit in zip(values.shape, ("frame", "feature"), strict=True):
        if count == 0:
            raise InputError(
                f"found 0 {unit}(s) (shape={values.shape}) while a minimum of 1 is required: "
                "pass a recording that is not empty"
            )
    # fmin and fmax skip NaN and need no temporary array.
    extremes = [np.fmin.reduce(values, axis=None), np.fmax.reduce(values, axis=None)]
    if np.isnan(extremes).any():
        raise InputError("every value is missing: pass a recording with observed values")
    if np.isinf(extremes).any():
        raise InputError("the data holds infinities: replace them with NaN to mark them missing")
    if n_clusters is not None:
        check_count("n_clusters", n_clusters)
        if n_clusters > len(values):
            raise InputError(
                f"{n_clusters} clusters need at least {n_clusters} frames, but the data has "
                f"{len(values)} (n_samples={len(values)}): ask for fewer"
            )
    return values


def check_count(name: str, value: Any, remedy: str = "") -> None:
    """Raise `InputError` unless the setting called `name` is a positive integer."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < 1:
        raise InputError(f"{name} must be a positive integer, not {value!r}{remedy}")


def check_positive(name: str, value: Any) -> None:
    """Raise `InputError` unless the setting called `name` is None, or a finite number above 0."""
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if value is not None and not (is_number and 0 < value < np.inf):
        raise InputError(f"{name} must be a number above 0, not {value!r}")


def _as_floats(X: Any) -> np.ndarray:
    if issparse(X):
        raise InputError("sparse matrices are not supported: pass a dense array, NaN for missing")
    try:
        values = _table_values(X) if hasattr(X, "select_dtypes") else np.asarray(X)
        if values.dtype.kind in "biufO":
            values = values.astype(np.float64, copy=False)
    except (TypeError, ValueError) as error:
        raise InputError(
            f"the data is not a table of numbers ({error}): pass numbers, NaN for missing"
        ) from error
    if values.dtype.kind == "c":
        raise InputError("Complex data not supported: pass real and imaginary parts as features")
    if values.dtype != np.float64:
        raise InputError(f"the data holds {values.dtype} values: pass numbers, NaN for missing")
    return np.where(X.mask, np.nan, values) if np.ma.is_masked(X) else values


def _table_values(table: Any) -> np.ndarray:
    """A DataFrame's numbers, with pandas's own missing values as NaN."""
    others = (
        table.infer_objects().select_dtypes(exclude=["number", "bool"]).dropna(axis=1, how="all")
    )
    if len(others.columns):
        raise TypeError(f"column {others.columns[0]!r} holds {others.dtypes.iloc[0]}")
    return np.asarray(table.to_numpy(np.float64, na_value=np.nan))
