"""A table of how well ETCICPlus's confidence is calibrated."""

import argparse
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np

if not __package__:  # started by its path, which does not make the folders beside it importable
    sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from etcic import ETCICPlus
from etcic.metrics import match_labels
from experiments.catalogue import read_config
from experiments.command import exit_on_bad_input
from experiments.fitting import corrupted
from experiments.settings import Condition, Method, Run, Setting
from experiments.summary import Summary
from experiments.table_formats import Table, write_tables

COMMAND = "Command: python experiments/diagnostics.py"
BINS = [0, 0.6, 0.7, 0.8, 0.9, 0.95, 0.98, 1]
DATASETS = ["keck", "weiz", "mad", "ut", "mocap", "seamless_weiz", "seamless_ut", "repeats"]
GAPS = [("mar", 0.1), ("occlusion", 0.5)]


def sequences(
    dataset: str, missing: str, rate: float, trial: int = 0, which: slice = slice(None)
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Values and labels of a data set's sequences, with the gaps that every experiment uses."""
    configs = read_config("dataset", dataset), read_config("missing", missing)
    setting = Setting(Condition.resolve(*configs, rate), Method.named("etcic_plus"))
    for name in setting.condition.sequences[which]:
        yield corrupted(Run(setting, name, seed=0, trial=trial))


def calibration(datasets: list[str]) -> tuple[Table, float]:
    """Stated confidence against the share of frames right, and the mean gap between them."""
    confidences, hits = [], []
    for dataset in datasets:
        for missing, rate in GAPS:
            for values, truth in sequences(dataset, missing, rate, which=slice(1, 8, 2)):
                model = ETCICPlus(len(np.unique(truth))).fit(values)
                confidences.append(model.predict_proba(values).max(axis=1))
                hits.append(match_labels(truth, model.labels_) == truth)
    confidence, right = np.concatenate(confidences), np.concatenate(hits)
    bins = np.digitize(confidence, BINS[1:-1])
    used = np.unique(bins)
    shares, stated, actual = (
        np.array([100 * measure(bins == each) for each in used])
        for measure in (
            np.mean,
            lambda rows: confidence[rows].mean(),
            lambda rows: right[rows].mean(),
        )
    )
    named = {"Share of frames": shares, "Mean confidence": stated, "Frames right": actual}
    rows = [(name, [Summary(value) for value in values]) for name, values in named.items()]
    columns = [f"{100 * BINS[each]:.0f}-{100 * BINS[each + 1]:.0f}" for each in used]
    return Table("By confidence, %", columns, rows), float(shares @ np.abs(stated - actual) / 100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=Path("results"))
    folder = parser.parse_args().out / "tables"
    warnings.filterwarnings("ignore", "columns never observed")  # occlusion does that
    table, gap = calibration(DATASETS)
    notes = [
        f"Confidence and accuracy differ by {gap:.1f} points, averaged over frames.",
        f"The 2nd, 4th, 6th and 8th sequences of {', '.join(DATASETS)}, each with 10% missing at "
        "random and with 50% occluded. A frame is right under the best one-to-one matching.",
        COMMAND,
    ]
    print(write_tables(folder / "calibration", "Calibration of ETCICPlus", [table], notes))


if __name__ == "__main__":
    with exit_on_bad_input():
        main()
