import re
import shutil
import subprocess

import pytest

from experiments.latex import escape
from experiments.summary import Summary
from experiments.table_formats import Table, to_csv, to_latex, to_markdown
from tests.experiments.commands import ROOT

AWKWARD = ["=a_b|\\x", "[1] 50% & #2 ~^{", "*$5 or $6", r"$\ell_1$-SSC", r"$\input{x}$", "$a_$"]


def one_column(**figures):
    return [(label, [Summary(figure)]) for label, figure in figures.items()]


def test_labels_stay_text_in_every_format():
    tables = [Table("T", ["10%"], [(AWKWARD[0], [Summary(2, by_trial=(1, 3))])])]
    assert "T,'=a_b|\\x,10%,2,1.4142,ok" in to_csv(tables)
    assert "| =a_b\\|\\\\x | 2.0 |" in to_markdown("", tables, [])
    assert r"=a\_b\textbar{}\textbackslash{}x & 2.0 \\" in to_latex("t", "", tables, [])


def test_formulas_stay_formulas_and_nothing_else_does():
    assert escape(r"$\ell_1$-SSC at 5%") == r"$\ell_1$-SSC at 5\%"
    assert escape("$5 or $6") == r"\$5 or \$6"
    for text in (r"$\input{x}$", "$a_$", "$^^5cinput x$"):
        assert escape(text).startswith(r"\$")


def test_the_best_of_our_rows_is_bold_and_notes_stay_out_of_the_caption():
    table = Table("T", ["a"], one_column(x=80.04, y=79.96, z=3), max, one_column(theirs=99))
    source = to_latex("name", "Title", [table, table], ["A long\nnote."])
    assert re.findall(r"textbf{(.*?)}", source) == ["80.0"] * 4
    assert re.findall(r"label{(.*?)}", source) == ["tab:name", "tab:name-2"]
    assert r"\caption{Title: T.}" in source and "% A long note.\n" in source
    assert to_markdown("", [table], []).count("**80.0**") == 2


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex, with booktabs")
def test_every_table_and_figure_fits_a_paper_in_two_columns(tmp_path):
    rows = [(label, [Summary(1)] * len(AWKWARD)) for label in AWKWARD]
    (tmp_path / "awkward.tex").write_text(to_latex("a_b", "$", [Table("%", AWKWARD, rows)], []))
    for path in [*ROOT.glob("results/*/*.tex"), *ROOT.glob("results/figures/*.pdf")]:
        shutil.copy(path, tmp_path / (f"{path.parent.name}-" * (path.suffix == ".tex") + path.name))
    body = "".join(rf"\input{{{path.stem}}}\clearpage" for path in sorted(tmp_path.glob("*.tex")))
    (tmp_path / "paper.tex").write_text(
        r"\documentclass[twocolumn]{article}\usepackage{booktabs,graphicx}"
        rf"\begin{{document}}{body}\end{{document}}"
    )
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper"]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-1000:]
    assert re.findall(r"Overfull \\hbox.*|Float too large.*", done.stdout) == []
