"""Agreement between true and found labels, in percent. Numbering matters only where stated."""

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import (
    adjusted_mutual_info_score,
    adjusted_rand_score,
    normalized_mutual_info_score,
)
from sklearn.metrics.cluster import contingency_matrix

from etcic.labels import boundaries, segments

BOUNDARY_TOLERANCE = 0.01  # of the recording's length
OVERLAPS = (10, 25, 50)  # percent, for the segmental F1


def accuracy(truth: np.ndarray, found: np.ndarray) -> float:
    """The share of frames right under the best one-to-one matching of labels."""
    counts = contingency_matrix(truth, found)
    return float(100 * counts[linear_sum_assignment(-counts)].sum() / len(truth))


def match_labels(truth: np.ndarray, found: np.ndarray) -> np.ndarray:
    """Rename `found` after the integer labels of `truth`; spare clusters get new numbers."""
    true_names = np.unique(truth)
    found_names, found_index = np.unique(found, return_inverse=True)
    rows, columns = linear_sum_assignment(-contingency_matrix(truth, found))
    names = np.full(len(found_names), true_names.max() + 1, dtype=np.int64)
    spare = np.setdiff1d(np.arange(len(names)), columns)
    names[spare] += np.arange(len(spare))
    names[columns] = true_names[rows]
    return names[found_index]


def boundary_f1(truth: np.ndarray, found: np.ndarray) -> float:
    """F1 of boundaries: a true one is hit by a found one, used once, within 1% of the length."""
    wanted, offered = boundaries(truth), boundaries(found)
    if len(wanted) + len(offered) == 0:
        return 100.0
    reach = BOUNDARY_TOLERANCE * len(truth)
    hits = unused = 0
    # Taking the earliest usable boundary is optimal, as all windows have one width.
    for frame in wanted:
        unused = max(unused, int(np.searchsorted(offered, frame - reach)))
        if unused < len(offered) and offered[unused] <= frame + reach:
            hits += 1
            unused += 1
    return 200 * hits / (len(wanted) + len(offered))


def scores(truth: np.ndarray, found: np.ndarray) -> dict[str, float]:
    """Accuracy, NMI (over the mean of the two entropies), ARI and boundary F1."""
    return {
        "accuracy": accuracy(truth, found),
        "nmi": 100 * float(normalized_mutual_info_score(truth, found)),
        "ari": 100 * float(adjusted_rand_score(truth, found)),
        "boundary_f1": boundary_f1(truth, found),
    }


def covering(truth: np.ndarray, found: np.ndarray) -> float:
    """Each true segment's best overlap over union with a found one, weighted by its length."""
    wanted = segments(truth)
    true_index, _, overlap = _overlaps(wanted, segments(found))
    best = np.zeros(len(wanted))
    np.maximum.at(best, true_index, overlap)
    return float(100 * best @ (wanted[:, 1] - wanted[:, 0]) / len(truth))


def edit_score(truth: np.ndarray, matched: np.ndarray) -> float:
    """One less the Levenshtein distance between the two orders of segments, over the longer one.

    Here numbering matters: `matched` comes from `match_labels`.
    """
    short, long = sorted((segments(truth)[:, 2], segments(matched)[:, 2]), key=len)
    costs = places = np.arange(len(long) + 1)
    for label in short:
        costs = np.r_[costs[0] + 1, np.minimum(costs[1:] + 1, costs[:-1] + (long != label))]
        costs = np.minimum.accumulate(costs - places) + places  # any run of insertions
    return float(100 * (1 - costs[-1] / len(long)))


def segment_hits(truth: np.ndarray, matched: np.ndarray, least_overlap: float) -> int:
    """How many true segments are the best overlap, and a large enough one, of a found segment.

    The two must have one label, so `matched` comes from `match_labels`.
    """
    wanted, offered = segments(truth), segments(matched)
    true_index, found_index, overlap = _overlaps(wanted, offered)
    alike = wanted[true_index, 2] == offered[found_index, 2]
    pairs = np.flatnonzero(alike & (overlap >= least_overlap))
    pairs = pairs[np.argsort(-overlap[pairs], kind="stable")]
    best = pairs[np.unique(found_index[pairs], return_index=True)[1]]
    return len(np.unique(true_index[best]))


def _overlaps(wanted: np.ndarray, offered: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The indices of each two segments that share frames, and their overlap over union."""
    edges = np.union1d(wanted[:, :2], offered[:, :2])
    first, second = (np.searchsorted(x[:, 1], edges[:-1], side="right") for x in (wanted, offered))
    ends = np.maximum(wanted[first, 1], offered[second, 1])
    return first, second, np.diff(edges) / (ends - np.minimum(wanted[first, 0], offered[second, 0]))


def all_scores(
    truth: np.ndarray, found: np.ndarray, parts: np.ndarray | None = None
) -> dict[str, float]:
    """`scores` with AMI, covering, edit score and F1@10, 25 and 50, on the labelled frames.

    Frames whose `truth` is negative are cut out first. `parts` gives each frame's recording,
    where there are several: one matching serves them all, and no segment spans two.
    """
    scored = truth >= 0
    cuts = boundaries(parts[scored]) if parts is not None else np.empty(0, int)
    truth, matched = truth[scored], match_labels(truth[scored], found[scored])
    pairs = list(zip(np.split(truth, cuts), np.split(matched, cuts), strict=True))
    n_segments = sum(len(segments(labels)) for pair in pairs for labels in pair)
    result = scores(truth, matched) | {
        "boundary_f1": float(np.mean([boundary_f1(*pair) for pair in pairs])),
        "ami": 100 * float(adjusted_mutual_info_score(truth, matched)),
        "covering": sum(covering(*pair) * len(pair[0]) for pair in pairs) / len(truth),
        "edit": float(np.mean([edit_score(*pair) for pair in pairs])),
    }
    for percent in OVERLAPS:
        hits = sum(segment_hits(*pair, percent / 100) for pair in pairs)
        result[f"f1_{percent}"] = 200 * hits / n_segments
    return result
