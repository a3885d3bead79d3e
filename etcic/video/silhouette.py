"""A square window around the subject, and features of what it holds."""

from typing import NamedTuple

import cv2
import numpy as np

CELLS = 12
COLUMNS = tuple(
    f"subject_{what}_{fold}_row{row}_column{column}"
    for what in ("shape", "motion")
    for fold in ("mean", "asymmetry")
    for row, column in np.ndindex(CELLS, CELLS // 2)
)

# In root mean square distances from the centre. An upright person fills three quarters of it.
_WINDOW_SIDE = 4.6
# Patches count from not at all to fully between these shares of the largest one.
_MINOR_PATCH = (0.1, 0.3)
_CELL_SIDE = 8


class Window(NamedTuple):
    """The centre and side of a square, and the area of the subject in it, in pixels."""

    x: float
    y: float
    side: float
    area: float


def find_window(foreground: np.ndarray) -> Window | None:
    """The window around the larger patches of a (height, width) foreground, if there are any."""
    solid = (foreground > 0.5).view(np.uint8)
    left, top, width, height = cv2.boundingRect(solid)
    if width == 0:
        return None
    solid = solid[top : top + height, left : left + width]
    patches = cv2.connectedComponents(solid)[1]
    areas = np.bincount(patches[solid.view(bool)])
    moments = cv2.moments(np.interp(areas / areas.max(), _MINOR_PATCH, (0, 1)).take(patches))
    area = moments["m00"]
    side = _WINDOW_SIDE * np.sqrt((moments["mu20"] + moments["mu02"]) / area + 1)
    return Window(left + moments["m10"] / area, top + moments["m01"] / area, side, area)


def crop(image: np.ndarray, window: Window) -> np.ndarray:
    """The window's part of a float32 image, at one size; 0 beyond the image's edges."""
    side = CELLS * _CELL_SIDE
    zoom, reach = window.side / side, window.side * (side - 1) / side / 2
    mapping = np.array([[zoom, 0, window.x - reach], [0, zoom, window.y - reach]])
    return cv2.warpAffine(
        image, mapping, (side, side), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    )


def silhouette_features(
    now: np.ndarray, before: np.ndarray, window: Window, hidden: np.ndarray | None = None
) -> np.ndarray:
    """How much of each cell the foreground fills, and how much of it has changed since `before`.

    A cell and its mirror image give their mean and their difference without its sign, so that
    facing left is the same as facing right. Both are NaN if half of either cell is `hidden`.
    """
    shape = crop(now, window)
    images = np.array([shape, np.abs(shape - crop(before, window))])
    if hidden is None:
        cells = _cell_means(images)
    else:
        seen = 1 - crop(hidden.astype(np.float32), window)
        shares = _cell_means(seen[None])
        cells = _cell_means(images * seen) / np.where(shares > 0.5, shares, np.nan)
    left, right = cells[..., : CELLS // 2], cells[..., ::-1][..., : CELLS // 2]
    return np.stack([left + right, np.abs(left - right)], axis=1).ravel() / 2


def _cell_means(images: np.ndarray) -> np.ndarray:
    return np.array(
        [cv2.resize(each, (CELLS, CELLS), interpolation=cv2.INTER_AREA) for each in images]
    )
