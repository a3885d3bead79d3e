"""Titles, column names and notes, made from what was run so that no override can falsify them."""

import shlex
from collections import defaultdict
from collections.abc import Sequence

from etcic.recording import distinct
from experiments.grid import QUICK_FRAMES, Case, Experiment
from experiments.summary import FEWEST_FOR_INTERVAL

_INTERVAL = "the 95% confidence interval over sequences"
_RANGE = f"their range where there are fewer than {FEWEST_FOR_INTERVAL}"
QUALIFIERS = f"± is {_INTERVAL}, and brackets hold {_RANGE}."
BARS = f"Bars are {_INTERVAL}, or {_RANGE}."


def losses(case: Case) -> str:
    """What is hidden."""
    condition = case.condition
    if condition.missing.name == "none":
        return "nothing hidden"
    amount = f" {condition.amount}" if condition.rate or condition.joints else ""
    return condition.missing.label + amount


def title(experiment: Experiment) -> str:
    """The config's title, with the losses if all cases share them."""
    shared = {losses(case) for case in experiment.cases}
    return experiment.config["title"] + (f" ({shared.pop()})" if len(shared) == 1 else "")


def columns(cases: Sequence[Case]) -> dict[str, Case]:
    """Every case, under a name of its own."""
    names = [case.condition.dataset.label for case in cases]
    if len({losses(case) for case in cases}) > 1:
        names = [f"{name}, {losses(case)}" for name, case in zip(names, cases, strict=True)]
    names = [
        f"{name} ({case.selection})" if names.count(name) > 1 else name
        for name, case in zip(names, cases, strict=True)
    ]
    return dict(zip(distinct(names), cases, strict=True))


def scope(experiment: Experiment) -> str:
    """Which sequences and trials are behind each figure."""
    selections = defaultdict(list)
    for case in experiment.cases:
        selections[case.condition.dataset.label].append(case.selection)
    used = "; ".join(f"{name}: {' or '.join(dict.fromkeys(x))}" for name, x in selections.items())
    text = f"Means over sequences ({used}) and {trials(experiment.cases)}."
    if experiment.request.quick:
        text += f" Quick run on at most {QUICK_FRAMES} frames: not a result."
    return text


def trials(cases: Sequence[Case]) -> str:
    """Their number of trials, in words."""
    counts = sorted({case.trials for case in cases})
    return f"{' or '.join(map(str, counts))} trial{'s' * (counts[-1] > 1)}"


def command(experiment: Experiment) -> str:
    """The note that says how to make this output again."""
    words = ["python", "experiments/reproduce.py", f"experiment={experiment.name}"]
    return f"Command: {shlex.join([*words, *experiment.request.overrides])}"
