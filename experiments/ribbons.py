"""Figures of labels over time, drawn from stored traces."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from etcic.labels import segments
from etcic.metrics import accuracy, match_labels
from etcic.report.ribbon import draw_ribbon
from experiments import captions
from experiments.grid import Experiment
from experiments.settings import Method
from experiments.store import Trace
from experiments.style import PAGE_WIDTH, line_style, paper_style, publish, save
from experiments.summary import Results

_ITERATIONS_SHOWN = 10
_NUMBERED = 0.035  # the shortest segment, as a share of the sequence, with room for its number


@paper_style()
def method_ribbons(experiment: Experiment, results: Results) -> Path:
    """The ground truth of one sequence above each method's labels."""
    traces = results.traces(experiment)
    figure = Figure(figsize=(PAGE_WIDTH, 0.7 + 0.27 * len(traces)), layout="constrained")
    axes = figure.subplots()
    _ribbons(
        axes, [(m.label, trace.found if trace else None) for m, trace in traces.items()], traces
    )
    return _publish(figure, experiment, results)


@paper_style()
def convergence(experiment: Experiment, results: Results) -> Path:
    """(a) The objective and (b) the labels at each iteration, on one sequence.

    The first method that kept its iterations shows them; the others show their final labels.
    """
    traces = results.traces(experiment)
    figure = Figure(figsize=(PAGE_WIDTH, 3.4), layout="constrained")
    left, right = figure.subplots(1, 2, width_ratios=(1, 2))
    for method, trace in traces.items():
        if trace and trace.objective:
            relative = np.divide(trace.objective, abs(trace.objective[0]))
            steps = np.arange(1, len(relative) + 1)
            left.plot(steps, relative, label=method.label, **line_style(method))
    left.set(xlabel="Iteration", ylabel="Objective, relative to the first", title="(a) Objective")
    left.xaxis.set_major_locator(MaxNLocator(integer=True))
    if left.lines:
        left.legend(loc="upper center", bbox_to_anchor=(0.5, -0.14))
    kept = (
        (m.label, trace.iterations) for m, trace in traces.items() if trace and trace.iterations
    )
    shown, iterations = next(kept, ("No method", []))
    rows: list[tuple[str, np.ndarray | None]]
    rows = [(f"Iteration {number}", labels) for number, labels in enumerate(iterations, 1)]
    del rows[_ITERATIONS_SHOWN:]
    rows += [(method.label, trace.found if trace else None) for method, trace in traces.items()]
    _ribbons(right, rows, traces)
    right.set_title(f"(b) {shown} by iteration, then final labels")
    return _publish(figure, experiment, results)


def sequence_ribbons(title: str, traces: dict[str, Trace], stem: Path) -> Path:
    """For each sequence, the ground truth above the found labels. Laid out by hand, for speed."""
    height = 0.9 + 0.5 * len(traces)
    figure = Figure(figsize=(PAGE_WIDTH, height))
    with paper_style():
        axes = figure.add_axes((0.22, 0.45 / height, 0.75, 1 - 0.9 / height))
        for index, (name, trace) in enumerate(traces.items()):
            step = 100 / len(trace.truth)
            draw_ribbon(axes, trace.truth, 2.2 * index, step)
            draw_ribbon(axes, match_labels(trace.truth, trace.found), 2.2 * index + 0.9, step)
            found = f"found, {accuracy(trace.truth, trace.found):.1f}%"
            axes.text(-1, 2.2 * index, f"{name}: truth", ha="right", va="center")
            axes.text(-1, 2.2 * index + 0.9, found, ha="right", va="center")
        axes.set(xlabel="Time (% of the sequence)", yticks=[], ylim=(2.2 * len(traces) - 0.7, -0.6))
        axes.spines.left.set_visible(False)
        axes.set_title(title, y=1)
        return save(figure, stem, [".png"])


def _publish(figure: Figure, experiment: Experiment, results: Results) -> Path:
    case = experiment.cases[0]
    caption = f"{captions.title(experiment)}: {case.condition.dataset.label}, {case.sequences[0]}."
    stem = results.store.folder / "figures" / experiment.name
    return publish(figure, stem, caption, [captions.command(experiment)])


def _ribbons(
    axes: Axes, rows: list[tuple[str, np.ndarray | None]], traces: dict[Method, Trace | None]
) -> None:
    """Draw the truth, then each row's labels named after it, with their accuracy on the right."""
    truth = next((trace.truth for trace in traces.values() if trace), None)
    rows = [("Ground truth", truth), *rows]
    margin = axes.get_yaxis_transform()
    for row, (_, labels) in enumerate(rows):
        if labels is None or truth is None:
            axes.text(0.5, row, "no stored run", ha="center", va="center", transform=margin)
            continue
        matched = match_labels(truth, labels)
        draw_ribbon(axes, matched, row)
        _number_segments(axes, matched, row)
        if row:
            axes.text(1.01, row, f"{accuracy(truth, labels):.1f}%", va="center", transform=margin)
    axes.set_yticks(range(len(rows)), [label for label, _ in rows])
    axes.set(xlabel="Frame", ylim=(len(rows) - 0.5, -0.5))
    axes.tick_params(axis="y", length=0)
    axes.spines.left.set_visible(False)


def _number_segments(axes: Axes, labels: np.ndarray, row: int) -> None:
    """Numbers and edges tell the states apart where the colours are printed grey."""
    runs = segments(labels)
    long = runs[runs[:, 1] - runs[:, 0] >= _NUMBERED * len(labels)]
    axes.vlines(np.unique(long[:, :2]), row - 0.4, row + 0.4, color="white", linewidth=0.6)
    for start, end, state in long:
        place = (start + end) / 2, row + 0.04
        axes.text(
            *place, state + 1, ha="center", va="center", fontsize=6, color="white", weight=700
        )
