"""Figures that others published, from configs/published.yaml."""

from functools import cache
from typing import Any

from omegaconf import OmegaConf

from experiments.catalogue import CONFIGS, plain
from experiments.store import Row


@cache
def published() -> dict[str, dict[str, Any]]:
    """By name: `label`, `accuracy` by data set, its `decimals`, and a `note` to go with it."""
    return plain(OmegaConf.load(CONFIGS / "published.yaml"))


def paper_accuracy(row: Row) -> float | None:
    """What the ETC-IC paper reports under a row's condition, if anything."""
    entry = published()["paper_without_temporal" if row["temporal"] == "False" else "paper"]
    same = (row["missing"], float(row["rate"])) == (entry["missing"], entry["rate"])
    return entry["accuracy"].get(row["dataset"]) if same else None
