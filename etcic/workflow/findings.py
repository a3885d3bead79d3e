"""The tables and the page of a whole run."""

from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import pandas as pd

from etcic.report.page import write_page
from etcic.spreadsheet import write_csv
from etcic.workflow.model import Model
from etcic.workflow.outputs import FileSet, Writers
from etcic.workflow.writer import Written

_PAGE, _MODEL, _RECORD = "report*.html", "model*.etcic", "run*.json"
_TABLES = ("summary*.csv", "transitions*.csv", "comparison*.csv")


@dataclass
class Counts:
    """One recording's rows of the run's tables. `group` is None in a run without groups."""

    name: str
    usage: pd.DataFrame
    transitions: pd.DataFrame
    group: str | None


@dataclass
class Findings:
    """The counts of all the recordings, and what follows from them.

    `paths` are the files of the last `write`, and `edited` those that it found changed, and kept.
    `expected` is how many recordings the study has, at least.
    """

    counts: list[Counts]
    expected: int = 0
    paths: list[Path] = field(default_factory=list)
    edited: list[Path] = field(default_factory=list)

    @property
    def summary(self) -> pd.DataFrame:
        """A row per recording and state."""
        return self._joined([each.usage for each in self.counts])

    @property
    def transitions(self) -> pd.DataFrame:
        """A row per recording and kind of switch."""
        return self._joined([each.transitions for each in self.counts])

    @cached_property
    def comparison(self) -> pd.DataFrame | None:
        """A row per pair of groups and state; None without two groups."""
        if len({each.group for each in self.counts} - {None, ""}) < 2:
            return None
        from etcic.report.comparison import compare_groups  # SciPy's tests are slow to import

        return compare_groups(self.summary)

    @property
    def notes(self) -> list[str]:
        """What the tables lack, and what the comparison cannot show."""
        notes = []
        if len(self.counts) < self.expected:
            notes.append(
                f"Study: only {len(self.counts)} of its {self.expected} recordings are here"
            )
        if self.comparison is not None:
            from etcic.report.comparison import limits_of

            notes += limits_of(self.comparison)
        elif self.counts[0].group is not None:
            notes.append("Groups: fewer than two are left, so none are compared")
        return notes

    def write(
        self,
        folder: Path,
        written: list[Written],
        protected: frozenset[tuple[int, int]],
        *,
        inputs: list[str],
        notes: list[str],
        model: Model | Path | None,
        digest: str,
    ) -> None:
        """Write the run's files. `model` is saved among them, unless it is a saved model's path.

        `written` goes with `counts`, and `digest` is the model's. The files replace only those
        whose inputs are all among `inputs`.
        """
        # A model is never deleted as stale: it may be the very one that was applied.
        patterns = (_PAGE, *_TABLES, *[_MODEL] * isinstance(model, Model), _RECORD)
        files = FileSet(folder, patterns, {"inputs": inputs}, protected)
        writers: Writers = {
            "summary*.csv": partial(write_csv, self.summary),
            "transitions*.csv": partial(write_csv, self.transitions),
        }
        if self.comparison is not None:
            writers["comparison*.csv"] = partial(write_csv, self.comparison)
        with files.claim("") as claim:
            if isinstance(model, Model):
                writers[_MODEL] = model.save
                model = files.path(_MODEL, claim.stem)
            facts: dict[str, Any] = {
                "notes": notes + self.notes,
                "model_path": model and str(model),
            }
            glimpses = [each.glimpse for each in written if each.glimpse is not None]
            if len(glimpses) == len(written):
                groups = {each.name: each.group for each in self.counts if each.group}
                page = {"groups": groups or None, "comparison": self.comparison, **facts}
                writers[_PAGE] = lambda path: write_page(path, glimpses, digest=digest, **page)
            self.paths, self.edited = files.write(claim, writers, facts), claim.edited

    def _joined(self, tables: list[pd.DataFrame]) -> pd.DataFrame:
        table = pd.concat([own for own in tables if len(own)] or tables, ignore_index=True)
        owners = [each for each, own in zip(self.counts, tables, strict=True) for _ in own.index]
        table["recording"] = [each.name for each in owners]
        if self.counts[0].group is not None:
            table["group"] = [each.group for each in owners]
        return table
