"""The library's messages, as the command prints them."""

import re

import click

from etcic.errors import InputError

_OPTION = re.compile(r"`([a-z_]+)(?:=([^`]*))?`")


def say(message: str, err: bool = False) -> None:
    """Print one line, with options spelt as flags, and no control characters from any file."""
    message = _OPTION.sub(_as_flag, message)
    click.echo("".join(c if c.isprintable() else " " for c in message), err=err)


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
