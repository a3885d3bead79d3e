import re
import shutil
import subprocess
import sys
from statistics import fmean

import pytest
from matplotlib.figure import Figure
from matplotlib.text import Text

from experiments import refit
from experiments.catalogue import options, read_config
from experiments.grid import Experiment, Request
from experiments.store import Store
from tests.experiments.commands import ROOT, cells, read_csv, reproduce

FIGURES = [
    "comparison_ranks",
    "fig1",
    "fig2",
    "fig3",
    "fig4",
    "fig6",
    "held_out_ranks",
    "occlusion",
    "video",
]
# The ablation's grid, on two sequences of the demo.
SMALL = [
    *("experiment=ablation", "methods=equal_blocks", "jobs=1", "trials=2"),
    *("shared.datasets=[demo]", "+shared.standard.sequences=2"),
]


def test_committed_rows_redraw_everything_without_the_data(tmp_path, no_data):
    for folder in ("runs", "traces"):
        shutil.copytree(ROOT / "results" / folder, tmp_path / "results" / folder)
    reproduce("experiment=all", "fit=false")
    for suffix in (".pdf", ".png", ".tex"):
        assert sorted(path.stem for path in tmp_path.glob(f"results/figures/*{suffix}")) == FIGURES
    tables = set(options("experiment")) - {"all", "fig4", "fig5", "fig6"}
    for suffix in (".csv", ".md", ".tex"):
        assert {path.stem for path in tmp_path.glob(f"results/tables/*{suffix}")} == tables
    for name in tables:
        page = (tmp_path / f"results/tables/{name}.md").read_text()
        assert "Equal blocks" in page
        assert page == (ROOT / f"results/tables/{name}.md").read_text(), "redraw with fit=false"
        assert not re.search("not run|incomplete|failed|not measured", page), name

    rows = read_csv(tmp_path / "results/runs/equal_blocks.csv")
    mad = [row for row in rows if (row["dataset"], row["missing"]) == ("mad", "mar")]
    mad = [row for row in mad if row["rate"] == "0.1"]
    protocols = cells(tmp_path / "results/tables/protocols.csv")
    for half, parities in {"all": (0, 1), "odd-numbered": (1,), "even-numbered": (0,)}.items():
        mean = fmean(float(row["accuracy"]) for row in mad if int(row["number"]) % 2 in parities)
        cell = protocols[f"Accuracy, %, {half} sequences", "Equal blocks", "MAD"]
        assert float(cell["mean"]) == pytest.approx(mean, abs=1e-3)


def test_methods_without_rows_show_as_not_run_and_pruning_needs_every_experiment(tmp_path):
    reproduce(*SMALL)
    table = cells(tmp_path / "results/tables/ablation.csv")
    assert table["Accuracy, %", "ETC-IC", "Mean"]["status"] == "not run"
    assert table["Accuracy, %", "Equal blocks", "Mean"]["status"] == "ok"
    store = Store(tmp_path / "results", by_method=True)
    with pytest.raises(SystemExit, match="experiment=all"):
        reproduce(*SMALL, "prune=true")
    assert len(store.read()) == 4
    wanted = next(iter(store.read().values()))
    store.append(wanted | {"setting": "outdated"})
    reproduce("shared.datasets=[demo]", "prune=true", "fit=false", "draw=false")
    assert [key.setting for key in store.read()] == [wanted["setting"]] * 4


def test_quick_runs_keep_out_of_the_results(tmp_path):
    reproduce(*SMALL, "quick=true")
    assert not (tmp_path / "results").exists()
    assert "not a result" in (tmp_path / "outputs/quick/tables/ablation.md").read_text()
    reproduce(*SMALL, "quick=true", "out=results")
    assert [path.name for path in (tmp_path / "results").iterdir()] == ["quick"]


def test_quick_pictures_of_frames(real_data, tmp_path):
    reproduce("experiment=[fig3,fig5,fig7]", "quick=true", "methods=etcic", "jobs=1")
    pictures = {path.name for path in tmp_path.glob("outputs/quick/pictures/**/*.png")}
    assert pictures == {"fig3.png", "fig5.png", "etcic.png"}


@pytest.mark.parametrize(
    ("argument", "words"),
    [
        ("experiment=fig9", "fig1"),
        ("methods=[tsc,etic]", "etcic"),
        ("experiment=fig5", "not drawn"),
    ],
)
def test_bad_input_names_the_remedy(argument, words, no_data):
    with pytest.raises(SystemExit, match=words):
        reproduce(argument)


def test_every_condition_has_its_own_cell_and_the_page_says_what_was_run(tmp_path, no_data):
    overrides = ["shared.standard.rate=[0.1,0.9]", "shared.datasets=[keck]"]
    reproduce("experiment=ablation", "fit=false", *overrides)
    table = cells(tmp_path / "results/tables/ablation.csv")
    names = "Keck, MAR 10%", "Keck, MAR 90%", "Mean"
    low, high, mean = (float(table["Accuracy, %", "Equal blocks", x]["mean"]) for x in names)
    assert mean == pytest.approx((low + high) / 2)
    low, high = (table["Accuracy, %", "ETC-IC", name]["mean"] for name in names[:2])
    assert float(low) > float(high)
    quoted = [table["Accuracy, %", "Published: ETC-IC", name]["mean"] for name in names]
    assert quoted == ["86.3", "", ""]
    page = (tmp_path / "results/tables/ablation.tex").read_text()
    assert "experiment=ablation 'shared.standard.rate=[0.1,0.9]' 'shared.datasets=[keck]'\n" in page
    reproduce("experiment=ablation", "fit=false", "shared.standard.rate=0.9")
    title = (tmp_path / "results/tables/ablation.md").read_text().splitlines()[0]
    assert "90%" in title and "10%" not in title


def test_some_curves_can_be_drawn_and_the_pdf_has_no_caption(tmp_path, no_data, monkeypatch):
    texts, save = {}, Figure.savefig

    def note_texts(figure, path, **options):
        texts[path.suffix] = " ".join(text.get_text() for text in figure.findobj(Text))
        save(figure, path, **options)

    monkeypatch.setattr(Figure, "savefig", note_texts)
    reproduce("experiment=fig3", "fit=false", "show=[etcic,tsc]")
    assert "TSC" in texts[".pdf"] and "Equal blocks" in texts[".pdf"] and "OSC" not in texts[".pdf"]
    caption = "Motion capture with joints missing"
    assert caption not in texts[".pdf"] and caption in texts[".png"]
    assert caption in (tmp_path / "results/figures/fig3.tex").read_text()
    with pytest.raises(SystemExit, match="show="):
        reproduce("prune=true", "show=tsc", "fit=false")


def test_tuned_settings_are_the_winners_of_the_committed_search():
    means = {
        method: float(row["mean"])
        for (_, method, column), row in cells(ROOT / "results/tables/search.csv").items()
        if column == "Mean"
    }
    for name in options("method"):
        config = read_config("method", name)
        if "search" in config:
            entry = {"title": "", "draw": [], "methods": [name], "conditions": []}
            tried, chosen = (
                Experiment.expand("", entry | {"settings": settings}, Request(1, 0)).methods[:-1]
                for settings in ("search", "tuned")
            )
            assert chosen == [max(tried, key=lambda method: means[method.label])]


def test_refitting_checks_the_version_first_and_fits_one_method():
    steps = refit.steps("etcic_plus", ["jobs=1"])
    scripts = ["fingerprints.py", "reproduce.py", "diagnostics.py", "as_users.py"]
    assert [step[0] for step in steps] == scripts
    assert steps[1][1:] == ["methods=etcic_plus", "prune=true", "jobs=1"]
    command = [sys.executable, refit.__file__, "etic"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("There is no method")) == (1, 1)


def test_an_optional_method_is_fitted_without_its_library_only_by_name(tmp_path, monkeypatch):
    monkeypatch.setattr("experiments.reproduce.find_spec", lambda name: None)
    monkeypatch.setitem(sys.modules, "claspy.state_detection", None)
    arguments = [SMALL[0], *SMALL[2:], "experiment.ablation.methods=[clap]", "out=."]
    reproduce(*arguments)
    assert "not run" in (tmp_path / "tables/ablation.md").read_text()
    with pytest.raises(SystemExit, match="CLaP needs claspy"):
        reproduce(*arguments, "methods=clap")
