"""An unedited recording from body-worn sensors, by Bulling, Blanke and Schiele (2014)."""

from pathlib import Path

import numpy as np

from data_prep.cache import Arrays, read_cached
from data_prep.sequence import Dataset, Sequence, renumber
from data_prep.sources import listed

_SENSOR_OF_CHANNEL = np.repeat(np.arange(4), 6)


def load() -> Dataset:
    """One sequence: 16 minutes at 32 Hz, in which six activities come and go."""
    (file,) = listed("actrectut/*.mat")

    def build(_: int) -> Sequence:
        arrays = read_cached(f"sensors/{file.stem}", _read, [file])
        values, labels = arrays["values"], arrays["labels"]
        return Sequence(file.stem, values, labels, _SENSOR_OF_CHANNEL, "sensors", number=1)

    return Dataset([file.stem], build)


def _read(path: Path) -> Arrays:
    from scipy.io import loadmat

    file = loadmat(path)
    return {"values": np.ascontiguousarray(file["data"]), "labels": renumber(file["labels"])}
