"""The wheel, used away from the checkout."""

import csv
import os
import subprocess
import sys
import sysconfig
import zipfile
from importlib.metadata import distributions
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
SCRIPTS = sorted([*ROOT.glob("experiments/*.py"), *ROOT.glob("scripts/*.py")])


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A folder that holds the unpacked wheel and nothing else."""
    built, site = tmp_path_factory.mktemp("dist"), tmp_path_factory.mktemp("site")
    command = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", built]
    subprocess.run(command, cwd=ROOT, check=True)
    with zipfile.ZipFile(next(built.glob("*.whl"))) as wheel:
        wheel.extractall(site)
    return site


def test_the_wheel_adds_one_top_level_name(installed):
    assert [path.name for path in installed.iterdir() if path.suffix != ".dist-info"] == ["etcic"]


def test_the_wheel_carries_every_config(installed):
    def configs(root):
        return {path.relative_to(root) for path in root.glob("configs/**/*.yaml")}

    assert configs(installed / "etcic" / "research") == configs(ROOT) != set()


@pytest.fixture
def plain_install(installed, tmp_path):
    """An interpreter, and the variables with which it sees the wheel but not the checkout."""
    # A bare environment that borrows the dependencies through PYTHONPATH. Their folder's .pth
    # files are not read that way, so an editable install cannot lead back to the checkout.
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "env"], check=True)
    python = Path(sysconfig.get_path("scripts", "venv", {"base": tmp_path / "env"})) / "python"
    libraries = [str(installed), sysconfig.get_path("purelib"), sysconfig.get_path("platlib")]
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join(libraries),
        "ETCIC_CACHE": str(tmp_path / "cache"),
    }
    return python, environment


@pytest.mark.parametrize(
    "script",
    [str(path.relative_to(ROOT)) for path in SCRIPTS if "__main__" in path.read_text()],
)
def test_scripts_import_beside_a_plain_install(script, plain_install, tmp_path):
    python, environment = plain_install
    subprocess.run([python, ROOT / script, "--help"], cwd=tmp_path, env=environment, check=True)


def test_etcic_run_works_from_the_wheel_outside_the_checkout(installed, plain_install, tmp_path):
    python, environment = plain_install
    (distribution,) = distributions(path=[str(installed)])
    entry = distribution.entry_points["etcic"]
    launcher = f"from {entry.module} import {entry.attr} as main; main()"
    command = [python, "-c", launcher, "run", "trials=1", "sequences=1", "out=found"]
    subprocess.run(command, cwd=tmp_path, env=environment, check=True)
    with (tmp_path / "found" / "runs.csv").open() as table:
        (row,) = csv.DictReader(table)
    assert (row["dataset"], row["method"], row["status"]) == ("demo", "etcic", "ok")
    assert float(row["accuracy"]) > 50


def test_the_wheel_carries_the_committed_runs(installed, plain_install, tmp_path):
    python, environment = plain_install
    script = installed / "etcic/research/experiments/reproduce.py"
    command = [python, script, "experiment=ablation", "fit=false"]
    subprocess.run(command, cwd=tmp_path, env=environment, check=True)
    table = "results/tables/ablation.md"
    assert (tmp_path / table).read_text() == (ROOT / table).read_text()


def test_the_wheel_carries_the_pages_templates(installed):
    def templates(root):
        return {path.name for path in root.glob("etcic/report/page/templates/*")}

    assert templates(installed) == templates(ROOT) != set()
