"""Which actions are taken for each other, from stored traces."""

from collections import Counter
from pathlib import Path

from etcic.metrics import match_labels
from experiments.grid import Experiment
from experiments.store import Trace
from experiments.summary import Results, Summary
from experiments.table_formats import Table
from experiments.tables import by_condition, write

PAIRS_SHOWN = 5


def confused_pairs(experiment: Experiment, results: Results) -> Path:
    """The commonest mistakes in the first condition. The config's `actions` names the labels."""
    actions = dict(enumerate(experiment.config["actions"]))
    counts: dict[str, Counter[str] | None] = {}
    for method in experiment.methods:
        traces = results.traces_of(experiment, method)
        mistakes = (_mistakes(trace, actions) for trace in traces.values() if trace)
        counts[method.label] = sum(mistakes, Counter()) if all(traces.values()) else None
    commonest = (each.most_common(PAIRS_SHOWN) for each in counts.values() if each)
    pairs = [pair for pair, _ in next(commonest, [])]
    pairs = list(dict.fromkeys([*pairs, *experiment.config.get("also_show", [])]))

    def cells(own: Counter[str] | None) -> list[Summary]:
        if own is None:
            return [Summary(status="not run")] * (len(pairs) + 1)
        return [Summary(count, decimals=0) for count in [*(own[x] for x in pairs), own.total()]]

    rows = [(label, cells(own)) for label, own in counts.items()]
    table = Table("Frames of one action taken for the other", [*pairs, "All wrong frames"], rows)
    note = "The first pairs are the commonest of the first method, counting both directions."
    return write(
        experiment, results, [table, by_condition(experiment, results, "accuracy")], [note]
    )


def _mistakes(trace: Trace, actions: dict[int, str]) -> Counter[str]:
    pairs = zip(trace.truth.tolist(), match_labels(trace.truth, trace.found).tolist(), strict=True)
    return Counter(
        " / ".join(actions.get(label, "other") for label in sorted(pair))
        for pair in pairs
        if pair[0] != pair[1]
    )
