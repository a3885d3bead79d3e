"""From the rows that a source holds to one row per frame, of one individual or of all."""

import re
from collections import Counter
from itertools import combinations

import numpy as np
import pandas as pd

from etcic.errors import InputError, listing
from etcic.io.guards import check_size
from etcic.io.options import ReadOptions
from etcic.io.roles import Role, Roles, is_categorical, named, suggested_role
from etcic.io.table import Table, is_numeric
from etcic.points import find_axes, sensor_kind, subject_of
from etcic.recording import distinct

_MOST_KEYS = 6  # columns that are tried as the name of a long table's point
_RARE = 0.01  # of the frames: a point that is named in fewer may be a slip of the pen


def choose_individual(table: Table, roles: Roles, options: ReadOptions) -> bool:
    """Keep the rows of one individual, if there are several. Returns whether rows were dropped."""
    for name in named(roles, Role.INDIVIDUAL, Role.TRIAL, Role.POINT):
        codes, members = _members(table.data[name])
        if not 1 < len(members) <= len(codes) / 2:  # else it numbers the rows
            continue
        is_consecutive = np.count_nonzero(np.diff(codes)) < len(codes) / 5
        can_stay = {
            Role.INDIVIDUAL: options.social,
            Role.TRIAL: is_consecutive,
            Role.POINT: _frame_column(table, roles) is not None,
        }[roles[name]]
        if can_stay and (table.name is not None or options.select not in members):
            continue
        if table.name is not None:
            raise InputError(f"has several values of {name} in {table.name}; save that alone")
        together = ", or take them together with `social`" * (roles[name] is Role.INDIVIDUAL)
        table.name = options.choose(members, f"values of {name}", together)
        table.keep_rows(codes == members.index(table.name))
        return True
    return False


def choose_subject(table: Table, options: ReadOptions) -> None:
    """Keep one subject's columns, where points are named "Subject:Marker".

    Subjects with far fewer points than the largest are props and stay; else the user chooses.
    """
    columns = table.columns
    points = [
        stem for stem, axes in find_axes(columns).items() if not sensor_kind(columns[axes[0]])
    ]
    counts = Counter(filter(None, map(subject_of, points)))
    if options.social or not counts or table.kind not in ("table", "points"):
        return
    sizes = sorted(counts.values())
    are_rivals = len(sizes) > 1 and sizes[-1] <= 2 * sizes[-2]
    if table.kind == "table":  # a prefix may be anything, so subjects must share their points
        are_rivals &= len({point.rpartition(":")[2] for point in points}) < len(points)
    chosen = next(iter(counts)) if len(counts) == 1 and table.kind == "points" else None
    if table.name is None and (are_rivals or options.select):
        chosen = table.name = options.choose(list(counts), "subjects")
        is_own = [subject_of(name) == chosen or not _is_subjects(name, table) for name in columns]
        table.data = table.data.loc[:, is_own]
    if chosen:  # without the prefix, different people can share a model
        old, new = table.columns, distinct(n.removeprefix(f"{chosen}:") for n in table.columns)
        table.data = table.data.set_axis(new, axis=1)
        table.units = {b: table.units[a] for a, b in zip(old, new, strict=True) if a in table.units}


def _is_subjects(name: str, table: Table) -> bool:
    """Whether a column belongs to some subject, and not, like a clock, to them all."""
    return table.is_typed or (bool(subject_of(name)) and suggested_role(name) is not Role.CLOCK)


def pivot(table: Table, roles: Roles, options: ReadOptions) -> bool:
    """Give a long table, with a row per frame and point, a row per frame. Returns if it was."""
    frame = _frame_column(table, roles)
    if frame is None:
        return False
    moment = [*named(roles, Role.TRIAL), frame]
    individuals = [n for n in named(roles, Role.INDIVIDUAL) if table.data[n].nunique() > 1]
    keys = _find_keys(table, roles, moment, individuals if options.social else [])
    if not keys:
        _check_repeats(table, roles, frame)
        return False
    data = _in_one_spelling(table.data[table.data[frame].notna()], moment, keys)
    stamps = pd.factorize(data[frame], sort=is_numeric(data[frame]))[0]
    trials = [pd.factorize(data[name])[0] for name in moment[:-1]]
    _, firsts, rows = np.unique(np.c_[(*trials, stamps)], True, True, axis=0)
    codes = pd.DataFrame({key: _members(data[key])[0] for key in keys})
    owners = codes.groupby(keys, sort=False).ngroup().to_numpy()
    own = [
        name
        for name in named(roles, Role.FEATURE, Role.CONFIDENCE)
        if name not in keys and name not in table.faults
    ]
    check_size((len(firsts), owners.max() + 1, len(own)))
    wide = np.full((len(firsts), owners.max() + 1, len(own)), np.nan)
    wide[rows.ravel(), owners] = data[own].to_numpy(float)

    prefixes = _prefixes(data[keys].iloc[np.unique(owners, True)[1]], individuals, own)
    pairs = [(prefix, name) for prefix in prefixes for name in own]
    shared = data.drop(columns=[*keys, *own]).iloc[firsts]
    is_alone = len(own) == 1 and not prefixes[0].endswith(":")  # as "value" beside "nose", "x"
    names = [prefix[:-1] if is_alone else prefix + name for prefix, name in pairs]
    names = distinct([*shared.columns, *names])[shared.shape[1] :]
    spread = pd.DataFrame(wide.reshape(len(wide), -1), shared.index, names)
    table.data = pd.concat([shared, spread], axis=1)
    table.units = {
        n: table.units[p[1]] for n, p in zip(names, pairs, strict=True) if p[1] in table.units
    }
    table.notes.append(
        f"has a row per {frame} and {listing(keys)}, and is read as a row per {frame}"
    )
    is_rare = np.bincount(owners) <= min(max(_RARE * len(firsts), 1), len(firsts) / 10)
    if rare := [prefixes[i][:-1] for i in np.flatnonzero(is_rare)]:
        table.notes.append(f"has hardly any rows for {listing(rare)}; if misspelt, correct that")
    return True


def _in_one_spelling(data: pd.DataFrame, moment: list[str], keys: list[str]) -> pd.DataFrame:
    """Spell "Left hand" and "left_hand" as most rows do, unless some moment has both."""
    for key in (key for key in keys if not is_numeric(data[key])):
        spellings = data[key].value_counts().index
        bare = [re.sub(r"[\s_-]", "", str(each).casefold()) for each in spellings]
        commonest = dict(zip(reversed(bare), reversed(spellings), strict=True))
        if len(commonest) < len(spellings):
            usual = dict(zip(spellings, map(commonest.get, bare), strict=True))
            respelt = data.assign(**{key: data[key].map(usual)})
            data = data if respelt.duplicated(moment + keys).any() else respelt
    return data


def _members(column: pd.Series) -> tuple[np.ndarray, list[str]]:
    codes, members = pd.factorize(column, use_na_sentinel=False)
    is_spacer = pd.isna(members)
    names = [str(member).strip().removesuffix(".0") for member in members]
    merged, unique = pd.factorize(np.where(is_spacer, "none", names))
    return merged[codes], unique.tolist()


def _frame_column(table: Table, roles: Roles) -> str | None:
    """A counter or clock whose values each head several rows of one trial."""
    trials = named(roles, Role.TRIAL)
    candidates = named(roles, Role.COUNTER) + named(roles, Role.CLOCK)
    for name in sorted(candidates, key=lambda n: ("frame" not in n.lower(), not suggested_role(n))):
        column = table.data[name]
        count = len(column) - table.data.duplicated([*trials, name]).sum()
        if 1 < count <= column.count() / 1.5 and column.nunique() > 1 and "sub" not in name.lower():
            return name
    return None


def _find_keys(table: Table, roles: Roles, moment: list[str], given: list[str]) -> list[str]:
    """The fewest columns that, with those `given`, tell the rows of one moment apart."""
    data = table.data[table.data[moment[-1]].notna()]
    others = [name for name in roles if _may_name_points(table, name, roles[name])]
    candidates = [
        name
        for name in named(roles, Role.POINT) + others
        if name not in moment and 1 < data[name].nunique() <= len(data) / 2
    ][:_MOST_KEYS]
    n_moments = len(data) - data.duplicated(moment).sum()
    for size in range(0 if given else 1, 4):
        for chosen in combinations(candidates, size):
            keys = [*given, *sorted(chosen, key=table.columns.index)]
            n_owners = len(data) - data.duplicated(keys).sum()
            if n_owners * n_moments <= 10 * len(data) and not data.duplicated(moment + keys).any():
                return keys
    return []


def _may_name_points(table: Table, name: str, role: Role) -> bool:
    """Whether a column under an unknown name could say which point each row is about."""
    if role not in (Role.OTHER, Role.LABEL, Role.COUNTER, Role.CLOCK, Role.FEATURE):
        return False
    column, axes = table.data[name], find_axes(table.columns)
    is_one_point = len(axes) == 1 and not sensor_kind(table.columns[next(iter(axes.values()))[0]])
    if is_numeric(column):
        is_stamp = suggested_role(name) is Role.CLOCK or re.search(
            "frame|sample|packet", name, re.I
        )
        if is_stamp or not is_one_point or not is_categorical(column.to_numpy(float)):
            return False
    elif role is Role.CLOCK:
        return False
    codes, members = pd.factorize(column)
    takes_turns = np.mean(np.diff(codes) != 0) > 0.5
    # In blocks it may as well name takes or actions, whose frames each count from the start.
    return bool(
        takes_turns or (role is not Role.LABEL and len(members) > 2 and (is_one_point or not axes))
    )


def _check_repeats(table: Table, roles: Roles, frame: str) -> None:
    """Stamps may repeat, but rows that share a frame or name several points are no frames."""
    has_points = any(table.data[name].nunique() > 1 for name in named(roles, Role.POINT))
    is_subdivided = any(table.data[n].is_unique for n in named(roles, Role.CLOCK) if n != frame)
    is_subdivided |= any("sub" in name.lower() for name in named(roles, Role.COUNTER))
    has_restarts = (
        np.mean(table.data[frame].to_numpy()[1:] == table.data[frame].to_numpy()[:-1]) < 0.1
    )
    if has_points or ("frame" in frame.lower() and not is_subdivided and not has_restarts):
        raise InputError(
            f"has several rows for one {frame}, and no column tells them apart; add one that names "
            f"the individual or point, or give `ignore={frame}` to take each row as a frame"
        )


def _prefixes(owners: pd.DataFrame, individuals: list[str], own: list[str]) -> list[str]:
    """What goes before a column's name for each row of `owners`, such as "Ann:nose_"."""
    prefixes = np.full(len(owners), "", object)
    for key, column in owners.items():
        codes, members = _members(column)
        stem = key if is_numeric(column) else ""
        prefixes += np.array([stem + member for member in members], object)[codes]
        prefixes += ":" if key in individuals else "_"
    is_bare = "" in find_axes(own)
    return [prefix + "point_" * (is_bare and prefix.endswith(":")) for prefix in prefixes]
