"""Small pictures of a video's frames."""

from collections.abc import Iterator

import numpy as np

from etcic.recording import Recording


def is_film(recording: Recording) -> bool:
    """Whether the recording is of a video that can still be opened."""
    return recording.kind == "video" and recording.source is not None and recording.source.is_file()


def stills(recording: Recording, frames: np.ndarray, side: int) -> Iterator[tuple[int, np.ndarray]]:
    """Each distinct one of `frames` in order, with a picture of at most `side` pixels either way.

    A frame that the video skips gets the picture before it.
    """
    from etcic.video.decoding import open_video

    assert recording.source is not None
    frames = np.unique(frames)
    numbers = frames
    if recording.rows is not None:
        numbers = np.searchsorted(recording.rows, frames, side="right") - 1
    done = 0
    with open_video(recording.source) as video:
        for number, convert in enumerate(video.lazy_images("rgb24", side)):
            while done < len(frames) and numbers[done] == number:
                yield int(frames[done]), convert()
                done += 1
            if done == len(frames):
                return
