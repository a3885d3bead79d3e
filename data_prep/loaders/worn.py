"""Unedited recordings from worn sensors. A person's recordings share one number."""

from collections.abc import Callable
from pathlib import Path, PurePosixPath

import numpy as np

from data_prep.cache import Arrays, read_cached
from data_prep.sequence import Dataset, Sequence, renumber
from data_prep.sources import listed

_PHONE_ACTIONS = ("walking", "upstairs", "downstairs", "sitting", "standing", "lying")
_LEG_ACTIONS = tuple(f"activity {number}" for number in range(1, 13))
_LEG_CHANNELS = 36  # two muscle signals and the label follow them


def phone() -> Dataset:
    """HAPT (Reyes-Ortiz et al., 2015), at 50 Hz. Moves between postures count as unlabelled."""
    spans = PurePosixPath("hapt/labels.txt")
    inputs = {
        file.stem.removeprefix("acc_"): [file, file.with_name(f"gyro{file.name[3:]}"), spans]
        for file in listed("hapt/acc_*.txt")
    }
    people = [name.partition("_")[2] for name in inputs]
    return _dataset("phone", inputs, people, _read_phone, _PHONE_ACTIONS)


def legs() -> Dataset:
    """HuGaDB (Chereshnev and Kertész-Farkas, 2017), at about 59 Hz."""
    inputs = {file.stem.removeprefix("HuGaDB_v2_"): [file] for file in listed("hugadb/*.txt")}
    people = [name.split("_")[1] for name in inputs]
    return _dataset("legs", inputs, people, _read_legs, _LEG_ACTIONS)


def _dataset(
    folder: str,
    inputs: dict[str, list[PurePosixPath]],
    people: list[str],
    read: Callable[..., Arrays],
    actions: tuple[str, ...],
) -> Dataset:
    names, numbers = list(inputs), (renumber(np.array(people)) + 1).tolist()

    def build(index: int) -> Sequence:
        name = names[index]
        arrays = read_cached(f"{folder}/{name}", read, inputs[name])
        values, labels = arrays["values"], arrays["labels"]
        groups = np.arange(values.shape[1]) // 3
        return Sequence(name, values, labels, groups, "sensors", numbers[index], actions=actions)

    return Dataset(names, build, numbers)


def _read_phone(acceleration: Path, rotation: Path, spans: Path) -> Arrays:
    values = np.hstack([np.loadtxt(acceleration), np.loadtxt(rotation)])
    labels = np.full(len(values), -1)
    for experiment, _, activity, first, last in np.loadtxt(spans, dtype=int):
        if f"exp{experiment:02}_" in acceleration.name and activity <= len(_PHONE_ACTIONS):
            labels[first - 1 : last] = activity - 1
    return {"values": values, "labels": labels}


def _read_legs(path: Path) -> Arrays:
    table = np.loadtxt(path, skiprows=4)
    return {"values": table[:, :_LEG_CHANNELS].copy(), "labels": table[:, -1].astype(int) - 1}
