"""One HTML file that shows the states of a run."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from etcic.features import Normaliser
from etcic.report.tables import state_table
from etcic.result import Result


@dataclass
class Glimpse:
    """The little that the page needs of one recording."""

    name: str
    usage: pd.DataFrame
    notes: list[str]


def glimpse(result: Result, normaliser: Normaliser, n_recordings: int) -> Glimpse:
    """Take what the page needs of a recording, while its data are in memory."""
    return Glimpse(result.name, state_table(result), result.notes)


def write_page(
    path: Path,
    glimpses: list[Glimpse],
    *,
    notes: list[str],
    model_path: str | None,
    groups: dict[str, str] | None = None,
    comparison: pd.DataFrame | None = None,
) -> None:
    """Write the page. `groups` gives each recording's group, by its name."""
    from jinja2 import Environment, PackageLoader

    templates = Environment(loader=PackageLoader(__name__), autoescape=True)
    tables = [pd.concat([each.usage for each in glimpses]), comparison]
    page = templates.get_template("page.html").render(
        notes=notes, tables=[table for table in tables if table is not None]
    )
    path.write_text(page, "utf-8")
