"""Checking what a user hands to ETCICPlus: one recording or several, named columns or not."""

import warnings
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from etcic.errors import InputError, listing
from etcic.gaps import quantiles
from etcic.validation import check_frames


def is_batch(X: Any) -> bool:
    """Whether `X` is a list of recordings, rather than one recording as a list of rows."""
    return isinstance(X, list | tuple) and len(X) > 0 and _is_table(X[0])


def _is_table(item: Any) -> bool:
    if isinstance(item, list | tuple):
        return len(item) > 0 and isinstance(item[0], list | tuple | np.ndarray)
    return np.ndim(item) >= 2


def column_names(X: Any) -> list[str] | None:
    """The names of a DataFrame's columns as text, with "/" between levels; None for an array."""
    levels = [name if isinstance(name, tuple) else [name] for name in getattr(X, "columns", [])]
    return ["/".join(map(str, name)) for name in levels] or None


def like(original: Any, values: np.ndarray) -> Any:
    """`values` as a DataFrame with the index and columns of `original`, if that is one."""
    if hasattr(original, "iloc"):
        return type(original)(values, index=original.index, columns=original.columns)
    return values


def check_recordings(
    recordings: Sequence[Any], names: list[str] | None, n_features: int | None
) -> list[np.ndarray]:
    """The recordings as float arrays, all with the expected columns in the expected order."""
    arrays = []
    for number, recording in enumerate(recordings, 1):
        try:
            values = in_order(check_frames(recording), column_names(recording), names)
            n_features = n_features or values.shape[1]
            if values.shape[1] != n_features:
                raise InputError(
                    f"X has {values.shape[1]} features, but ETCICPlus is expecting {n_features} "
                    "features as input: pass the same columns in every recording"
                )
        except InputError as error:
            if len(recordings) == 1:
                raise
            raise InputError(f"recording {number}: {error}") from error
        arrays.append(values)
    return arrays


def check_known(known: Any, X: Any) -> list[Any]:
    """For each recording of `X`, its frames' taught states as an array; None if there are none."""
    recordings, lessons = (X, known) if is_batch(X) else ([X], [known])
    if known is None:
        return [None] * len(recordings)
    arrays = [np.asarray(each) for each in lessons]
    if [(len(each),) for each in recordings] != [each.shape for each in arrays] or any(
        each.dtype.kind != "i" for each in arrays
    ):
        raise InputError("known must hold a whole number for each frame: its state, or else -1")
    return [each.clip(-1).astype(np.intp) for each in arrays]


def check_taught(lessons: list[np.ndarray], n_clusters: int | None, most: int) -> None:
    """Refuse lessons from which no states can be learnt."""
    states = np.setdiff1d(np.concatenate(lessons), -1)
    if not 2 <= len(states) <= most or states[-1] != len(states) - 1:
        raise InputError(f"known must teach 2 to {most} states, from 0 and with none skipped")
    if n_clusters not in (None, len(states)):
        raise InputError(f"known teaches {len(states)} states: leave out n_clusters")


def warn_unobserved(arrays: list[np.ndarray], names: list[str] | None) -> None:
    """Name the columns that a recording never observed."""
    for number, values in enumerate(arrays, 1):
        unseen = np.flatnonzero(np.isnan(np.fmax.reduce(values, axis=0)))
        if len(unseen):
            where = f" in recording {number}" if len(arrays) > 1 else ""
            listed = listing([names[column] if names else str(column) for column in unseen])
            warnings.warn(f"columns never observed{where}: {listed}", stacklevel=3)


def fixed_order(arrays: list[np.ndarray]) -> list[int]:
    """An order of the recordings that follows from their values, and not from how they came."""
    sizes = [np.nanmean(abs(x)) for x in arrays] if len(arrays) > 1 else [0]
    return np.argsort(sizes, kind="stable").tolist()


def own_scale(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each column's median and the width of its central 90%, to scale a recording by itself."""
    low, median, high = quantiles(values, 0.05, 0.5, 0.95)
    widths = np.nan_to_num(high - low)
    widest = widths.max() or 1
    return median, np.where(widths > 1e-10 * widest, widths, widest)


def in_order(values: np.ndarray, names: list[str] | None, wanted: list[str] | None) -> np.ndarray:
    """`values`, whose columns are `names`, with the columns in the order of `wanted`."""
    if names is None or wanted is None or names == wanted:
        return values
    absent, extra = Counter(wanted) - Counter(names), Counter(names) - Counter(wanted)
    if absent or extra:
        faults = [f"lacks {listing(absent)}"] * bool(absent)
        faults += [f"has unknown {listing(extra)}"] * bool(extra)
        raise InputError(f"other columns than the model's: the data {' and '.join(faults)}")
    order = np.empty(len(names), np.intp)
    order[np.argsort(wanted, kind="stable")] = np.argsort(names, kind="stable")
    return values[:, order]
