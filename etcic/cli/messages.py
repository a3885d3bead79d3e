"""The library's messages, as the command prints them."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

import click

from etcic.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

_OPTION = re.compile(r"`([a-z_]+)(?:=([^`]*))?`")


def say(message: str, err: bool = False) -> None:
    """Print one of the library's messages, with options spelt as flags."""
    show(_OPTION.sub(_as_flag, message), err)


def show(line: str, err: bool = False) -> None:
    """Print a line with the user's own words as they are, but for control characters."""
    click.echo("".join(c if c.isprintable() else " " for c in line), err=err)


def tell_findings(comparison: "pd.DataFrame | None", paths: list[Path], edited: list[Path]) -> None:
    """Print the differences between groups, the run's own files, and the files that it kept."""
    pairs = [] if comparison is None else comparison.groupby(["group_a", "group_b"])
    for (a, b), rows in pairs:
        show(f"Share of the time, {a} against {b}:")
        for row in rows.itertuples():
            line = f"  {row.name or f'state {row.state}'}: {row.share_a:.1%} and {row.share_b:.1%}"
            if min(row.n_a, row.n_b) > 1:
                points = (f"{100 * x:+.1f}" for x in (row.difference, row.low, row.high))
                line += ", {} points ({} to {})".format(*points)
                line += f", corrected p {row.p_corrected:.2g}"
            show(line)
    for path in edited:
        show(f"Kept {path}, which is not as etcic wrote it; the new files have a number")
    if paths:
        show("Wrote " + ", ".join([str(paths[0]), *(path.name for path in paths[1:])]))


def _as_flag(option: re.Match[str]) -> str:
    return " ".join(filter(None, ["--" + option[1].replace("_", "-"), option[2]]))


class Failures:
    """Reports each failure in one line, and turns any into a non-zero exit."""

    def __init__(self) -> None:
        self.count = 0

    def report(self, error: InputError | OSError) -> None:
        """Print a failure, and remember that there was one."""
        self.count += 1
        say(f"Error: {error}", err=True)

    def exit(self) -> None:
        """Leave with status 1 if anything failed."""
        click.get_current_context().exit(min(self.count, 1))
