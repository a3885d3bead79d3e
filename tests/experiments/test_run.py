import subprocess
from statistics import fmean

import pytest
from omegaconf import OmegaConf

from tests.experiments.commands import RUN, TOY, read_csv, run, untimed

PROMISED = "dataset sequence method temporal missing rate joints seed trial status accuracy"
PROMISED += " nmi ari boundary_f1 seconds"


def test_demo_writes_rows_config_and_plot_under_the_working_folder(tmp_path, capsys, no_data):
    run("trials=1", "sequences=1")
    (table,) = tmp_path.glob("outputs/*/*/runs.csv")
    (row,) = read_csv(table)
    assert set(PROMISED.split()) <= set(row)
    assert (row["dataset"], row["method"], row["status"]) == ("demo", "etcic", "ok")
    (config,) = table.parent.glob("*.yaml")
    assert "${" not in config.read_text()
    assert OmegaConf.load(config).missing.corruption.rate == 0.1
    assert config.with_suffix(".png").read_bytes().startswith(b"\x89PNG")
    assert "generated" in capsys.readouterr().out


def test_keck_reaches_its_floor(real_data, tmp_path, capsys):
    run("dataset=keck", "missing=mnar", "rate=0.3", "out=.")
    rows = read_csv(tmp_path / "runs.csv")
    assert len({(row["sequence"], row["trial"]) for row in rows}) == len(rows) == 20
    accuracy = fmean(float(row["accuracy"]) for row in rows)
    assert accuracy >= 80
    line = capsys.readouterr().out.splitlines()[1]
    assert f"{accuracy:.1f} [" in line
    assert "89.3" in line  # equal blocks


def test_multirun_ends_with_one_table_beside_the_papers_figures(real_data, capsys):
    run("-m", "dataset=mocap", "temporal=true,false", "trials=1", "sequences=1")
    printed = capsys.readouterr().out
    assert printed.count("boundary F1") == 1
    off, on = (line for line in printed.splitlines() if line.startswith("Mocap"))
    assert "false" in off and "76.1" in off
    assert "true" in on and "82.9" in on


def test_a_rerun_into_the_same_folder_loses_nothing(tmp_path):
    run(*TOY, "method=fragile", "trials=1", "out=.")
    first = read_csv(tmp_path / "runs.csv")
    run(*TOY, "method=fragile", "trials=2", "rate=0.5", "out=.")
    rows = read_csv(tmp_path / "runs.csv")
    assert len(rows) == 9
    assert all(row in rows for row in first)
    assert len(list(tmp_path.glob("*.png"))) == len(list(tmp_path.glob("*.yaml"))) == 2


@pytest.mark.parametrize("launcher", ["joblib", "submitit_local"])
def test_launchers_give_the_rows_of_a_serial_sweep(launcher, tmp_path, monkeypatch):
    # The serial sweep is wanted only for its rows.
    monkeypatch.setattr("experiments.sensitivity.summarise_folder", lambda folder: [])
    sweep = ["-m", *TOY, "method=fragile", "rate=0.2,0.4", "trials=2"]
    run(*sweep, "out=serial")
    command = [*RUN, *sweep, f"hydra/launcher={launcher}"]
    printed = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    (table,) = tmp_path.glob("outputs/*/*/runs.csv")
    assert untimed(table.parent) == untimed(tmp_path / "serial")
    assert "mar 20%" in printed and "mar 40%" in printed


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("dataset=kek", ["'kek'", "keck"]),
        ("method=etic", ["'etic'", "etcic"]),
        ("missing=nmar", ["'nmar'", "mnar"]),
        ("rat=0.1", ["'rat'", "--help"]),
        ("rate=1", ["rate=1", "[0, 1)"]),
        ("rate=-0.1", ["[0, 1)"]),
        ("rate=nan", ["[0, 1)"]),
        ("rate=30%", ["rate=30%", "give rate=0.3"]),
        ("rate=0.1,0.2", ["-m"]),
        ("rate", ["name=value"]),
        ("trials=0", ["trials=0", "1 or more"]),
        ("seed=-1", ["seed=-1"]),
        ("jobs=0", ["jobs=0"]),
        ("temporal=maybe", ["true or false"]),
        ("missing=joint", ["joint", "mocap"]),
        ("dataset=keck", ["keck", "ETCIC_DATA"]),
        ("out=occupied", ["occupied"]),
        ("out=foreign", ["runs.csv", "out=DIR"]),
    ],
)
def test_bad_input_gets_one_line(arguments, words, tmp_path, capsys, no_data):
    (tmp_path / "occupied").touch()
    (tmp_path / "foreign").mkdir()
    (tmp_path / "foreign/runs.csv").write_text("my,own\n1,2\n")
    with pytest.raises(SystemExit) as stop:
        run(*arguments.split(), "sequences=1")
    message = stop.value.code
    assert message.startswith("error: ") and "\n" not in message
    assert all(word in message for word in words), message
    assert "Error executing" not in capsys.readouterr().err
    assert not (tmp_path / "outputs").exists()
    assert (tmp_path / "foreign/runs.csv").read_text() == "my,own\n1,2\n"
