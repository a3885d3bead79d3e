"""The rest of what users call, at its usual size and at ten times that. No targets."""

from collections import defaultdict
from collections.abc import Callable, Iterator

import numpy as np
from hydra.utils import instantiate
from omegaconf import OmegaConf

import etcic
from data_prep.sequence import Sequence
from experiments import catalogue
from scripts.bench.measure import Options, Row, growth, timed
from scripts.bench.workloads import N_STATES, cycles

FRAMES, FEATURES, BLOCKS = 1200, 324, 10
SHORT_FRAMES, SHORT_FEATURES = 200, 60
MISSING = 0.1
REPEATS = 2


def model(options: Options) -> Iterator[Row]:
    """The methods of ETCICPlus."""
    frames, count = options.size((FRAMES, 20), (120, 2))
    seconds = defaultdict(list)
    for factor in (1, 10):
        X, _ = cycles(factor * frames, FEATURES, factor * BLOCKS, MISSING)
        fitted = etcic.ETCICPlus(n_clusters=N_STATES)
        calls: dict[str, Callable[..., object]] = {
            "fit": fitted.fit,
            "fit, choosing the number of states": etcic.ETCICPlus(n_clusters=None).fit,
            "predict": fitted.predict,
            "predict_proba": fitted.predict_proba,
            "impute": fitted.impute,
        }
        for name, call in calls.items():
            work = f"ETCICPlus.{name}: {frames:,} frames x {FEATURES}, then 10x the frames"
            seconds[work].append(timed(call, X, repeats=REPEATS)[0])
        short = [
            cycles(SHORT_FRAMES, SHORT_FEATURES, 2, MISSING, seed)[0]
            for seed in range(factor * count)
        ]
        work = f"ETCICPlus.fit: {count} recordings of {SHORT_FRAMES} frames, then 10x as many"
        seconds[work].append(timed(fitted.fit, short, repeats=REPEATS)[0])
    for work, pair in seconds.items():
        yield growth(work, *pair)


def wide(options: Options) -> Iterator[Row]:
    """Both estimators, up to 5,000 features."""
    frames, features = options.size((FRAMES, 500), (120, 20))
    recordings = [cycles(frames, factor * features, BLOCKS, MISSING)[0] for factor in (1, 10)]
    for name in ("ETCIC", "ETCICPlus"):
        fit = getattr(etcic, name)(n_clusters=N_STATES).fit
        yield growth(
            f"{name}.fit: {frames:,} frames x {features}, then x {10 * features:,}",
            timed(fit, recordings[0], repeats=REPEATS)[0],
            timed(fit, recordings[1])[0],
        )


def corruptions(options: Options) -> Iterator[Row]:
    """Each choice of `missing` on features, and the two that act on pixels on video."""
    frames, rng = options.size(FRAMES, 20), np.random.default_rng(0)
    sizes = {
        f"{frames:,} frames x {FEATURES}": [_sequence(n, None) for n in (frames, 10 * frames)],
        f"{frames // 2:,} frames of 120 x 120 pixels": [
            _sequence(n, rng.integers(256, size=(n, 120, 120), dtype=np.uint8))
            for n in (frames // 2, 5 * frames)
        ],
    }
    for name in catalogue.options("missing"):
        config = OmegaConf.merge(catalogue.read_config("missing", name), {"rate": 0.3, "joints": 3})
        corrupt = instantiate(config.corruption)
        for size, sequences in sizes.items():
            if sequences[0].pixels is None or name in ("mar", "mnar"):
                seconds = [timed(corrupt, each, rng, repeats=REPEATS)[0] for each in sequences]
                yield growth(f"missing={name}: {size}, then 10x the frames", *seconds)


def _sequence(n_frames: int, pixels: np.ndarray | None) -> Sequence:
    values, labels = cycles(n_frames, FEATURES, BLOCKS, missing=0)
    groups = np.arange(FEATURES) // 9
    if pixels is None:
        return Sequence("generated", values, labels, groups, "joints")
    return Sequence("generated", values, labels, groups, "cells", pixels=pixels)
