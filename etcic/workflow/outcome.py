"""The second pass over a study: label each recording, write its files, and keep only its counts."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np
import pandas as pd

from etcic.errors import InputError
from etcic.report import tables
from etcic.result import Result
from etcic.workflow.excerpts import load_of
from etcic.workflow.failures import OnError, attempt
from etcic.workflow.model import Model
from etcic.workflow.study import Item, Reader, Source
from etcic.workflow.writer import Writer, Written


@dataclass
class Outcome:
    """What is kept of a labelled recording. In a large study, `result` is not.

    `labels` has a state per row of the source, in the smallest type that holds it.
    """

    title: str
    source: Source
    labels: np.ndarray
    segments: pd.DataFrame
    usage: pd.DataFrame
    transitions: pd.DataFrame
    facts: dict[str, Any]
    notes: list[str]
    set_aside: list[str]
    result: Result | None
    written: Written | None = None


@dataclass(frozen=True)
class Labeller:
    """All that a job needs. `notes` are those of the whole run, which has `n_tasks`."""

    model: Model
    reader: Reader
    notes: list[str]
    n_tasks: int
    writer: Writer | None = None

    def label(self, task: Item | Source, on_error: OnError) -> list[Outcome]:
        """Label and write a recording that is in memory, or those of a source."""
        items = [task] if isinstance(task, Item) else self.reader.read(task, on_error)
        load = sum(load_of(item.recording) for item in items)
        is_kept = isinstance(task, Item) or self.n_tasks == 1 or load <= Fraction(1, self.n_tasks)
        outcomes = []
        for item in items:
            with attempt(item, on_error):
                outcome = self._outcome(item, self._result(item))
                outcomes.append(outcome)
                outcome.written = self.write(outcome, on_error)
                outcome.result = outcome.result if is_kept else None
        return outcomes

    def write(self, outcome: Outcome, on_error: OnError) -> Written | None:
        """Write a recording's files, if there is a `writer`."""
        if self.writer is not None:
            with attempt(outcome.title, on_error):
                counts = {"summary": outcome.usage, "transitions": outcome.transitions}
                result = self.result_of(outcome)
                return self.writer.write(result, self.model, outcome.facts, counts)
        return None

    def result_of(self, outcome: Outcome) -> Result:
        """The recording with its states, read and labelled again if it was not kept."""
        if outcome.result is not None:
            return outcome.result
        (item,) = self.reader.read(outcome.source, None)
        result = self._result(item)
        if not np.array_equal(result.labels[item.recording.source_rows], outcome.labels):
            raise InputError(f"{item}: has changed since it was segmented; segment it again")
        return result

    def _result(self, item: Item) -> Result:
        self.model.check(item.recording)
        result = self.model.label(item.recording, item.known)
        notes = [*item.recording.notes, *result.notes]
        if not item.recording.fps:
            notes.append("no frame rate: give `fps` for seconds, and labels for ELAN and Audacity")
        if item.truth is not None and not tables.is_scored(item.truth, item.known).any():
            notes.append("no score: every frame that `truth` labels was taught")
        return replace(result, name=str(item.source.name), truth=item.truth, notes=notes)

    def _outcome(self, item: Item, result: Result) -> Outcome:
        labels = result.labels[result.recording.source_rows]
        segments = tables.segment_table(result)
        facts = {
            "frames": len(labels),
            "states": len(np.unique(result.labels)),
            "segments": len(segments),
            "fps": result.recording.fps,
            "names": list(result.state_names),
            "taught_frames": 0 if result.known is None else int((result.known != "").sum()),
            **tables.scores_of(result),
            "notes": result.notes + self.notes,
        }
        return Outcome(
            item.title,
            item.source,
            labels.astype(np.min_scalar_type(self.model.n_states)),
            segments,
            tables.state_table(result),
            tables.transition_table(result),
            facts,
            result.notes,
            list(result.recording.set_aside),
            result,
        )
