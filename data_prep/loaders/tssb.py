"""The Time Series Segmentation Benchmark of Ermshaus, Schäfer and Leser (DMKD 2023)."""

from pathlib import Path, PurePosixPath

import numpy as np

from data_prep.cache import Arrays, read_cached
from data_prep.sequence import Dataset, Sequence, renumber
from data_prep.sources import listed

_TABLES = [PurePosixPath("tssb/desc.txt"), PurePosixPath("tssb/properties.txt")]


def load() -> Dataset:
    """One channel each, spliced by the benchmark's authors from classes of the UCR archive."""
    files = sorted(set(listed("tssb/*.txt")) - set(_TABLES))

    def build(index: int) -> Sequence:
        name = files[index].stem
        arrays = read_cached(f"tssb/{name}", _read, [files[index], *_TABLES])
        groups = np.zeros(1, int)
        return Sequence(name, arrays["values"], arrays["labels"], groups, "sensors", index + 1)

    return Dataset([file.stem for file in files], build)


def _read(series: Path, change_points: Path, properties: Path) -> Arrays:
    def fields(table: Path) -> list[str]:
        lines = (line.split(",") for line in table.read_text().splitlines())
        return next(line for line in lines if line[0] == series.stem)

    values = np.loadtxt(series, ndmin=2)
    starts = np.array(fields(change_points)[2:], int)
    facts = fields(properties)
    # The benchmark treats this many consecutive classes of the archive as one state.
    classes_per_state = int(facts[2]) + 1
    states = np.array(facts[4:], int) // classes_per_state
    segment = np.searchsorted(starts, np.arange(len(values)), side="right")
    return {"values": values, "labels": renumber(states[segment])}
