"""The user's table of which recording is in which group."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from etcic.errors import InputError, listing
from etcic.io.cells import table_text, under_header, unmarked
from etcic.io.label_tables import as_names
from etcic.io.options import ReadOptions
from etcic.workflow.naming import Name

_RECORDING = ("recording", "file", "file name", "filename", "name")
_GROUP = ("group", "condition", "treatment", "genotype")


@dataclass(frozen=True)
class Groups:
    """Each recording's group, by what the user calls the recording. Empty is in no group."""

    title: str
    rows: list[tuple[str, str]]

    @classmethod
    def read(cls, given: Any, names: list[Name], encoding: str | None) -> "Groups":
        """From a file, a DataFrame or a dict, which must cover the sources with two groups."""
        title = f"`groups` {given}" if isinstance(given, str | PathLike) else "`groups`"
        try:
            groups = cls(title, _rows(given, ReadOptions(encoding=encoding)))
        except (InputError, OSError) as error:
            raise InputError(f"{title} {error}") from error
        found = {str(name): groups._matches(name.may_be_meant_by) for name in names}
        groups._check_found([name for name, own in found.items() if not own])
        for name in names:
            if groups._matches(name.is_meant_by):
                groups.of(name)
        if len(set().union(*found.values()) - {""}) < 2:
            raise InputError(f"{title} puts these recordings in fewer than two groups; check it")
        return groups

    def of(self, name: Name) -> str:
        """The group of one recording."""
        found = self._matches(name.is_meant_by)
        self._check_found([] if found else [str(name)])
        if len(found) > 1:
            raise InputError(
                f"{self.title} puts {name} in several groups ({listing(sorted(found))}); keep one"
            )
        return found.pop()

    def _matches(self, is_meant: Callable[[str], bool]) -> set[str]:
        return {group for recording, group in self.rows if is_meant(recording)}

    def _check_found(self, absent: list[str]) -> None:
        if absent:
            raise InputError(
                f"{self.title} has no row for {listing(absent, 6)}; add one, with an empty group "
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
