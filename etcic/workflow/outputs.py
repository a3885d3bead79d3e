"""Where results go: never over an input, or over the results of other inputs."""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

from etcic.atomic import atomic_path
from etcic.errors import InputError
from etcic.workflow.naming import numbered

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


@dataclass(frozen=True)
class FileSet:
    """Files that are written together. In each of `patterns`, "*" stands for the set's name.

    The last is the record, in JSON, whose `origin` says which inputs the files are the results of.
    """

    folder: Path
    patterns: tuple[str, ...]
    origin: dict[str, Any]
    protected: frozenset[tuple[int, int]]

    def path(self, pattern: str, name: str) -> Path:
        """One file of the set."""
        return self.folder / pattern.replace("*", name)

    @contextmanager
    def claim(self, base: str) -> Iterator[tuple[str, str]]:
        """Hold a name for the files while they are written: `base`, or that with a number.

        Yields it, and the name that it would be but for an input among these inputs' earlier
        results, such as an edited table. A claim is a hidden file that only one run can create, so
        runs that share a folder, on one machine or several, never pick the same name.
        """
        own = []
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            for name in numbered(base):
                key = self.path(self.patterns[-1], name).name.casefold()
                claim = self.folder / f".{sha256(key.encode()).hexdigest()[:32]}.claim"
                if not _stake(claim, json.dumps(self.origin)):
                    continue
                try:
                    paths = [self.path(pattern, name) for pattern in self.patterns]
                    if self._are_own(paths):
                        own.append(name)
                        if not (identities(paths) & self.protected or any(map(Path.is_dir, paths))):
                            yield name, own[0]
                            return
                finally:
                    claim.unlink(missing_ok=True)
        except OSError as error:
            raise InputError(
                f"cannot write to {self.folder} ({error.strerror}); change `out`"
            ) from error

    def write(self, name: str, writers: Writers, facts: dict[str, Any]) -> list[Path]:
        """Write the file for each pattern, and the record; or, if one fails, none."""
        record = json.dumps({"version": RECORD_VERSION, **self.origin, **facts}, indent=2)
        writers = {self.patterns[-1]: lambda path: path.write_text(record + "\n"), **writers}
        with ExitStack() as stack:
            # Files appear in reverse, so the record, which says whose they are, is there first.
            for pattern, write in reversed(writers.items()):
                write(stack.enter_context(atomic_path(self.path(pattern, name))))
        for pattern in set(self.patterns).difference(writers):  # an earlier run's would contradict
            self.path(pattern, name).unlink(missing_ok=True)
        return [self.path(pattern, name) for pattern in self.patterns if pattern in writers]

    def _are_own(self, paths: list[Path]) -> bool:
        """Whether any of these files that exist are earlier results of the same inputs."""
        if not any(map(os.path.lexists, paths)):
            return True
        try:
            earlier = json.loads(paths[-1].read_text())
            return all(earlier[key] == value for key, value in self.origin.items())
        except (OSError, ValueError, LookupError, TypeError):
            return False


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
