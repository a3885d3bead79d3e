"""The tables of results/tables. Functions that return a path are `draw` entries of experiments."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from experiments import captions
from experiments.grid import CONTROL, Case, Experiment
from experiments.measures import MEASURES, SCORES
from experiments.published import published
from experiments.settings import Method
from experiments.significance import with_tests
from experiments.store import Row
from experiments.summary import BLANK, Results, Summary, mean_of, summarise
from experiments.table_formats import Table, write_tables

HALVES = {"all sequences": None, "odd-numbered sequences": 1, "even-numbered sequences": 0}
KEY = f"{captions.QUALIFIERS} The best score is in bold."
FEW_ITERATIONS = 10  # the paper's claim


def accuracy(experiment: Experiment, results: Results) -> Path:
    """A table by method and condition for each of `measures`, with tests and ranks of the first.

    The published accuracies named by `quote` stand below ours.
    """
    return _measured(experiment, results, experiment.measures)


def every_measure(experiment: Experiment, results: Results) -> Path:
    """The same for the measures that stored runs of any format have."""
    return _measured(experiment, results, ["accuracy", "nmi", "ari", "boundary_f1", "seconds"])


def _measured(experiment: Experiment, results: Results, measures: list[str]) -> Path:
    quoted = [published()[name] for name in experiment.config.get("quote", [])]
    lines = [(entry["label"], _quote(entry, experiment.cases)) for entry in quoted]
    tables = [
        replace(by_condition(experiment, results, name), quoted=lines if name == "accuracy" else [])
        for name in measures
    ]
    tables, notes = with_tests(tables, experiment.reference) if tables[0].best else (tables, [])
    return write(experiment, results, tables, notes + [entry["note"] for entry in quoted])


def _quote(entry: Mapping[str, Any], cases: list[Case]) -> list[Summary]:
    """A figure that was published for one kind of loss is not shown under another."""
    cells = []
    for condition in (case.condition for case in cases):
        figure = entry["accuracy"].get(condition.dataset.name)
        losses = condition.missing.name, condition.rate
        applies = "rate" not in entry or losses == (entry["missing"], entry["rate"])
        cells.append(Summary(figure, decimals=entry["decimals"]) if figure and applies else BLANK)
    return [*cells, BLANK if BLANK in cells else mean_of(cells)]


def curve_points(experiment: Experiment, results: Results) -> Path:
    """The numbers behind accuracy curves, one table per panel."""
    tables = []
    for title, cases in experiment.panels().items():
        columns = [(case.condition.amount, [case]) for case in cases]
        tables.append(_means(f"{title}: accuracy, %", columns, experiment, results))
    return write(experiment, results, tables)


def suites(experiment: Experiment, results: Results) -> Path:
    """Accuracy by suite, for all sequences and each half; then each suite by data set.

    The first suite keeps a column for each of its conditions.
    """
    by_suite = defaultdict(list)
    for case in experiment.cases:
        by_suite[case.suite].append(case)
    (_, first), *others = by_suite.items()
    tables = [
        _means(f"Accuracy, %, {half}", [*_each(first), *others], experiment, results, parity)
        for half, parity in HALVES.items()
    ]
    tables += [
        _means(f"Accuracy, %, {suite}", _each(cases), experiment, results)
        for suite, cases in others
        if len(cases) > 1
    ]
    tables, notes = with_tests(tables, experiment.reference)
    notes += [f"{suite}: {_describe(cases)}." for suite, cases in by_suite.items()]
    notes.append(
        "A suite's figure is the mean of its data sets. A lone recording is in both halves."
    )
    return write(experiment, results, tables, notes)


def iterations(experiment: Experiment, results: Results) -> Path:
    """How many iterations the fits took, beside their accuracy."""
    counted = replace(experiment, methods=[x for x in experiment.methods if x.name != CONTROL])
    columns = [*_each(experiment.cases), ("All", experiment.cases)]

    def cell(cases: list[Case], method: Method, largest: bool) -> Summary:
        rows = [row for case in cases for row in results.rows(experiment, case, method)]
        if (summary := summarise(rows, "iterations")).status != "ok":
            return summary
        counts = [int(row["iterations"]) for row in rows if row]
        share = 100 * sum(count <= FEW_ITERATIONS for count in counts) / len(counts)
        return Summary(max(counts) if largest else share, decimals=0)

    tables = [by_condition(counted, results, "iterations")]
    for title, largest in (
        (f"Fits within {FEW_ITERATIONS} iterations, %", False),
        ("Most iterations", True),
    ):
        rows = [(m.label, [cell(x, m, largest) for _, x in columns]) for m in counted.methods]
        tables.append(Table(title, [name for name, _ in columns], rows))
    tables.append(by_condition(experiment, results, "accuracy"))
    note = "The count includes the last iteration, which finds that the objective no longer falls."
    return write(experiment, results, tables, [note])


def by_condition(experiment: Experiment, results: Results, measure: str) -> Table:
    """A row per method, a column per condition, and last their mean."""
    columns = [*_each(experiment.cases), ("Mean", experiment.cases)]
    return _means(MEASURES[measure], columns, experiment, results, measure=measure)


def _describe(cases: list[Case]) -> str:
    names = ", ".join(dict.fromkeys(case.condition.dataset.label for case in cases))
    losses = ", ".join(dict.fromkeys(map(captions.losses, cases)))
    return f"{names}; {losses}; {captions.trials(cases)}"


def _each(cases: list[Case]) -> list[tuple[str, list[Case]]]:
    return [(name, [case]) for name, case in captions.columns(cases).items()]


def _means(
    title: str,
    columns: list[tuple[str, list[Case]]],
    experiment: Experiment,
    results: Results,
    parity: int | None = None,
    measure: str = "accuracy",
) -> Table:
    """A table in which each column is the mean over some cases."""

    def cell(cases: list[Case], method: Method) -> Summary:
        parts = (_half(results.rows(experiment, case, method), parity) for case in cases)
        return mean_of([summarise(rows, measure) for rows in parts])

    rows = [(m.label, [cell(cases, m) for _, cases in columns]) for m in experiment.methods]
    return Table(title, [x for x, _ in columns], rows, max if measure in SCORES else None, key=KEY)


def _half(rows: list[Row | None], parity: int | None) -> list[Row | None]:
    """An absent row has no number to go by, so it leaves both halves incomplete."""
    if parity is None:
        return rows
    return [row for row in rows if row is None or int(row["number"]) % 2 == parity] or rows


def write(
    experiment: Experiment, results: Results, tables: list[Table], notes: Sequence[str] = ()
) -> Path:
    """Write an experiment's tables, with its own notes and those that every one has."""
    own = [*experiment.config.get("notes", []), *dict.fromkeys(notes)]
    notes = [captions.scope(experiment), *own, captions.command(experiment)]
    stem = results.store.folder / "tables" / experiment.name
    return write_tables(stem, captions.title(experiment), tables, notes)
