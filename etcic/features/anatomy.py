"""Which tracked points are the body, and which way is up.

Points are arrays (frames, points, 2 or 3), with NaN in every coordinate of an unseen point.
"""

from collections import Counter

import numpy as np

from etcic.gaps import interpolate, long_gaps, quantiles
from etcic.points import subject_of

_STILL = 0.03  # a landmark moves less than this share of the body's travel
_TALL = 4  # an animal on all fours is seldom this many times longer than high
_STEADY = 0.7  # a distance that varies by less than this share of itself is a link of the body


def gather(values: np.ndarray, columns: list[list[int]]) -> np.ndarray:
    """The points that `columns` (points, axes) pick from `values` (frames, features).

    A point needs all its coordinates to be turned, and a frame several points to be placed. So
    short gaps are interpolated; the sparser the data, the longer a gap that counts as short.
    """
    flat = values[:, np.ravel(columns)]
    if (missing := np.isnan(flat)).any():
        flat = np.where(long_gaps(missing), np.nan, interpolate(flat))
    points = flat.reshape(len(values), *np.shape(columns))
    points[np.isnan(points).any(axis=2)] = np.nan
    return points


def norms(vectors: np.ndarray) -> np.ndarray:
    """The length along the last axis; several times quicker than `np.linalg.norm` on short ones."""
    return np.sqrt(np.einsum("...i,...i", vectors, vectors))


def sample_frames(values: np.ndarray, count: int = 600) -> np.ndarray:
    """At most `count` evenly spaced frames."""
    return values[:: -(-len(values) // count)]


def distances(points: np.ndarray, tail: float = 0.1) -> tuple[np.ndarray, np.ndarray]:
    """The median and the range of each distance, both (points, points); NaN on the diagonal."""
    by_point, n_points = np.ascontiguousarray(points.swapaxes(0, 1)), points.shape[1]
    low, middle, high = found = np.full((3, n_points, n_points), np.nan)
    for i in range(1, n_points):
        apart = norms(by_point[:i] - by_point[i]).T
        found[:, i, :i] = found[:, :i, i] = quantiles(apart, tail, 0.5, 1 - tail)
    return middle, high - low


def is_body_like(points: np.ndarray) -> bool:
    """Whether most points keep their distance from another, as x, y, z sensor channels do not."""
    usual, spread = distances(points)
    has_link = (spread < _STEADY * usual).any(axis=1)
    return bool(has_link[np.isfinite(usual).any(axis=1)].sum() >= max(len(usual) / 3, 2))


def roams(points: np.ndarray) -> bool:
    """Whether the points cover a floor wider than they are, as sensors that rise together don't."""
    middle = quantiles(points.swapaxes(0, 1), 0.5)[0]
    track = middle[np.isfinite(middle).all(axis=1)]
    if len(track) <= points.shape[2]:
        return False
    width = np.linalg.svd(track - track.mean(axis=0), compute_uv=False)[1] / len(track) ** 0.5
    return bool(width > quantiles(norms(points - middle[:, None]).ravel(), 0.5)[0])


def find_body(recordings: list[np.ndarray], names: list[str]) -> np.ndarray:
    """Which points (a mask) are the body: not unseen, not landmarks, not props."""
    pooled = sample_frames(np.concatenate(recordings))
    is_body = np.isfinite(pooled[..., 0]).any(axis=0)
    subjects = np.array([subject_of(name) for name in names])
    if counts := Counter(filter(None, subjects[is_body])):
        subject, count = counts.most_common(1)[0]
        if count > is_body.sum() / 2:
            is_body &= subjects == subject
    if is_body.sum() > 1:
        is_body[is_body] = ~_landmarks([points[:, is_body] for points in recordings])
    if is_body.sum() > 2:
        is_body[is_body] = ~_props(pooled[:, is_body])
    return is_body


def _travel(recordings: list[np.ndarray], tail: float) -> np.ndarray:
    """How far each point moves within a recording; the scene may shift between them."""
    ranges = [np.diff(quantiles(points, tail, 1 - tail), axis=0)[0] for points in recordings]
    return np.fmax.reduce(np.linalg.norm(ranges, axis=2))


def _landmarks(recordings: list[np.ndarray]) -> np.ndarray:
    """Points that stay put while the others travel together, further than their own size."""
    travel, jitter = _travel(recordings, 0.02), _travel(recordings, 0.1)
    is_still = jitter < _STILL * travel.max()
    if not is_still.any() or is_still.all():
        return np.zeros_like(is_still)
    usual, _ = distances(sample_frames(np.concatenate(recordings)))
    scene, body = (np.nan_to_num(usual[np.ix_(part, part)]).max() for part in (is_still, ~is_still))
    # A person who stands while a ball flies is still beside the ball, but not beside themselves.
    is_scenery = is_still.sum() == 1 or jitter[is_still].max() < _STILL * scene
    return is_still & (is_scenery and np.median(travel[~is_still]) > body)


def _props(points: np.ndarray) -> np.ndarray:
    """Points that come and go by more than the body's size, or lie still far from it."""
    usual, spread = distances(points, 0.05)
    size = 2 * quantiles(usual.reshape(-1), 0.5)[0]
    wander, reach = quantiles(spread, 0.5)[0], quantiles(usual, 0.5)[0]
    jitter = _travel([points], 0.1)
    lies_apart = (reach > 2 * size) & (jitter < _STILL * np.median(jitter))
    is_prop = lies_apart | ((wander > 2 * size) & (wander > 0.7 * reach))
    return is_prop & (is_prop.mean() < 0.5)


def guess_up(recordings: list[np.ndarray], usual: int) -> int:
    """Axis 1 or 2: `usual`, unless the other is clearly the one that the body stands along.

    It is if the points move far less along it for their extent, or if the body is far longer
    along it and stays put; but never if only `usual` has a floor at 0.
    """
    movement, extent, travel, lowest = np.zeros((4, 3))
    for points in recordings:
        low, middle, high = quantiles(points, 0.1, 0.5, 0.9)
        movement += np.nansum(high - low, axis=0)
        extent += np.nansum(abs(middle - quantiles(middle, 0.5)), axis=0)
        travel += np.nan_to_num(np.fmin.reduce(high - low)) * len(middle)
        lowest += np.nan_to_num(abs(np.fmin.reduce(low)))
    other = 3 - usual
    is_steadier = 3 * movement[other] * extent[usual] < movement[usual] * extent[other]
    is_longer = extent[other] > max(_TALL * extent[usual], travel[other])
    is_on_floor = lowest[other] > max(20 * lowest[usual], extent[other])
    return other if (is_steadier or is_longer) and not is_on_floor else usual


def counts_downwards(heights: np.ndarray) -> bool:
    """Whether `heights` (frames, points) look like an image's rows, as some depth cameras give.

    Then no point is near 0, where a floor would be, and the limbs hang towards larger values.
    """
    low, middle, high = quantiles(heights[:, np.isfinite(heights).any(axis=0)], 0.1, 0.5, 0.9)
    is_limb = high - low > np.mean(high - low)
    has_floor = middle.min() < np.ptp(middle) / 4
    return bool(is_limb.any() and not has_floor and middle[is_limb].min() > middle[~is_limb].mean())
