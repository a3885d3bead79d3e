"""Data sets by name, for code that composes no Hydra config."""

from hydra.utils import instantiate

from data_prep.sequence import Dataset
from experiments.catalogue import options, read_config


def names() -> list[str]:
    """Every data set that has a config."""
    return options("dataset")


def load(name: str) -> Dataset:
    """The data set that `dataset=NAME` selects."""
    return instantiate(read_config("dataset", name)["loader"])
