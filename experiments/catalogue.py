"""The config files: the project's own, and those in a user's `configs` folder."""

import os
import sys
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from omegaconf import DictConfig, OmegaConf
from yaml import YAMLError

from etcic.errors import InputError

ROOT = Path(__file__).resolve().parent.parent
CONFIGS = ROOT / "configs"
# In the environment, so that worker processes look in the same place.
USER_CONFIGS = "ETCIC_CONFIGS"


def plain(config: Any, resolve: bool = True) -> Any:
    """A config as ordinary dicts and lists."""
    return OmegaConf.to_container(config, resolve=resolve)


def _folders() -> list[Path]:
    """In Hydra's order: of two files with one name, the first counts."""
    return [CONFIGS, *map(Path, filter(None, [os.environ.get(USER_CONFIGS)]))]


def options(group: str) -> list[str]:
    """The names that a config group offers."""
    return sorted({path.stem for folder in _folders() for path in folder.glob(f"{group}/*.yaml")})


def read_config(group: str, name: str) -> dict[str, Any]:
    """One file of a config group, unresolved."""
    for folder in _folders():
        if (path := folder / group / f"{name}.yaml").is_file():
            return _read(path)
    raise InputError(f"There is no {group} {name!r}; choose from {', '.join(options(group))}")


@cache
def _read(path: Path) -> dict[str, Any]:
    try:
        config = OmegaConf.load(path)
    except (YAMLError, UnicodeError) as error:
        raise InputError(f"{path} is not valid YAML: {error}") from error
    if not isinstance(config, DictConfig):
        raise InputError(f"{path} must hold names with their values, not a list")
    if path.parent.name != "experiment" and config.get("name") != path.stem:
        raise InputError(f"{path} must have the line `name: {path.stem}`")
    return plain(config, resolve=False)


def warn_of_hidden_files() -> None:
    """Say so if a user's config is not used because one of the project's has its name."""
    for folder in _folders()[1:]:
        for path in sorted(folder.glob("*/*.yaml")):
            ours = CONFIGS / path.relative_to(folder)
            if ours.is_file() and ours.read_bytes() != path.read_bytes():
                print(f"warning: etcic's own file hides {path}; rename it", file=sys.stderr)


def flatten(arguments: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """The values of nested arguments, under dotted names."""
    for key, value in arguments.items():
        if isinstance(value, Mapping):
            yield from flatten(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def changes(group: str, config: Mapping[str, Any], entry: str, prefix: str = "") -> list[str]:
    """`name=value` for each argument of `config[entry]` that differs from the config's file."""
    on_file = read_config(group, config["name"]) if config["name"] in options(group) else config
    return [prefix + change for change in differences(config[entry], on_file[entry])]


def differences(arguments: Mapping[str, Any], before: Mapping[str, Any]) -> list[str]:
    """`name=value` for each argument that has changed; one that has gone is `name=default`."""
    old, new = dict(flatten(before)), dict(flatten(arguments))
    return [
        f"{key}={value}"
        for key, value in (new | {key: "default" for key in old if key not in new}).items()
        if old.get(key, ...) != value and not key.endswith("._target_")
    ]
