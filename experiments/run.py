"""Run one method on one data set with some of it hidden.

python experiments/run.py dataset=keck missing=mnar rate=0.3
"""

import sys
from itertools import product
from pathlib import Path

from omegaconf import DictConfig, OmegaConf

if not __package__:  # started by its path, which does not make the folders beside it importable
    sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from etcic.atomic import atomic_path
from experiments.catalogue import plain
from experiments.command import in_multirun, launch
from experiments.report import report
from experiments.settings import Condition, Method, Run, Setting, require_count
from experiments.store import Store
from experiments.sweep import sweep


def run(config: DictConfig) -> None:
    """Carry out configs/run.yaml."""
    require_count("trials", config.trials, 1)
    require_count("seed", config.seed, 0)
    if config.sequences is not None:
        require_count("sequences", config.sequences, 1)
    groups = plain(config, resolve=False)
    condition = Condition.resolve(
        groups["dataset"], groups["missing"], config.rate, config.joints, together=config.together
    )
    setting = Setting(condition, Method.resolve(groups["method"], config.temporal))
    places = product(condition.sequences[: config.sequences], range(config.trials))
    runs = [Run(setting, name, config.seed, trial, traced=trial == 0) for name, trial in places]
    store = Store(Path(str(config.out)))
    sweep(runs, store, config.jobs, f"{setting.method.name} on {condition.dataset.name}")
    _write_config_and_ribbons(config, runs, store)
    if not in_multirun():
        rows = store.read()
        report((rows[each.key] for each in runs), store.folder)


def _write_config_and_ribbons(config: DictConfig, runs: list[Run], store: Store) -> None:
    """Name both after the setting, so that runs can share a folder."""
    from experiments.ribbons import sequence_ribbons  # bad input should not wait for matplotlib

    setting = runs[0].setting
    condition, method = setting.condition, setting.method
    names = condition.dataset.name, condition.missing.name, method.name
    stem = f"{'_'.join(names)}_{setting.digest}_seed{config.seed}"
    with atomic_path(store.folder / f"{stem}.yaml") as scratch:
        OmegaConf.save(config, scratch, resolve=True)
    traces = {each.sequence: trace for each in runs if (trace := store.read_trace(each.key))}
    if traces:
        title = f"{method.label} on {condition.dataset.label}, {condition.missing.label}"
        sequence_ribbons(f"{title} {condition.amount}, first trial", traces, store.folder / stem)


if __name__ == "__main__":
    launch(run, "run")
