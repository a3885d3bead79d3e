"""Accuracy against the amount of missing data."""

from collections import defaultdict
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from experiments import captions
from experiments.grid import Case, Experiment
from experiments.style import PAGE_WIDTH, line_style, paper_style, publish
from experiments.summary import Results, summarise

MOST_WITH_BARS = 6  # more intervals would hide the curves


@paper_style()
def accuracy_curves(experiment: Experiment, results: Results) -> Path:
    """One panel per data set and mechanism, one curve per method."""
    panels = experiment.panels()
    n_datasets = len({case.condition.dataset for case in experiment.cases})
    n_columns = n_datasets if len(panels) > 2 else len(panels)
    n_rows = -(-len(panels) // n_columns)
    figure = Figure(figsize=(PAGE_WIDTH, 1.3 + 2.5 * n_rows), layout="constrained")
    undrawn: dict[str, dict[str, None]] = defaultdict(dict)
    grid = figure.subplots(n_rows, n_columns, sharey=True, squeeze=False)
    for axes, (title, cases) in zip(grid.flat, panels.items(), strict=False):
        for status, label in _panel(axes, cases, experiment, results):
            undrawn[status][label] = None
        axes.set_title(title)
    for axes in grid[:, 0]:
        axes.set(ylabel="Accuracy (%)", ylim=(max(0, axes.get_ylim()[0] // 10 * 10), 100))
    handles = [Line2D([], [], label=m.label, **line_style(m)) for m in experiment.methods]
    figure.legend(handles=handles, loc="outside upper center", ncols=5, handlelength=3)
    caption = f"{captions.title(experiment)}."
    if len(experiment.methods) <= MOST_WITH_BARS:
        caption += f" {captions.BARS}"
    notes = [captions.scope(experiment)]
    notes += [f"Points {why} are left out: {', '.join(who)}." for why, who in undrawn.items()]
    stem = results.store.folder / "figures" / experiment.name
    return publish(figure, stem, caption, [*notes, captions.command(experiment)])


def _panel(
    axes: Axes, cases: list[Case], experiment: Experiment, results: Results
) -> list[tuple[str, str]]:
    """Draw the curves; returns the reason and the method of each point that has no value."""
    by_joints = any(case.condition.joints for case in cases)
    amounts = [case.condition.joints or 100 * case.condition.rate for case in cases]
    undrawn = []
    for method in reversed(experiment.methods):  # the first ends on top
        points = [summarise(results.rows(experiment, case, method)) for case in cases]
        means = [point.mean for point in points]
        style = line_style(method)
        if len(experiment.methods) <= MOST_WITH_BARS:
            lows, highs = zip(*(point.bounds for point in points), strict=True)
            axes.vlines(amounts, lows, highs, color=style["color"], linewidth=0.6)
        axes.plot(amounts, means, clip_on=False, **style)
        undrawn += [
            ("with a failed fit" if "failed" in point.status else "not yet run", method.label)
            for point in points
            if point.status != "ok"
        ]
    axes.set_xlabel("Missing joints" if by_joints else "Missing (%)")
    axes.set_xticks(amounts)
    axes.grid(axis="y", color="0.9", linewidth=0.5)
    axes.set_axisbelow(True)
    return undrawn
