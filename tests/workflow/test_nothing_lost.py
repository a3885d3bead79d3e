"""No run costs the user a recording, a result or a digit."""

import os
import random
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Barrier

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import etcic
from etcic.cli import main
from etcic.errors import InputError
from etcic.workflow import Model
from tests.io.samples import write_sample
from tests.workflow.tables import steps


def test_a_model_replaces_only_a_model():
    steps().to_csv("a.csv", index=False)
    np.savez("b.npz", header=steps().to_numpy())
    found = etcic.segment("a.csv", save_model="m")
    for path in map(Path, ("a.csv", "b.npz")):
        before = path.read_bytes()
        with pytest.raises(InputError, match="is not a model"):
            etcic.segment(steps(), save_model=path)
        with pytest.raises(InputError, match="is not a model"):
            found.model.save(path)
        assert path.read_bytes() == before
    etcic.segment("a.csv", states=1, save_model="m")
    assert Model.load("m").n_states == 1


def test_runs_at_once_keep_each_others_results(monkeypatch):
    runs = []
    for folder, n in (("A", 100), ("B", 120)):
        Path(folder).mkdir()
        steps(n).to_csv(f"{folder}/trial.csv", index=False)
        runs.append(etcic.segment(f"{folder}/trial.csv"))
    both_are_writing = Barrier(2, timeout=30)
    monkeypatch.setattr(
        "etcic.report.overview.draw_result",
        lambda *given: (both_are_writing.wait(), given[-1].touch()),
    )
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda run: run.write("out"), runs))
    assert sorted(len(pd.read_csv(path)) for path in Path("out").glob("*.frames.csv")) == [100, 120]
    assert not list(Path("out").glob(".*"))


def test_results_of_other_data_in_memory_are_kept():
    for n in (100, 120, 100):
        etcic.segment(steps(n), out="out")
    assert sorted(len(pd.read_csv(path)) for path in Path("out").glob("*.frames.csv")) == [100, 120]


def test_a_rerun_leaves_no_stale_file():
    steps().to_csv("a.csv", index=False)
    etcic.segment("a.csv", out="out", fill=True)
    assert Path("out/a.filled.csv").exists()
    etcic.segment("a.csv", out="out")
    assert not Path("out/a.filled.csv").exists()


def test_filling_passes_other_columns_on_as_they_are():
    others = {
        "subject": "007",
        "label": ["NA", "None", "", "walk"] * 30,
        "time_ns": [str(1709632800123456789 + i * 20_000_000) for i in range(120)],
        "note": "-1.50",
    }
    table = steps().assign(**others)
    table.to_csv("a.csv", index=False)
    etcic.segment("a.csv", out="out", fill=True, ignore="note")
    filled = pd.read_csv("out/a.filled.csv", dtype=str, keep_default_na=False)
    assert filled[list(others)].to_dict("list") == table[list(others)].to_dict("list")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
@pytest.mark.parametrize("sample", ["plain.csv", "array.h5", "v5.mat"])
def test_a_file_name_that_is_not_utf8(tmp_path, sample):
    path = write_sample(tmp_path, sample)
    odd = path.rename(os.fsdecode(b"caf\xe9") + path.suffix)
    done = CliRunner().invoke(main, ["segment", str(odd)], catch_exceptions=False)
    assert done.exit_code == 0, done.output
    assert pd.read_csv("etcic_results/caf_.segments.csv").recording[0] == "caf_"


def test_a_damaged_model_is_refused_in_one_line_or_works_as_before():
    found = etcic.segment(steps(), states=2, save_model="m")
    whole, rng, refused = Path("m").read_bytes(), random.Random(0), 0
    for _ in range(300):
        damaged = bytearray(whole)
        # The archive's directory, at the end, has no checksum.
        damaged[-rng.randint(1, rng.choice([1000, len(whole)]))] = rng.randrange(256)
        Path("m").write_bytes(damaged)
        try:
            model = Model.load("m")
        except InputError as error:
            assert str(error).startswith("m: ") and "\n" not in str(error)
            refused += 1
        else:
            assert (model.label(found.results[0].recording).labels == found.labels[0]).all()
    assert refused > 100


def command(*words):
    return CliRunner().invoke(main, list(words), catch_exceptions=False)


@pytest.mark.parametrize("name", ["a.segments.csv", "a.filled.csv", "summary.csv", "model.etcic"])
def test_a_file_that_is_not_as_it_was_written_is_kept(name):
    steps().to_csv("a.csv", index=False)
    etcic.segment("a.csv", out="out", pictures=False)
    Path("out", name).write_text("an hour's work")
    for _ in range(2):
        done = command("segment", "a.csv", "--out", "out", "--states", "1", "--no-pictures")
        assert f"Kept {Path('out', name)}" in done.output
    assert Path("out", name).read_text() == "an hour's work"
    (new,) = Path("out").glob("a-*.segments.csv" if name.startswith("a.") else "summary-*.csv")
    assert pd.read_csv(new)[["recording", "state"]].to_numpy().tolist() == [["a", 0]]


def test_a_model_outlasts_a_run_that_applies_it_but_not_a_new_fit():
    steps().to_csv("a.csv", index=False)
    for options, n_states in [
        ({"states": 2}, 2),
        ({"model": "model.etcic"}, 2),
        ({"states": 1}, 1),
    ]:
        etcic.segment("a.csv", out=".", pictures=False, **options)
        assert Model.load("model.etcic").n_states == n_states
    assert not list(Path().glob("*-2*"))


def test_names_from_an_old_report_are_not_given_to_a_new_model():
    etcic.segment(steps(), states=2, out=".")
    digest = re.search(r'"digest":"(\w+)"', Path("report.html").read_text("utf-8"))[1]
    words = ["name", "model.etcic", "0=`rest`", "--save-model", "new", "--digest", digest]
    assert "state 0: `rest`" in command(*words).output
    etcic.segment(steps(), states=1, out=".", pictures=False)
    assert "is not the model of that report" in command(*words).output
    assert Model.load("new").n_states == 2


def test_a_study_that_grows_or_drops_a_bad_file_keeps_one_summary():
    for name, n in [("a", 100), ("b", 120), ("bad", 0)]:
        steps(n).to_csv(f"{name}.csv", index=False)
    for files in (["a.csv", "bad.csv"], ["a.csv"], ["a.csv", "b.csv"], ["b.csv"]):
        etcic.segment(files, out="out", pictures=False, on_error=print)
    found = {path.stem: set(pd.read_csv(path).recording) for path in Path("out").glob("summary*")}
    assert found == {"summary": {"a", "b"}, "summary-2": {"b"}}


def test_a_file_is_not_counted_twice():
    steps().to_csv("a.csv", index=False)
    with pytest.raises(InputError, match="given twice"):
        etcic.segment(["a.csv", Path("a.csv").absolute()])
