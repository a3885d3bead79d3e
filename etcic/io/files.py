"""`read`: any supported file, checked, as a Recording."""

from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from importlib import import_module
from pathlib import Path

import numpy as np

from etcic.errors import InputError, listing
from etcic.io.guards import MAX_BYTES, check_size
from etcic.io.options import ChoiceError, ReadOptions
from etcic.io.roles import CUTOFF_NOTE
from etcic.recording import Recording

VIDEO_SUFFIXES = (".avi", ".m4v", ".mkv", ".mov", ".mp4", ".mpeg", ".mpg", ".webm", ".wmv")
# Suffix -> NAME, for `read_NAME` in `etcic.io.NAME`. Each loads its libraries only when needed.
_READERS = {
    **dict.fromkeys((".csv", ".tsv", ".txt", ".tab", ".dat"), "delimited"),
    **dict.fromkeys((".xlsx", ".xlsm"), "excel"),
    **dict.fromkeys((".npy", ".npz"), "npy"),
    **dict.fromkeys((".h5", ".hdf5", ".hdf"), "hdf5"),
    ".mat": "matlab",
    ".c3d": "c3d",
    ".trc": "trc",
    ".bvh": "bvh",
    ".amc": "amc",
}
_USUAL_GAP_CODES = (-999, -9999, -99999)


def read(
    path: str | Path,
    select: str | None = None,
    *,
    ignore: Sequence[str] = (),
    missing: float | None = None,
    min_confidence: float | None = None,
    time_axis: int | None = None,
    encoding: str = "utf-8-sig",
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
        The suffix gives the format; docs/formats.md lists them.
    select : str, optional
        Which array, animal, subject, section or sheet to read, if the file holds several.
    ignore : sequence of str
        Columns that are not features, by name or by a pattern such as "tail*".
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
        select, ignore, missing, min_confidence, time_axis, encoding, decimal, social
    )
    try:
        recording = _read_format(path, options, mask, view, progress)
        recording.source = path
        finish(recording, options)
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


def finish(recording: Recording, options: ReadOptions) -> None:
    """Apply the options that every source shares, and refuse a recording that is of no use."""
    if options.select is not None and recording.name is None:
        raise InputError("holds only one recording; leave out `select`")
    _apply_options(recording, options)
    _check(recording)


def _read_format(
    path: Path, options: ReadOptions, mask: str | Path | None, view: str | None, progress: bool
) -> Recording:
    size, suffix = path.stat().st_size, path.suffix.lower()
    if not path.is_file():
        raise InputError("is not a file; name the recordings themselves")
    if size == 0:
        raise InputError("is empty; export it again")
    if suffix in VIDEO_SUFFIXES:
        from etcic.video import read_video

        video = read_video(path, mask, progress, view or "auto")
        return Recording(*video, kind="video", times=video.times, notes=video.notes)
    if suffix not in _READERS:
        known = " ".join([*_READERS, *VIDEO_SUFFIXES])
        raise InputError(f"has an unknown suffix; rename or convert it to one of {known}")
    if mask is not None:
        raise InputError("is not a video; leave out `mask`")
    if size > MAX_BYTES:
        raise InputError(f"is over the limit of {MAX_BYTES / 1e9:g} GB; split it")
    name = _READERS[suffix]
    reader: Callable[..., Recording] = getattr(import_module(f"etcic.io.{name}"), f"read_{name}")
    return reader(path, options)


def _apply_options(recording: Recording, options: ReadOptions) -> None:
    if options.missing is not None:
        recording.values[recording.values == options.missing] = np.nan
    if options.min_confidence and CUTOFF_NOTE.format(options.min_confidence) not in recording.notes:
        recording.notes.append("no point has a confidence, so `min_confidence` changes nothing")
    for pattern in options.ignore:
        names = [*recording.columns, *recording.set_aside]
        if not any(name == pattern or fnmatchcase(name, pattern) for name in names):
            raise InputError(f"has no column {pattern!r} to ignore among {listing(names)}")
    if ignored := [name for name in recording.columns if options.ignores(name)]:
        if recording.skeleton is not None:
            raise InputError("drives a skeleton, which needs every column; leave out `ignore`")
        recording.take_out(ignored)


def _check(recording: Recording) -> None:
    values = recording.values
    check_size(values.shape)
    if len(values) == 0:
        raise InputError("holds no frames; export it again")
    if values.shape[1] == 0:
        raise InputError(f"has no measurements, only {listing(recording.set_aside)}; add some")
    lowest, highest = np.fmin.reduce(values), np.fmax.reduce(values)
    if np.isnan(lowest).all():
        raise InputError("has every value missing; check the export and any `min_confidence`")
    if np.isinf([lowest, highest]).any():
        frame, column = np.argwhere(np.isinf(values))[0]
        raise InputError(
            f"has an infinite value in frame {frame}, column {recording.columns[column]}; "
            f"correct it, or call it a gap with `missing={values[frame, column]}`"
        )
    if recording.fps is not None and not 0 < recording.fps < np.inf:
        recording.fps = None
    if unseen := [recording.columns[i] for i in np.flatnonzero(np.isnan(lowest))]:
        recording.notes.append(f"never observed: {listing(unseen)}")
    for code in set(lowest.tolist()).intersection(_USUAL_GAP_CODES):
        recording.notes.append(f"{code:g} is read as a value; if a gap, give `missing={code:g}`")
