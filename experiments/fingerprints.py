"""Each method's labels on some fixed recordings, to notice a change that needs a new version.

After raising a version or adding a method: python experiments/fingerprints.py [METHOD ...]
"""

import argparse
import inspect
import json
import sys
import warnings
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import scipy
from sklearn.base import clone
from threadpoolctl import threadpool_limits

if not __package__:  # started by its path, which does not make the folders beside it importable
    sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from etcic.atomic import atomic_path
from experiments.catalogue import ROOT, options
from experiments.command import exit_on_bad_input
from experiments.grid import every_method
from experiments.probes import N_STATES, PROBES
from experiments.settings import Choice, Method, build, digest

RECORD = ROOT / "results" / "fingerprints.json"
# Rounding differs between BLAS builds and can tip the odd fit; a change of method moves more.
MAY_DIFFER = 1
CONFIDENCE_TOLERANCE = 1e-4
# Recordings of each kind. Methods that can choose the number of states have more parts to notice.
SEEDS_IF_TOLD, SEEDS_IF_CHOOSING = 2, 3


def outcomes(estimator: Choice, scale: float = 1) -> Iterator[tuple[str, str]]:
    """Each probe's name, with a hash of the labels and any mean confidence plus score."""
    make = build(estimator, partial=True)
    count = inspect.signature(make.func).parameters.get("n_clusters")
    chooses = count is not None and count.default is None
    given = make.keywords.get("n_clusters", N_STATES)
    counts = dict.fromkeys([given, None] if chooses else [given])
    for seed in range(SEEDS_IF_CHOOSING if chooses else SEEDS_IF_TOLD):
        for kind, recording in PROBES.items():
            for n_clusters in counts:
                model = make(n_clusters=n_clusters, random_state=seed)
                name = f"{kind} {seed}, K {'given' if n_clusters else 'chosen'}"
                yield name, _outcome(model, scale * recording(np.random.default_rng(seed)))


def _outcome(model: Any, values: np.ndarray) -> str:
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        labels = model.fit_predict(values)
        if has_parts := hasattr(model, "score_"):  # some parts act on several recordings only
            parts = clone(model).fit(np.array_split(values, 2))
        has_confidence = hasattr(model, "predict_proba")
        confidence = model.predict_proba(values).max(axis=1).mean() if has_confidence else 1
    confidence += parts.score_ if has_parts else 0  # it moves with weights that tip no label
    _, first_frame, index = np.unique(labels, return_index=True, return_inverse=True)
    return f"{digest(first_frame[index].tolist())} {confidence:.6g}"  # under any numbering


def fingerprint(estimator: Choice) -> dict[str, Any]:
    """A hash of the estimator's settings, and its outcome on each probe."""
    return {"settings": digest(estimator.identity), "probes": dict(outcomes(estimator))}


def arithmetic() -> str:
    """A hash that differs between machines or library builds that round differently."""
    matrix = np.random.default_rng(0).normal(size=(64, 48))
    with threadpool_limits(1):
        return digest(np.linalg.eigvalsh(matrix.T @ matrix).tolist(), scipy.__version__)


def differs(record: dict[str, Any], new: Iterable[tuple[str, str]]) -> bool:
    """Whether more probes moved than rounding explains. It reads no more of `new` than needed."""
    old = record.get("probes", {})
    moved = set()
    for name, outcome in new:
        if name in old and not _same(old[name], outcome):
            moved.add(name.partition(",")[0])  # a recording that tips does so with any K
            if len(moved) > MAY_DIFFER:
                return True
    return False


def _same(old: str, new: str) -> bool:
    (labels, confidence), (new_labels, new_confidence) = old.split(), new.split()
    near = abs(float(confidence) - float(new_confidence)) < CONFIDENCE_TOLERANCE
    return near and labels == new_labels


def changed_silently(old: dict[str, Any], new: dict[str, Any]) -> bool:
    """Whether the labels moved while version and arguments stayed, so stored runs are stale."""
    comparable = old.get("only_with_arithmetic") in (None, arithmetic())
    return comparable and old["settings"] == new["settings"] and differs(old, new["probes"].items())


def refresh(names: Sequence[str] = (), path: Path = RECORD) -> None:
    """Record the methods named, or all but the optional. Refuse to cover up a silent change."""
    record = json.loads(path.read_text()) if path.exists() else {}
    for name in names or every_method():
        estimator = Method.named(name).estimator
        new = fingerprint(estimator)
        if name in record and changed_silently(record[name], new):
            sys.exit(f"error: {name} gives other labels; raise its version in configs/method")
        # A method that amplifies rounding can be compared only where rounding is the same.
        if differs(new, outcomes(estimator, scale=1 + 1e-9)):
            new["only_with_arithmetic"] = arithmetic()
        record[name] = new
    kept = {name: record[name] for name in options("method") if name in record}
    with atomic_path(path) as scratch:
        scratch.write_text(json.dumps(kept, indent=1) + "\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("methods", nargs="*", metavar="METHOD")
    with exit_on_bad_input():
        refresh(parser.parse_args().methods)
