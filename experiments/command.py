"""Starting a Hydra script so that bad input gets one line and no traceback."""

import argparse
import atexit
import gc
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import wraps
from pathlib import Path

import hydra
from hydra.core.hydra_config import HydraConfig
from hydra.errors import HydraException, MissingConfigException, OverrideParseException
from hydra.types import RunMode
from omegaconf import DictConfig
from omegaconf.errors import OmegaConfBaseException
from yaml import YAMLError

from etcic.errors import InputError
from experiments.catalogue import CONFIGS, ROOT, USER_CONFIGS, warn_of_hidden_files


def launch(task: Callable[[DictConfig], None], config_name: str) -> None:
    """Run `task` on configs/CONFIG_NAME.yaml with the command line's overrides."""

    @wraps(task)
    def job(config: DictConfig) -> None:
        # A multirun's errors go through Hydra, which runs the other jobs and names this one.
        with nullcontext() if in_multirun() else exit_on_bad_input():
            task(config)

    # Collecting garbage while the big libraries load, and again at exit, would slow a short run.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    os.environ["HYDRA_FULL_ERROR"] = "1"  # makes Hydra raise errors instead of printing them
    with exit_on_bad_input():
        _extend_search_paths()
        hydra.main(str(CONFIGS), config_name, version_base="1.3")(job)()


def _extend_search_paths() -> None:
    """Find the user's modules in the working folder, and their configs in its `configs`."""
    # Slurm jobs start a new interpreter, which must find this code too.
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(ROOT), os.getenv("PYTHONPATH")]))
    sys.path.append(str(Path.cwd()))
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--config-dir", "-cd", type=Path)
    named = parser.parse_known_args()[0].config_dir
    folder = (named or Path(os.environ.get(USER_CONFIGS) or "configs")).resolve()
    if folder.is_dir() and folder != CONFIGS:
        os.environ[USER_CONFIGS] = str(folder)
        if not named:
            sys.argv.insert(1, f"--config-dir={folder}")
        warn_of_hidden_files()


def in_multirun() -> bool:
    """Whether this job is one of several started with -m."""
    return HydraConfig.get().mode == RunMode.MULTIRUN


@contextmanager
def exit_on_bad_input() -> Iterator[None]:
    """Turn the errors that a user can mend into one line and exit status 1."""
    try:
        yield
    except (InputError, OSError, HydraException, OmegaConfBaseException, YAMLError) as error:
        sys.exit(f"error: {_one_line(error)}")
    except KeyboardInterrupt:
        sys.exit("Stopped. Finished runs are kept: the same command and out=DIR resume.")


def _one_line(error: Exception) -> str:
    if isinstance(error, MissingConfigException) and error.options:
        group, _, name = str(error.missing_cfg_file).rpartition("/")
        return f"There is no {group} {name!r}; choose from {', '.join(error.options)}"
    if isinstance(error, OverrideParseException):
        return f"Cannot read {error.override!r}; write options as name=value (see --help)"
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}; check the path and its permissions"
    if isinstance(error, InputError | OSError | YAMLError):
        return " ".join(str(error).split())
    cause = str(error).splitlines()[0].rstrip(".")
    return f"{cause}; --help lists the options, and -m sweeps over several values"
