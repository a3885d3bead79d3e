"""Our estimators and their peers, side by side on the same incomplete recordings."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

import etcic as library
from baselines.change_points import Ruptures
from baselines.hmm import StickyHMM
from data_prep import datasets
from data_prep.corruptions.parts import mar
from etcic.errors import InputError
from etcic.labels import equal_blocks
from etcic.metrics import accuracy
from scripts.bench.measure import Options, Row, duration, timed
from scripts.bench.plain import PlainETCIC
from scripts.bench.workloads import cycles

MISSING = 0.1
SEQUENCES = 4
REPEATS = 2
QUICK_FRAMES = 200
# Frames, features and blocks of the recordings generated when a data set cannot be had.
SIZES = {"keck": (1235, 324, 10), "mad": (1050, 324, 10), "sensors": (31_392, 24, 43)}


class Course(NamedTuple):
    """Recordings to race on, and their true labels."""

    label: str
    recordings: list[np.ndarray]
    truths: list[np.ndarray]


def etcic(options: Options) -> Iterator[Row]:
    """ETCIC against the same algorithm written straight from its equations."""
    for name in ("keck", "mad"):
        peers = {PlainETCIC: 10} | dict.fromkeys(options.rivals)
        yield from race(library.ETCIC, peers, course(name, options))


def plus(options: Options) -> Iterator[Row]:
    """ETCICPlus against kernel change point detection."""
    peers = {Ruptures: 2} | dict.fromkeys(options.rivals)
    yield from race(library.ETCICPlus, peers, course("keck", options))


def sensors(options: Options) -> Iterator[Row]:
    """ETCICPlus against a sticky HMM on a long recording."""
    yield from race(library.ETCICPlus, {StickyHMM: 5}, course("sensors", options))


def sensors_ruptures(options: Options) -> Iterator[Row]:
    """ETCICPlus against kernel change point detection on a long recording."""
    yield from race(library.ETCICPlus, {Ruptures: 50}, course("sensors", options))


def course(name: str, options: Options) -> Course:
    """A data set's first sequences or, without the data, generated ones that are labelled so."""
    count, rng = options.size(SEQUENCES, 1), np.random.default_rng(0)
    try:
        dataset = datasets.load(name)
        sequences = [dataset[i] for i in range(min(count, len(dataset)))]
        label, pairs = name, [(mar(each, rng, MISSING), each.labels) for each in sequences]
    except InputError:
        label, pairs = f"generated data the size of {name}", [cycles(*SIZES[name], MISSING)]
    step = options.size(1, len(pairs[0][1]) // QUICK_FRAMES)
    return Course(label, [X[::step] for X, _ in pairs], [truth[::step] for _, truth in pairs])


def race(ours: type, peers: dict[type, int | None], course: Course) -> Iterator[Row]:
    """One row per peer. `peers` gives how many times faster we must be, if there is a target."""
    our_seconds, our_labels = _enter(ours, course)
    blocks = [equal_blocks(len(truth), len(set(truth))) for truth in course.truths]
    our_score, control = (_agreement(course.truths, labels) for labels in (our_labels, blocks))
    for peer, factor in peers.items():
        seconds, labels = _enter(peer, course)
        speedup = seconds / our_seconds
        yield Row(
            f"{ours.__name__} against {peer.__name__}{'' if factor else ' (rival)'} "
            f"on {course.label}, {MISSING:.0%} missing",
            f"{speedup:.1f}x as fast: {duration(our_seconds)} against {duration(seconds)} per "
            f"sequence; labels agree on {_agreement(labels, our_labels):.1f}%; accuracy "
            f"{our_score:.1f} against {_agreement(course.truths, labels):.1f} "
            f"(equal blocks {control:.1f})",
            f"at least {factor}x" if factor else "",
            speedup >= factor if factor else None,
        )


def _enter(estimator: type, course: Course) -> tuple[float, list[np.ndarray]]:
    """The mean seconds per recording, and the labels. The best of two runs leaves out imports."""
    seconds, labels = [], []
    for X, truth in zip(course.recordings, course.truths, strict=True):
        model = estimator(n_clusters=len(set(truth)), random_state=0)
        taken, found = timed(model.fit_predict, X.copy(), repeats=REPEATS)
        seconds.append(taken)
        labels.append(np.asarray(found))
    return float(np.mean(seconds)), labels


def _agreement(first: list[np.ndarray], second: list[np.ndarray]) -> float:
    return float(np.mean([accuracy(*pair) for pair in zip(first, second, strict=True)]))
