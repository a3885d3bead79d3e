"""Excerpts that the page can play: of a figure, of a video, or of traces."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from io import BytesIO
from math import ceil
from typing import Any

import numpy as np
from PIL import Image

from etcic.recording import Recording
from etcic.report.camera import Camera
from etcic.report.page.packing import pack, quantise
from etcic.report.stills import stills

Reel = dict[str, Any]

_MOST_SPANS = 400
_SIDE = 256  # pixels
_SHEET = 16  # pictures in one JPEG, one below the other
_QUALITY = 55
_USUAL_BYTES = 4500  # of a picture; the first may be far plainer than the rest


@dataclass
class Cut:
    """Every `stride`th frame of some spans, each a (start, end) that leaves out its end."""

    spans: list[tuple[int, int]]
    stride: int

    @property
    def rows(self) -> list[np.ndarray]:
        """The frames of each span."""
        return [np.arange(start, end, self.stride) for start, end in self.spans]


class Medium(ABC):
    """A way to show frames, of which one takes about `frame_bytes`.

    `rate` frames a second will do for an example, and `sample_rate` for a recording's sample.
    The samples may take `sample_share` of the room for reels; the rest is for the examples.
    """

    frame_bytes: int
    rate = sample_rate = 30.0
    sample_share = 0.65

    @abstractmethod
    def record(self, cuts: list[Cut]) -> list[Reel]:
        """A reel for each cut."""


def sample_cut(recording: Recording, budget: int, frame_bytes: int, stride: int, span: int) -> Cut:
    """All of the recording if that fits, at worst every `stride`th frame; else spans over it."""
    n_frames, affordable = len(recording.values), budget // frame_bytes
    if n_frames <= affordable * stride and len(recording.breaks) < _MOST_SPANS:
        spans = [(rows.start, rows.stop) for rows in recording.stretches]
        return Cut(spans, ceil(n_frames / affordable))
    covered = min(affordable * stride, n_frames)
    count = min(max(covered // span, 1), _MOST_SPANS)
    length = covered // count
    starts = (2 * np.arange(count) + 1) * n_frames // (2 * count) - length // 2
    return Cut([(start, start + length) for start in starts.tolist() if length], stride)


def _reel(kind: str, cut: Cut, **content: Any) -> Reel:
    return {"kind": kind, "spans": cut.spans, "stride": cut.stride, **content}


class Poses(Medium):
    """A figure in the camera's axes."""

    def __init__(self, camera: Camera) -> None:
        self._camera, figure = camera, camera.rig.figure
        # Bodies may be far apart, and then one byte is too coarse for either.
        self._depth = 1 if len(camera.rig.bodies) == 1 else 2
        self.frame_bytes = ceil(len(figure.names) * (figure.n_axes * self._depth + 1 / 8)) + 8

    def record(self, cuts: list[Cut]) -> list[Reel]:
        """A reel for each cut."""
        reels = {}
        for stride in {cut.stride for cut in cuts}:
            own = {i: cut for i, cut in enumerate(cuts) if cut.stride == stride}
            spans = [rows for cut in own.values() for rows in cut.rows]
            shots = iter(self._camera.film(spans, stride))
            for i, cut in own.items():
                parts = [vars(next(shots)).values() for _ in cut.spans]
                reels[i] = self._pack(cut, *map(np.concatenate, zip(*parts, strict=True)))
        return [reels[i] for i in range(len(cuts))]

    def _pack(self, cut: Cut, points: np.ndarray, is_lost: np.ndarray, track: np.ndarray) -> Reel:
        track[:, 2] %= 2 * np.pi
        return _reel(
            "poses",
            cut,
            values=quantise(points.reshape(len(points), -1), f"u{self._depth}"),
            lost=pack(np.packbits(is_lost, bitorder="little"), "u1"),
            track=quantise(track, "u2"),
        )


class Traces(Medium):
    """Some columns of the features."""

    rate = sample_rate = 60.0

    def __init__(self, features: np.ndarray, columns: np.ndarray) -> None:
        self._features, self._columns, self.frame_bytes = features, columns, len(columns)

    def record(self, cuts: list[Cut]) -> list[Reel]:
        """A reel for each cut."""
        parts = (self._features[np.concatenate(cut.rows)[:, None], self._columns] for cut in cuts)
        return [
            _reel("traces", cut, values=quantise(part))
            for cut, part in zip(cuts, parts, strict=True)
        ]


class Film(Medium):
    """A video's own pictures, taken in one pass over it."""

    rate, sample_rate, sample_share = 10.0, 5.0, 0.35

    def __init__(self, recording: Recording) -> None:
        self._recording = recording
        # A guess that is too low costs another pass.
        ((_, first),) = stills(recording, np.zeros(1, int), _SIDE)
        self.frame_bytes = max(ceil(1.15 * len(_sheet([first]))), _USUAL_BYTES)

    def record(self, cuts: list[Cut]) -> list[Reel]:
        """A reel for each cut."""
        frames = [np.concatenate(cut.rows) for cut in cuts]
        places: dict[int, list[int]] = {}
        for i, own in enumerate(frames):
            for frame in own.tolist():
                places.setdefault(frame, []).append(i)
        reels = [_reel("film", cut, sheets=[], perSheet=_SHEET) for cut in cuts]
        waiting: list[list[np.ndarray]] = [[] for _ in cuts]
        for frame, picture in stills(self._recording, np.concatenate(frames), _SIDE):
            for i in places[frame]:
                waiting[i].append(picture)
                if len(waiting[i]) == _SHEET or frame == frames[i][-1]:
                    reels[i]["sheets"].append(_sheet(waiting[i]))
                    reels[i]["size"], waiting[i] = picture.shape[1::-1], []
        return reels


def middle_picture(reel: Reel) -> Image.Image:
    """The picture half way through a reel of `Film`."""
    (start, end), (width, height) = reel["spans"][0], reel["size"]
    sheet, place = divmod(len(range(start, end, reel["stride"])) // 2, _SHEET)
    with Image.open(BytesIO(reel["sheets"][sheet])) as pictures:
        return pictures.crop((0, place * height, width, (place + 1) * height))


def _sheet(pictures: list[np.ndarray]) -> bytes:
    file = BytesIO()
    Image.fromarray(np.vstack(pictures)).save(file, "JPEG", quality=_QUALITY)
    return file.getvalue()
