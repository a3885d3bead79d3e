"""The table that run.py prints."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import product
from pathlib import Path
from typing import Any

from hydra.experimental.callback import Callback
from omegaconf import DictConfig

from experiments.captions import QUALIFIERS
from experiments.catalogue import options, read_config
from experiments.command import exit_on_bad_input
from experiments.published import paper_accuracy
from experiments.settings import describe_amount
from experiments.store import Row, Store
from experiments.summary import require_no_failure, summarise
from experiments.table_formats import to_terminal

_HEADER = (
    *("data", "missing", "method", "temporal", "seed", "runs"),
    *("accuracy", "equal blocks", "paper", "NMI", "AMI", "ARI", "boundary F1", "covering", "s/fit"),
)
_OTHERS = ("nmi", "ami", "ari", "boundary_f1", "covering", "seconds")


def report(rows: Iterable[Row], folder: Path) -> None:
    """Print one line per setting and seed; then raise if any fit failed."""
    rows = list(rows)
    groups = defaultdict(list)
    for row in rows:
        groups[row["setting"], row["seed"]].append(row)
    lines = sorted(map(_line, groups.values()))
    print(to_terminal([_HEADER, *lines]))
    print(f"Scores are in %. Equal blocks ignore the data.\n{QUALIFIERS}")
    if any(paper_accuracy(row) for row in rows):
        print("The paper's figure is for ETC-IC, on data that differ from these standard files.")
    print(f"Rows are in {folder / 'runs.csv'}, with configs and ribbon plots beside it.")
    require_no_failure(rows)


def _line(rows: list[Row]) -> list[str]:
    first, stored = rows[0], {(row["sequence"], row["trial"]): row for row in rows}
    sequences, trials = (set(each) for each in zip(*stored, strict=True))
    grid = [stored.get(place) for place in product(sequences, trials)]
    name, rate, joints = first["dataset"], float(first["rate"]), int(first["joints"])
    others = [summarise(grid, measure) for measure in _OTHERS]
    control = {row["sequence"]: float(row["equal_blocks"]) for row in rows}
    return [
        read_config("dataset", name)["label"] if name in options("dataset") else name,
        first["missing"] + (f" {describe_amount(rate, joints)}" if rate or joints else ""),
        f"{first['method']} {first['variant']}".strip(),
        first["temporal"].lower(),
        first["seed"],
        f"{len(sequences)} x {len(trials)}",
        str(summarise(grid)),
        f"{sum(control.values()) / len(control):.1f}",
        str(paper_accuracy(first) or ""),
        *(each.texts()[0] if each.status == "ok" else "" for each in others),
    ]


class ReportAfterSweep(Callback):
    """Ends a multirun with a table and a plot of everything in its folder, under any launcher."""

    def on_multirun_end(self, config: DictConfig, **kwargs: Any) -> None:
        from experiments.sensitivity import summarise_folder  # single runs need not import it

        folder = Path(str(config.out))
        with exit_on_bad_input():  # Hydra would turn an error into a warning, and exit with 0
            rows = Store(folder).read().values()
            written = summarise_folder(folder) if rows else []
            report(rows, folder)
            print(f"Wrote {' and '.join(map(str, written))}" if written else "No run finished.")
