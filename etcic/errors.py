"""The error that commands report in one line, and names for its message."""

from collections.abc import Iterable


class InputError(ValueError):
    """A file, array or setting cannot be used. The message names the cause and the remedy.

    Messages and notes write an option as `name` or `name=value`, in backticks, which the command
    respells as its flag.
    """


def listing(names: Iterable[str], most: int = 12) -> str:
    """Names joined for a one-line message."""
    names = list(names)
    rest = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest
