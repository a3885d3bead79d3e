"""An experiment's config, expanded into its methods, conditions and runs."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

from etcic.errors import InputError, listing
from experiments.catalogue import differences, options, read_config
from experiments.measures import MEASURES
from experiments.settings import Choice, Condition, Method, Run, Setting, require_count
from experiments.store import NEW_IN_FORMAT_2

QUICK_FRAMES = 150
UNPLACED = 50  # where a method comes in tables and legends if its style names no `order`
CONTROL = "equal_blocks"


@dataclass(frozen=True)
class Request:
    """What the command line asks of every experiment. `overrides` go into printed commands."""

    trials: int
    seed: int
    quick: bool = False
    show: Sequence[str] | None = None
    reference: str | None = None
    overrides: Sequence[str] = ()


@dataclass(frozen=True)
class Case:
    """A condition as an experiment uses it.

    `mechanism` is the curve that it lies on, which at rate 0 is not the condition's `none`.
    `selection` says in words which of the data set's sequences these are.
    """

    condition: Condition
    mechanism: Choice
    suite: str
    sequences: tuple[str, ...]
    selection: str
    trials: int


@dataclass(frozen=True)
class Experiment:
    """Every method under every case. `config` is the experiment's file, for its drawing."""

    name: str
    config: Mapping[str, Any]
    methods: list[Method]
    cases: list[Case]
    request: Request

    @classmethod
    def expand(cls, name: str, config: Any, request: Request) -> "Experiment":
        """Expand a file of configs/experiment."""
        for key in ("title", "draw", "methods", "conditions"):
            if not isinstance(config, Mapping) or key not in config:
                raise InputError(f"The experiment {name} lacks `{key}:`; add it under `{name}:`")
        if unknown := set(as_list(config.get("measures", []))) - set(MEASURES):
            raise InputError(
                f"There is no measure {listing(unknown)}; choose from {', '.join(MEASURES)}"
            )
        trials = min(request.trials, config.get("trials", request.trials))
        # Traces stay whole, since their labels are shown beside the frames.
        frames = QUICK_FRAMES if request.quick and not config.get("traced") else None
        grids = as_list(config["conditions"])
        cases = [case for grid in grids for case in _cases(grid, trials, request.quick, frames)]
        return cls(name, config, _methods(config, request), cases, request)

    @property
    def measures(self) -> list[str]:
        """What its tables show. Tests and ranks are of the first."""
        return as_list(self.config.get("measures", "accuracy"))

    @property
    def reference(self) -> int:
        """The place of the method that the others are tested against."""
        names = [method.name for method in self.methods]
        return names.index(self.request.reference) if self.request.reference in names else 0

    def runs_of(self, case: Case, method: Method) -> list[Run]:
        """The runs behind one figure of a table or one point of a curve."""
        setting, traced = Setting(case.condition, method), self.config.get("traced", False)
        every_score = not set(self.measures).isdisjoint(NEW_IN_FORMAT_2)
        return [
            Run(setting, sequence, self.request.seed, trial, traced, every_score)
            for sequence, trial in product(case.sequences, range(case.trials))
        ]

    def runs(self) -> Iterator[Run]:
        """All of the experiment's runs."""
        for case, method in product(self.cases, self.methods):
            yield from self.runs_of(case, method)

    def panels(self) -> dict[str, list[Case]]:
        """The cases of each data set and mechanism, by the panel's title."""
        panels = defaultdict(list)
        for case in self.cases:
            panels[f"{case.condition.dataset.label}, {case.mechanism.label}"].append(case)
        return panels


def every_method() -> list[str]:
    """The names of all methods but the optional ones, in the order of tables and legends."""
    configs = {name: read_config("method", name) for name in options("method")}
    names = [name for name, config in configs.items() if not config.get("optional")]
    return sorted(names, key=lambda name: configs[name].get("style", {}).get("order", UNPLACED))


def _methods(config: Mapping[str, Any], request: Request) -> list[Method]:
    """The experiment's methods, with the control among them whether it is named or not."""
    entries = every_method() if config["methods"] == "all" else as_list(config["methods"])
    methods = [
        method
        for entry in entries
        if entry not in config.get("without", [])
        for method in _variants(entry, config.get("settings", "own"))
        if request.show is None or method.name in request.show
    ]
    if entries and CONTROL not in (method.name for method in methods):
        methods.append(Method.named(CONTROL))
    return methods


def _variants(entry: str | Mapping[str, Any], settings: str) -> list[Method]:
    """An entry is a name, or {method, label, temporal, estimator: changed arguments}.

    A name stands for the method at its `own` settings, which `tuned` in its config amends; at
    the `usual` ones, from which its search began; at all of that `search`; or for `gain` at both
    the usual and the tuned ones.
    """
    if isinstance(entry, Mapping):
        return [_changed(entry)]
    config = read_config("method", entry)
    named = Method.named(entry)
    own, search = config["estimator"], config.get("search")
    usual = {"_target_": own["_target_"], **config["usual"]} if "usual" in config else own
    tuned = own | config.get("tuned", {})
    choices = {
        "own": [own],
        "tuned": [tuned],
        "usual": [usual],
        "search": [usual | each for each in [{}, *search]] if search else [],
        "gain": [usual, tuned] if tuned != usual else [],
    }
    if settings not in choices:
        raise InputError(f"settings={settings} is not allowed; choose from {', '.join(choices)}")
    start = usual if settings in ("search", "gain") else own
    methods = []
    for arguments in choices[settings]:
        label = _label(named, " ".join(differences(arguments, start)))
        methods.append(Method.resolve(config | {"estimator": arguments, "label": label}))
    return methods


def _label(method: Method, *details: str) -> str:
    return ", ".join(filter(None, [method.label, *details]))


def _changed(entry: Mapping[str, Any]) -> Method:
    config = read_config("method", str(entry.get("method")))
    temporal = entry.get("temporal", True)
    usual = Method.resolve(config, temporal)
    config = config | {"estimator": config["estimator"] | entry.get("estimator", {})}
    details = [Method.resolve(config).variant, "temporal=False" if usual.temporal is False else ""]
    label = entry.get("label", _label(usual, *details))
    return Method.resolve(config | {"label": label}, temporal)


def as_list(value: Any) -> list[Any]:
    """Configs may give one value in place of a list."""
    return value if isinstance(value, list) else [value]


def _cases(grid: Mapping[str, Any], trials: int, quick: bool, frames: int | None) -> Iterator[Case]:
    """The product of a grid's axes."""
    if not isinstance(grid, Mapping) or not {"dataset", "missing"} <= set(grid):
        raise InputError(f"The condition {grid} needs both `dataset` and `missing`; add them")
    amounts = list(product(as_list(grid.get("rate", 0)), as_list(grid.get("joints", 0))))
    if quick and len(amounts) > 2:
        amounts = [amounts[0], amounts[len(amounts) // 2]]
    trials = 1 if quick else min(trials, grid.get("trials", trials))
    for mechanism, dataset, (rate, joints) in product(
        as_list(grid["missing"]), as_list(grid["dataset"]), amounts
    ):
        configs = read_config("dataset", dataset), read_config("missing", mechanism)
        condition = Condition.resolve(*configs, rate, joints, frames, grid.get("together", False))
        names, selection = _select(condition, grid.get("half"), grid.get("sequences"), quick)
        curve = Choice.resolve(configs[1], "corruption", rate=0, joints=0)
        yield Case(condition, curve, grid.get("suite", ""), names, selection, trials)


def _select(
    condition: Condition, half: str | None, wanted: int | list[int] | None, quick: bool
) -> tuple[tuple[str, ...], str]:
    """Some sequences and their description. `wanted` is how many, or their places from 1."""
    pool = condition.half(half) if half else condition.sequences
    for count in [] if wanted is None else as_list(wanted):
        require_count("sequences", count, 1)
    places = wanted if isinstance(wanted, list) else [*range(1, len(pool) + 1)][:wanted]
    whole = f"{len(pool)} {half}-numbered" if half else str(len(pool))
    if not places or max(places) > len(pool):
        raise InputError(f"{condition.dataset.name} has {whole} sequences; ask for some of those")
    names = tuple(pool[place - 1] for place in (places[:1] if quick else places))
    if isinstance(wanted, list):
        return names, ", ".join(names)
    return names, f"all {whole}" if len(names) == len(pool) else f"first {len(names)} of {whole}"
