"""A table as CSV, Markdown, LaTeX or text for the terminal."""

import csv
import io
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from etcic.atomic import atomic_path
from etcic.spreadsheet import as_text
from experiments import latex
from experiments.summary import Summary

SIGNIFICANT = 0.05
_MARKDOWN = str.maketrans({mark: f"\\{mark}" for mark in "\\|*`<["} | {"\n": " "})
_CSV_COLUMNS = (
    "table",
    "method",
    "column",
    "mean",
    "sd",
    "status",
    "ci95",
    "n",
    "p",
    "low",
    "high",
)
Line = tuple[str, list[Summary]]


@dataclass(frozen=True)
class Table:
    """One row per method: its label, then a summary for each of `columns`.

    `best` picks the figure of each column that is set in bold. `quoted` rows were not measured
    here, and take no part in that. `key` says in a few words how to read a cell.
    """

    title: str
    columns: list[str]
    rows: list[Line]
    best: Callable[[list[float]], float] | None = None
    quoted: list[Line] = field(default_factory=list)
    key: str = ""

    def cells(self) -> list[tuple[str, list[latex.Cell]]]:
        """Each row's label, and each column's figure, its qualifier and whether it is bold."""
        bests = []
        for column in zip(*(cells for _, cells in self.rows), strict=True):
            figures = [round(cell.mean, cell.decimals) for cell in column if cell.status == "ok"]
            bests.append(self.best(figures) if self.best and figures else None)
        lines = []
        for index, (label, cells) in enumerate(self.rows + self.quoted):
            bold = [
                cell.p < SIGNIFICANT
                or (index < len(self.rows) and round(cell.mean, cell.decimals) == best)
                for cell, best in zip(cells, bests, strict=True)
            ]
            lines.append((label, [(*x.texts(), b) for x, b in zip(cells, bold, strict=True)]))
        return lines


def write_text(path: Path, text: str) -> None:
    """Write a file whole or not at all."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with atomic_path(path) as scratch:
        scratch.write_text(text, encoding="utf-8")


def write_tables(stem: Path, title: str, tables: list[Table], notes: list[str]) -> Path:
    """Write STEM.csv, STEM.md and STEM.tex; returns the path of the Markdown."""
    write_text(stem.with_suffix(".csv"), to_csv(tables))
    write_text(stem.with_suffix(".md"), to_markdown(title, tables, notes))
    write_text(stem.with_suffix(".tex"), to_latex(stem.name, title, tables, notes))
    return stem.with_suffix(".md")


def to_csv(tables: list[Table]) -> str:
    """One line per cell, which is how plotting and statistics tools want it."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(_CSV_COLUMNS)
    for table in tables:
        for label, cells in table.rows + table.quoted:
            for column, cell in zip(table.columns, cells, strict=True):
                names = (as_text(name) for name in (table.title, label, column))
                numbers = cell.mean, cell.spread, cell.margin, *cell.bounds
                mean, spread, margin, *ends = (
                    "" if math.isnan(x) else round(x, 4) for x in numbers
                )
                p = "" if math.isnan(cell.p) else f"{cell.p:.3g}"
                count = len(cell.by_source) or ""
                writer.writerow([*names, mean, spread, cell.status, margin, count, p, *ends])
    return text.getvalue()


def to_markdown(title: str, tables: list[Table], notes: list[str]) -> str:
    """A page with one section per table."""

    def text(words: str) -> str:
        return words.translate(_MARKDOWN)

    def cell(figure: str, qualifier: str, bold: bool) -> str:
        qualifier = qualifier.replace("<", text("<"))  # a range's brackets link to nothing
        return f"{f'**{figure}**' if bold else figure} {qualifier}".strip()

    parts = [f"# {text(title)}"]
    for table in tables:
        lines = [["Method", *map(text, table.columns)], ["---", *["---:"] * len(table.columns)]]
        lines += [[text(label), *(cell(*x) for x in cells)] for label, cells in table.cells()]
        parts.append(f"## {text(table.title)}")
        parts.append("\n".join(f"| {' | '.join(line)} |" for line in lines))
    keys = dict.fromkeys(table.key for table in tables if table.key)
    return "\n\n".join([*parts, *map(text, [*keys, *notes])]) + "\n"


def to_latex(name: str, title: str, tables: list[Table], notes: list[str]) -> str:
    """One float per table, labelled tab:NAME, tab:NAME-2 and so on. The notes are comments."""
    parts = [latex.comments([r"Needs \usepackage{booktabs}.", *notes])]
    for number, table in enumerate(tables, 1):
        label = f"{name}-{number}" if number > 1 else name
        caption = f"{title}: {table.title}. {table.key}".strip()
        parts.append(latex.table(label, caption, table.columns, table.cells(), len(table.rows)))
    return "\n".join(parts)


def to_terminal(rows: Sequence[Sequence[str]]) -> str:
    """Columns padded to one width, without those that hold only a header."""
    columns = [column for column in zip(*rows, strict=True) if any(column[1:])]
    padded = [[cell.ljust(max(map(len, column))) for cell in column] for column in columns]
    return "\n".join("  ".join(row).rstrip() for row in zip(*padded, strict=True))
