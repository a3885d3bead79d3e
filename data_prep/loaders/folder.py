"""A user's own labelled recordings, in any format that `etcic.read` knows."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from data_prep.sequence import Dataset, Sequence, renumber
from etcic.errors import InputError, listing
from etcic.recording import Recording

LABEL_FOLDERS = ("groundTruth", "labels")
_COMPANIONS = (".asf", ".md", ".json", ".yaml")  # lie beside recordings without being one
_AXIS = re.compile(r"[ _.:-][xyz]$", re.IGNORECASE)


def load(
    path: str | None,
    labels: str | None = None,
    unlabelled: Iterable[str] = (),
    step: int = 1,
    read: dict[str, Any] | None = None,
) -> Dataset:
    """The files of `path`, or of its folder `features`.

    Parameters
    ----------
    labels : str, optional
        The column that holds each recording's labels. By default they are in the file of the same
        name in `groundTruth` or `labels`, or else in the recording's only label column.
    unlabelled : list of str
        Labels whose frames are not scored.
    step : int
        Keep one frame in so many.
    read : dict, optional
        Keywords for `etcic.read`.
    """
    if path is None:
        raise InputError("name the folder of recordings with dataset.loader.path=DIR")
    if type(step) is not int or step < 1:
        raise InputError(f"step={step} is not allowed; give a whole number, 1 or more")
    root = Path(str(path)).expanduser()
    recordings = _files(root / "features" if (root / "features").is_dir() else root)
    folder = next((root / name for name in LABEL_FOLDERS if (root / name).is_dir()), None)
    label_files = _files(folder) if folder and labels is None else {}
    if label_files and (lacking := [name for name in recordings if name not in label_files]):
        raise InputError(f"{folder} has no labels for {listing(lacking)}; add a file of that name")
    names = list(recordings)
    ignored = {"", *map(str, [unlabelled] if isinstance(unlabelled, str | int) else unlabelled)}
    ignored |= {f"{label}.0" for label in ignored if label}  # as a column of numbers spells them

    def build(index: int) -> Sequence:
        name = names[index]
        recording, text = _read(recordings[name], label_files.get(name), labels, read or {})
        text = text[::step]
        actions = tuple(sorted(set(text.tolist()) - ignored))
        if not actions:
            raise InputError(f"{recordings[name]} has no labelled frame left; check `unlabelled`")
        numbers = np.where(np.isin(text, actions), np.searchsorted(actions, text), -1)
        groups = renumber(np.array([_AXIS.sub("", column) for column in recording.columns]))
        sequence = Sequence(name, recording.values[::step], numbers, groups, actions=actions)
        return replace(sequence, kind="joints" if groups.max() + 1 < len(groups) else "sensors")

    return Dataset(
        names, build, checksum=lambda: _checksum([*recordings.values(), *label_files.values()])
    )


def _files(folder: Path) -> dict[str, Path]:
    """A folder's files by their names without suffix."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder; check the path")
    found: dict[str, Path] = {}
    for file in sorted(folder.iterdir()):
        if file.is_file() and file.name[0] != "." and file.suffix.lower() not in _COMPANIONS:
            name = file.stem.encode(errors="replace").decode()
            if found.setdefault(name, file) != file:
                raise InputError(f"{found[name]} and {file} have one name; rename one of them")
    if not found:
        raise InputError(f"{folder} holds no recording; put one file per recording in it")
    return found


def _read(
    file: Path, label_file: Path | None, column: str | None, options: dict[str, Any]
) -> tuple[Recording, np.ndarray]:
    """A recording, and each frame's label as text."""
    from etcic.io import read
    from etcic.io.options import ReadOptions
    from etcic.io.roles import Role, suggested_role
    from etcic.io.truth import read_truth

    if label_file and label_file.parent.name == "groundTruth" and file.suffix == ".npy":
        options = {"time_axis": _time_axis(file, label_file)} | options
    if column is not None:
        options = options | {"ignore": [*np.atleast_1d(options.get("ignore", [])), column]}
    try:
        recording = read(file, **options)
    except TypeError as error:
        raise InputError(f"{error}; check the `read` entry of the data set") from error
    source = str(label_file) if label_file else column
    if source is None:
        found = [name for name in recording.set_aside if suggested_role(name) is Role.LABEL]
        if len(found) != 1:
            raise InputError(
                f"{file} has {len(found)} label columns; name one with dataset.loader.labels=NAME, "
                f"or put its labels in labels/{file.stem}.txt"
            )
        source = found[0]
    try:
        return recording, read_truth(source, recording, ReadOptions())
    except InputError as error:
        raise InputError(f"{file}: {str(error).removeprefix('`truth` ')}") from error


def _time_axis(features: Path, labels: Path) -> int | None:
    """This layout's arrays are (features, frames), though some copies have them transposed."""
    try:
        shape = np.load(features, mmap_mode="r").shape
    except (ValueError, EOFError):
        return None  # `read` says what is wrong
    n_labels = len(labels.read_bytes().splitlines())
    return int(abs(shape[1] - n_labels) <= abs(shape[0] - n_labels)) if len(shape) == 2 else None


def _checksum(files: list[Path]) -> str:
    digest = hashlib.sha256()
    for path in files:
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()
