"""A parser's table as a Recording: roles, then rows, then gaps, then the time line."""

import numpy as np
import pandas as pd
from pandas.api.types import is_string_dtype

from etcic.errors import InputError, listing
from etcic.io.guards import check_size
from etcic.io.options import ReadOptions
from etcic.io.reshape import choose_individual, choose_subject, pivot
from etcic.io.roles import Role, Roles, assign_roles, named
from etcic.io.scores import mask_doubtful, name_unnamed_scores
from etcic.io.table import Table, is_numeric
from etcic.io.timeline import Timeline, find_timeline
from etcic.io.zeros import mask_zeros
from etcic.points import words
from etcic.recording import Recording

_USUAL_GAP_CODES = (-999, -9999, -99999)
_FLOAT32_STEP = 1.2e-7
_SUMMARIES = {"total", "totals", "sum", "mean", "average", "subtotal", "grand total"}


def assemble(table: Table, options: ReadOptions) -> Recording:
    """The recording in `table`, which is used up."""
    check_size(table.data.shape)
    if len(table.data) == 0:
        raise InputError("holds no frames; export it again")
    with np.errstate(all="ignore"):  # a damaged file may hold any number at all
        roles, notes = _settle(table, options)
        features = named(roles, Role.FEATURE)
        timeline = find_timeline(table, roles)
        values = table.floats(features)
        if table.spell and (empty := np.isnan(values).all(axis=1).sum()):
            notes.append(f"{empty} empty rows are kept as frames with nothing observed")
        if options.missing is not None:
            blank_out(values, options.missing)
        notes += mask_zeros(values, features, table, options)
        scores = named(roles, Role.CONFIDENCE)
        notes += mask_doubtful(values, features, table, scores, options.min_confidence)
        recording = Recording(
            timeline.spread(values),
            features,
            kind=table.kind,
            skeleton=table.skeleton,
            name=table.name or (None if options.select else table.part),
            notes=table.notes + notes,
            units={name: table.units[name] for name in features if table.units.get(name)},
            start=table.start,
            links=table.links,
        )
        timeline.describe(recording)
    _set_aside(recording, table, roles, timeline)
    check_recording(recording, options)
    return recording


def blank_out(values: np.ndarray, code: float) -> None:
    """Turn a number that stands for a gap into NaN, even if it was once stored as float32."""
    values[np.isclose(values, code, rtol=_FLOAT32_STEP, atol=0)] = np.nan


def check_recording(recording: Recording, options: ReadOptions) -> None:
    """Refuse a recording that is of no use, and note what is odd about one that is."""
    values = recording.values
    if options.select is not None and recording.name is None:
        raise InputError("holds only one recording; leave out `select`")
    if values.shape[1] == 0:
        raise InputError(f"has no measurements, only {listing(recording.set_aside)}; add some")
    lowest, highest = np.fmin.reduce(values), np.fmax.reduce(values)
    if np.isnan(lowest).all():
        raise InputError("has every value missing; check the export and any `min_confidence`")
    if np.isinf([lowest, highest]).any():
        frame, column = np.argwhere(np.isinf(values))[0]
        raise InputError(
            f"has an infinite value in frame {frame}, column {recording.columns[column]}; "
            f"correct it, or call it a gap with `missing={values[frame, column]}`"
        )
    notes = [
        f"{code:g} is read as a value; if a gap, give `missing={code:g}`"
        for code in set(lowest.tolist()).intersection(_USUAL_GAP_CODES)
    ]
    if unseen := [recording.columns[i] for i in np.flatnonzero(np.isnan(lowest))]:
        notes.append(f"never observed: {listing(unseen)}")
    recording.notes += [note for note in notes if note not in recording.notes]


def _settle(table: Table, options: ReadOptions) -> tuple[Roles, list[str]]:
    """Bring the table to a row per frame, and give the roles that its columns then have."""
    if options.time_axis is None and not options.keeps("*"):
        name_unnamed_scores(table)
    names = table.columns
    roles, notes = assign_roles(table, options)
    _drop_spacers(table, roles)
    _check_last_row(table)
    if choose_individual(table, roles, options):
        roles, notes = assign_roles(table, options)
        choose_individual(table, roles, options)  # refuses rows that are still several things
    _check_columns(table, roles, named(roles, Role.FEATURE))
    before = table.columns
    pivot(table, roles, options)
    choose_subject(table, options)
    if table.columns != before:
        roles, notes = assign_roles(table, options)
    options.check_names(list(dict.fromkeys(table.columns + names)))
    return roles, notes


def _drop_spacers(table: Table, roles: Roles) -> None:
    """Drop a text file's empty rows, where real frames would have a time or a number."""
    if table.spell and (stamps := named(roles, Role.CLOCK, Role.COUNTER)):
        is_spacer = table.data[stamps[0]].isna().to_numpy(copy=True)
        is_spacer[is_spacer] = table.data[is_spacer].isna().all(axis=1)
        if is_spacer.any():
            table.keep_rows(~is_spacer)


def _check_last_row(table: Table) -> None:
    for _, column in table.data.select_dtypes(exclude="number").items():
        last = words(str(column.iloc[-1])) if table.spell else ""
        if last in _SUMMARIES and (column == column.iloc[-1]).sum() == 1:
            raise InputError(f"ends with a {last!r} row, which is not a frame; remove it")


def _check_columns(table: Table, roles: Roles, features: list[str]) -> None:
    if table.skeleton is not None and len(features) < len(roles):
        raise InputError("drives a skeleton, which needs every column; leave out `ignore`")
    for name in features:
        if name in table.faults:
            raise InputError(f"{table.faults[name]}; `ignore=NAME` leaves out a whole column")


def _set_aside(recording: Recording, table: Table, roles: Roles, timeline: Timeline) -> None:
    names = [name for name, role in roles.items() if role is not Role.FEATURE]
    for name in names:
        recording.set_aside[name] = timeline.spread(_plain(table.data[name]))
    exact = [name for name in names if roles[name] is not Role.CONFIDENCE]
    # Text without gaps is already as it was spelt, which spares parsing the file again.
    parsed = [n for n in exact if table.data[n].hasnans or not is_string_dtype(table.data[n])]
    cells = table.spell(parsed) if table.spell else pd.DataFrame()
    for name in exact:
        column = cells[name].loc[table.data.index] if name in cells else table.data[name]
        if column.dtype.kind != "f":
            recording.verbatim[name] = timeline.spread(column.to_numpy(object))


def _plain(column: pd.Series) -> np.ndarray:
    """A column as floats if it is numbers, and else as text."""
    if is_numeric(column):
        return column.to_numpy(float)
    return column.astype("string").fillna("").to_numpy(object)
