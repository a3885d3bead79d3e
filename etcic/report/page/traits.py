"""The measures that set each state apart, in words."""

import re
from dataclasses import dataclass

import numpy as np

from etcic.features.anatomy import sample_frames
from etcic.report.display import shorten
from etcic.result import Result

_FRAMES = 100  # of each state in each recording
_NOTABLE = 0.6  # standard deviations
_TRAITS = 3
_OBSCURE = re.compile(r"(?: axis \d| up| down|^turning)(?:#\d+)?$")  # in the body's own axes


@dataclass
class Levels:
    """The sums (states, features) of 1, of each feature and of its square, over a recording."""

    names: list[str]
    counts: np.ndarray
    sums: np.ndarray
    squares: np.ndarray


def levels_of(result: Result, n_states: int) -> Levels:
    """Estimated from a sample of each state's frames."""
    # A picture's cells and a joint's channels say less to a reader than the examples do.
    names = [] if result.recording.kind in ("video", "skeleton") else result.feature_names
    totals = np.zeros((3, n_states, len(names)))
    for state in np.flatnonzero(np.bincount(result.labels)):
        frames = np.flatnonzero(result.labels == state)
        sample = result.features[sample_frames(frames, _FRAMES), : len(names)].astype(float)
        is_seen = abs(sample) < 1e100  # neither a gap, nor too large to square
        sample[~is_seen] = 0
        totals[:, state] = is_seen.sum(axis=0), sample.sum(axis=0), (sample**2).sum(axis=0)
        totals[:, state] *= len(frames) / len(sample)
    return Levels(names, *totals)


def traits_of(levels: list[Levels]) -> list[list[tuple[str, float]]]:
    """For each state, a few features with their distance from the overall mean, in deviations."""
    names = levels[0].names
    counts, sums, squares = np.sum([[each.counts, each.sums, each.squares] for each in levels], 0)
    with np.errstate(all="ignore"):
        mean, square = (each.sum(axis=0) / counts.sum(axis=0) for each in (sums, squares))
        spread = np.sqrt(square - mean**2)
        shifts = (sums / counts - mean) / np.where(spread > 1e-6 * abs(mean), spread, np.inf)
    shifts = np.nan_to_num(shifts) * [not _OBSCURE.search(name) for name in names]
    return [_strongest(names, own) for own in shifts]


def _strongest(names: list[str], shifts: np.ndarray) -> list[tuple[str, float]]:
    """No two of one kind, or every trait of a running mouse would be some point's speed."""
    traits: dict[str, tuple[str, float]] = {}
    for i in np.argsort(-abs(shifts), kind="stable"):
        if abs(shifts[i]) < _NOTABLE or len(traits) == _TRAITS:
            break
        kind = "distance" if " to " in names[i] else names[i].rpartition(" ")[2]
        traits.setdefault(kind, (shorten(names[i], 48), round(float(shifts[i]), 1)))
    return list(traits.values())
