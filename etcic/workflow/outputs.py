"""Where results go: never over an input, or over another recording's results."""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np

from etcic.atomic import atomic_path
from etcic.errors import InputError
from etcic.result import Result
from etcic.workflow.naming import numbered

SUMMARY_VERSION = 1
_SUMMARY = ".summary.json"
_SUFFIXES = (".frames.csv", ".segments.csv", ".png", ".filled.csv", ".labels.txt", _SUMMARY)

Writers = dict[str, Callable[[Path], Any]]  # by suffix


def check_writable(folder: Path) -> None:
    """Refuse, before any long work, a folder that cannot be made or written to."""
    existing = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    if not existing.is_dir() or not os.access(existing, os.W_OK | os.X_OK):
        raise InputError(f"{folder}: cannot write there, as {existing} is not a writable folder")


def is_among(path: Path, others: list[Path]) -> bool:
    """Whether `path` is one of these files, under any name."""
    return path.exists() and any(other.exists() and path.samefile(other) for other in others)


@contextmanager
def claim_name(
    folder: Path, result: Result, taken: set[str], protected: list[Path]
) -> Iterator[str]:
    """Hold a name for a recording's files while they are written, and add it to `taken`.

    Running a recording again reuses its name. A claim is a hidden file that only one run can
    create, so runs that share a folder, on one machine or several, never pick the same name.
    """
    origin = _origin(result)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name in numbered(result.name):
            claim = folder / f".{sha256(name.casefold().encode()).hexdigest()[:32]}.claim"
            if name.casefold() in taken or not _stake(claim, json.dumps(origin)):
                continue
            try:
                if _is_free(folder, name, origin, protected):
                    taken.add(name.casefold())
                    yield name
                    return
            finally:
                claim.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write to {folder} ({error.strerror}); change `out`") from error


def write_all(result: Result, stem: Path, writers: Writers, facts: dict[str, Any]) -> list[Path]:
    """Write the file for each suffix, and the summary; or, if one fails, none."""
    record = json.dumps({"version": SUMMARY_VERSION, **_origin(result), **facts}, indent=2)
    writers = {_SUMMARY: lambda path: path.write_text(record + "\n"), **writers}
    with ExitStack() as stack:
        # Files appear in reverse, so the summary, which says whose they are, is there first.
        for suffix, write in reversed(writers.items()):
            write(stack.enter_context(atomic_path(f"{stem}{suffix}")))
    for suffix in set(_SUFFIXES).difference(writers):  # an earlier run's would contradict these
        Path(f"{stem}{suffix}").unlink(missing_ok=True)
    return [Path(f"{stem}{suffix}") for suffix in _SUFFIXES if suffix in writers]


def _origin(result: Result) -> dict[str, str | None]:
    recording = result.recording
    if recording.source is None:
        digest = sha256(np.ascontiguousarray(recording.values).data).hexdigest()
        return {"source": f"values with SHA-256 {digest}", "select": recording.name}
    return {"source": str(recording.source.resolve()), "select": recording.name}


def _stake(claim: Path, owner: str) -> bool:
    """Make the claim, or take over one that a killed run on the same recording left."""
    try:
        with claim.open("x") as file:
            file.write(owner)
    except FileExistsError:
        try:
            return claim.read_text() == owner
        except OSError:  # its run has just finished
            return False
    return True


def _is_free(folder: Path, name: str, origin: dict[str, Any], protected: list[Path]) -> bool:
    """Whether any files of this name are this recording's own earlier results."""
    paths = [folder / f"{name}{suffix}" for suffix in _SUFFIXES]
    if not any(map(os.path.lexists, paths)):
        return True
    try:
        earlier = json.loads((folder / f"{name}{_SUMMARY}").read_text())
        is_own = all(earlier[key] == value for key, value in origin.items())
    except (OSError, ValueError, LookupError, TypeError):
        return False
    return is_own and not any(path.is_dir() or is_among(path, protected) for path in paths)
