"""Following the subject of a video: one pass to learn the scene, and one to describe it."""

import heapq
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from etcic.video.background import Background, fit_background
from etcic.video.masks import Frame
from etcic.video.props import with_props
from etcic.video.silhouette import Window, find_window, silhouette_features

_WORKING_PIXELS = 320 * 240
_SAMPLES = 64
# The subject fades in between these shares of its usual area. Less is an empty scene.
_PRESENCE = (0.05, 0.15)
# Motion is the change over about this long, so that it is alike at any frame rate.
_MOTION_SECONDS = 1 / 15
_LONGEST_LAG = 64  # frames
# Following is given up if the window is larger than the picture in this share of the frames.
_MOST_OVERSIZED = 0.2
_LEAST_OUTLINE_SHARE = 0.85


@dataclass(frozen=True)
class Scene:
    """What the first pass learns. `obstacle` says why following would not work, if so."""

    background: Background
    usual_area: float
    obstacle: str | None


def survey(frames: Iterable[Frame]) -> Scene:
    """Learn the scene from frames spread over the whole video."""
    samples = _sample(frames)
    background = with_props(fit_background(samples), samples)
    windows = [window for each in samples if (window := find_window(background.foreground(each)))]
    if not windows:
        return Scene(background, 1, "nothing stands out from the background")
    obstacle = None
    if np.mean([window.side > max(samples.shape[1:3]) for window in windows]) > _MOST_OVERSIZED:
        obstacle = "the camera moves, or the action fills the picture"
    elif background.outline_share(samples) < _LEAST_OUTLINE_SHARE:
        obstacle = "the camera moves, or the subject never leaves its place"
    usual_area = float(np.quantile([window.area for window in windows], 0.75))
    return Scene(background, usual_area, obstacle)


def follow(frames: Iterable[Frame], fps: float | None, scene: Scene) -> Iterator[np.ndarray]:
    """The features of the subject in each frame; zeros where the scene is empty."""
    height, width = scene.background.image.shape[:2]
    window = Window(width / 2, height / 2, min(height, width), 0)
    lag = int(np.clip(round(_MOTION_SECONDS * (fps or 0)), 1, _LONGEST_LAG))
    recent: deque[tuple[np.ndarray, np.ndarray | None]] = deque(maxlen=lag + 1)
    for frame in frames:
        image, hidden = _working_copy(frame)
        if hidden is not None:
            image = np.where(hidden[..., None], scene.background.image, image)
        foreground = scene.background.foreground(image)
        recent.append((foreground, hidden))
        before, hidden_before = recent[0]
        found = find_window(foreground)
        presence = np.interp(found.area / scene.usual_area, _PRESENCE, (0, 1)) if found else 0
        # The window stays where it lost the subject: if the mask hides that place, it is a gap.
        window = found if found and presence else window
        if hidden is not None:
            hidden = hidden | hidden_before
        yield presence * silhouette_features(foreground, before, window, hidden)


def _sample(frames: Iterable[Frame]) -> np.ndarray:
    """Working copies of a fixed number of frames, with what is hidden filled from the others."""
    kept: list[tuple[float, np.ndarray, np.ndarray | None]] = []
    for index, frame in enumerate(frames):
        # Steps of the golden ratio spread evenly over any length, and keep time with no movement.
        rank = index * (np.sqrt(5) - 1) / 2 % 1
        if len(kept) < _SAMPLES:
            heapq.heappush(kept, (rank, *_working_copy(frame)))
        elif rank > kept[0][0]:
            heapq.heapreplace(kept, (rank, *_working_copy(frame)))
    _, images, masks = zip(*kept, strict=True)
    samples = np.stack(images)
    if masks[0] is None:
        return samples
    hidden = np.stack(masks)[..., None]
    seen_first = np.sort(np.where(hidden, 255, samples), axis=0)
    medians = np.take_along_axis(seen_first, np.sum(~hidden, axis=0, keepdims=True) // 2, axis=0)
    return np.where(hidden, medians, samples)


def _working_copy(frame: Frame) -> tuple[np.ndarray, np.ndarray | None]:
    """A small image, and its hidden pixels. Scattered ones are filled from their neighbours."""
    image = frame.image()
    if frame.observed is None:
        return _shrink(image), None
    weights = _shrink(frame.observed.astype(np.float32))
    sums = _shrink((image * frame.observed[..., None]).astype(np.float32))
    lost = weights == 0
    cv2.copyTo(cv2.blur(sums, (3, 3)), lost.view(np.uint8), sums)
    cv2.copyTo(cv2.blur(weights, (3, 3)), lost.view(np.uint8), weights)
    means = sums / np.maximum(weights, 1e-6)[..., None]
    return means.round().clip(0, 255).astype(np.uint8), weights < 1e-6


def _shrink(image: np.ndarray) -> np.ndarray:
    height, width = image.shape[:2]
    # Whole factors are several times faster than others.
    factor = int(np.ceil(np.sqrt(height * width / _WORKING_PIXELS)))
    size = (max(width // factor, 1), max(height // factor, 1))
    whole = image[: size[1] * factor, : size[0] * factor]
    return cv2.resize(whole, size, interpolation=cv2.INTER_AREA)
