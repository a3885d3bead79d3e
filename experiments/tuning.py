"""Tables of the search for each method's settings, and of what the chosen ones gain."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from experiments.captions import QUALIFIERS
from experiments.grid import CONTROL, Experiment
from experiments.significance import TEST_KEY, paired
from experiments.summary import BLANK, Results
from experiments.table_formats import Line, Table
from experiments.tables import by_condition, write


def search(experiment: Experiment, results: Results) -> Path:
    """One table for each method, with a row for each of its settings."""
    whole, by_method, control = _grouped(experiment, results)
    tables = [
        replace(whole, title=f"{lines[0][0]}: {whole.title}", rows=lines, quoted=[control])
        for lines in by_method
    ]
    note = "A method's first row has its usual settings, and its best Mean is the searched setting."
    return write(experiment, results, tables, [note])


def gains(experiment: Experiment, results: Results) -> Path:
    """Each method's mean at its usual and at its tuned settings, and the difference."""
    whole, by_method, (control, its_cells) = _grouped(experiment, results)
    means = [(tuned[-1], usual[-1]) for (_, usual), (_, tuned) in by_method]
    rows = [
        (lines[1][0], [usual, tuned, gain])
        for lines, (tuned, usual), gain in zip(by_method, means, paired(means), strict=True)
    ]
    rows.append((control, [its_cells[-1], BLANK, BLANK]))
    table = Table(whole.title, ["Usual", "Searched", "Gain"], rows, key=TEST_KEY)
    note = "In the first two columns each data set counts once; in the gain, each sequence."
    return write(experiment, results, [table], [QUALIFIERS, note])


def _grouped(experiment: Experiment, results: Results) -> tuple[Table, list[list[Line]], Line]:
    """The table of all variants, its rows method by method, and the control's row."""
    whole = by_condition(experiment, results, experiment.measures[0])
    by_name = defaultdict(list)
    for method, line in zip(experiment.methods, whole.rows, strict=True):
        by_name[method.name].append(line)
    (control,) = by_name.pop(CONTROL)
    return whole, list(by_name.values()), control
