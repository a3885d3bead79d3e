"""`etcic.segment`, as a Python user calls it."""

import inspect
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from numpy.testing import assert_array_equal

import etcic
from docs.images.walker import walker
from etcic.cli import main
from etcic.errors import InputError
from etcic.metrics import accuracy
from etcic.workflow import Model
from tests.io import samples
from tests.workflow.tables import steps


def test_every_kind_of_input_gives_the_commands_labels():
    table = walker()
    table.to_csv("w.csv", index=False)
    assert CliRunner().invoke(main, ["segment", "w.csv"]).exit_code == 0
    expected = pd.read_csv("etcic_results/w.frames.csv").state
    assert accuracy(table.action, expected) > 95
    for given in ("w.csv", Path("w.csv"), etcic.read("w.csv"), table):
        assert_array_equal(etcic.segment(given).labels[0], expected)


def test_every_option_of_the_command_is_a_keyword():
    keywords = {
        *inspect.signature(etcic.segment).parameters,
        *inspect.signature(etcic.read).parameters,
    }
    assert {option.name for option in main.commands["segment"].params} - keywords == {"files"}


def test_tables_cover_all_recordings_and_nothing_is_written_unasked():
    found = etcic.segment([steps(120).to_numpy(), steps(80).to_numpy()], states=2, fps=10)
    assert list(map(len, found.labels)) == [120, 80]
    assert found.frames.groupby("recording").size().to_dict() == {
        "recording_1": 120,
        "recording_2": 80,
    }
    assert_array_equal(found.frames.state, np.concatenate(found.labels))
    assert found.segments.end_time.tolist() == pytest.approx([6, 12, 4, 8], abs=0.2)
    assert found.summary.duration.tolist() == pytest.approx([6, 6, 4, 4], abs=0.2)
    assert found.summary.share.sum() == pytest.approx(2)
    assert not list(Path().iterdir())


def test_inputs_are_not_changed():
    table = steps().assign(label=np.arange(120) // 60)
    table.iloc[5, 0] = -999
    recording = etcic.Recording(table.to_numpy(), list(table))
    before = table.copy()
    for given in (table, recording):
        found = etcic.segment(given, 2, fps=5, missing=-999, truth="label")
        assert abs(found.filled[0].a[5]) < 5 and found.facts[0]["accuracy"] > 95
    assert table.equals(before) and (recording.values == before.to_numpy()).all()
    assert (recording.fps, recording.columns, recording.notes) == (None, list(before), [])


def test_a_model_is_reused_from_memory_or_from_its_file():
    first = etcic.segment(steps(), states=2)
    first.model.save("lab.etcic")
    for model in (first.model, "lab.etcic"):
        (labels,) = etcic.segment(steps()[::-1], model=model).labels
        assert (labels[10], labels[-10]) == (first.labels[0][-10], first.labels[0][10])


def test_a_failure_is_raised_or_handed_over():
    with pytest.raises(InputError, match=r"absent\.csv"):
        etcic.segment([steps(), "absent.csv"])
    errors = []
    found = etcic.segment([steps() * np.nan, steps()], on_error=errors.append)
    assert found.titles == ["recording 2"] and str(errors[0]).startswith("recording 1: ")


@pytest.mark.parametrize(
    ("given", "options", "message"),
    [
        ([], {}, "no recording"),
        ([[1, 2], [3, 4]], {}, "not rows"),
        (np.array(["a"]), {}, "recording 1"),
        (None, {"states": 2.5}, "`states` must be a positive integer"),
        (None, {"bout": "2"}, "`bout` must be a number"),
        (None, {"social": "yes"}, "True or False"),
        (None, {"up": "w"}, "`up` must be one of"),
        (None, {"model": "m", "bout": 1}, "leave out `bout` or `model`"),
    ],
)
def test_bad_arguments(given, options, message):
    with pytest.raises(InputError, match=message):
        etcic.segment(steps() if given is None else given, **options)


def test_social_reads_animals_together_and_a_saved_model_remembers(monkeypatch):
    Path("dlc.csv").write_text(samples.deeplabcut_csv(("tom", "jerry", "single")))
    samples.write_sleap("sleap.h5", ["tom", "jerry"])
    markers = [f"{who}:{name}" for who in ("tom", "jerry") for name in samples.MARKERS]
    Path("vicon.csv").write_text(samples.vicon(np.hstack([samples.FULL] * 2), markers))
    assert etcic.read("vicon.csv", social=True).columns[::9] == ["tom:head_x", "jerry:head_x"]
    for name in ("dlc.csv", "sleap.h5"):
        pair = etcic.read(name, social=True)
        assert pair.columns[::6] == ["tom:head_x", "jerry:head_x"]
        assert_array_equal(pair.values, np.hstack([samples.FLAT, samples.FLAT + 1000]))

    asked, fit = [], Model.fit
    monkeypatch.setattr(Model, "fit", lambda *given: asked.append(given) or fit(*given))
    table = pd.DataFrame(pair.values, columns=pair.columns)
    etcic.segment(table, bout=0.5, fps=10, social=True, save_model="pair.etcic")
    (((recording,), options, _),) = asked
    assert (recording.columns, options.bout, options.social) == (pair.columns, 0.5, True)
    assert len(etcic.segment("dlc.csv", model="pair.etcic").labels[0]) == 12
