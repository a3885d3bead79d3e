"""Fitting many runs, in parallel, skipping those already stored."""

from collections import defaultdict
from collections.abc import Iterable

from joblib import Parallel, delayed
from tqdm import tqdm

from etcic.errors import InputError
from experiments.settings import Key, Run
from experiments.store import Store


def pending(runs: Iterable[Run], store: Store) -> list[Run]:
    """The runs still to fit, each once, in order. A run that failed is tried again."""
    rows = store.read()
    todo: dict[Key, Run] = {}
    for run in runs:
        row = rows.get(run.key)
        is_done = row and row["status"] == "ok" and (row["ami"] or not run.every_score)
        if (run.traced and not store.read_trace(run.key)) or not (is_done or run.key in todo):
            todo[run.key] = run
    return list(todo.values())


def sweep(runs: Iterable[Run], store: Store, jobs: int = 1, title: str | None = None) -> None:
    """Fit and store the pending runs on `jobs` processes; -1 uses every core."""
    if type(jobs) is not int or jobs == 0:
        raise InputError(f"jobs={jobs} is not allowed; give a number of processes, or -1 for all")
    todo = pending(runs, store)
    if not todo:
        return
    from experiments.fitting import fit_all  # loads scikit-learn, which redrawing does not need

    same_input = defaultdict(list)
    for run in todo:
        same_input[run.setting.condition, run.sequence, run.seed, run.trial].append(run)
    tasks = (delayed(fit_all)(group, store) for group in same_input.values())
    # The delay keeps the bar away from errors in the input, which come at once.
    with tqdm(total=len(todo), desc=title, unit="fit", leave=False, delay=1, mininterval=1) as bar:
        for n_fitted in Parallel(jobs, return_as="generator_unordered", batch_size=1)(tasks):
            bar.update(n_fitted)
    store.tidy()
