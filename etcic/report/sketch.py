"""Text and traces on a Pillow image, which is far quicker than a Matplotlib figure."""

from functools import cache, lru_cache
from importlib.metadata import distribution

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from etcic.report.display import bin_starts

INK, SOFT = "#1c2126", "#59636d"


@cache
def _font(size: int) -> ImageFont.FreeTypeFont:
    # Pillow's own font has too few letters for users' names, and Matplotlib is slow to import.
    path = distribution("matplotlib").locate_file("matplotlib/mpl-data/fonts/ttf/DejaVuSans.ttf")
    return ImageFont.truetype(str(path), size, layout_engine=ImageFont.Layout.BASIC)


@lru_cache(1000)
def text_width(text: str, size: int = 12) -> float:
    """In pixels."""
    return _font(size).getlength(text)


@lru_cache(1000)
def _stencil(text: str, size: int) -> Image.Image:
    stencil = Image.new("L", (int(text_width(text, size)) + 2, 2 * size))
    ImageDraw.Draw(stencil).text((0, size), text, 255, _font(size), "lm")
    return stencil


def write(
    image: Image.Image,
    place: tuple[float, float],
    text: str,
    align: float = 0,
    colour: str = INK,
    size: int = 12,
) -> None:
    """One line, centred on the height of `place`. `align` is 0 for left and 1 for right."""
    stencil = _stencil(text, size)
    image.paste(colour, (round(place[0] - align * stencil.width), round(place[1]) - size), stencil)


def draw_trace(image: Image.Image, left: int, width: int, heights: np.ndarray) -> None:
    """A line through evenly spaced `heights`, or through their range in each column of pixels."""
    pen = ImageDraw.Draw(image)
    xs = left + (np.arange(len(heights)) + 0.5) * width / len(heights)
    if len(heights) > 2 * width:
        starts = bin_starts(len(heights), width)
        ends = np.c_[np.fmin.reduceat(heights, starts), np.fmax.reduceat(heights, starts)]
        xs, heights = np.repeat(left + np.arange(width), 2), ends.ravel()
    changes = np.flatnonzero(np.diff(np.isfinite(heights), prepend=False, append=False))
    points = np.c_[xs, heights]
    for start, end in changes.reshape(-1, 2).tolist():
        (pen.line if end - start > 1 else pen.point)(points[start:end].ravel().tolist(), INK)
