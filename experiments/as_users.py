"""Score `etcic.segment` as users run it: on whole recordings, given only their frame rate."""

import argparse
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.metrics import roc_auc_score

if not __package__:  # started by its path, which does not make the folders beside it importable
    sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import etcic
from data_prep.datasets import load
from data_prep.sequence import Sequence
from etcic.labels import equal_blocks, segments
from etcic.metrics import accuracy, all_scores, match_labels
from etcic.recording import Recording
from experiments.command import exit_on_bad_input
from experiments.summary import Summary
from experiments.table_formats import Table, write_tables

Labelled = list[tuple[np.ndarray, np.ndarray]]  # true and found labels of each recording


class Suite(NamedTuple):
    dataset: str
    fps: float | None
    together: bool
    animals: int = 1


SUITES = {
    "TSSB": Suite("tssb", None, False),
    "Phone": Suite("phone", 50, False),
    "Legs": Suite("legs", 58.8, False),
    "Phones": Suite("phone", 50, True),
    "Walkers": Suite("legs", 58.8, True),
    "Mice": Suite("mice", 20, True),
    "Rats": Suite("rats", 30, True, animals=2),
    "Gestures": Suite("gestures", 30, True),
}
LABELS = ["etcic.segment", "The same, on the third set aside", "Equal blocks"]
LESSONS, LESSON_SECONDS, DRAWS = 5, 5, 3
NOTES = [
    "The first three sets are segmented one recording at a time, and the others under one model. "
    "Rats are given `social`. Equal blocks are told the number of states.",
    "Every third recording, from the second, was left out when the weights were fitted to the "
    "first three sets. It is not untouched: its scores helped to choose between forms of the "
    "score. The other five sets were tuned on whole, so there the row only shows how recordings "
    "vary.",
    f"Teaching gives the names of up to {LESSONS} bouts of each action, and at most "
    f"{LESSON_SECONDS} s of each. The other frames are scored by name, over {DRAWS} draws.",
    "The area is that under the ROC curve of confidence, for frames that are right under the best "
    "one-to-one matching or, after teaching, by name.",
    "Command: python experiments/as_users.py",
]


def as_recording(sequence: Sequence, suite: Suite) -> Recording:
    """With the column names that the user's file would have."""
    groups = sequence.groups
    names = [f"channel {i}" for i in range(len(groups))]
    if sequence.kind == "joints":
        animals, axes = groups * suite.animals // (groups.max() + 1), np.bincount(groups)[0]
        names = [f"{animals[i]}:point{group}_{'xyz'[i % axes]}" for i, group in enumerate(groups)]
    return Recording(sequence.values, names, suite.fps)


def figures(fits: list[Labelled]) -> np.ndarray:
    """AMI and covering, averaged over fits."""
    rows = []
    for pairs in filter(None, fits):
        truth, found = map(np.concatenate, zip(*pairs, strict=True))
        parts = np.arange(len(pairs)).repeat([len(each) for each, _ in pairs])
        scores = all_scores(truth, found, parts)
        rows.append([scores["ami"], scores["covering"]])
    return np.mean(rows, axis=0)


def run(suite: Suite) -> tuple[list[np.ndarray], float]:
    """`figures` for all recordings, those set aside and equal blocks; and the area."""
    sequences = list(enumerate(load(suite.dataset)))
    whole, aside, control, hits, confidence = [], [], [], [], []
    for group in [sequences] if suite.together else [[each] for each in sequences]:
        numbers, truths = [i for i, _ in group], [each.labels for _, each in group]
        result = etcic.segment([as_recording(s, suite) for _, s in group], social=suite.animals > 1)
        whole.append(list(zip(truths, result.labels, strict=True)))
        aside.append([pair for i, pair in zip(numbers, whole[-1], strict=True) if i % 3 == 1])
        truth, found = np.concatenate(truths), np.concatenate(result.labels)
        blocks = equal_blocks(len(truth), len(set(truth) - {-1}))
        ends = np.cumsum([*map(len, truths)])[:-1]
        control.append(list(zip(truths, np.split(blocks, ends), strict=True)))
        hits.append(match_labels(truth[truth >= 0], found[truth >= 0]) == truth[truth >= 0])
        confidence.append(result.frames.confidence[truth >= 0])
    area = roc_auc_score(np.concatenate(hits), np.concatenate(confidence))
    return [*map(figures, (whole, aside, control))], float(area)


def lessons(truths: list[np.ndarray], fps: float, seed: int) -> list[np.ndarray]:
    """Names for the middles of a few bouts of each action, which are picked by a random frame."""
    rng, longest = np.random.default_rng(seed), round(LESSON_SECONDS * fps)
    bouts = np.concatenate([np.insert(segments(y), 0, i, axis=1) for i, y in enumerate(truths)])
    known = [np.full(len(y), "", object) for y in truths]
    for action in set(bouts[:, 3]) - {-1}:
        own = bouts[bouts[:, 3] == action]
        odds = (own[:, 2] - own[:, 1]) / (own[:, 2] - own[:, 1]).sum()
        for i, start, end, _ in rng.choice(own, min(LESSONS, len(own)), replace=False, p=odds):
            spare = max(end - start - longest, 0) // 2
            known[i][start + spare : end - spare] = str(action)
    return known


def run_taught(suite: Suite) -> np.ndarray:
    """Accuracy over all recordings, those set aside, and of the controls; and the area."""
    sequences, rows = load(suite.dataset), []
    recordings = [as_recording(each, suite) for each in sequences]
    truths = [each.labels for each in sequences]
    is_aside = (np.arange(len(truths)) % 3 == 1).repeat([*map(len, truths)])
    for seed in range(DRAWS):
        known = lessons(truths, suite.fps or 0, seed)
        result = etcic.segment(recordings, known=known, social=suite.animals > 1)
        is_scored = (np.concatenate(truths) >= 0) & (np.concatenate(known) == "")
        truth = np.concatenate(truths)[is_scored]
        hits = np.concatenate(result.labels)[is_scored] == truth.astype(str)
        shares = (
            hits.mean(),
            hits[is_aside[is_scored]].mean(),
            np.bincount(truth).max() / len(truth),
        )
        blocks = accuracy(truth, equal_blocks(len(truth), len(set(truth))))
        area = roc_auc_score(hits, result.frames.confidence[is_scored])
        rows.append([*(100 * share for share in shares), blocks, area])
    return np.mean(rows, axis=0)


def taught_table() -> Table:
    suites = {name: suite for name, suite in SUITES.items() if suite.together}
    *scores, areas = np.transpose([*map(run_taught, suites.values())])
    labels = [*LABELS[:2], "Always the commonest action", LABELS[2]]
    rows = [(label, [*map(Summary, row)]) for label, row in zip(labels, scores, strict=True)]
    rows.append(("Area", [Summary(area, decimals=2) for area in areas]))
    return Table("Accuracy after teaching, %", [*suites], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=Path("results"))
    stem = parser.parse_args().out / "tables" / "as_users"
    scores, areas = zip(*map(run, SUITES.values()), strict=True)
    tables = [
        Table(title, [*SUITES], [*zip(LABELS, ([*map(Summary, row)] for row in rows), strict=True)])
        for title, rows in zip(["AMI, %", "Covering, %"], np.transpose(scores), strict=True)
    ]
    cells = [Summary(area, decimals=2) for area in areas]
    tables.append(Table("How well confidence ranks frames", [*SUITES], [("Area", cells)]))
    tables.append(taught_table())
    print(write_tables(stem, "Unedited recordings, with no options", tables, NOTES))


if __name__ == "__main__":
    with exit_on_bad_input():
        main()
