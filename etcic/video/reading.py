"""A video file as features, or as a few pictures."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from etcic.errors import InputError
from etcic.video import hog
from etcic.video.decoding import Video, open_video
from etcic.video.masks import Frame, with_mask

VIEWS = ("auto", "subject", "frame", "plain")
# Features run from 0 to 1, and codecs move them by up to about half of this.
DITHER = 0.04
# Codecs redraw texture that is fainter than this, in grey levels per sample.
_CODEC_GRADIENT = 8.0


class _Features(NamedTuple):
    values: np.ndarray
    columns: list[str]
    fps: float | None


class VideoFeatures(_Features):
    """What `read_video` gives. It unpacks as `values, columns, fps`.

    Attributes
    ----------
    values : (frames, features) float array
        NaN where the mask hides too much of a cell.
    columns : list of str
        No two views have a name in common.
    fps : float or None
        The mean rate, if it varies.
    times : (frames,) float array or None
        Each frame's seconds since the first. None only if `fps` is.
    notes : list of str
        What was decided on the user's behalf.
    """

    times: np.ndarray | None
    notes: list[str]


def read_video(
    path: str | Path, mask: str | Path | None = None, progress: bool = False, view: str = "auto"
) -> VideoFeatures:
    """Describe every frame of a video file, holding a bounded number of frames at a time.

    Parameters
    ----------
    path : str or Path
    mask : str or Path, optional
        A still image, or a video with as many frames, of the video's size. White marks the pixels
        to use and black the missing ones.
    progress : bool
        Show a progress bar on standard error.
    view : {"auto", "subject", "frame", "plain"}
        "subject" follows what stands out from a fixed background, and describes its silhouette
        and motion, whatever its place, size and direction. "frame" gives HOG features of the whole
        picture. "auto" takes the first where it can work, and else the second. Both hide the
        codec's traces. "plain" is exactly `hog_features` of each frame, traces and all.
    """
    if view not in VIEWS:
        raise InputError(f"{view!r} is no view of a video: choose among {', '.join(VIEWS)}.")
    one_pass = partial(_one_pass, path, mask, progress)
    notes = []
    if view in ("auto", "subject"):
        from etcic.video import following, silhouette  # these load OpenCV

        with one_pass("rgb24") as (video, frames):
            scene = following.survey(frames)
        times, fps = video.clock()
        if scene.obstacle and view == "auto":
            view = "frame"
            notes.append(f"the whole picture is described, as {scene.obstacle}")
        else:
            view = "subject"
            doubt = f", though {scene.obstacle}" if scene.obstacle else ""
            notes.append(f"the subject is followed{doubt}")
    if view == "subject":
        columns = list(silhouette.COLUMNS)
        with one_pass("rgb24") as (_, frames):
            values = _gather(following.follow(frames, fps, scene), columns)
    else:
        columns = [name if view == "plain" else f"frame_{name}" for name in hog.COLUMNS]
        faint = hog.FAINT_GRADIENT if view == "plain" else _CODEC_GRADIENT
        with one_pass("gray") as (video, frames):
            values = _gather(_whole_frames(frames, faint), columns)
        times, fps = video.clock()
    if np.isnan(values).all():
        raise InputError(f"{mask} hides all of {path}: make the pixels to use white.")
    if view != "plain":
        _dither(values)
    features = VideoFeatures(values, columns, fps)
    features.times, features.notes = times, notes
    return features


def view_of(columns: Sequence[str] | int) -> str:
    """The view that gives these columns, or this many where a bare array has no names."""
    if isinstance(columns, int):
        return "plain" if columns == len(hog.COLUMNS) else "subject"
    prefix = str(columns[0]).partition("_")[0]
    return prefix if prefix in ("subject", "frame") else "plain"


@contextmanager
def _one_pass(
    path: str | Path, mask: str | Path | None, progress: bool, pixel_format: str
) -> Iterator[tuple[Video, Iterator[Frame]]]:
    from tqdm import tqdm

    with open_video(path) as video:
        frames = with_mask(video.lazy_images(pixel_format), mask, path)
        name = Path(path).name
        with tqdm(frames, name, video.length, False, unit="frame", disable=not progress) as bar:
            yield video, iter(bar)


def _whole_frames(frames: Iterator[Frame], faint: float) -> Iterator[np.ndarray]:
    pairs = ((frame.image(), frame.observed) for frame in frames)
    for first in pairs:
        batch = [first, *islice(pairs, hog.batch_length(*first[0].shape) - 1)]
        images, masks = zip(*batch, strict=True)
        observed = None if masks[0] is None else np.stack(masks)
        yield from hog.hog_features(np.stack(images), observed, faint)


def _gather(rows: Iterator[np.ndarray], columns: list[str]) -> np.ndarray:
    # One growing block. Small arrays kept among the freed images would stop their reuse.
    return np.fromiter(rows, np.dtype((float, len(columns))))


def _dither(values: np.ndarray) -> None:
    """Add the same faint noise on every reading.

    A codec holds a still picture exactly and renews it at each keyframe. That step is tiny, but
    against perfect stillness it looks like a cut. Smoothing only spreads it; noise hides it.
    """
    generator = np.random.default_rng(0)
    for row in values:
        row += generator.normal(0, DITHER, len(row))
