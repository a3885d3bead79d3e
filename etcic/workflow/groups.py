"""The user's table of which recording is in which group."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from etcic.errors import InputError, listing
from etcic.io.cells import table_text, under_header, unmarked
from etcic.io.label_tables import as_names
from etcic.io.options import ReadOptions
from etcic.workflow.recording_names import Name, Roster

_RECORDING = ("recording", "file", "file name", "filename", "name")
_GROUP = ("group", "condition", "treatment", "genotype")


class Groups:
    """Each recording's group, from a file, a DataFrame or a dict. Empty is in no group.

    It must cover the sources that `names` are of, and put them in two groups or more.
    """

    def __init__(self, given: Any, names: list[Name], encoding: str | None) -> None:
        self._title = f"`groups` {given}" if isinstance(given, str | PathLike) else "`groups`"
        self._groups: dict[str, set[str]] = {}
        try:
            for recording, group in _rows(given, ReadOptions(encoding=encoding)):
                self._groups.setdefault(recording, set()).add(group)
        except (InputError, OSError) as error:
            raise InputError(f"{self._title} {error}") from error
        self._roster = roster = Roster(self._groups)
        self._check_found([str(name) for name in names if not roster.within(name)])
        for name in filter(roster.naming, names):
            self.of(name)
        if len(self._among(text for name in names for text in roster.within(name)) - {""}) < 2:
            raise InputError(f"{self._title} puts these recordings in fewer than two groups")

    def of(self, name: Name) -> str:
        """The group of one recording."""
        found = self._among(self._roster.naming(name))
        self._check_found([] if found else [str(name)])
        if len(found) > 1:
            raise InputError(
                f"{self._title} puts {name} in several groups ({listing(sorted(found))}); keep one"
            )
        return found.pop()

    def _among(self, recordings: Iterable[str]) -> set[str]:
        return {group for recording in recordings for group in self._groups[recording]}

    def _check_found(self, absent: list[str]) -> None:
        if absent:
            raise InputError(
                f"{self._title} has no row for {listing(absent, 6)}; add one, with an empty group "
                "to leave a recording out of the comparison"
            )


def _rows(given: Any, options: ReadOptions) -> list[tuple[str, str]]:
    if isinstance(given, Mapping | pd.Series):
        given = pd.DataFrame(list(given.items()), columns=["recording", "group"])
    if not isinstance(given, str | PathLike | pd.DataFrame):
        raise InputError("must be a file, a DataFrame, or a dict from recording to group")
    text = table_text(given if isinstance(given, pd.DataFrame) else Path(given), options)
    table = under_header(text, lambda header: _columns(header) is not None)
    if table is None or (columns := _columns(list(table))) is None:
        raise InputError("needs a header with the columns recording and group; add one")
    recordings, groups = (as_names(table[column].map(unmarked)).tolist() for column in columns)
    spellings: dict[str, str] = {}  # "Control" and "control" are one group
    return [
        (recording, spellings.setdefault(group.casefold(), group))
        for recording, group in zip(recordings, groups, strict=True)
    ]


def _columns(header: list[str]) -> tuple[str, str] | None:
    """The columns of recordings and groups. Of just two, one may be called anything."""
    recording, group = (
        next((name for name in names if name in header), None) for names in (_RECORDING, _GROUP)
    )
    others = [name for name in header if name and name not in (recording, group)]
    if len(others) == 1 and (recording or group):
        recording, group = recording or others[0], group or others[0]
    return (recording, group) if recording and group else None
