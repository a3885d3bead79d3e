"""The critical-difference diagram (Demšar, 2006), with Wilcoxon's tests and Holm's correction."""

from itertools import combinations
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from experiments import captions
from experiments.grid import Experiment
from experiments.measures import MEASURES
from experiments.significance import holm, mean_ranks, scores_by_source, signed_rank_p
from experiments.style import PAGE_WIDTH, paper_style, publish
from experiments.summary import Results
from experiments.table_formats import SIGNIFICANT
from experiments.tables import by_condition


def cliques(scores: np.ndarray) -> list[tuple[int, int]]:
    """The first and last row of each longest run of (methods, sources) with no difference shown."""
    pairs = list(combinations(range(len(scores)), 2))
    p_values = holm([signed_rank_p(scores[a] - scores[b]) for a, b in pairs])
    apart = np.zeros((len(scores),) * 2, bool)
    for pair, p in zip(pairs, p_values, strict=True):
        apart[pair] = p < SIGNIFICANT
    runs: list[tuple[int, int]] = []
    for first in range(len(scores)):
        ends = range(first, len(scores))
        last = max(end for end in ends if not apart[first : end + 1, first : end + 1].any())
        if last > max(first, runs[-1][1] if runs else 0):
            runs.append((first, last))
    return runs


@paper_style()
def critical_differences(experiment: Experiment, results: Results) -> Path:
    """The methods along an axis of mean rank, pooling the sequences of every condition."""
    measure = experiment.measures[0]
    table = by_condition(experiment, results, measure)
    places, scores = scores_by_source([cells[-1] for _, cells in table.rows])
    figure = Figure(figsize=(PAGE_WIDTH, 1.1 + 0.1 * len(places)), layout="constrained")
    axes = figure.subplots()
    if places:
        ranks = mean_ranks(scores)
        order = np.argsort(ranks, kind="stable")
        labels = [table.rows[places[i]][0] for i in order]
        _draw(axes, labels, ranks[order], cliques(scores[order]))
    caption = (
        f"{captions.title(experiment)}: mean rank ({MEASURES[measure].partition(',')[0]}) over "
        f"{scores.shape[-1]} sequences. A bar joins methods that Wilcoxon's tests, with Holm's "
        f"correction over all pairs, do not tell apart at p < {SIGNIFICANT}."
    )
    notes = [captions.scope(experiment)]
    if absent := [label for i, (label, _) in enumerate(table.rows) if i not in places]:
        notes.append(f"Left out for want of runs: {', '.join(absent)}.")
    stem = results.store.folder / "figures" / f"{experiment.name}_ranks"
    return publish(figure, stem, caption, [*notes, captions.command(experiment)])


def _draw(axes: Axes, labels: list[str], ranks: np.ndarray, runs: list[tuple[int, int]]) -> None:
    left, right, half = 0.7, len(ranks) + 0.3, -(-len(ranks) // 2)
    below_bars = 0.5 * len(runs) + 1
    for i, (label, rank) in enumerate(zip(labels, ranks, strict=True)):
        is_left = i < half
        edge, depth = (left, i) if is_left else (right, len(ranks) - 1 - i)
        level = below_bars + depth
        axes.plot([rank, rank, edge], [0, level, level], color="0.3", linewidth=0.6)
        text = f"{label} ({rank:.1f}) " if is_left else f" ({rank:.1f}) {label}"
        axes.text(edge, level, text, ha="right" if is_left else "left", va="center")
    for row, (first, last) in enumerate(runs, 1):
        ends = [ranks[first] - 0.05, ranks[last] + 0.05]
        axes.plot(ends, [0.5 * row] * 2, color="black", linewidth=2.2, solid_capstyle="butt")
    axes.set(xlim=(left, right), ylim=(below_bars + half - 0.5, 0), yticks=[], xlabel="Mean rank")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.xaxis.set(ticks_position="top", label_position="top")
    axes.spines[["left", "bottom"]].set_visible(False)
    axes.spines.top.set_visible(True)
