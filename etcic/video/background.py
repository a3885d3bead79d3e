"""The empty scene before a fixed camera, and what stands out from it.

Images are (height, width, 3) uint8, and samples are a few dozen of them from all over a video.
"""

from dataclasses import dataclass

import cv2
import numpy as np

# Levels out of 255. Codecs alone reach the first; more than the second is movement, not noise.
_NOISE = (12, 32)
# Of the subject's own contrast. Shadows and reflections are mostly fainter.
_CONTRAST_SHARE = 0.3
# An outline belongs to the image in which it is this many times sharper.
_SHARPER = 2
# Added to levels before they are compared by ratio, so that black has one.
_BLACK = 16
_EXPOSURE_GRID = (24, 24)
_NEARBY = (7, 7)
_SQUARE = np.ones((3, 3), np.uint8)


@dataclass(frozen=True)
class Background:
    """The scene without its subject, and the difference from it at which the subject begins.

    `furnished` is the same scene with the things that it holds only at times.
    """

    image: np.ndarray
    contrast: float
    furnished: np.ndarray | None = None

    def foreground(self, image: np.ndarray) -> np.ndarray:
        """(height, width) float32, from 0 to 1. The rise is gradual, so noise flips no pixel."""
        ramp = np.clip(np.arange(256) / self.contrast - 0.5, 0, 1).astype(np.float32)
        apart = difference(image, self.image)
        if self.furnished is not None:
            apart = cv2.min(apart, difference(image, self.furnished))
        return cv2.LUT(apart, ramp)

    def outline_share(self, samples: np.ndarray) -> float:
        """How much of the edges around the foreground are the samples' and not the background's.

        Near 1 if the scene is truly empty; lower if part of the subject never leaves its place.
        """
        own, behind = np.sum(
            [np.sum(_outlines(each, self.image, self.contrast)[1:], axis=1) for each in samples], 0
        )
        return float(own / max(own + behind, 1))


def fit_background(samples: np.ndarray) -> Background:
    """Find the empty scene, even where the subject stands for most of the time."""
    image = np.sort(samples, axis=0, kind="stable")[len(samples) // 2].copy()
    for _ in range(2):
        contrast = _contrast(samples, image)
        for sample in samples:
            _remove_ghosts(image, sample, contrast)
    contrast = _contrast(samples, image)
    return Background(_mean_where_free(samples, image, contrast), contrast)


def _contrast(samples: np.ndarray, background: np.ndarray) -> float:
    differences = np.stack([difference(sample, background)[::2, ::2] for sample in samples])
    noise = float(np.clip(4 * np.quantile(differences, 0.25), *_NOISE))
    clear = differences[differences > noise]
    subject = float(np.quantile(clear, 0.75)) if len(clear) else 0
    return max(1.5 * noise, _CONTRAST_SHARE * subject)


def _remove_ghosts(background: np.ndarray, sample: np.ndarray, contrast: float) -> None:
    """Where the two differ, the one with the outline holds the subject. Keep the other."""
    patches, own, behind = _outlines(sample, background, contrast)
    if (is_ghost := behind > _SHARPER * own).any():
        ghosts = cv2.dilate(is_ghost.take(patches).view(np.uint8), _SQUARE)
        cv2.copyTo(exposed_like(sample, background), ghosts, background)


def _outlines(
    sample: np.ndarray, background: np.ndarray, contrast: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The patches that differ, numbered, and how far each one's outline shows in either image.

    Mean colours inside and outside are compared. Gradients would take a rough floor for the
    subject, and a smooth animal on it for the floor.
    """
    pixels = (difference(sample, background) > contrast).view(np.uint8)
    differs = cv2.morphologyEx(pixels, cv2.MORPH_CLOSE, _SQUARE, iterations=2)
    count, patches = cv2.connectedComponents(differs)
    rim = np.divmod(np.flatnonzero(differs > cv2.erode(differs, _SQUARE)), differs.shape[1])

    def colours(image: np.ndarray, side: np.ndarray) -> np.ndarray:
        sums, counts = (
            cv2.boxFilter(each, cv2.CV_16U, _NEARBY, normalize=False)[rim]
            for each in (cv2.copyTo(image, side), side)
        )
        return sums / counts[:, None]

    outside = colours(background, 1 - differs)
    own, behind = (
        np.abs(colours(image, differs) - outside).max(axis=1)
        for image in (exposed_like(sample, background), background)
    )
    shared = np.minimum(own, behind)  # the scene's own edges, which say nothing
    own, behind = (np.bincount(patches[rim], steps - shared, count) for steps in (own, behind))
    return patches, own, behind


def _mean_where_free(samples: np.ndarray, background: np.ndarray, contrast: float) -> np.ndarray:
    """Average away the noise and seams that pieces of single samples have."""
    total = background.astype(np.float32)
    count = np.ones(background.shape[:2], np.float32)
    for sample in samples:
        free = cv2.erode((difference(sample, background) <= contrast).view(np.uint8), _SQUARE)
        cv2.accumulate(exposed_like(sample, background), total, free)
        count += free
    return (total / count[..., None]).round().astype(np.uint8)


def difference(image: np.ndarray, background: np.ndarray) -> np.ndarray:
    """(height, width) uint8: how far the strongest colour is from the background's."""
    colours = cv2.absdiff(exposed_like(image, background), background)
    return cv2.blur(_strongest_colour(colours), (3, 3))


def exposed_like(image: np.ndarray, background: np.ndarray) -> np.ndarray:
    """Undo a change of light or of the camera's exposure, as most of the picture shows it."""
    own, wanted = (
        cv2.resize(each, _EXPOSURE_GRID, interpolation=cv2.INTER_NEAREST) + np.float32(_BLACK)
        for each in (image, background)
    )
    ratios = np.sort((wanted / own).reshape(-1, 3), axis=0)
    gains = ratios[len(ratios) // 2]
    if (gains == 1).all():
        return image
    return cv2.transform(image, np.column_stack([np.diag(gains), (gains - 1) * _BLACK]))


def _strongest_colour(image: np.ndarray) -> np.ndarray:
    red, green, blue = cv2.split(image)
    return cv2.max(cv2.max(red, green), blue)
