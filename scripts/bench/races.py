"""Our estimators and their peers, side by side on the same incomplete recordings."""

import sys
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

import etcic as library
from baselines.change_points import Ruptures
from baselines.hmm import StickyHMM
from data_prep import datasets
from data_prep.corruptions.parts import mar
from etcic.labels import equal_blocks
from etcic.metrics import accuracy
from scripts.bench.measure import ROOT, Options, Row, duration, output_of, timed
from scripts.bench.plain import PlainETCIC

PAPER_SETS = ("keck", "weiz", "mad", "ut", "mocap")
MISSING = 0.1
SEQUENCES = 4
REPEATS = 2
QUICK_FRAMES = 200
PHONE_FPS = 50


class Course(NamedTuple):
    """Recordings to race on, and their true labels, which are -1 where there is none."""

    label: str
    recordings: list[np.ndarray]
    truths: list[np.ndarray]


class Entry(NamedTuple):
    """One side of a race: its mean seconds per recording, and its labels."""

    name: str
    seconds: float
    labels: list[np.ndarray]


def etcic(options: Options) -> Iterator[Row]:
    """ETCIC against the same algorithm written straight from its equations."""
    for name in ("keck", "mad"):
        course = _course(name, options)
        ours = _enter(library.ETCIC, course)
        yield _compare(ours, _enter(PlainETCIC, course), course, 10)
        yield from _rivals(ours, course, options)


def plus(options: Options) -> Iterator[Row]:
    """ETCICPlus against kernel change point detection, on each of the paper's sets and on all."""
    ours_in_all = peer_in_all = 0.0
    for name in PAPER_SETS:
        course = _course(name, options)
        ours, peer = _enter(library.ETCICPlus, course), _enter(Ruptures, course)
        ours_in_all, peer_in_all = ours_in_all + ours.seconds, peer_in_all + peer.seconds
        yield _compare(ours, peer, course, 1)
        yield from _rivals(ours, course, options)
    yield Row(
        "ETCICPlus against Ruptures on those five together",
        f"{_speedup(ours_in_all, peer_in_all)} for a sequence of each",
        "at least 2x",
        peer_in_all >= 2 * ours_in_all,
    )


def hmm(options: Options) -> Iterator[Row]:
    """ETCICPlus against a sticky HMM with as many states, on long recordings."""
    for course in (_course("sensors", options), _course("mice", options, count=2)):
        yield _compare(_enter(library.ETCICPlus, course), _enter(StickyHMM, course), course, 5)


def sensors_ruptures(options: Options) -> Iterator[Row]:
    """ETCICPlus against kernel change point detection on a long recording."""
    course = _course("sensors", options)
    yield _compare(_enter(library.ETCICPlus, course), _enter(Ruptures, course), course, 50)


def clap(options: Options) -> Iterator[Row]:
    """`etcic.segment` against CLaP on HAPT's first recording. Neither is told how many states."""
    sequence, frames = datasets.load("phone")[0], slice(options.size(None, 2 * QUICK_FRAMES))
    X, truth = sequence.values[frames], sequence.labels[frames]
    course = Course(f"{sequence.name} of phone (HAPT), {len(X):,} frames", [X], [truth])
    given, found = options.scratch / "given.npy", options.scratch / "found.npy"
    np.save(given, X)
    command = [options.clap_python or sys.executable, ROOT / "scripts/bench/clap.py", given, found]
    peer = Entry("CLaP", float(output_of(command).split()[-1]), [np.load(found)])
    seconds, result = timed(lambda: library.segment(X, fps=PHONE_FPS), repeats=REPEATS)
    yield _compare(Entry("`etcic.segment`", seconds, result.labels), peer, course, 50)


def _course(name: str, options: Options, count: int = SEQUENCES) -> Course:
    """A data set's first sequences, with some of their entries removed."""
    dataset, rng = datasets.load(name), np.random.default_rng(0)
    sequences = [dataset[i] for i in range(min(options.size(count, 1), len(dataset)))]
    step = options.size(1, len(sequences[0].labels) // QUICK_FRAMES)
    return Course(
        f"{name}, {MISSING:.0%} missing",
        [mar(each, rng, MISSING)[::step] for each in sequences],
        [each.labels[::step] for each in sequences],
    )


def _enter(estimator: type, course: Course) -> Entry:
    """The best of two runs leaves out imports."""
    seconds, labels = [], []
    for X, truth in zip(course.recordings, course.truths, strict=True):
        model = estimator(n_clusters=_n_actions(truth), random_state=0)
        taken, found = timed(model.fit_predict, X.copy(), repeats=REPEATS)
        seconds.append(taken)
        labels.append(np.asarray(found))
    return Entry(estimator.__name__, float(np.mean(seconds)), labels)


def _rivals(ours: Entry, course: Course, options: Options) -> Iterator[Row]:
    for rival in options.rivals:
        entry = _enter(rival, course)
        yield _compare(ours, entry._replace(name=f"{entry.name} (rival)"), course)


def _compare(ours: Entry, peer: Entry, course: Course, factor: int | None = None) -> Row:
    """`factor` is how many times as fast we must be, if there is a target."""
    blocks = [equal_blocks(len(truth), _n_actions(truth)) for truth in course.truths]
    our_score, peer_score, control = (
        _agreement(course.truths, labels) for labels in (ours.labels, peer.labels, blocks)
    )
    return Row(
        f"{ours.name} against {peer.name} on {course.label}",
        f"{_speedup(ours.seconds, peer.seconds)} per sequence; labels agree on "
        f"{_agreement(peer.labels, ours.labels):.1f}%; accuracy {our_score:.1f} against "
        f"{peer_score:.1f} (equal blocks {control:.1f})",
        f"at least {factor}x" if factor else "",
        peer.seconds >= factor * ours.seconds if factor else None,
    )


def _speedup(ours: float, peer: float) -> str:
    return f"{peer / ours:.1f}x as fast: {duration(ours)} against {duration(peer)}"


def _n_actions(truth: np.ndarray) -> int:
    return len(set(truth) - {-1})


def _agreement(truths: list[np.ndarray], labels: list[np.ndarray]) -> float:
    pairs = zip(truths, labels, strict=True)
    return float(np.mean([accuracy(truth[truth >= 0], each[truth >= 0]) for truth, each in pairs]))
