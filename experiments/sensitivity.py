"""A table and a sensitivity plot of whatever a folder of run.py holds."""

import re
import shlex
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from etcic.errors import InputError
from experiments.captions import BARS
from experiments.catalogue import flatten, options, read_config
from experiments.settings import describe_amount
from experiments.significance import with_tests
from experiments.store import Row, Store
from experiments.style import COLUMN_WIDTH, PAGE_WIDTH, paper_style, publish
from experiments.summary import Summary, summarise
from experiments.table_formats import Table, write_tables
from experiments.tables import KEY

_OF_THE_DATA = ("dataset", "missing", "rate", "joints")
_ENTRIES = {"method": "estimator", "dataset": "loader", "missing": "corruption"}
_MOST_NAMED = 12  # curves in a legend
Options = dict[str, str]


@dataclass(frozen=True)
class Point:
    """One setting of a sweep."""

    options: Options
    accuracy: Summary
    control: Summary


def summarise_folder(folder: Path) -> list[Path]:
    """Write sweep.md, .csv and .tex, and the figure `sensitivity`, beside `folder/runs.csv`."""
    rows = list(Store(folder).read().values())
    if not rows:
        raise InputError(f"{folder} holds no runs.csv with rows; name a folder that run.py wrote")
    points = _points(rows)
    keys = dict.fromkeys(key for point in points for key in point.options)
    swept = [key for key in keys if len({point.options.get(key) for point in points}) > 1]
    command = shlex.join(["python", "experiments/reproduce.py", f"sweep={folder}"])
    notes = [f"Means over all the runs in the folder. Command: {command}"]
    tables, more = with_tests([_table(points, swept)], reference=0)
    table = write_tables(folder / "sweep", "Sweep", tables, [*more, *notes])
    return [table, _plot(points, swept, folder / "sensitivity", notes)]


def _options(row: Row) -> Options:
    found = {key: row[key] for key in ("method", "temporal", *_OF_THE_DATA) if row[key]}
    changes = re.split(r" (?=[\w.]+=)", row["variant"]) if row["variant"] else []
    return found | {key: value for key, _, value in (x.partition("=") for x in changes)}


def _usual(row: Row) -> Options:
    """The arguments in the config files, which a row's `variant` leaves out."""
    found: dict[str, object] = {}
    for group, entry in _ENTRIES.items():
        if row[group] in options(group):
            prefix = "" if group == "method" else f"{group}."
            found |= dict(flatten(read_config(group, row[group])[entry], prefix))
    return {key: str(value) for key, value in found.items() if "${" not in str(value)}


def _is_of_the_data(key: str) -> bool:
    return key.partition(".")[0] in _OF_THE_DATA


def _points(rows: list[Row]) -> list[Point]:
    settings: dict[str, dict[tuple[str, ...], Row]] = defaultdict(dict)
    for row in rows:
        settings[row["setting"]][row["sequence"], row["seed"], row["trial"]] = row
    firsts = [next(iter(own.values())) for own in settings.values()]
    changed = {key for row in firsts for key in _options(row)}
    described = [
        {k: v for k, v in (_usual(x) | _options(x)).items() if k in changed} for x in firsts
    ]
    data = [str(sorted(x for x in each.items() if _is_of_the_data(x[0]))) for each in described]
    # Settings that meet the same data must have the same runs, or their means would not compare.
    runs: dict[str, dict[tuple[str, ...], Row]] = defaultdict(dict)
    for key, own in zip(data, settings.values(), strict=True):
        runs[key] |= own
    points = []
    for (setting, own), each, key in zip(settings.items(), described, data, strict=True):
        twin = {"setting": setting} if described.count(each) > 1 else {}  # another version, say
        control = summarise([row | {"status": "ok"} for row in runs[key].values()], "equal_blocks")
        points.append(Point(each | twin, summarise([own.get(x) for x in runs[key]]), control))
    return sorted(points, key=_place)


def _place(point: Point) -> tuple[str, list[tuple[str, tuple[float, str]]]]:
    return point.options["method"], sorted((k, _order(v)) for k, v in point.options.items())


def _order(value: str) -> tuple[float, str]:
    """Numbers by size, then words."""
    try:
        return float(value), ""
    except ValueError:
        return np.inf, value


def _name(point: Point, keys: Iterable[str]) -> str:
    present = [key for key in dict.fromkeys(keys) if key in point.options]
    bare = ("method", "dataset", "missing")
    return " ".join(point.options[x] if x in bare else f"{x}={point.options[x]}" for x in present)


def _table(points: list[Point], swept: list[str]) -> Table:
    of_method = ["method", *(key for key in swept if not _is_of_the_data(key))]
    of_data = ["dataset", *(key for key in swept if key.startswith(("dataset.", "missing.")))]
    cells: dict[str, dict[str, Summary]] = defaultdict(dict)
    controls = {}
    for point in points:
        rate, joints = float(point.options["rate"]), int(point.options["joints"])
        amount = f" {describe_amount(rate, joints)}" if rate or joints else ""
        column = f"{_name(point, of_data)}, {point.options['missing']}{amount}"
        cells[_name(point, of_method)][column] = point.accuracy
        controls[column] = point.control
    if "equal_blocks" not in cells:
        cells["Equal blocks"] = controls
    absent = Summary(status="not run")
    rows = [(name, [own.get(column, absent) for column in controls]) for name, own in cells.items()]
    return Table("Accuracy, %", list(controls), rows, best=max, key=KEY)


@paper_style()
def _plot(points: list[Point], swept: list[str], stem: Path, notes: list[str]) -> Path:
    """A row of panels for each data set, and a column for each option that was swept."""
    datasets = list(dict.fromkeys(point.options["dataset"] for point in points))
    # Hiding nothing is stored as missing=none, but belongs on the curve of every mechanism.
    mechanisms = {point.options["missing"] for point in points} - {"none"}
    implied = {"dataset", "missing"} if len(mechanisms) == 1 else {"dataset"}
    keys = [key for key in swept if key not in implied] or [
        "missing" if "missing" in swept else "method"
    ]
    size = PAGE_WIDTH if len(keys) > 1 else COLUMN_WIDTH, 2.6 * len(datasets)
    figure = Figure(figsize=size, layout="constrained")
    grid = figure.subplots(len(datasets), len(keys), sharey="row", squeeze=False)
    for dataset, panels in zip(datasets, grid, strict=True):
        own = [point for point in points if point.options["dataset"] == dataset]
        for key, axes in zip(keys, panels, strict=True):
            _panel(axes, own, key, [other for other in keys if other != key])
            axes.set_title(dataset)
        panels[0].set_ylabel("Accuracy (%)")
    return publish(figure, stem, f"Accuracy against each swept option. {BARS}", notes)


def _panel(axes: Axes, points: list[Point], key: str, others: Sequence[str]) -> None:
    values = sorted({point.options.get(key, "default") for point in points}, key=_order)
    curves = defaultdict(list)
    for point in points:
        place = values.index(point.options.get(key, "default"))
        curves[_name(point, others)].append((place, point.accuracy.mean, *point.accuracy.bounds))
    lines = []
    for index, curve in enumerate(curves.values()):
        x, means, lows, highs = np.array(sorted(curve)).T
        x += 0.2 * (index - (len(curves) - 1) / 2) / len(curves)  # keeps the bars apart
        lines += axes.plot(x, means, marker="os^vD"[index % 5], markersize=3, linewidth=0.9)
        axes.vlines(x, lows, highs, color=lines[-1].get_color(), linewidth=0.5)
    control = axes.axhline(points[0].control.mean, color="black", linestyle=":", linewidth=1)
    named = [(line, name) for line, name in zip(lines, curves, strict=True) if name]
    entries = [*(named if len(named) <= _MOST_NAMED else []), (control, "Equal blocks")]
    axes.legend(*zip(*entries, strict=True), fontsize=6)
    axes.set_xticks(range(len(values)), values, rotation=30 * (len("".join(values)) > 30))
    axes.set_xlabel(key)
