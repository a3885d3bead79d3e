"""States in data with no patterns of movement, where Gaussians would gain from slow noise alone."""

import numpy as np
from scipy.spatial.distance import pdist

from etcic.labels import renumbered, segments
from etcic.plus.gaussians import Track, gain, state_moments
from etcic.plus.summaries import group_means, row_squares


def level_share(track: Track, labels: np.ndarray) -> float:
    """The share of the variance that lies between the states' means."""
    within, total = (row_squares(_noise(track, each)).sum() for each in (labels, 0 * labels))
    return float((total - within) / (total + 1e-30))


def are_plateaus(track: Track, labels: np.ndarray, span: float) -> bool:
    """Whether the states are levels far apart, with one noise around them that does not last."""
    if level_share(track, labels) <= 1 / 2:
        return False
    noise = _noise(track, labels)
    for series in (noise, abs(noise) - group_means(abs(noise), labels)[labels]):
        signs = np.sign(series) * (abs(series) > 0.05)  # a flat level has no noise to judge
        signs -= signs.mean(axis=0)
        lags = np.geomspace(span, 3 * span, 8).astype(int)
        if any(abs(np.sum(signs[lag:] * signs[:-lag])) > 0.2 * signs.size for lag in lags):
            return False
    return move_alike(track, labels)


def _noise(track: Track, labels: np.ndarray) -> np.ndarray:
    return (track.points - group_means(track.points, labels)[labels])[:, 1:]


def move_alike(track: Track, labels: np.ndarray) -> bool:
    """Whether the states' steps from frame to frame differ no more than chance has them."""
    steps = np.diff(track.points[:, 1:], axis=0, prepend=track.points[:1, 1:])
    weights = track.weights * np.where(steps.any(axis=1), 1, 1e-6)  # a flat stretch has no motion
    # Velocities carry a change of state into the steps around it.
    weights[(segments(labels)[:, :1] + np.arange(-4, 5)).clip(0, len(weights) - 1)] *= 1e-6
    variances = np.linalg.eigvalsh((steps.T * weights) @ steps / weights.sum())
    ridge = 0.05 * variances.sum() / max(len(variances), 1) + 1e-9
    free = variances / (variances + ridge)  # a direction thinner than the ridge is not fitted
    chance = (free.sum() ** 2 + free @ free) / 4 + free.sum() / 2
    found = gain(state_moments(Track.of(steps, weights, weights), labels), ridge)
    # Noise steps back and forth, so its steps are fewer independent witnesses than they seem.
    weighted = steps * weights[:, None]
    echo = max(-np.vdot(weighted[1:], steps[:-1]) / (np.vdot(weighted, steps) + 1e-30), 0)
    return bool(found < 2 * (1 + echo) * chance * labels.max())


def regrouped(
    tracks: list[Track], edges: np.ndarray, shortest: float, least_contrast: float
) -> np.ndarray:
    """Label the segments between `edges`; one that is too short to judge joins the next.

    In some view, two states must differ far more than the halves of a segment do.
    """
    is_kept = (np.diff(edges) >= shortest)[:-1] & (edges[1:-1] <= edges[-1] - shortest)
    starts, ends = np.r_[0, edges[1:-1][is_kept]], np.r_[edges[1:-1][is_kept], edges[-1]]
    counts, cuts = (ends - starts).astype(float), np.sort(np.r_[starts[1:], (starts + ends) // 2])
    views = []
    for track in tracks:
        pairs = zip(np.split(track.points, cuts), np.split(track.weights, cuts), strict=True)
        # What was filled into a gap says nothing of the level.
        halves = np.array([np.median(x[seen >= seen.max() / 2], axis=0) for x, seen in pairs])
        # Ward's distance, which is the same for any two stretches of one noise.
        noise = np.quantile(counts / 4 * row_squares(halves[::2] - halves[1::2]), 2 / 3)
        # A few halves may agree by luck, but not better than the jitter of single frames allows.
        noise = max(
            noise, np.quantile(row_squares(np.diff(track.points, axis=0, prepend=0)), 2 / 3), 1e-9
        )
        views.append((halves[::2] + halves[1::2]) / 2 / np.sqrt(noise))
    groups = np.arange(len(starts))
    while groups.max() > 0:
        members = np.eye(groups.max() + 1)[groups].T * counts
        sizes = members.sum(axis=1)
        apart = np.max([pdist(members @ x / sizes[:, None], "sqeuclidean") for x in views], axis=0)
        kept, gone = np.triu_indices(len(sizes), 1)
        contrasts = apart / (1 / sizes[kept] + 1 / sizes[gone])
        if contrasts[pair := contrasts.argmin()] > least_contrast:
            break
        groups = renumbered(np.where(groups == gone[pair], kept[pair], groups))
    return groups.repeat(ends - starts)
