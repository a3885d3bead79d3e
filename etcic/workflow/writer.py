"""The files of one recording."""

from dataclasses import dataclass, field, replace
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from etcic.filling.recordings import fill_recording
from etcic.io.writing import FILLED_SUFFIXES, filled_writers
from etcic.recording import Recording
from etcic.report import overview, tables
from etcic.report.page import Glimpse, glimpse
from etcic.result import Result
from etcic.spreadsheet import write_csv
from etcic.workflow.glimpse_files import save_glimpse
from etcic.workflow.model import Model
from etcic.workflow.outputs import FileSet, Writers

RECORD, GLIMPSE = "*.summary.json", "*.glimpse.json"
_PATTERNS = (
    "*.frames.csv",
    "*.segments.csv",
    "*.png",
    *(f"*{suffix}" for suffix in FILLED_SUFFIXES),
    "*.labels.txt",
    GLIMPSE,
    RECORD,
)


@dataclass
class Written:
    """A recording as it is in a folder: under which name, and with its part of the report.

    `edited` are earlier files of it that were kept, since someone had changed them.
    """

    name: str
    origin: dict[str, Any]
    paths: list[Path]
    glimpse: Glimpse | None
    edited: list[Path] = field(default_factory=list)

    @property
    def input(self) -> str:
        """What tells it from any other recording."""
        source, select = self.origin["source"], self.origin["select"]
        return f"{source} [{select}]" if select else source


@dataclass(frozen=True)
class Writer:
    """How every recording of a run is written. `about` is what each record says of the run."""

    folder: Path
    protected: frozenset[tuple[int, int]]
    about: dict[str, Any]
    n_recordings: int
    fill: bool
    pictures: bool

    def write(
        self, result: Result, model: Model, facts: dict[str, Any], counts: dict[str, pd.DataFrame]
    ) -> Written:
        """Write the files. The record holds `facts` and `counts`, from which runs are gathered."""
        files = FileSet(self.folder, _PATTERNS, _origin(result.recording), self.protected)
        rows = {key: _columns(table.drop(columns="recording")) for key, table in counts.items()}
        with files.claim(result.name) as claim:
            result = replace(result, name=claim.name)
            seen = glimpse(result, model.normaliser, self.n_recordings) if self.pictures else None
            record = {"recording": claim.name} | facts | self.about | rows
            writers = self._writers(result, model, seen)
            paths = files.write(claim, writers, record)
        return Written(claim.name, files.origin, paths, seen, claim.edited)

    def _writers(self, result: Result, model: Model, seen: Glimpse | None) -> Writers:
        writers: Writers = {
            "*.frames.csv": partial(write_csv, tables.frame_table(result)),
            "*.segments.csv": partial(write_csv, tables.segment_table(result)),
        }
        if seen:
            writers["*.png"] = partial(
                overview.draw_result, result, model.normaliser, seen.pictures()
            )
            if self.about["part_of"]:
                writers[GLIMPSE] = partial(save_glimpse, seen)
        if result.recording.fps:
            track = tables.label_track(result)
            writers["*.labels.txt"] = lambda path: path.write_text(track, "utf-8")
        if self.fill:
            filled = filled_writers(result.recording, fill_recording(result.recording))
            writers |= {f"*{suffix}": write for suffix, write in filled.items()}
        return writers


def _columns(table: pd.DataFrame) -> dict[str, list[Any]]:
    """As JSON can hold them, which has no NaN."""
    return {
        name: [None if pd.isna(cell) else cell for cell in column.tolist()]
        for name, column in table.items()
    }


def _origin(recording: Recording) -> dict[str, str | None]:
    if recording.source is None:
        digest = sha256(np.ascontiguousarray(recording.values).data).hexdigest()
        return {"source": f"values with SHA-256 {digest}", "select": recording.name}
    return {"source": str(recording.source.resolve()), "select": recording.name}
