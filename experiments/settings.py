"""What a run is: a data set, a way of losing data and a method, each resolved from its config."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any, NamedTuple

from hydra.errors import InstantiationException
from hydra.utils import instantiate
from omegaconf import OmegaConf

from data_prep.corruptions.checks import check_rate
from etcic.errors import InputError
from experiments.catalogue import changes, plain, read_config


def digest(*parts: object) -> str:
    """A short hash of JSON values, the same in every process."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:12]


def require_count(name: str, value: object, least: int) -> None:
    """Refuse an option that is not a whole number of at least `least`."""
    if type(value) is not int or value < least:
        raise InputError(f"{name}={value} is not allowed; give a whole number, {least} or more")


def require_switch(name: str, value: object) -> None:
    """Refuse an option that is not true or false."""
    if not isinstance(value, bool):
        raise InputError(f"{name}={value} is not allowed; give true or false")


@dataclass(frozen=True)
class Choice:
    """One option of a config group. `recipe` is its resolved `_target_` entry, as JSON."""

    name: str
    version: int
    recipe: str
    label: str = field(compare=False)

    @classmethod
    def resolve(cls, config: Mapping[str, Any], entry: str, **values: object) -> "Choice":
        """Fill `values` into the interpolations of `config[entry]`."""
        for key in ("name", "label", "version", entry):
            if key not in config:
                raise InputError(
                    f"The config of {config.get('name', entry)} lacks `{key}:`; add it"
                )
        if not isinstance(config[entry], Mapping) or "_target_" not in config[entry]:
            raise InputError(f"The {entry} of {config['name']} lacks `_target_:`; add it")
        recipe = plain(OmegaConf.create({**values, entry: config[entry]}))[entry]
        text = json.dumps(recipe, sort_keys=True)
        return cls(config["name"], _version(config), text, str(config["label"]))

    @property
    def identity(self) -> tuple[str, int, str]:
        """All that decides its results."""
        return self.name, self.version, self.recipe


def _version(config: Mapping[str, Any]) -> int:
    """A data set that is made from another rises in version with it."""
    require_count("version", config["version"], 0)
    source = config.get("derived_from")
    return config["version"] + (_version(read_config("dataset", source)) - 1 if source else 0)


@cache
def _checksum(dataset: Choice) -> str:
    checksum = getattr(build(dataset), "checksum", None)
    return checksum() if checksum else ""


def _joined(dataset: Mapping[str, Any]) -> dict[str, Any]:
    """The config of a data set whose recordings all go to one model."""
    return {
        **dataset,
        "name": f"{dataset['name']}_together",
        "label": f"{dataset['label']} together",
        "loader": {"_target_": "data_prep.loaders.joined.load", "dataset": dataset["loader"]},
    }


@cache
def build(choice: Choice, partial: bool = False) -> Any:
    """The object that a choice describes, or with `partial` its constructor."""
    recipe = json.loads(choice.recipe) | ({"_partial_": True} if partial else {})
    try:
        return instantiate(recipe, _convert_="all")
    except InstantiationException as error:
        raise InputError(f"Cannot build {choice.name}: {error.__cause__ or error}") from error


def describe_amount(rate: float, joints: int) -> str:
    """How much is hidden, in words."""
    return f"{joints} joint{'s' * (joints > 1)}" if joints else f"{100 * rate:g}%"


def _uses(entry: object, variable: str) -> bool:
    return f"${{{variable}}}" in json.dumps(entry)


@dataclass(frozen=True)
class Condition:
    """What a method is given: a data set with some of it hidden.

    `rate` and `joints` are 0 where the mechanism ignores them. `max_frames` thins every
    sequence, for quick runs. `checksum` follows the contents of a user's files, and `variant`
    lists the arguments that differ from the two config files.
    """

    dataset: Choice
    missing: Choice
    rate: float
    joints: int
    max_frames: int | None
    checksum: str
    variant: str = field(compare=False)

    @classmethod
    def resolve(
        cls,
        dataset: Mapping[str, Any],
        missing: Mapping[str, Any],
        rate: float = 0,
        joints: int = 0,
        max_frames: int | None = None,
        together: bool = False,
    ) -> "Condition":
        """Check and resolve the two configs. Hiding nothing is `none`, whatever the mechanism."""
        check_rate(rate)
        require_count("joints", joints, 0)
        require_switch("together", together)
        by_rate, by_joints = (_uses(missing.get("corruption"), name) for name in ("rate", "joints"))
        rate, joints = float(rate * by_rate), joints * by_joints
        if (by_rate or by_joints) and not (rate or joints):
            missing = read_config("missing", "none")
        corruption = Choice.resolve(missing, "corruption", rate=rate, joints=joints)
        loader = Choice.resolve(dataset, "loader")
        variant = changes("dataset", dataset, "loader", "dataset.")
        variant += changes("missing", missing, "corruption", "missing.")
        checksum = _checksum(loader)
        if together:
            loader = Choice.resolve(_joined(dataset), "loader")
        return cls(loader, corruption, rate, joints, max_frames, checksum, " ".join(variant))

    @property
    def amount(self) -> str:
        return describe_amount(self.rate, self.joints)

    @property
    def sequences(self) -> list[str]:
        """The names of the data set's sequences. No data is read."""
        return list(build(self.dataset).names)

    def half(self, which: str) -> list[str]:
        """The names of the `odd` or the `even` sequences."""
        if which not in ("odd", "even"):
            raise InputError(f"half={which} is not allowed; give odd or even")
        names = self.sequences
        numbers = build(self.dataset).numbers or range(1, len(names) + 1)
        return [name for name, n in zip(names, numbers, strict=True) if n % 2 == (which == "odd")]


@dataclass(frozen=True)
class Method:
    """An estimator's settings.

    `temporal` is None for a method without that switch. `variant` lists the arguments that
    differ from the method's config file. `library` is a package whose version its rows record.
    """

    estimator: Choice
    temporal: bool | None
    variant: str
    library: str = field(default="", compare=False)

    @classmethod
    def resolve(cls, config: Mapping[str, Any], temporal: bool = True) -> "Method":
        """Check and resolve a method's config."""
        require_switch("temporal", temporal)
        estimator = Choice.resolve(config, "estimator", temporal=temporal)
        switch = temporal if _uses(config["estimator"], "temporal") else None
        variant = " ".join(changes("method", config, "estimator"))
        return cls(estimator, switch, variant, config.get("library", ""))

    @classmethod
    def named(cls, name: str) -> "Method":
        """A method at its defaults."""
        return cls.resolve(read_config("method", name))

    @property
    def name(self) -> str:
        return self.estimator.name

    @property
    def label(self) -> str:
        return self.estimator.label


class Key(NamedTuple):
    """What a stored run is found by."""

    setting: str
    sequence: str
    seed: int
    trial: int


@dataclass(frozen=True)
class Setting:
    """A method under a condition."""

    condition: Condition
    method: Method

    @cached_property
    def digest(self) -> str:
        """Changes with any resolved argument or version, but not with labels or styles."""
        choices = self.condition.dataset, self.condition.missing, self.method.estimator
        files = [self.condition.checksum] if self.condition.checksum else []
        return digest(*(choice.identity for choice in choices), self.condition.max_frames, *files)


@dataclass(frozen=True)
class Run:
    """One fit. A `traced` run also stores its labels, and each iteration's if it has them.

    A run that needs `every_score` is fitted again if its row dates from format 1.
    """

    setting: Setting
    sequence: str
    seed: int
    trial: int
    traced: bool = False
    every_score: bool = False

    @property
    def key(self) -> Key:
        return Key(self.setting.digest, self.sequence, self.seed, self.trial)
