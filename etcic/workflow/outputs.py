"""Where results go: never over an input, an edited file, or the results of other inputs."""

import hashlib
import json
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from etcic.atomic import atomic_path
from etcic.errors import InputError
from etcic.workflow.recording_names import numbered

RECORD_VERSION = 1

Writers = dict[str, Callable[[Path], Any]]  # by pattern


def check_writable(folder: Path) -> None:
    """Refuse, before any long work, a folder that cannot be made or written to."""
    existing = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    if not existing.is_dir() or not os.access(existing, os.W_OK | os.X_OK):
        raise InputError(f"{folder}: cannot write there, as {existing} is not a writable folder")


def identities(paths: list[Path]) -> frozenset[tuple[int, int]]:
    """What tells the existing ones of these files from all others, under any name."""
    stats = [path.stat() for path in paths if path.exists()]
    return frozenset((stat.st_dev, stat.st_ino) for stat in stats)


def file_digest(path: Path) -> str:
    """What tells this file's content from any other."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


@dataclass
class Claim:
    """A name under which a set of files may be written.

    Attributes
    ----------
    stem : str
        What the files are called.
    name : str
        What they would be called, but for files to keep among these inputs' earlier results.
    edited : list of Path
        Those of the files to keep that are not as they were written.
    digests : dict of str to str
        Of the earlier files called `stem`, by pattern.
    """

    stem: str
    name: str
    edited: list[Path]
    digests: dict[str, str]


@dataclass(frozen=True)
class FileSet:
    """Files that are written together. In each of `patterns`, "*" stands for the set's name.

    The last is the record, in JSON, whose `origin` says which inputs the files are the results of.
    It also has the digest of each file, so that one which someone has edited is known and kept.
    """

    folder: Path
    patterns: tuple[str, ...]
    origin: dict[str, Any]
    protected: frozenset[tuple[int, int]]

    def path(self, pattern: str, name: str) -> Path:
        """One file of the set."""
        return self.folder / pattern.replace("*", name)

    @contextmanager
    def claim(self, base: str) -> Iterator[Claim]:
        """Hold a name for the files while they are written: `base`, or that with a number.

        A claim is a hidden file that only one run can create, so runs that share a folder, on one
        machine or several, never pick the same name.
        """
        own, edited = [], []
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            for name in numbered(base):
                key = self.path(self.patterns[-1], name).name.casefold()
                stake = self.folder / f".{hashlib.sha256(key.encode()).hexdigest()[:32]}.claim"
                if not _stake(stake, json.dumps(self.origin)):
                    continue
                try:
                    paths = [self.path(pattern, name) for pattern in self.patterns]
                    if (digests := self._earlier(name)) is None:
                        continue
                    own.append(name)
                    edited += (changed := self._unlike(name, digests))
                    if not (changed or identities(paths) & self.protected):
                        yield Claim(name, own[0], edited, digests)
                        return
                finally:
                    stake.unlink(missing_ok=True)
        except OSError as error:
            raise InputError(
                f"cannot write to {self.folder} ({error.strerror}); change `out`"
            ) from error

    def write(self, claim: Claim, writers: Writers, facts: dict[str, Any]) -> list[Path]:
        """Write the file for each pattern, and the record; or, if one fails, none."""
        paths = {pattern: self.path(pattern, claim.stem) for pattern in self.patterns}
        record = paths.pop(self.patterns[-1])
        # An earlier run may have written a file that this one has no say in.
        digests = {key: each for key, each in claim.digests.items() if key not in paths}
        with ExitStack() as stack:
            for pattern, write in writers.items():
                write(scratch := stack.enter_context(atomic_path(paths[pattern])))
                digests[pattern] = file_digest(scratch)
            # Files appear in reverse, so the record, which says whose they are, is there first.
            content = {"version": RECORD_VERSION, **self.origin, **facts, "files": digests}
            text = json.dumps(content, indent=2)
            stack.enter_context(atomic_path(record)).write_text(text + "\n")
        for pattern in set(paths).difference(writers):  # an earlier run's would contradict
            paths.pop(pattern).unlink(missing_ok=True)
        return [*paths.values(), record]

    def _earlier(self, name: str) -> dict[str, str] | None:
        """The digests that the files called `name` had; None if other inputs have that name."""
        paths = {pattern: self.path(pattern, name) for pattern in self.patterns}
        paths = {pattern: path for pattern, path in paths.items() if os.path.lexists(path)}
        if not paths:
            return {}
        try:
            record = json.loads(paths[self.patterns[-1]].read_text())
            if not all(_is_within(record[key], own) for key, own in self.origin.items()):
                return None
            if "files" not in record:  # of an earlier release, which replaced them all
                return {pattern: file_digest(path) for pattern, path in paths.items()}
            return dict(record["files"])
        except (OSError, ValueError, LookupError, TypeError):
            return None

    def _unlike(self, name: str, digests: dict[str, str]) -> list[Path]:
        """The files called `name` that were changed, or that etcic never wrote."""
        return [
            path
            for pattern in self.patterns[:-1]
            if os.path.lexists(path := self.path(pattern, name))
            and not (path.is_file() and file_digest(path) == digests.get(pattern))
        ]


def _is_within(earlier: Any, own: Any) -> bool:
    """A study that has gained recordings is still that study."""
    return set(earlier) <= set(own) if isinstance(own, list) else bool(earlier == own)


def _stake(claim: Path, owner: str) -> bool:
    """Make the claim, or take over one that a killed run on the same inputs left."""
    try:
        with claim.open("x") as file:
            file.write(owner)
    except FileExistsError:
        try:
            return claim.read_text() == owner
        except OSError:  # its run has just finished
            return False
    return True
