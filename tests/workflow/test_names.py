"""Naming and merging states."""

import numpy as np
import pytest
from click.testing import CliRunner

import etcic
from etcic.cli import main
from etcic.workflow.model import Model
from tests.plus.recordings import cycles, pattern

VALUES = cycles(pattern("ABCDABDC", 80), 6)


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    path = tmp_path_factory.mktemp("names") / "old.etcic"
    return etcic.segment(VALUES, 4, save_model=path).results[0], path


def run(*arguments):
    return CliRunner().invoke(main, ["name", *map(str, arguments)])


def test_merged_states_label_the_same_frames_and_are_no_less_sure(found, tmp_path):
    before, path = found
    done = run(path, "0=rest", "1=slow = walk", "2=slow = walk", "--save-model", tmp_path / "new")
    assert "state 1: slow = walk (was 1 and 2)\nstate 2: (unnamed) (was 3)" in done.output
    model = Model.load(tmp_path / "new")
    assert model.names == ["rest", "slow = walk", ""]
    after = model.label(before.recording)
    assert (after.labels == np.array([0, 1, 1, 2])[before.labels]).all()
    assert (before.confidence - 1e-6 <= after.confidence).all() and after.confidence.max() < 1.001
    again = model.named({2: "rest"})
    assert again.names == ["rest", "slow = walk"]
    assert (again.label(before.recording).labels == np.array([0, 1, 1, 0])[before.labels]).all()


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        (["4=run"], "its states are 0 to 3"),
        (["walk"], "such as 0=rest"),
        (["0=a", "0=b"], "two names"),
        (["0=a\nb"], "one line"),
    ],
)
def test_bad_names_are_refused(found, names, cause, tmp_path):
    done = run(found[1], *names, "--save-model", tmp_path / "new")
    assert done.exit_code == 1 and cause in done.output
    assert not (tmp_path / "new").exists()


def test_the_model_that_is_named_never_changes(found):
    before = found[1].read_bytes()
    assert "--save-model" in run(found[1], "0=a").output
    assert "is the input" in run(found[1], "0=a", "--save-model", found[1]).output
    assert found[1].read_bytes() == before
