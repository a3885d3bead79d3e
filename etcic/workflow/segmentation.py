"""What `etcic.segment` returns."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from etcic.report import tables
from etcic.result import Result
from etcic.workflow.failures import OnError, attempt
from etcic.workflow.model import Model
from etcic.workflow.outputs import Writers, check_writable, claim_name, write_all


@dataclass(repr=False)
class Segmentation:
    """The states of some recordings, in one numbering.

    Attributes
    ----------
    model : Model
        `model.save(path)` keeps it for new recordings.
    results : list of Result
        Each recording with its states and notes, in the order given.
    titles : list of str
        What messages call each recording.
    notes : list of str
        What holds for all the recordings.
    written : dict of int to list of Path
        The files of the last `write`, by the recording's index.
    """

    model: Model
    results: list[Result]
    titles: list[str]
    notes: list[str]
    fill: bool = False
    protected: list[Path] = field(default_factory=list)
    written: dict[int, list[Path]] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"<Segmentation: {len(self.results)} recordings, {self.model.n_states} states>"

    @property
    def labels(self) -> list[np.ndarray]:
        """For each recording, the state of each of its rows: its name, once any state has one."""
        labels = [result.labels[result.recording.source_rows] for result in self.results]
        if any(self.results[0].state_names):
            return [tables.titles_of(self.results[0])[each] for each in labels]
        return labels

    @property
    def frames(self) -> pd.DataFrame:
        """A row per input row: recording, frame, time, state, confidence and share observed."""
        table = self._joined(
            lambda result: tables.frame_table(result).assign(recording=result.name)
        )
        return table[["recording", *table.columns[:-1]]]

    @property
    def segments(self) -> pd.DataFrame:
        """A row per run of a state. `end_frame` is exclusive."""
        return self._joined(tables.segment_table)

    @property
    def summary(self) -> pd.DataFrame:
        """A row per recording and state: its segments, frames, share and duration."""
        return self._joined(tables.state_table)

    @property
    def filled(self) -> list[pd.DataFrame]:
        """For each recording, its features with the gaps filled."""
        return [
            pd.DataFrame(
                self.model.fill(result)[result.recording.source_rows],
                columns=result.recording.columns,
            )
            for result in self.results
        ]

    @property
    def facts(self) -> list[dict[str, Any]]:
        """For each recording, its counts, frame rate, notes and any scores against `truth`."""
        return list(map(self._facts, self.results))

    def write(self, folder: str | Path, on_error: OnError = None) -> None:
        """Write each recording's tables and picture, never over an input or another's results."""
        folder = Path(folder)
        check_writable(folder)
        self.written = {}
        taken: set[str] = set()
        for i, result in enumerate(self.results):
            with (
                attempt(self.titles[i], on_error),
                claim_name(folder, result, taken, self.protected) as name,
            ):
                writers = self._writers(replace(result, name=name))
                self.written[i] = write_all(result, folder / name, writers, self._facts(result))

    def _joined(self, table: Callable[[Result], pd.DataFrame]) -> pd.DataFrame:
        return pd.concat(map(table, self.results), ignore_index=True)

    def _facts(self, result: Result) -> dict[str, Any]:
        return {
            "frames": len(result.labels[result.recording.source_rows]),
            "states": len(np.unique(result.labels)),
            "segments": len(tables.segment_table(result)),
            "fps": result.recording.fps,
            "names": result.state_names,
            "taught_frames": 0 if result.known is None else int((result.known != "").sum()),
            **tables.scores_of(result),
            "notes": result.notes + self.notes,
        }

    def _writers(self, result: Result) -> Writers:
        from etcic.report.overview import draw_result  # Matplotlib is slow to import

        def csv(table: pd.DataFrame) -> Callable[[Path], None]:
            return lambda path: tables.for_spreadsheet(table).to_csv(path, index=False)

        writers: Writers = {
            ".frames.csv": csv(tables.frame_table(result)),
            ".segments.csv": csv(tables.segment_table(result)),
            ".png": lambda path: draw_result(result, self.model.portray, path),
        }
        if result.recording.fps:
            writers[".labels.txt"] = lambda path: path.write_text(
                tables.label_track(result), "utf-8"
            )
        if self.fill:
            filled = tables.filled_table(result.recording, self.model.fill(result))
            writers[".filled.csv"] = csv(filled)
        return writers
