"""The recordings that the user names or hands over."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from os import PathLike
from pathlib import Path
from typing import Any

from etcic.errors import InputError
from etcic.io import read
from etcic.io.joining import join
from etcic.io.memory import as_recording
from etcic.io.options import ChoiceError, ReadOptions
from etcic.recording import Recording
from etcic.workflow.failures import OnError, attempt


@dataclass
class Input:
    """A recording, its source's title, and what was selected from that."""

    title: str
    selected: str | None
    recording: Recording

    def __str__(self) -> str:
        return f"{self.title} [{self.selected}]" if self.selected else self.title


def as_list(given: Any) -> list[Any]:
    """One thing or several, as a list."""
    if given is None:
        return []
    is_several = isinstance(given, list | tuple) or hasattr(given, "__next__")
    return list(given) if is_several else [given]


def files_among(given: Sequence[Any]) -> list[Path]:
    """The paths among `given`, and those that its Recordings were read from."""
    sources = [each.source if isinstance(each, Recording) else each for each in given]
    return [Path(each) for each in sources if isinstance(each, str | PathLike)]


def read_inputs(
    source: Any, number: int, select: Sequence[str], reading: dict[str, Any], on_error: OnError
) -> list[Input]:
    """The recordings of the `number`th source that the names or patterns in `select` match."""
    paths = files_among([source])
    title = str(paths[0]) if paths else f"recording {number}"

    def load(name: str | None) -> Input:
        if isinstance(source, str | PathLike):
            recording = read(title, name, **reading, progress=sys.stderr.isatty())
            return Input(title, name, recording)
        options = {key: value for key, value in reading.items() if key != "view"}
        if options.pop("mask", None) is not None:
            raise InputError("is not a video file; leave out `mask`")
        recording = as_recording(source, ReadOptions(name, **options))
        return Input(title, recording.name, recording)

    found: dict[str | None, Input] = {}
    patterns: Sequence[str | None] = select
    for pattern in patterns or [None]:
        matches = []
        with attempt(title, on_error):
            try:
                name = None if pattern == "*" else pattern  # "*" suits a file of one recording too
                found[name] = load(name)
            except ChoiceError as choice:
                matches = [name for name in choice.names if pattern and fnmatchcase(name, pattern)]
                if not matches:
                    raise
        for name in matches:
            with attempt(title, on_error):
                found[name] = load(name)
    return list(found.values())


def join_inputs(items: list[Input]) -> Input:
    """The inputs as one, which is named after the first."""
    if len(items) < 2:
        raise InputError("`join` needs two or more recordings; leave it out")
    recording = join([item.recording for item in items], list(map(str, items)))
    recording.source = items[0].recording.source
    # Its results must not be taken for those of the first alone, or of it with other files.
    sources = [item.recording.source for item in items]
    recording.name = " + ".join(
        f"{source.resolve() if source else item.title}{item.selected or ''}"
        for source, item in zip(sources, items, strict=True)
    )
    return Input(items[0].title, "joined", recording)
