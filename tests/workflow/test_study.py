"""A run's own files, groups, and studies that are too large to hold."""

import json
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from numpy.testing import assert_array_equal

import etcic
from etcic.cli import main
from etcic.errors import InputError
from etcic.metrics import accuracy
from etcic.workflow import Model, excerpts
from etcic.workflow.glimpse_files import load_glimpse

FILES = [f"m{i}.csv" for i in range(8)]
GROUPS = {f"m{i}": "ab"[i // 4] for i in range(8)}
QUICK = {"fps": 10, "pictures": False}


def states_of(i):
    """Three states in turn. The second group spends longer in the first."""
    lengths = np.tile([100 + 60 * (i // 4) + 3 * i, 80, 90], 4)
    return np.repeat(np.tile([0, 1, 2], 4), lengths)


@pytest.fixture(autouse=True)
def study(empty_folder):
    for i, name in enumerate(FILES):
        states = states_of(i)
        values = np.random.default_rng(i).normal(size=(len(states), 3)) + 8 * np.eye(3)[states]
        pd.DataFrame(values.round(3), columns=list("abc")).to_csv(name, index=False)


@pytest.fixture
def large(monkeypatch):
    """A sample holds a quarter of the study."""
    monkeypatch.setattr(excerpts, "SAMPLE_VALUES", 7800)
    monkeypatch.setattr(excerpts, "_WIDE_FRAMES", 1)


@pytest.fixture
def reads(monkeypatch):
    reads = []
    monkeypatch.setattr(
        "etcic.workflow.inputs.read", lambda *a, **k: reads.append(a[0]) or etcic.read(*a, **k)
    )
    return reads


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def test_a_small_study_is_read_once_and_its_groups_are_compared(reads):
    rows = [f"M{i}.csv;{'ab'[i // 4].upper() if i % 2 else 'ab'[i // 4]}\n" for i in range(8)]
    Path("groups.csv").write_text("Study 1\n\nFile;Genotype\n" + "".join(rows) + "absent;c\n")
    options = ["--groups", "groups.csv", "--states=3", "--fps=10", "--no-pictures", "--out=out"]
    said = (
        CliRunner()
        .invoke(main, ["segment", "groups.csv", *FILES, *options], catch_exceptions=False)
        .output
    )
    assert reads == FILES
    summary, comparison = (pd.read_csv(f"out/{name}.csv") for name in ("summary", "comparison"))
    assert summary.groupby("recording").group.first().to_dict() == GROUPS
    shares = np.array([np.mean(states_of(i) == 0) for i in range(8)])
    assert comparison.difference[0] == pytest.approx(
        shares[4:].mean() - shares[:4].mean(), abs=0.01
    )
    assert comparison.p_corrected[0] == pytest.approx(2 / 70, abs=1e-6)
    assert "corrected p 0.029" in said
    assert pd.read_csv("out/transitions.csv")["count"].sum() == 8 * 11
    assert Model.load("out/model.etcic").n_states == 3
    assert not list(Path("out").glob("*.png")) and not Path("out/report.html").exists()


@pytest.mark.parametrize(
    ("groups", "message"),
    [
        ({**GROUPS, "m0.csv": "b"}, "puts m0 in several groups"),
        (dict.fromkeys(GROUPS, "a"), "fewer than two groups"),
        ({"m0": "a", "m1": "b"}, "has no row for m2, m3"),
        ("m0.csv", "needs a header"),
        ("absent.csv", "is not a file"),
    ],
)
def test_bad_groups_are_refused_before_any_reading(reads, groups, message):
    with pytest.raises(InputError, match=message):
        etcic.segment(FILES, groups=groups)
    assert reads == []


def test_a_runs_files_replace_only_those_of_the_same_inputs():
    model = etcic.segment(FILES[:2], 3, out="out", **QUICK).model
    first = contents("out")
    etcic.segment(FILES[2], model=model, out="out", **QUICK)
    assert first.items() <= contents("out").items()
    assert set(pd.read_csv("out/summary-2.csv").recording) == {"m2"}
    names = set(contents("out"))
    etcic.segment(FILES[1::-1], model="out/model.etcic", out="out", **QUICK)
    assert set(contents("out")) == names
    assert pd.read_csv("out/summary.csv").recording[0] == "m1"

    Path("summary.csv").write_text("mine")
    etcic.segment(FILES[0], model=model, out=".", **QUICK)
    assert Path("summary.csv").read_text() == "mine"


def test_an_edited_table_in_the_results_is_kept_and_can_be_corrected_again():
    etcic.segment(FILES[0], 3, out="out", **QUICK)
    for name in ("m0", "m0-2"):
        table = pd.read_csv(path := Path(f"out/{name}.segments.csv"))
        table.assign(name=["x", "y", "z", *[""] * (len(table) - 3)]).to_csv(path, index=False)
        edited = path.read_bytes()
        etcic.segment(FILES[0], known=path, out="out", **QUICK)
        assert path.read_bytes() == edited
        assert pd.read_csv("out/summary.csv").name.tolist() == ["x", "y", "z"]


def test_the_arrays_of_a_large_studys_files_are_read_again_and_grouped(large):
    tables = [pd.read_csv(name).to_numpy() for name in FILES]
    for name, own in (("p", tables[:4]), ("q", tables[4:])):
        np.savez(name, **dict(zip("wxyz", own, strict=True)))
    groups = {"p": "a", "q.w": "a", "q.x": "b", "q.y": "b", "q.npz.z": ""}
    found = etcic.segment(["p.npz", "q.npz"], 3, select="*", groups=groups, **QUICK)
    assert list(map(len, found.labels)) == list(map(len, tables))
    assert found.summary.group[::3].tolist() == [*"aaaaabb", ""]
    assert found.results[-1].name == "q.z"


def test_a_large_study_is_sampled_and_is_the_same_in_any_order(large, reads):
    found = etcic.segment(FILES, 3, **QUICK)
    assert reads == FILES * 2 and found.notes[0].startswith("Sample:")
    assert all(outcome.result is None for outcome in found.outcomes)
    truth = np.concatenate([states_of(i) for i in range(8)])
    assert accuracy(truth, np.concatenate(found.labels)) > 99
    backwards = etcic.segment(FILES[::-1], 3, **QUICK).labels[::-1]
    assert_array_equal(np.concatenate(backwards), found.frames.state)
    assert found.filled[7].equals(pd.read_csv(FILES[7]))
    found.write("out")
    assert pd.read_csv("out/summary.csv").share.equals(found.summary.share)
    Path(FILES[0]).write_bytes(Path(FILES[1]).read_bytes())
    with pytest.raises(InputError, match="has changed since"):
        found.results[0]


def test_excerpts_hold_what_was_taught_and_no_long_gap(large):
    values = np.arange(30_000.0)[:, None].repeat(3, axis=1)
    values[2000:28_000] = np.nan
    recording = etcic.Recording(values, list("abc"), fps=10, breaks=np.array([29_920]))
    known = np.repeat(["", "x", ""], [29_900, 40, 60])
    part, lesson = excerpts.excerpted(recording, known, Fraction(1, 4), False)
    frames = part.values[:, 0]
    assert 640 <= len(frames) <= 650 + 140 and np.isnan(frames).sum() < 64
    assert_array_equal(frames[lesson == "x"], np.arange(29_900, 29_940))
    assert 29_920 in frames[part.breaks]
    assert all(np.nanmax(np.diff(frames[rows])) == 1 for rows in part.stretches)


def test_a_part_without_a_switch_is_gathered():
    model = etcic.segment(FILES[0], 1, **QUICK).model
    etcic.segment(FILES[0], model=model, part_of=1, out="parts")
    found = etcic.gather("parts")
    assert found.transitions.empty and found.paths[0].name == "report.html"


def test_jobs_and_gathered_parts_write_what_one_process_does():
    etcic.segment(FILES[:2], 3, save_model="lab.etcic", **QUICK)
    files, saved = FILES[2:6], {"model": "lab.etcic", "fps": 10}
    errors, groups = ([], []), GROUPS | {"absent": ""}
    for jobs, own in enumerate(errors, 1):
        options = {"groups": groups, "jobs": jobs, "on_error": own.append, **saved}
        etcic.segment([*files, "absent.csv"], out=str(jobs), **options)
    assert contents("1") == contents("2") and str(errors[0]) == str(errors[1]) != "[]"

    for name in files[::-1]:
        etcic.segment(name, out="parts", part_of=5, **saved)
    assert not Path("parts/summary.csv").exists()
    assert "only 4 of its 5" in etcic.gather("parts", GROUPS).notes[0]
    for name in ("summary.csv", "transitions.csv", "comparison.csv", "report.html"):
        assert contents("parts")[name] == contents("1")[name]
    Path("parts/m2.summary.json").unlink()
    assert [path.name for path in etcic.gather("parts").paths[:2]] == ["report.html", "summary.csv"]
    assert "m2" not in set(pd.read_csv("parts/summary.csv").recording)

    etcic.segment(files[1], 2, out="parts", **QUICK)
    with pytest.raises(InputError, match="different models"):
        etcic.gather("parts")


def test_a_part_of_a_report_makes_only_the_reports_own_classes():
    Path("g.json").write_text(json.dumps({"class": ["os", "mkdir", {"dict": [["path", "x"]]}]}))
    with pytest.raises(ValueError, match="unknown type"):
        load_glimpse(Path("g.json"))
