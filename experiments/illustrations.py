"""The `pictures` entries of experiments: frames of the data sets, which are never committed."""

from pathlib import Path

from etcic.errors import InputError
from etcic.metrics import accuracy
from experiments import pictures
from experiments.grid import CONTROL, Experiment
from experiments.style import save
from experiments.summary import Results


def skeletons(experiment: Experiment, results: Results) -> Path:
    """Figure 3 (a)."""
    return save(pictures.skeletons(), results.store.folder / "pictures" / experiment.name)


def action_frames(experiment: Experiment, results: Results) -> Path:
    """Figure 5."""
    return save(pictures.action_frames(), results.store.folder / "pictures" / experiment.name)


def wrong_frames(experiment: Experiment, results: Results) -> Path:
    """Figure 7, on the sequence where each method does worst; returns their folder."""
    folder = results.store.folder / "pictures" / experiment.name
    stored = {
        method: {name: x for name, x in results.traces_of(experiment, method).items() if x}
        for method in experiment.methods
        if method.name != CONTROL
    }
    if not any(stored.values()):
        raise InputError("no run of it is stored; run it without methods=")
    for method, traces in stored.items():
        scores = {name: accuracy(trace.truth, trace.found) for name, trace in traces.items()}
        if scores:
            worst = min(scores, key=scores.__getitem__)
            save(pictures.wrong_frames(worst, traces[worst].found), folder / method.name)
    return folder
