"""A recording with its gaps filled: as a table, as a mask, and in its own format."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from etcic.errors import InputError
from etcic.io.c3d import C3dCopy
from etcic.io.roles import Role, suggested_role
from etcic.io.trc import TrcCopy
from etcic.recording import Recording
from etcic.spreadsheet import for_spreadsheet

_TABLE, _MASK = ".filled.csv", ".filled_mask.csv"
_COPIES: dict[str, type[C3dCopy | TrcCopy]] = {".c3d": C3dCopy, ".trc": TrcCopy}
FILLED_SUFFIXES = (_TABLE, _MASK, *(f".filled{suffix}" for suffix in _COPIES))


def filled_writers(recording: Recording, filled: np.ndarray) -> dict[str, Callable[[Path], None]]:
    """By suffix, what writes `filled`, which is `recording.values` with gaps filled, to a path.

    The mask is the table with 1 for each value that was filled, and 0 for the others.
    """
    is_filled = np.isnan(recording.values) & np.isfinite(filled)

    def csv(values: np.ndarray) -> Callable[[Path], None]:
        return lambda path: for_spreadsheet(_table(recording, values)).to_csv(path, index=False)

    writers = {_TABLE: csv(filled), _MASK: csv(is_filled.view(np.uint8))}
    suffix = recording.source.suffix.lower() if recording.source else ""
    if suffix in _COPIES and (content := _own_format(recording, filled, suffix)):

        def write(path: Path) -> None:
            path.write_bytes(content)

        writers[f".filled{suffix}"] = write
    return writers


def _table(recording: Recording, values: np.ndarray) -> pd.DataFrame:
    """For each row of the source, the features, the columns set aside, and its time."""
    rows = recording.source_rows
    numbers = {name: column[rows] for name, column in recording.set_aside.items()}
    extras = pd.DataFrame(numbers).convert_dtypes()
    for name, column in recording.verbatim.items():
        extras[name] = pd.Series(column[rows], dtype=object)
    # In marker formats, the clock is part of the format and not a column.
    has_clock = any(suggested_role(name) is Role.CLOCK for name in [*extras, *recording.columns])
    if recording.kind == "points" and not has_clock and (edges := recording.edges) is not None:
        extras["time"] = recording.locators.get("source_time", edges[:-1].round(6))[rows]
    return pd.concat([pd.DataFrame(values[rows], columns=recording.columns), extras], axis=1)


def _own_format(recording: Recording, filled: np.ndarray, suffix: str) -> bytes | None:
    """The source with only its gaps changed; None unless it holds all that the recording does.

    It does not if the recording was joined with others, or was edited after it was read.
    """
    assert recording.source is not None
    try:
        copy = _COPIES[suffix](recording.source)
    except (OSError, InputError):
        return None
    values, filled = recording.values[recording.source_rows], filled[recording.source_rows]
    if len(values) != len(copy.values):
        return None
    changes = np.full_like(copy.values, np.nan)
    # Reading drops and renames columns, but keeps their order and values.
    places = iter(range(changes.shape[1]))
    for own, whole in zip(values.T, filled.T, strict=True):
        if (is_seen := np.isfinite(own)).any():
            place = next((i for i in places if (copy.values[:, i] == own)[is_seen].all()), None)
            if place is None:
                return None
            changes[~is_seen, place] = whole[~is_seen]
    return copy.patched(changes)
