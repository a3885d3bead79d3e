"""A point's gap, predicted in the moving axes of the points that keep their distance from it."""

from dataclasses import replace

import numpy as np

from etcic.filling.gap import LEAST_KNOWN, Gap
from etcic.filling.regression import choose_predictors, guess_columns, regress

_NEIGHBOURS = 12  # that predict
_ANCHORS = 6  # of them, that carry the axes
_CALMER = 0.7  # the moving axes are used if the point travels less than this share as far in them
_FAR = 0.01  # how much a neighbour's distance counts against it, beside that distance's spread


def guess_point(
    gap: Gap, filled: np.ndarray, missing: np.ndarray, own: np.ndarray, others: np.ndarray
) -> np.ndarray:
    """Coordinates (gap's frames, axes) for the columns `own`, from `others` (points, axes)."""
    track = filled[gap.known[:, None], own]
    is_seen = ~missing[gap.known[:, None], others[:, 0]]
    trust = 1 - missing[gap.probes[:, None], others[:, 0]].mean(axis=0)
    slack = _slack(filled[gap.known][:, others] - track[:, None], is_seen)
    merits = (trust**4 + 1e-6) / slack**2
    near = np.argsort(-merits)[:_NEIGHBOURS]
    weights = merits[near[:_ANCHORS]] / merits[near[:_ANCHORS]].sum()

    # Where the anchors are themselves filled in, the axes are too unsure to learn from.
    is_sure = gap.is_edge | (is_seen[:, near[:_ANCHORS]] @ weights > 0.8)
    if is_sure.sum() >= LEAST_KNOWN:
        gap, track = replace(gap, known=gap.known[is_sure]), track[is_sure]
    points = filled[gap.frames[:, None, None], others[near]]
    known, inside = slice(len(track)), slice(len(track), None)
    origins, axes = _moving_axes(points[:, :_ANCHORS], weights, (len(track) + len(points)) // 2)
    target = ((track[:, None] - origins[known]) @ axes[known])[:, 0]
    if _travel(target) >= _CALMER * _travel(track):  # a landmark, or jittery anchors
        return guess_columns(gap, filled, missing, own)
    local = ((points - origins) @ axes).reshape(len(points), -1)
    best, factors = choose_predictors(local[known], target, trust[near].repeat(len(own)))
    guess = regress(gap, target, local[:, best] * factors)
    return (origins[inside] + guess[:, None] @ axes[inside].mT)[:, 0]


def _travel(track: np.ndarray) -> float:
    return float(np.linalg.norm(np.diff(track, axis=0), axis=1).sum())


def _slack(offsets: np.ndarray, is_seen: np.ndarray) -> np.ndarray:
    """How loosely each point is tied to the one that `offsets` (frames, points, axes) are from."""
    lengths = np.sqrt(np.einsum("fpa,fpa->fp", offsets, offsets))
    shares = (is_seen + 1e-6) / (is_seen + 1e-6).sum(axis=0)
    usual = (shares * lengths).sum(axis=0)
    return np.sqrt((shares * (lengths - usual) ** 2).sum(axis=0)) + _FAR * usual + 1e-100


def _moving_axes(
    anchors: np.ndarray, weights: np.ndarray, reference: int
) -> tuple[np.ndarray, np.ndarray]:
    """Origins and rotations that best bring each frame's `anchors` onto those of `reference`."""
    origins = (weights @ anchors)[:, None]
    centred = anchors - origins
    moments = centred.mT @ (weights[:, None] * centred[reference])
    # Anchors in a line leave the roll about it open; this settles it as the least turn.
    moments += 1e-3 * np.trace(moments[reference]) * np.eye(anchors.shape[2])
    left, _, right = np.linalg.svd(moments)
    left[:, :, -1] *= np.linalg.det(left @ right)[:, None]
    return origins, left @ right
