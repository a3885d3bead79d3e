"""Calling the two scripts as a user would, in this process or in a new one."""

import csv
import os
import sys
from pathlib import Path
from unittest.mock import patch

from experiments import reproduce as reproduce_script
from experiments import run as run_script
from experiments.command import launch

ROOT = Path(__file__).parents[2]
TOY = ["--config-dir", str(Path(__file__).parent / "configs"), "dataset=toy"]
RUN = [sys.executable, run_script.__file__]


def _call(task, arguments):
    argv = ["script", *map(str, arguments)]
    with patch.multiple(sys, argv=argv, path=list(sys.path)), patch.dict(os.environ):
        launch(task, task.__name__)


def run(*arguments):
    _call(run_script.run, arguments)


def reproduce(*arguments):
    _call(reproduce_script.reproduce, arguments)


def read_csv(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def cells(path):
    return {(row["table"], row["method"], row["column"]): row for row in read_csv(path)}


def untimed(folder):
    return [row | {"seconds": ""} for row in read_csv(folder / "runs.csv")]
