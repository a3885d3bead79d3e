"""The options that several commands share."""

from collections.abc import Callable
from pathlib import Path

import click

PATH = click.Path(path_type=Path, readable=False)  # `read` reports a bad path, in one line

groups_option = click.option(
    "--groups", type=PATH, metavar="TABLE", help="Compare groups: a table of recording and group."
)

_READING = [
    click.argument("files", nargs=-1, required=True, type=PATH),
    click.option(
        "--select",
        multiple=True,
        metavar="NAME",
        help="The array, animal, subject or sheet to read. Repeat it, or give a pattern: '*'.",
    ),
    click.option(
        "--social", is_flag=True, help="Take a file's animals or subjects as one recording."
    ),
    click.option(
        "--ignore", multiple=True, metavar="NAME", help="A column or pattern to leave out."
    ),
    click.option(
        "--keep", multiple=True, metavar="NAME", help="A column that is a feature as it is."
    ),
    click.option("--missing", type=float, help="A number that stands for a gap, such as -999."),
    click.option(
        "--min-confidence",
        type=float,
        help="Points tracked with less confidence are gaps.  [default: 0.6; none for SLEAP]",
    ),
    click.option("--mask", type=PATH, help="For video: an image or video, black where missing."),
    click.option(
        "--view",
        type=click.Choice(["auto", "subject", "frame", "plain"]),
        help="For video: follow the subject, or describe the whole frame.  [default: auto]",
    ),
    click.option("--time-axis", type=int, help="The axis of a bare array that runs over frames."),
    click.option(
        "--encoding", help="Of a text file.  [default: UTF-8, or as its byte-order mark says]"
    ),
    click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark, if unclear."),
]


def reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the files, and the keyword arguments of `etcic.read`."""
    for option in reversed(_READING):
        command = option(command)
    return command
