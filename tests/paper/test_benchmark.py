"""The benchmark's plumbing, on small inputs. No time is asserted."""

import numpy as np
import pytest
from click.testing import CliRunner

from data_prep.sequence import Sequence
from scripts.bench import report
from scripts.bench.measure import Point, Row, run_python
from scripts.bench.workloads import cycles
from scripts.benchmark import main


@pytest.fixture
def race(tmp_path, monkeypatch):
    """Runs the benchmark with one small recording for every data set; gives the table's rows."""
    values, labels = cycles(200, 12, 6, missing=0)
    labels[:10] = -1
    sequence = Sequence("small", values, labels, np.arange(12))
    monkeypatch.setattr("data_prep.datasets.load", lambda name: [sequence])

    def race(*arguments):
        arguments = [*arguments, "--quick", "--out", str(tmp_path)]
        assert CliRunner().invoke(main, arguments, catch_exceptions=False).exit_code == 0
        return (tmp_path / report.TABLE).read_text().partition("---|\n")[2].splitlines()

    return race


def test_a_rival_joins_the_race(race):
    rows = race("etcic", "--rival", "etcic:ETCIC")
    assert "ETCIC against ETCIC (rival) on keck" in rows[1]
    assert ["labels agree on 100.0%" in row for row in rows] == [True] * 4


def test_each_race_has_its_target(race):
    rows = race("plus", "hmm")
    assert [row.split(" | ")[3] for row in rows] == [f"at least {n}x" for n in "11111255"]


def test_a_race_without_its_data_is_not_measured(tmp_path, monkeypatch):
    monkeypatch.setenv("ETCIC_DATA", str(tmp_path))
    done = CliRunner().invoke(main, ["hmm", "--out", str(tmp_path)])
    assert done.exit_code == 1 and "hmm was not measured" in done.output
    assert not (tmp_path / report.TABLE).exists()


def test_running_one_case_again_keeps_the_others(tmp_path):
    curve = "Model", [Point(10, 1, 500, 100), Point(100, 9, 2000, 1000)]
    for case, row in [
        ("first", Row("old", "1 s")),
        ("second", Row("kept", "9x", "at most 12x", True, curve)),
        ("first", Row("new", "3 s", "under 2 s", False)),
    ]:
        report.update(tmp_path, case, [row], order=["first", "second"])
    lines = (tmp_path / report.TABLE).read_text().splitlines()
    assert [line for line in lines if line.startswith(("| first", "| second"))] == [
        "| first | new | 3 s | under 2 s | **missed** |",
        "| second | kept | 9x | at most 12x | met |",
    ]
    assert (tmp_path / report.PLOT).exists()


def test_peak_memory_is_that_of_the_measured_process_alone():
    ballast = np.ones(300_000_000, np.uint8)
    _, peak = run_python("-c", "b'x' * 100_000_000")
    assert 100e6 < peak < ballast.nbytes
