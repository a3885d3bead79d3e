"""Finished runs on disk: a CSV row each, and for traced runs a JSON file of labels."""

import csv
import io
import json
import os
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from filelock import FileLock

from etcic.atomic import atomic_path
from etcic.errors import InputError
from etcic.labels import segments
from etcic.spreadsheet import as_text
from experiments.settings import Key

FORMAT = "2"
TRACE_FORMAT = "1"
_COLUMNS_1 = (
    *("format", "setting", "dataset", "sequence", "number"),
    *("method", "version", "variant", "temporal", "missing", "rate", "joints", "seed", "trial"),
    *("status", "accuracy", "nmi", "ari", "boundary_f1", "seconds", "equal_blocks", "error"),
)
NEW_IN_FORMAT_2 = (
    *("ami", "covering", "edit", "f1_10", "f1_25", "f1_50", "states", "iterations", "libraries"),
)
COLUMNS = (*_COLUMNS_1, *NEW_IN_FORMAT_2)
_LAYOUTS = {_COLUMNS_1: "1", COLUMNS: FORMAT}
_FREE_TEXT = ("dataset", "sequence", "method", "variant", "missing", "error")
Row = dict[str, str]


class Trace(NamedTuple):
    """True and found labels, (frames,) each, and the labels and objective of each iteration."""

    truth: np.ndarray
    found: np.ndarray
    iterations: list[np.ndarray]
    objective: list[float]


def row_key(row: Row) -> Key:
    """The key of a stored row."""
    return Key(row["setting"], row["sequence"], int(row["seed"]), int(row["trial"]))


@dataclass(frozen=True)
class Store:
    """Rows in `folder/runs.csv`, or with `by_method` in `folder/runs/METHOD.csv`.

    Any number of processes may append at once. A line counts only once its newline is written,
    and the last row of a key wins. What `folder` lacks is read from `committed`.
    """

    folder: Path
    by_method: bool = False
    committed: "Store | None" = None

    def read(self) -> dict[Key, Row]:
        """Every stored row."""
        own = {key: row for path in self._files() for key, row in _read_rows(path).items()}
        return self.committed.read() | own if self.committed else own

    def append(self, row: Row) -> None:
        """Store one row at once, so that a kill cannot lose it."""
        path = self.folder / (f"runs/{row['method']}.csv" if self.by_method else "runs.csv")
        path.parent.mkdir(parents=True, exist_ok=True)
        with self._lock():
            if path.exists() and not _has_present_header(path):
                _rewrite(path, _read_rows(path).values())
            with path.open("a+b") as file:
                file.seek(max(file.tell() - 1, 0))
                if file.read() != b"\n":  # empty, or cut short by a crash
                    file.truncate(path.read_bytes().rfind(b"\n") + 1)
                file.write(_to_csv([row], header=file.seek(0, os.SEEK_END) == 0))

    def tidy(self, keep: Collection[str] | None = None) -> int:
        """Sort the rows, one per key. With `keep`, delete other settings; returns how many rows."""
        deleted = 0
        with self._lock():
            for path in self._files():
                rows = _read_rows(path).values()
                kept = [row for row in rows if keep is None or row["setting"] in keep]
                deleted += len(rows) - len(kept)
                _rewrite(path, sorted(kept, key=_reading_order))
            for path in self.folder.glob("traces/[!.]*.json"):
                if keep is not None and path.name.partition("-")[0] not in keep:
                    path.unlink()
        return deleted

    def trace_path(self, key: Key) -> Path:
        """Where a run's trace is, if it has one."""
        return self.folder / "traces" / f"{'-'.join(map(str, key))}.json"

    def write_trace(self, key: Key, trace: Trace) -> None:
        """Store a trace, its labels run-length encoded."""
        labels = [segments(each).tolist() for each in (trace.truth, trace.found, *trace.iterations)]
        content = {"format": TRACE_FORMAT, "segments": labels, "objective": trace.objective}
        self.trace_path(key).parent.mkdir(parents=True, exist_ok=True)
        with atomic_path(self.trace_path(key)) as scratch:
            scratch.write_text(json.dumps(content, separators=(",", ":")) + "\n")

    def read_trace(self, key: Key) -> Trace | None:
        """A run's trace, or None if it has none."""
        if not self.trace_path(key).exists():
            return self.committed.read_trace(key) if self.committed else None
        content = json.loads(self.trace_path(key).read_text())
        truth, found, *iterations = (
            np.repeat(runs[:, 2], runs[:, 1] - runs[:, 0])
            for runs in map(np.array, content["segments"])
        )
        return Trace(truth, found, iterations, content["objective"])

    def _files(self) -> list[Path]:
        return sorted(self.folder.glob("runs/[!.]*.csv" if self.by_method else "runs.csv"))

    def _lock(self) -> FileLock:
        return FileLock(self.folder / ".lock")


def _reading_order(row: Row) -> tuple[str | Key, ...]:
    return row["dataset"], row["missing"], row["rate"], row["joints"], row["method"], row_key(row)


def _has_present_header(path: Path) -> bool:
    with path.open("rb") as file:
        return file.readline() == _to_csv([], header=True)


def _rewrite(path: Path, rows: Iterable[Row]) -> None:
    with atomic_path(path) as scratch:
        scratch.write_bytes(_to_csv(rows, header=True))


def _quoted(cell: str) -> str:
    """Text that a spreadsheet shows as text. Dropping one leading ' always gives it back."""
    return f"'{cell}" if cell.startswith("'") else as_text(cell)


def _to_csv(rows: Iterable[Row], header: bool) -> bytes:
    text = io.StringIO()
    writer = csv.DictWriter(text, COLUMNS, lineterminator="\n")
    if header:
        writer.writeheader()
    for row in rows:
        writer.writerow(row | {name: _quoted(row[name]) for name in _FREE_TEXT if name in row})
    return text.getvalue().encode()


def _read_rows(path: Path) -> dict[Key, Row]:
    finished = path.read_bytes().rpartition(b"\n")[0].decode(errors="replace")
    header, *lines = list(csv.reader(io.StringIO(finished))) or [list(COLUMNS)]
    stored_format = _LAYOUTS.get(tuple(header))
    if not stored_format or any(len(x) != len(header) or x[0] != stored_format for x in lines):
        raise InputError(
            f"{path} is not a table of runs in format 1 or {FORMAT}; "
            "restore it, upgrade etcic, or choose another folder with out=DIR"
        )
    convert = _from_format_1 if stored_format == "1" else _unquoted
    rows = (convert(dict(zip(header, line, strict=True))) for line in lines)
    return {row_key(row): row for row in rows}


def _from_format_1(row: Row) -> Row:
    """The labels were not kept, so the newer scores stay empty."""
    return row | dict.fromkeys(NEW_IN_FORMAT_2, "") | {"format": FORMAT}


def _unquoted(row: Row) -> Row:
    return row | {name: row[name].removeprefix("'") for name in _FREE_TEXT}
