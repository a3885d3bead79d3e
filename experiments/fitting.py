"""One run from sequence to row: corrupt, fit, time and score."""

import platform
import time
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache
from importlib.metadata import PackageNotFoundError, version
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from data_prep.sequence import Sequence, renumber
from etcic.errors import InputError
from etcic.labels import boundaries, equal_blocks
from etcic.metrics import accuracy, all_scores
from experiments.settings import Choice, Run, build, digest
from experiments.store import FORMAT, Row, Store, Trace

LIBRARIES = ("etcic", "numpy", "scipy", "scikit-learn", "numba")


def fit_all(runs: list[Run], store: Store) -> int:
    """Fit runs that differ only in their method, storing each as it ends; returns their number."""
    sequence = damaged(runs[0])
    truth = sequence.labels
    control = accuracy(truth[truth >= 0], equal_blocks(len(truth), sequence.n_clusters)[truth >= 0])
    for run in runs:
        try:
            outcome, trace = _fit(run, sequence)
        except Exception as error:  # whatever one method does, the others go on
            message = " ".join(f"{type(error).__name__}: {error}".split())
            outcome = {"status": "failed", "error": message[:300]}
        else:
            if run.traced:
                store.write_trace(run.key, trace)
        store.append(_describe(run, sequence) | outcome | {"equal_blocks": f"{control:.2f}"})
    return len(runs)


def damaged(run: Run) -> Sequence:
    """A run's sequence with the values that its method sees.

    The mask depends on data set, sequence, mechanism, amount, seed and trial, never on the method.
    """
    condition = run.setting.condition
    sequence = _load(condition.dataset, run.sequence)
    place = condition.dataset.name, run.sequence, run.seed, run.trial
    mask_seed = digest(*place, condition.missing.name, condition.rate, condition.joints)
    values = build(condition.missing)(sequence, np.random.default_rng(int(mask_seed, 16)))
    step = -(-len(values) // (condition.max_frames or len(values)))
    parts = None if sequence.parts is None else sequence.parts[::step]
    return replace(
        sequence, values=values[::step], labels=sequence.labels[::step], parts=parts, pixels=None
    )


def corrupted(run: Run) -> tuple[np.ndarray, np.ndarray]:
    """The (frames, features) that a run's method sees, and the (frames,) labels it does not."""
    sequence = damaged(run)
    return sequence.values, sequence.labels


@lru_cache(maxsize=1)
def _load(dataset: Choice, name: str) -> Sequence:
    sequences = build(dataset)
    index = sequences.names.index(name)
    sequence = sequences[index]
    return replace(sequence, number=index + 1) if sequence.number is None else sequence


@cache
def _warm_up(estimator: Choice) -> ThreadpoolController:
    """Pay for a method's imports outside the clock; returns the thread pools then loaded."""
    with suppress(Exception):  # the real fit reports what is wrong
        tiny = np.random.default_rng(0).random((48, 12))
        _make(estimator, 2, 0).fit_predict(tiny)
    return ThreadpoolController()


def _make(estimator: Choice, n_actions: int, random_state: int) -> Any:
    make = build(estimator, partial=True)
    # A config with `n_clusters: null` leaves the number of actions to the method.
    return make(n_clusters=make.keywords.get("n_clusters", n_actions), random_state=random_state)


def _label(model: Any, values: np.ndarray, parts: np.ndarray | None) -> np.ndarray:
    """Joined recordings go as a list to a method that takes one, and end to end to the others."""
    if parts is not None and _takes_lists(model):
        found = np.concatenate(model.fit_predict(np.split(values, boundaries(parts))))
    else:
        found = np.asarray(model.fit_predict(values))
    if found.shape != (len(values),):
        raise InputError(
            f"fit_predict gave shape {found.shape} for {len(values)} frames; return one label each"
        )
    return found if found.dtype.kind == "i" else renumber(found)


def _takes_lists(model: Any) -> bool:
    from etcic import ETCICPlus  # slow to import, and few runs are joined

    return getattr(model, "takes_lists", isinstance(model, ETCICPlus))


def _fit(run: Run, sequence: Sequence) -> tuple[Row, Trace]:
    estimator = run.setting.method.estimator
    random_state = int(np.random.SeedSequence([run.seed, run.trial]).generate_state(1)[0] >> 1)
    model = _make(estimator, sequence.n_clusters, random_state)
    values, truth = sequence.values.copy(), sequence.labels
    with _warm_up(estimator).limit(limits=1):
        started = time.process_time()
        found = _label(model, values, sequence.parts)
        seconds = time.process_time() - started
    outcome = {name: f"{x:.2f}" for name, x in all_scores(truth, found, sequence.parts).items()}
    outcome |= {
        "status": "ok",
        "seconds": f"{seconds:.4f}",
        "states": str(len(np.unique(found))),
        "iterations": str(getattr(model, "n_iter_", "")),
    }
    scored = truth >= 0
    iterations = [np.asarray(labels)[scored] for labels in getattr(model, "labels_history_", [])]
    objective = [float(value) for value in getattr(model, "objective_history_", [])]
    return outcome, Trace(truth[scored], found[scored], iterations, objective)


@cache
def _versions(library: str) -> str:
    found = [f"python={platform.python_version()}"]
    for name in filter(None, [*LIBRARIES, library]):
        with suppress(PackageNotFoundError):
            found.append(f"{name}={version(name)}")
    return " ".join(found)


def _describe(run: Run, sequence: Sequence) -> Row:
    condition, method = run.setting.condition, run.setting.method
    columns = run.key._asdict() | {
        "format": FORMAT,
        "dataset": condition.dataset.name,
        "number": sequence.number,
        "method": method.name,
        "version": method.estimator.version,
        "variant": f"{method.variant} {condition.variant}".strip(),
        "temporal": "" if method.temporal is None else method.temporal,
        "missing": condition.missing.name,
        "rate": condition.rate,
        "joints": condition.joints,
        "libraries": _versions(method.library),
    }
    return {name: str(value) for name, value in columns.items()}
