"""Unedited recordings of tracked points, in the coordinates that the tracker gave."""

from collections.abc import Callable, Iterable
from pathlib import Path, PurePosixPath

import numpy as np

from data_prep.cache import Arrays, read_cached
from data_prep.sequence import Dataset, Sequence
from data_prep.sources import listed

_MOUSE_ACTIONS = ("walking", "rearing", "standing", "grooming")
_LABEL_LAG = 9  # frames by which the published labels of every mouse trail its pose
_RAT_ACTIONS = ("nonsocial", "social", "aggression")
_PHASES = ("rest", "preparation", "stroke", "hold", "retraction")


def mice() -> Dataset:
    """SUBTLE (Kwon et al., 2024): nine 3D points at 20 Hz."""
    inputs = {
        file.stem: [file, PurePosixPath("mice/annots", file.name)]
        for file in sorted(listed("mice/coords/*.csv"))
    }
    return _dataset("mice", inputs, _read_mouse, _MOUSE_ACTIONS, dimensions=3)


def rats() -> Dataset:
    """Five 2D points on each of two rats, at 30 Hz."""
    files = zip(listed("rats/*.csv"), listed("rats/*_annot.txt"), strict=True)
    inputs = {f"pair{notes.stem.partition('_')[0]}": [points, notes] for points, notes in files}
    return _dataset("rats", inputs, _read_rats, _RAT_ACTIONS, dimensions=2)


def gestures() -> Dataset:
    """Gesture Phase Segmentation (Madeo, Wagner and Peres, 2014): six 3D joints at about 30 Hz."""
    inputs = {file.stem.removesuffix("_raw"): [file] for file in sorted(listed("gestures/*.csv"))}
    return _dataset("gestures", inputs, _read_gestures, _PHASES, dimensions=3)


def _dataset(
    folder: str,
    inputs: dict[str, list[PurePosixPath]],
    read: Callable[..., Arrays],
    actions: tuple[str, ...],
    dimensions: int,
) -> Dataset:
    names = list(inputs)

    def build(index: int) -> Sequence:
        name = names[index]
        arrays = read_cached(f"{folder}/{name}", read, inputs[name])
        values, labels = arrays["values"], arrays["labels"]
        groups = np.arange(values.shape[1]) // dimensions
        return Sequence(name, values, labels, groups, "joints", index + 1, actions=actions)

    return Dataset(names, build)


def _numbered(names: Iterable[str], actions: Iterable[str]) -> np.ndarray:
    """Each name's place among `actions`, or -1."""
    places = {action: place for place, action in enumerate(actions)}
    return np.array([places.get(name, -1) for name in names])


def _read_mouse(points: Path, annotations: Path) -> Arrays:
    names = np.loadtxt(annotations, str, delimiter=",", skiprows=1, usecols=1)
    labels = _numbered([*names[_LABEL_LAG:], *[""] * _LABEL_LAG], _MOUSE_ACTIONS)
    return {"values": np.loadtxt(points, delimiter=","), "labels": labels}


def _read_rats(points: Path, annotations: Path) -> Arrays:
    # After the frame number, each point has x, y and a confidence.
    table = np.genfromtxt(points, delimiter=",", skip_header=4)[:, 1:]
    values = np.delete(table, np.s_[2::3], axis=1)
    names = np.full(len(values), "", object)
    first_channel = annotations.read_text().split("S1:")[1].split("S2:")[0]
    for fields in map(str.split, first_channel.splitlines()):
        if len(fields) == 3 and fields[0].isdigit():
            names[int(fields[0]) - 1 : int(fields[1])] = fields[2]
    return {"values": values, "labels": _numbered(names, _RAT_ACTIONS)}


def _read_gestures(path: Path) -> Arrays:
    table = np.loadtxt(path, str, delimiter=",", skiprows=1, encoding="utf-8")
    # One frame's phase is in Portuguese, which shares the first three letters.
    labels = _numbered((name[:3].lower() for name in table[:, -1]), (x[:3] for x in _PHASES))
    return {"values": table[:, :-2].astype(float), "labels": labels}
