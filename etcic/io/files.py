"""`read`: any supported file, checked, as a Recording."""

from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path

import numpy as np

from etcic.errors import InputError
from etcic.io.assemble import assemble
from etcic.io.guards import MAX_BYTES
from etcic.io.options import ChoiceError, ReadOptions
from etcic.io.table import Table
from etcic.recording import Recording

VIDEO_SUFFIXES = (".avi", ".m4v", ".mkv", ".mov", ".mp4", ".mpeg", ".mpg", ".webm", ".wmv")
# Suffix -> NAME, for `read_NAME` in `etcic.io.NAME`. Each loads its libraries only when needed.
_READERS = {
    **dict.fromkeys((".csv", ".tsv", ".txt", ".tab", ".dat", ".mot", ".sto"), "delimited"),
    **dict.fromkeys((".xlsx", ".xlsm"), "excel"),
    **dict.fromkeys((".npy", ".npz"), "npy"),
    **dict.fromkeys((".h5", ".hdf5", ".hdf"), "hdf5"),
    ".json": "keypoints",
    ".mat": "matlab",
    ".c3d": "c3d",
    ".trc": "trc",
    ".bvh": "bvh",
    ".amc": "amc",
}


def read(
    path: str | Path,
    select: str | None = None,
    *,
    ignore: Sequence[str] = (),
    keep: Sequence[str] = (),
    missing: float | None = None,
    min_confidence: float | None = None,
    time_axis: int | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    mask: str | Path | None = None,
    view: str | None = None,
    progress: bool = False,
    social: bool = False,
) -> Recording:
    """Read a recording, with NaN wherever its format marks a gap.

    Parameters
    ----------
    path : str or Path
        The suffix gives the format; docs/formats.md lists them. A folder is OpenPose's output.
    select : str, optional
        Which array, animal, subject, section or sheet to read, if the file holds several.
    ignore : sequence of str
        Columns that play no part, by name or by a pattern such as "tail*".
    keep : sequence of str
        Columns that are features as they are, whatever they look like.
    missing : float, optional
        A number that stands for a gap, such as -999.
    min_confidence : float, optional
        A point tracked with less confidence is a gap. The default is 0.6, and none for SLEAP.
    time_axis : int, optional
        The axis of a bare array that runs over frames, if the guess is wrong.
    encoding, decimal : str
        The encoding of a text file, and its decimal mark where that is ambiguous.
    mask : str or Path, optional
        For video, the file that marks missing pixels.
    view : {"auto", "subject", "frame", "plain"}, optional
        For video, what to describe; see `etcic.video.read_video`. Other formats ignore it.
    progress : bool
        Show the progress of video decoding on stderr.
    social : bool
        Read all the animals or subjects as one recording, with columns such as "animal:part_x".

    Raises
    ------
    InputError
        With one line that names the file, the cause and the remedy.
    """
    path = Path(path)
    options = ReadOptions(
        select, ignore, missing, min_confidence, time_axis, encoding, decimal, social, keep
    )
    try:
        recording = assemble(_read_format(path, options, mask, view, progress), options)
        recording.source = path
    except ChoiceError as error:
        raise ChoiceError(f"{path}: {error}", error.names) from None
    except InputError as error:
        message = " ".join(str(error).split())
        subject = f"{path} [{select}]" if select else path
        named = message if str(path) in message else f"{subject}: {message}"
        raise InputError(named) from error
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}; check the path") from error
    return recording


def _read_format(
    path: Path, options: ReadOptions, mask: str | Path | None, view: str | None, progress: bool
) -> Table:
    size, suffix = path.stat().st_size, path.suffix.lower()
    if path.is_dir() and mask is None:
        from etcic.io.keypoints import read_openpose

        return read_openpose(path, options)
    if not path.is_file():
        raise InputError("is not a file; name the recordings themselves")
    if size == 0:
        raise InputError("is empty; export it again")
    if suffix in VIDEO_SUFFIXES:
        from etcic.video import read_video

        video = read_video(path, mask, progress, view or "auto")
        facts = {"fps": video.fps, "notes": video.notes, "seconds": video.times}
        numbers = np.arange(len(video.values), dtype=float)
        return Table.typed(video.values, video.columns, "video", numbers=numbers, **facts)
    if suffix not in _READERS:
        known = " ".join([*_READERS, *VIDEO_SUFFIXES])
        raise InputError(f"has an unknown suffix; rename or convert it to one of {known}")
    if mask is not None:
        raise InputError("is not a video; leave out `mask`")
    if size > MAX_BYTES:
        raise InputError(f"is over the limit of {MAX_BYTES / 1e9:g} GB; split it")
    name = _READERS[suffix]
    reader: Callable[..., Table] = getattr(import_module(f"etcic.io.{name}"), f"read_{name}")
    return reader(path, options)
