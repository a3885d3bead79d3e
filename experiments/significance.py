"""Paired tests and ranks, from the cells of a table. A pair is one source under two methods."""

from collections.abc import Sequence

import numpy as np
from scipy.stats import rankdata, wilcoxon

from experiments.summary import BLANK, Summary
from experiments.table_formats import SIGNIFICANT, Line, Table

TEST_KEY = (
    "Differences are paired by sequence, with Wilcoxon's p after Holm's correction in each column; "
    f"bold is p < {SIGNIFICANT}."
)


def holm(p_values: Sequence[float]) -> np.ndarray:
    """The p-values, corrected for their number by Holm's step-down method."""
    order = np.argsort(p_values)
    corrected = np.empty(len(order))
    steps = np.sort(p_values) * np.arange(len(order), 0, -1)
    corrected[order] = np.minimum(np.maximum.accumulate(steps), 1)
    return corrected


def signed_rank_p(differences: np.ndarray) -> float:
    """The two-sided p-value of Wilcoxon's test, without the pairs that tie."""
    # Rounding keeps the noise of averaging from breaking ties.
    differences = differences.round(6)
    differences = differences[differences != 0]
    return float(wilcoxon(differences).pvalue) if len(differences) > 1 else 1.0


def scores_by_source(cells: Sequence[Summary]) -> tuple[list[int], np.ndarray]:
    """The places of the cells that have a mean, and their (cells, sources) values."""
    places = [i for i, cell in enumerate(cells) if cell.by_source]
    sources = list(cells[places[0]].by_source) if places else []
    return places, np.array([[cells[i].by_source[source] for source in sources] for i in places])


def mean_ranks(scores: np.ndarray) -> np.ndarray:
    """Each method's mean rank over the sources, where 1 is best and ties share their ranks."""
    return rankdata(-scores.round(6), axis=0).mean(axis=1)


def paired(pairs: Sequence[tuple[Summary, Summary]]) -> list[Summary]:
    """The first of each pair less the second, tested, with Holm's correction over the pairs."""
    result, differences = [BLANK] * len(pairs), {}
    for i, pair in enumerate(pairs):
        places, scores = scores_by_source(pair)
        if len(places) == 2 and scores.shape[1] > 1:
            differences[i] = scores[0] - scores[1]
    p_values = holm([signed_rank_p(each) for each in differences.values()])
    for (i, each), p in zip(differences.items(), p_values, strict=True):
        by_source = dict(zip(pairs[i][0].by_source, each, strict=True))
        result[i] = Summary(float(each.mean()), by_source=by_source, p=float(p))
    return result


def leads(table: Table, reference: int) -> Table:
    """How far one row leads each other row, with Holm's correction within each column."""
    others = list(table.rows)
    name, own = others.pop(reference)
    columns = [paired([(cell, cells[i]) for _, cells in others]) for i, cell in enumerate(own)]
    rows = _rows(others, columns)
    return Table(f"Lead of {name} in {_measure(table)}", _pooled_names(table), rows, key=TEST_KEY)


def ranks(table: Table) -> Table:
    """The mean rank of each row in each column."""
    columns = []
    for cells in _columns(table):
        places, scores = scores_by_source(cells)
        found = dict(zip(places, mean_ranks(scores), strict=True)) if places else {}
        columns.append([Summary(float(found[i])) if i in found else x for i, x in enumerate(cells)])
    title = f"Mean rank in {_measure(table)}"
    return Table(title, _pooled_names(table), _rows(table.rows, columns), best=min)


def with_tests(tables: list[Table], reference: int) -> tuple[list[Table], list[str]]:
    """The tables, with the leads and ranks of the first after it; and the note that they need."""
    first, *others = tables
    if len(first.rows) < 2:
        return tables, []
    note = (
        "Trials are averaged first, and the recordings of one subject or edits of one recording "
        "count once where the data set numbers them alike. In tests and ranks, All pools the "
        "sequences, so a larger set weighs more. Five sequences or fewer can never reach "
        f"p < {SIGNIFICANT}, and each further method raises that number."
    )
    return [first, leads(first, reference), ranks(first), *others], [note]


def _columns(table: Table) -> list[tuple[Summary, ...]]:
    return list(zip(*(cells for _, cells in table.rows), strict=True))


def _rows(rows: list[Line], columns: list[list[Summary]]) -> list[Line]:
    return [(label, [cells[i] for cells in columns]) for i, (label, _) in enumerate(rows)]


def _pooled_names(table: Table) -> list[str]:
    return ["All" if name == "Mean" else name for name in table.columns]


def _measure(table: Table) -> str:
    name = table.title.partition(",")[0]
    return name if name[1:2].isupper() or name[1:2].isdigit() else name.lower()
