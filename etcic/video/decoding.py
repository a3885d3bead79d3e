"""Decoding one local video file, frame by frame."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from etcic.errors import InputError
from etcic.video.timing import frame_rate, frame_times

if TYPE_CHECKING:
    from av import VideoFrame
    from av.container import InputContainer

MAX_PIXELS = 8192 * 4320
# FFmpeg is handed an open file and may open nothing itself, so a playlist reaches nothing.
# Naming the containers also stops it from showing text or a table as a "video".
_CONTAINER_OPTIONS = {
    "protocol_whitelist": "none",
    "format_whitelist": "avi,mov,matroska,mpeg,mpegts,mpegvideo,asf,flv,ogg,mxf,dv,gif,apng,"
    "h264,hevc,m4v,yuv4mpegpipe,image2,png_pipe,jpeg_pipe,bmp_pipe,tiff_pipe,webp_pipe,pgm_pipe",
}
# Containers round their length, and the last frame may have no duration.
_SLACK_SECONDS = 0.1


class Video:
    """The first video stream of an open file, to be read once.

    Attributes
    ----------
    length : int or None
        The number of frames that the header promises, where it says.
    """

    def __init__(self, container: InputContainer, path: Path) -> None:
        if not container.streams.video:
            raise InputError(f"{path} holds no video: give a file such as MP4 or AVI.")
        self._container, self._path = container, path
        self._stream = container.streams.video[0]
        if self._stream.codec_context is None:
            raise InputError(f"{path} uses an unknown codec: convert it to H.264.")
        if self._stream.codec_context.width * self._stream.codec_context.height > MAX_PIXELS:
            raise InputError(f"{path} has frames larger than 8192 x 4320: scale it down.")
        self._stream.codec_context.options = {"max_pixels": str(MAX_PIXELS)}
        rates = (self._stream.guessed_rate, self._stream.average_rate)
        self._stated_rates = [float(rate) for rate in rates if rate]
        self._is_avi = container.format.name == "avi"
        self._stamps: list[float | None] = []
        self.length = self._stream.frames or None
        if self._is_avi and self._stated_rates:  # which counts ticks of its clock, not frames
            self.length = round(self._promised_seconds() * self._stated_rates[0]) or None

    def images(self, pixel_format: str) -> Iterator[np.ndarray]:
        """Every frame, upright and of the first one's size, as "gray" or "rgb24"."""
        return (convert() for convert in self.lazy_images(pixel_format))

    def lazy_images(
        self, pixel_format: str, side: int | None = None
    ) -> Iterator[Callable[[], np.ndarray]]:
        """Like `images`, but a frame is converted only if it is called for, to at most `side`."""
        from av.video.reformatter import VideoReformatter

        # Setting up a conversion costs more than doing one, so all frames share it.
        converter = VideoReformatter()

        def convert(frame: VideoFrame, size: tuple[int, int]) -> np.ndarray:
            with _explained(self._path):
                image = converter.reformat(frame, *size, format=pixel_format).to_ndarray()
            return np.rot90(image, round(frame.rotation / 90))

        size = None
        with _explained(self._path):
            for frame in self._frames():
                size = size or _within(frame.width, frame.height, side)
                yield partial(convert, frame, size)
        if size is None:
            raise InputError(f"{self._path} holds no frame: copy or export it again.")

    def clock(self) -> tuple[np.ndarray | None, float | None]:
        """The seconds since the first frame, of each frame read so far, and their rate."""
        times = frame_times(self._stamps, self._stated_rates)
        return times, frame_rate(times, self._stated_rates)

    def _frames(self) -> Iterator[VideoFrame]:
        reached = 0.0
        # AVI has no time of showing, and FFmpeg's guess at one is out of order. The frames are
        # shown in the places that their packets have in the file.
        places: deque[float] = deque()
        for packet in self._container.demux():
            stamp = packet.dts if packet.pts is None else packet.pts
            if stamp is not None and packet.time_base:
                reached = max(reached, float((stamp + (packet.duration or 0)) * packet.time_base))
            if packet.stream is not self._stream:
                continue
            if self._is_avi and packet.dts is not None and packet.time_base:
                places.append(float(packet.dts * packet.time_base))
            frames = self._stream.decode(packet)
            if packet.is_corrupt or any(frame.is_corrupt for frame in frames):
                raise InputError(f"{self._path} is truncated or damaged: copy or export it again.")
            for frame in frames:
                self._stamps.append(places.popleft() if places else frame.time)
                yield frame
        promised = self._promised_seconds()
        if reached and reached < promised - _SLACK_SECONDS - 1 / min(self._stated_rates, default=1):
            raise InputError(
                f"{self._path} is truncated, at {reached:.1f} s of {promised:.1f} s: "
                "copy or export it again."
            )

    def _promised_seconds(self) -> float:
        # FFmpeg shortens the duration of a truncated AVI file to fit, but not its frame count.
        if self._is_avi and self._stream.time_base:
            return float(self._stream.frames * self._stream.time_base)
        return (self._container.duration or 0) / 1e6


def _within(width: int, height: int, side: int | None) -> tuple[int, int]:
    scale = min(side / max(width, height), 1) if side else 1
    return max(round(width * scale), 1), max(round(height * scale), 1)


@contextmanager
def open_video(path: str | Path) -> Iterator[Video]:
    """Open a video, or a still image as a video of one frame. Raises `InputError` on bad files."""
    import av

    av_major = int(av.__version__.partition(".")[0])
    path = Path(path)
    with _explained(path), path.open("rb") as file:
        options = dict(_CONTAINER_OPTIONS)
        # Before version 19, which dropped this option, PyAV fails on tags that are not UTF-8.
        lenient: dict[str, Any] = {"metadata_errors": "ignore"} if av_major < 19 else {}
        with av.open(file, "r", container_options=options, **lenient) as container:
            yield Video(container, path)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    from av import FFmpegError

    try:
        yield
    except FFmpegError as error:
        raise InputError(
            f"{path} is damaged, truncated or not a video ({error.strerror}): "
            "copy it again, or convert it to MP4."
        ) from error
    except OSError as error:
        raise InputError(f"Cannot read {path} ({error.strerror}): check the file.") from error
