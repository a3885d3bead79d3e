"""Fit what is missing from results/, then draw its tables and figures.

python experiments/reproduce.py experiment=fig1
"""

import sys
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from hydra.core.hydra_config import HydraConfig
from omegaconf import DictConfig

if not __package__:  # started by its path, which does not make the folders beside it importable
    sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from etcic.errors import InputError
from experiments.catalogue import ROOT, options, plain, read_config
from experiments.command import launch
from experiments.grid import Experiment, Request, as_list
from experiments.settings import Method, Setting, require_count
from experiments.store import Store
from experiments.summary import Results, require_no_failure
from experiments.sweep import sweep

# These choose what to do now, and leave the content of a table as it is.
_NOT_IN_COMMANDS = {"experiment", "methods", "fit", "draw", "prune", "jobs", "out", "committed"}


def reproduce(config: DictConfig) -> None:
    """Carry out configs/reproduce.yaml."""
    if config.sweep is not None:
        from experiments.sensitivity import summarise_folder  # loads Matplotlib

        for path in summarise_folder(Path(str(config.sweep))):
            print(f"Wrote {path}")
        return
    values = plain(config)
    names, request = _named(values["methods"]) or _installed(), _request(values)
    store = _store(config)
    experiments = [
        Experiment.expand(name, entry, request) for name, entry in values["experiment"].items()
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


def _named(methods: str | list[str]) -> list[str] | None:
    return None if methods == "all" else [Method.named(name).name for name in as_list(methods)]


def _installed() -> list[str]:
    """Every method but the optional ones whose library is absent; those show as not run."""
    configs = {name: read_config("method", name) for name in options("method")}
    absent = {
        name
        for name, config in configs.items()
        if config.get("optional") and "library" in config and not find_spec(config["library"])
    }
    return [name for name in configs if name not in absent]


def _request(values: dict[str, Any]) -> Request:
    require_count("trials", values["trials"], 1)
    require_count("seed", values["seed"], 0)
    reference = values["reference"] and Method.named(values["reference"]).name
    overrides = [
        override
        for override in HydraConfig.get().overrides.task
        if override.partition("=")[0].lstrip("+") not in _NOT_IN_COMMANDS
    ]
    show = _named(values["show"])
    return Request(values["trials"], values["seed"], values["quick"], show, reference, overrides)


def _store(config: DictConfig) -> Store:
    """The output folder, over the committed runs unless the user asked for a folder afresh."""
    folder, ours = output_folder(config), ROOT / "results"
    reuse = (
        config.out is None and not config.quick if config.committed is None else config.committed
    )
    committed = Store(ours, by_method=True) if reuse and folder.resolve() != ours else None
    return Store(folder, by_method=True, committed=committed)


def _function(name: str) -> Callable[[Experiment, Results], Path]:
    try:
        return resolve_name(name)
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(
            f"Cannot draw with {name} ({error}); try experiments.tables.accuracy"
        ) from error


def draw(experiments: list[Experiment], results: Results, with_pictures: bool) -> None:
    """Write each experiment's tables and figures, and with the data its pictures of frames."""
    written = []
    for experiment in experiments:
        for drawing in as_list(experiment.config["draw"]):
            written.append(_function(drawing)(experiment, results))
            print(f"Wrote {written[-1]}")
    for experiment in (each for each in experiments if "pictures" in each.config):
        try:
            if not with_pictures:
                raise InputError("they need the data, which fit=false does not read")
            written.append(_function(experiment.config["pictures"])(experiment, results))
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
        raise InputError(
            f"prune=true would delete the runs of {min(left_out)}; use experiment=all, "
            "or 'experiment=[all,NAME]' with experiments of your own"
        )
    if any(each.request.show for each in experiments):
        raise InputError("prune=true would delete the runs that show= leaves out; give only one")
    keep = {
        Setting(case.condition, method).digest
        for each in experiments
        for case in each.cases
        for method in each.methods
    }
    print(f"Deleted {store.tidy(keep)} outdated rows")


if __name__ == "__main__":
    launch(reproduce, "reproduce")
