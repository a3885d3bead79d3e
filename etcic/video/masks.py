"""Pairing the frames of a video with the pixels that a mask leaves to use."""

from collections.abc import Callable, Iterator
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

import numpy as np

from etcic.errors import InputError
from etcic.video.decoding import open_video

_MID_GREY = 128


class Frame(NamedTuple):
    """A call that gives the image, and which of its pixels are observed; None if all are."""

    image: Callable[[], np.ndarray]
    observed: np.ndarray | None


def with_mask(
    images: Iterator[Callable[[], np.ndarray]], mask: str | Path | None, path: str | Path
) -> Iterator[Frame]:
    """Pair each image of the video at `path` with its mask. A mask of one frame serves all."""
    if mask is None:
        yield from (Frame(image, None) for image in images)
        return
    still = None
    with open_video(mask) as video:
        for index, (image, shade) in enumerate(zip_longest(images, video.images("gray"))):
            if shade is None and still is not None:
                yield Frame(image, still)
                continue
            if image is None or shade is None:
                raise InputError(
                    f"{mask} has {'more' if image is None else 'fewer'} frames than {path}: "
                    "give a mask for each frame, or one still image."
                )
            if index == 0 and shade.shape != image().shape[:2]:
                sizes = [f"{each.shape[1]} x {each.shape[0]}" for each in (shade, image())]
                raise InputError(f"{mask} is {sizes[0]} but {path} is {sizes[1]}: resize the mask.")
            observed = shade >= _MID_GREY
            still = observed if index == 0 else None
            yield Frame(image, observed)
