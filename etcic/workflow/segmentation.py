"""What `etcic.segment` returns."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from etcic.filling.recordings import fill_recording
from etcic.report import tables
from etcic.result import Result
from etcic.workflow.failures import OnError
from etcic.workflow.findings import Counts, Findings
from etcic.workflow.groups import Groups
from etcic.workflow.jobs import work_through
from etcic.workflow.model import Model
from etcic.workflow.outcome import Labeller, Outcome
from etcic.workflow.outputs import check_writable, identities
from etcic.workflow.writer import Writer


@dataclass(frozen=True)
class Plan:
    """The keywords of `etcic.segment` that say what is written.

    `protected` are the files that must not be replaced.
    """

    fill: bool
    pictures: bool
    jobs: int
    part_of: int | None
    groups: Groups | None
    model_path: Path | None
    n_sources: int
    protected: list[Path]

    def writer(self, folder: Path, model: Model, n_recordings: int) -> Writer:
        """What writes each recording's files to `folder`."""
        path = self.model_path and str(self.model_path)
        about = {"model": model.digest(), "model_path": path, "part_of": self.part_of}
        protected, n_recordings = identities(self.protected), self.part_of or n_recordings
        return Writer(folder, protected, about, n_recordings, self.fill, self.pictures)


@dataclass(repr=False)
class Segmentation:
    """The states of some recordings, in one numbering.

    Of a large study it keeps only labels and counts: `results`, `frames`, `filled` and `write`
    read the recordings again.

    Attributes
    ----------
    outcomes : list of Outcome
        What is kept of each recording, in the order given.
    run_files : list of Path
        The files of the last `write` that are about all the recordings.
    edited : list of Path
        The earlier results that it kept, since someone had changed them.
    """

    labeller: Labeller
    outcomes: list[Outcome]
    plan: Plan
    run_files: list[Path] = field(default_factory=list)
    edited: list[Path] = field(default_factory=list)

    def __repr__(self) -> str:
        return f"<Segmentation: {len(self.outcomes)} recordings, {self.model.n_states} states>"

    @property
    def model(self) -> Model:
        """`model.save(path)` keeps it for new recordings."""
        return self.labeller.model

    @property
    def titles(self) -> list[str]:
        """What messages call each recording."""
        return [outcome.title for outcome in self.outcomes]

    @property
    def notes(self) -> list[str]:
        """What holds for all the recordings."""
        return self.labeller.notes + self._findings.notes

    @property
    def results(self) -> Sequence[Result]:
        """Each recording with its states and notes."""
        kept = [outcome.result for outcome in self.outcomes if outcome.result is not None]
        return kept if len(kept) == len(self.outcomes) else _ReadAgain(self.labeller, self.outcomes)

    @property
    def labels(self) -> list[np.ndarray]:
        """For each recording, the state of each of its rows: its name, once any state has one."""
        names = self.model.names
        states = tables.titles_of(names) if any(names) else np.arange(self.model.n_states)
        return [states[outcome.labels] for outcome in self.outcomes]

    @property
    def frames(self) -> pd.DataFrame:
        """A row per input row: recording, frame, time, state, confidence, share observed, name."""
        parts = [tables.frame_table(each).assign(recording=each.name) for each in self.results]
        table = pd.concat(parts, ignore_index=True)
        return table[["recording", *table.columns.drop("recording")]]

    @property
    def segments(self) -> pd.DataFrame:
        """A row per run of a state. `end_frame` is exclusive."""
        return pd.concat([outcome.segments for outcome in self.outcomes], ignore_index=True)

    @property
    def summary(self) -> pd.DataFrame:
        """A row per recording and state: its share of the observed time, bouts and their length."""
        return self._findings.summary

    @property
    def transitions(self) -> pd.DataFrame:
        """A row per recording and kind of switch, with its count."""
        return self._findings.transitions

    @property
    def comparison(self) -> pd.DataFrame | None:
        """With `groups`, a row per pair of groups and state: the difference in share, tested."""
        return self._findings.comparison

    @property
    def filled(self) -> list[pd.DataFrame]:
        """For each recording, its features with the gaps filled."""
        return [
            pd.DataFrame(
                fill_recording(result.recording)[result.recording.source_rows],
                columns=result.recording.columns,
            )
            for result in self.results
        ]

    @property
    def facts(self) -> list[dict[str, Any]]:
        """For each recording, its counts, frame rate, notes and any scores against `truth`."""
        return [outcome.facts for outcome in self.outcomes]

    @property
    def written(self) -> dict[int, list[Path]]:
        """The files of the last `write`, by the recording's index."""
        return {i: each.written.paths for i, each in enumerate(self.outcomes) if each.written}

    def write(self, folder: str | Path, on_error: OnError = None) -> None:
        """Write the command's files, never over an input, an edit or other inputs' results."""
        check_writable(folder := Path(folder))
        writer = self.plan.writer(folder, self.model, len(self.outcomes))
        write = replace(self.labeller, writer=writer).write
        done = work_through(write, self.outcomes, self.plan.jobs, on_error, "writing")
        for outcome, written in zip(self.outcomes, done, strict=True):
            outcome.written = written
        self.write_run_files(writer)

    def write_run_files(self, writer: Writer) -> None:
        """Write the tables and the page of the recordings that `writer` has written."""
        pairs = zip(self._findings.counts, self.outcomes, strict=True)
        done = [(counts, outcome.written) for counts, outcome in pairs if outcome.written]
        self.run_files, self.edited = [], [path for _, each in done for path in each.edited]
        if done and not self.plan.part_of:
            renamed = [replace(counts, name=written.name) for counts, written in done]
            findings = Findings(renamed, self.plan.n_sources)
            findings.write(
                writer.folder,
                [written for _, written in done],
                writer.protected,
                inputs=sorted(written.input for _, written in done),
                notes=self.labeller.notes,
                model=self.plan.model_path or self.model,
                digest=writer.about["model"],
            )
            self.run_files = findings.paths
            self.edited += findings.edited

    @cached_property
    def _findings(self) -> Findings:
        counts = []
        for each in self.outcomes:
            name, groups = each.source.name, self.plan.groups
            group = groups.of(name) if groups else None
            counts.append(Counts(str(name), each.usage, each.transitions, group))
        return Findings(counts)


@dataclass
class _ReadAgain(Sequence[Result]):
    """The results of a large study, which are in memory only while they are looked at."""

    labeller: Labeller
    outcomes: list[Outcome]

    def __len__(self) -> int:
        return len(self.outcomes)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return replace(self, outcomes=self.outcomes[index])
        return self.labeller.result_of(self.outcomes[index])
