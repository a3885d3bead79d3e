"""Fit what is missing from results/, then draw its tables and figures.

python experiments/reproduce.py experiment=fig1
"""

import sys
from pathlib import Path

from hydra.utils import get_method
from omegaconf import DictConfig

if not __package__:  # started by its path, which does not make the folders beside it importable
    sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from etcic.errors import InputError
from experiments.command import launch
from experiments.grid import Experiment, as_list
from experiments.settings import Method, Setting, options, plain, require_count
from experiments.store import Store
from experiments.summary import Results, require_no_failure
from experiments.sweep import sweep


def reproduce(config: DictConfig) -> None:
    """Carry out configs/reproduce.yaml."""
    require_count("trials", config.trials, 1)
    require_count("seed", config.seed, 0)
    wanted = plain(config)["methods"]
    names = (
        options("method") if wanted == "all" else [Method.named(n).name for n in as_list(wanted)]
    )
    store = Store(output_folder(config), by_method=True)
    experiments = [
        Experiment.expand(name, entry, config.trials, config.seed, config.quick)
        for name, entry in plain(config.experiment).items()
    ]
    if config.prune:
        prune(experiments, store)
    if config.fit:
        for experiment in experiments:
            runs = (run for run in experiment.runs() if run.setting.method.name in names)
            sweep(runs, store, config.jobs, experiment.name)
    if config.draw:
        draw(experiments, Results(store), with_pictures=config.fit)
    if config.fit:
        keys = {run.key for each in experiments for run in each.runs()}
        rows = [row for key, row in store.read().items() if key in keys and row["method"] in names]
        require_no_failure(rows)


def draw(experiments: list[Experiment], results: Results, with_pictures: bool) -> None:
    """Write each experiment's tables and figures, and with the data its pictures of frames."""
    written = []
    for experiment in experiments:
        for drawing in experiment.config["draw"]:
            written.append(get_method(drawing)(experiment, results))
            print(f"Wrote {written[-1]}")
    for experiment in (each for each in experiments if "pictures" in each.config):
        try:
            if not with_pictures:
                raise InputError("they need the data, which fit=false does not read")
            written.append(get_method(experiment.config["pictures"])(experiment, results))
            print(f"Wrote {written[-1]}")
        except InputError as error:
            message = f"The pictures of {experiment.name} were not drawn: {error}"
            if not written:
                raise InputError(message) from error
            print(message, file=sys.stderr)


def output_folder(config: DictConfig) -> Path:
    """Quick runs get a folder of their own, so that they never touch real results."""
    folder = Path(str(config.out or ("outputs" if config.quick else "results")))
    return folder / "quick" if config.quick else folder


def prune(experiments: list[Experiment], store: Store) -> None:
    """Delete the stored runs that no experiment asks for any more."""
    left_out = set(options("experiment")) - {"all"} - {each.name for each in experiments}
    if left_out:
        raise InputError(f"prune=true would delete the runs of {min(left_out)}; use experiment=all")
    keep = {
        Setting(case.condition, method).digest
        for each in experiments
        for case in each.cases
        for method in each.methods
    }
    print(f"Deleted {store.tidy(keep)} outdated rows")


if __name__ == "__main__":
    launch(reproduce, "reproduce")
