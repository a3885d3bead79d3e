import subprocess

import numpy as np
import pytest
from omegaconf import OmegaConf

from experiments.catalogue import plain, read_config
from experiments.fitting import corrupted
from experiments.settings import Condition, Method, Run, Setting
from experiments.store import NEW_IN_FORMAT_2, Store
from experiments.sweep import pending, sweep
from tests.experiments.commands import ROOT, RUN, TOY, read_csv, run, untimed

TOY_SET, FRAGILE = (
    plain(OmegaConf.load(ROOT / "tests/experiments/configs" / name))
    for name in ("dataset/toy.yaml", "method/fragile.yaml")
)
MAR, MNAR, NONE = (read_config("missing", name) for name in ("mar", "mnar", "none"))
ETCIC = read_config("method", "etcic")


def make_run(dataset=TOY_SET, missing=MAR, rate=0.3, method=ETCIC, temporal=True, **place):
    setting = Setting(Condition.resolve(dataset, missing, rate), Method.resolve(method, temporal))
    return Run(setting, **{"sequence": "short", "seed": 0, "trial": 0} | place)


def test_a_killed_sweep_resumes_and_repeats_no_finished_run(tmp_path, monkeypatch):
    arguments = [*TOY, "method=fragile", "trials=2"]
    with monkeypatch.context() as patch:
        patch.setenv("FRAGILE_HANGS_AT", "80")
        with subprocess.Popen([*RUN, *arguments, "out=killed"], stdout=subprocess.PIPE) as process:
            hung = process.stdout.readline()
            process.kill()
    assert (hung, process.returncode) == (b"hanging\n", -9)
    finished = read_csv(tmp_path / "killed/runs.csv")
    assert len(finished) == 4

    run(*arguments, "out=whole")
    monkeypatch.setenv("FRAGILE_LOG", "fits")
    run(*arguments, "out=killed")
    assert (tmp_path / "fits").read_text().split() == ["80", "80"]
    assert all(row in read_csv(tmp_path / "killed/runs.csv") for row in finished)
    assert untimed(tmp_path / "killed") == untimed(tmp_path / "whole")


def test_parallel_rows_equal_serial_rows(tmp_path):
    methods = FRAGILE, ETCIC, read_config("method", "etcic_paper")
    runs = [make_run(method=method, trial=trial) for method in methods for trial in range(4)]
    sweep(runs, Store(tmp_path / "parallel"), jobs=2)
    sweep(reversed(runs), Store(tmp_path / "serial"))
    assert len(untimed(tmp_path / "serial")) == 12
    assert untimed(tmp_path / "parallel") == untimed(tmp_path / "serial")


@pytest.mark.parametrize("mode", [[], ["-m"]])
def test_a_failed_fit_is_recorded_shown_and_tried_again(mode, tmp_path, monkeypatch, capsys):
    arguments = [*mode, *TOY, "method=fragile", "trials=1", "out=."]
    monkeypatch.setenv("FRAGILE_FAILS_AT", "70")
    with pytest.raises(SystemExit, match="fragile on toy middle: RuntimeError: no luck"):
        run(*arguments)
    rows = {row["sequence"]: row for row in read_csv(tmp_path / "runs.csv")}
    assert [rows[name]["status"] for name in ("short", "middle", "long")] == ["ok", "failed", "ok"]
    assert rows["middle"]["accuracy"] == ""
    assert "1 of 3 failed" in capsys.readouterr().out

    monkeypatch.delenv("FRAGILE_FAILS_AT")
    run(*arguments)
    assert [row["status"] for row in read_csv(tmp_path / "runs.csv")] == ["ok"] * 3


def test_a_run_is_reused_only_for_the_same_settings_and_versions(tmp_path):
    store = Store(tmp_path)
    sweep([make_run()], store)
    restyled = make_run(method=ETCIC | {"label": "Other", "style": {"marker": "x"}})
    assert pending([make_run(), restyled], store) == []
    changed = [
        make_run(method=ETCIC | {"version": 999}),
        make_run(method=ETCIC | {"estimator": ETCIC["estimator"] | {"subspace_dim": 2}}),
        make_run(dataset=TOY_SET | {"version": 999}),
        make_run(missing=MAR | {"version": 999}),
        make_run(missing=MNAR),
        make_run(temporal=False),
        make_run(rate=0.31),
        make_run(seed=1),
        make_run(trial=1),
        make_run(sequence="long"),
        make_run(traced=True),
    ]
    assert pending(changed, store) == changed


def test_settings_that_change_nothing_are_one_run():
    complete = [
        make_run(missing=MAR, rate=0),
        make_run(missing=MNAR, rate=0.0),
        make_run(missing=NONE),
    ]
    complete.append(make_run(missing=read_config("missing", "joint")))
    assert len({each.key for each in complete}) == 1
    assert make_run(method=FRAGILE, temporal=False).key == make_run(method=FRAGILE).key


def test_masks_depend_on_seed_and_trial_but_not_on_the_method():
    def mask(**changes):
        return np.isnan(corrupted(make_run(**changes))[0])

    assert (mask() == mask(method=FRAGILE)).all()
    assert (mask() != mask(trial=1)).any()
    assert (mask() != mask(seed=1)).any()
    assert (mask(seed=1) != mask(trial=1)).any()


def test_a_row_of_format_1_is_refitted_only_for_the_newer_scores(tmp_path):
    store = Store(tmp_path)
    sweep([make_run()], store)
    assert pending([make_run(every_score=True)], store) == []
    store.append(store.read()[make_run().key] | dict.fromkeys(NEW_IN_FORMAT_2, ""))
    assert pending([make_run()], store) == []
    assert len(pending([make_run(), make_run(every_score=True)], store)) == 1


@pytest.mark.parametrize(("derived", "source"), [("seamless_keck", "keck"), ("repeats", "mad")])
def test_an_edited_data_set_goes_stale_with_its_source(derived, source, monkeypatch):
    before = make_run(dataset=read_config("dataset", derived)).key
    monkeypatch.setitem(read_config("dataset", source), "version", 99)
    assert make_run(dataset=read_config("dataset", derived)).key != before
