"""Things that are in the scene for part of a video only, such as a chair that was moved.

They stand out from the background as the subject does, but stay put while it moves elsewhere.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from etcic.video.background import Background, difference, exposed_like

_LASTING = 6  # samples that must show a patch unchanged
_WITNESSES = 4  # of those, that must show something else moving
_MOST_PATCHES = 5  # of a sample; the largest
_LEAST_AREA = 16  # pixels
_MOST_CHANGED = 0.1  # share of a patch's pixels


class _Patch(NamedTuple):
    sample: int
    pixels: np.ndarray  # (area, 2) rows and columns
    size: float  # the diagonal of its box

    def is_far_from(self, other: "_Patch") -> bool:
        """Whether the two cannot be parts of one body."""
        apart = np.linalg.norm(self.pixels.mean(axis=0) - other.pixels.mean(axis=0))
        return bool(apart > max(self.size, other.size))


def with_props(background: Background, samples: np.ndarray) -> Background:
    """The background, with a second image that holds the props of the `samples`, if any."""
    patches = [*_patches(background, samples)]
    if len({each.sample for each in patches}) == len(patches):
        return background  # never two things at once
    lit = np.stack([exposed_like(sample, background.image) for sample in samples])
    showings = [_showing(each, lit, background.contrast) for each in patches]
    moving = [each for each, seen in zip(patches, showings, strict=True) if seen.sum() < _LASTING]
    # A hand that waves beside a still body is too small to be the subject.
    least = np.quantile([len(each.pixels) for each in moving] or [0], 0.75) / 2
    moving = [each for each in moving if len(each.pixels) > least]
    furnished, is_prop = background.image.copy(), np.zeros(samples.shape[1:3], np.uint8)
    for patch, seen in zip(patches, showings, strict=True):
        if seen.sum() < _LASTING or is_prop[*patch.pixels.T].mean() > 1 - _MOST_CHANGED:
            continue
        witnesses = {
            each.sample for each in moving if seen[each.sample] and each.is_far_from(patch)
        }
        if len(witnesses) >= _WITNESSES:
            own = np.zeros_like(is_prop)
            own[*patch.pixels.T] = is_prop[*patch.pixels.T] = 1
            around = cv2.dilate(own, np.ones((5, 5), np.uint8)).view(bool)
            furnished[around] = np.median(lit[seen][:, around], axis=0)
    return replace(background, furnished=furnished) if is_prop.any() else background


def _patches(background: Background, samples: np.ndarray) -> Iterator[_Patch]:
    for number, sample in enumerate(samples):
        differs = difference(sample, background.image) > background.contrast
        _, patches, boxes, _ = cv2.connectedComponentsWithStats(differs.view(np.uint8))
        for k in 1 + np.argsort(-boxes[1:, cv2.CC_STAT_AREA])[:_MOST_PATCHES]:
            *_, width, height, area = boxes[k]
            if area >= _LEAST_AREA:
                yield _Patch(number, np.argwhere(patches == k), np.hypot(width, height))


def _showing(patch: _Patch, samples: np.ndarray, contrast: float) -> np.ndarray:
    """Which samples show the patch as its own does."""
    rows, columns = patch.pixels[:: 1 + len(patch.pixels) // 256].T
    colours = samples[:, rows, columns].astype(np.int16)
    is_changed = abs(colours - colours[patch.sample]).max(axis=2) > contrast
    return is_changed.mean(axis=1) < _MOST_CHANGED
