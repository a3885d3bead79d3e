"""A user's configs, data and sweeps."""

import shutil
from pathlib import Path

import pytest

from tests.experiments.commands import TOY, cells, read_csv, reproduce, run

EXPERIMENT = """mine:
  title: Mine
  draw: [experiments.tables.accuracy]
  methods: [fragile, kmeans]
  conditions: [{dataset: [toy, keck], missing: mar, rate: 0.1, trials: 1}]
"""


@pytest.fixture
def configs(tmp_path):
    folder = Path(shutil.copytree(Path(__file__).parent / "configs", tmp_path / "configs"))
    (folder / "experiment").mkdir()
    (folder / "experiment/mine.yaml").write_text(EXPERIMENT)
    return folder


def test_a_users_method_stands_beside_committed_runs_that_are_not_copied(configs, no_data):
    reproduce("experiment=mine", "experiment.mine.conditions.0.dataset=toy", "jobs=1")
    reproduce("experiment=mine", "fit=false", "reference=kmeans")
    table = cells(Path("results/tables/mine.csv"))
    status = {key[1:]: row["status"] for key, row in table.items() if key[0] == "Accuracy, %"}
    assert status["Fragile", "Toy $x^2$"] == status["k-means", "Keck"] == "ok"
    assert (status["Fragile", "Keck"], status["Equal blocks", "Mean"]) == ("not run", "ok")
    assert table["Lead of k-means in accuracy", "Fragile", "Toy $x^2$"]["p"]
    assert {row["dataset"] for row in read_csv(Path("results/runs/kmeans.csv"))} == {"toy"}
    reproduce("experiment=mine", "fit=false", "out=afresh")
    assert cells(Path("afresh/tables/mine.csv"))["Accuracy, %", "k-means", "Keck"]["mean"] == ""


@pytest.mark.parametrize(
    ("file", "old", "new", "words"),
    [
        ("method/fragile", "version: 1\n", "", "lacks `version:`"),
        ("method/fragile", "name: fragile", "name: other", "`name: fragile`"),
        ("method/fragile", "label: Fragile", "label: [", "not valid YAML"),
        ("method/fragile", "doubles.Fragile", "doubles.Absent", "Cannot build fragile"),
        ("experiment/mine", "  title: Mine\n", "", "lacks `title:`"),
        ("experiment/mine", "title: Mine", "title: Mine\n  measures: [f1]", "f1_50"),
        ("experiment/mine", "tables.accuracy", "tables.absent", "Cannot draw"),
        ("experiment/mine", "missing: mar, ", "", "`missing`"),
        ("experiment/mine", "trials: 1", "sequences: [9]", "has 3 sequences"),
        ("experiment/mine", "trials: 1", "half: first", "odd or even"),
    ],
)
def test_a_faulty_config_gets_one_line(file, old, new, words, configs):
    (configs / "experiment/mine.yaml").write_text(EXPERIMENT.replace("[toy, keck]", "toy"))
    path = configs / f"{file}.yaml"
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(SystemExit, match=words) as stop:
        reproduce("experiment=mine", "jobs=1")
    assert "\n" not in stop.value.code


def test_a_config_that_one_of_ours_hides_is_named(configs, capsys):
    shutil.copy(configs / "method/fragile.yaml", configs / "method/kmeans.yaml")
    run("dataset=toy", "method=kmeans", "trials=1")
    assert "kmeans.yaml; rename it" in capsys.readouterr().err


def test_a_sweep_names_each_value_and_ends_in_a_table_and_a_plot(configs, capsys):
    path = configs / "method/blocks.yaml"
    path.write_text(
        "{name: blocks, label: B, version: 1,"
        " estimator: {_target_: baselines.change_points.Ruptures, shortest: 10}}"
    )
    sweep = ["method.estimator.shortest=2,10,20", "rate=0,0.5", "trials=1", "out=found"]
    run("-m", "dataset=toy", "method=blocks", *sweep)
    assert "glyph" not in capsys.readouterr().out
    rows = read_csv(Path("found/runs.csv"))
    assert {row["variant"] for row in rows} == {"", "shortest=2", "shortest=20"}
    table = {k[1:]: v for k, v in cells(Path("found/sweep.csv")).items() if k[0] == "Accuracy, %"}
    names = [*(f"blocks shortest={value}" for value in (2, 10, 20)), "Equal blocks"]
    assert list(table) == [(x, y) for x in names for y in ("toy, mar 50%", "toy, none")]
    own = [
        float(x["accuracy"]) for x in rows if (x["variant"], x["rate"]) == ("shortest=20", "0.5")
    ]
    assert float(table[names[2], "toy, mar 50%"]["mean"]) == pytest.approx(sum(own) / 3, abs=1e-3)
    Path("found/sensitivity.pdf").unlink()
    reproduce("sweep=found")
    assert Path("found/sensitivity.pdf").read_bytes().startswith(b"%PDF")
    with pytest.raises(SystemExit, match="holds no runs"):
        reproduce("sweep=configs")


def test_settings_of_a_sweep_with_fewer_runs_get_no_mean():
    run(*TOY, "method=fragile", "trials=1", "out=.")
    run(*TOY, "method=kmeans", "trials=1", "sequences=2", "out=.")
    reproduce("sweep=.")
    assert (
        cells(Path("sweep.csv"))["Accuracy, %", "kmeans", "toy, mar 10%"]["status"] == "incomplete"
    )


def test_a_folder_is_fitted_together_and_again_once_a_file_changes(tmp_path):
    from experiments import fitting, settings

    (folder := tmp_path / "data").mkdir()
    lines = [f"{i // 30 * 5 + i % 3},{i % 7},{'ab'[i // 30] if i % 10 else ''}" for i in range(60)]
    for name in "xy":
        (folder / f"{name}.csv").write_text("\n".join(["level,other,label", *lines]))
    arguments = ["dataset=folder", f"dataset.loader.path={folder}", "trials=1", "rate=0", "out=."]
    run(*arguments, "together=true", "method=etcic_plus", "+method.estimator.n_clusters=null")
    (row,) = read_csv(tmp_path / "runs.csv")
    assert (row["dataset"], row["sequence"], row["status"]) == ("folder_together", "all_2", "ok")
    assert "numpy=" in row["libraries"] and int(row["states"]) >= 1
    for _ in range(2):
        run(*arguments, "method=equal_blocks")
    assert [x["covering"] for x in read_csv(tmp_path / "runs.csv")[:2]] == ["100.00"] * 2
    assert len(read_csv(tmp_path / "runs.csv")) == 3
    (folder / "y.csv").write_text("\n".join(["level,other,label", *lines[9:]]))
    settings._checksum.cache_clear()  # as in a new process
    fitting._load.cache_clear()
    run(*arguments, "method=equal_blocks")
    assert len(read_csv(tmp_path / "runs.csv")) == 5
