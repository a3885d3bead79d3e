"""DeepLabCut's tables: one or several animals, in 2D or 3D."""

from collections.abc import Sequence

import numpy as np

from etcic.errors import InputError, listing
from etcic.io.options import ReadOptions
from etcic.io.roles import apply_confidence
from etcic.io.text import Row, Sheet
from etcic.recording import Recording, distinct

_LEVELS = ("individuals", "bodyparts", "coords")


def is_deeplabcut(head: list[Row]) -> bool:
    """Whether these first rows hold DeepLabCut's header."""
    return any({"bodyparts", "coords"} & {row.cells[0].lower(), row.cells[-1]} for row in head)


def read_deeplabcut(sheet: Sheet, options: ReadOptions) -> Recording:
    """Read the CSV form."""
    header = {row.cells[0].lower(): row for row in reversed(sheet.head(count=40))}
    if not {"bodyparts", "coords"} <= header.keys():
        raise InputError("lacks DeepLabCut's bodyparts or coords row; export it again")
    levels = [header[level].cells[1:] for level in _LEVELS if level in header]
    labels = list(zip(*levels, strict=False))
    while labels and not any(labels[-1]):
        labels.pop()
    if not labels or not all(map(all, labels)):
        raise InputError("has empty cells in its DeepLabCut header; export it again")
    values = sheet.numbered_rows(header["coords"].end, 1 + len(labels))
    return from_deeplabcut(values[:, 1:], labels, options)


def from_deeplabcut(
    values: np.ndarray, labels: Sequence[Sequence[str]], options: ReadOptions
) -> Recording:
    """The chosen animals' points. `labels` has ([individual,] part, coordinate) per column."""
    name, notes = None, []
    if len(labels[0]) == 3:
        # "single" holds the points that belong to no animal.
        owners = list(dict.fromkeys(label[0] for label in labels))
        animals = [owner for owner in owners if owner != "single"] or owners
        if not options.social:
            name = options.choose(owners if options.select == "single" else animals, "animals")
        chosen = animals if name is None else [name]
        if "single" not in chosen and "single" in owners:
            shared = dict.fromkeys(label[1] for label in labels if label[0] == "single")
            notes.append(f"left out, as part of no animal: {listing(shared)}")
        values = values[:, [label[0] in chosen for label in labels]]
        labels = [label for label in labels if label[0] in chosen]
    first = 0 if options.social else -2
    columns = distinct(f"{':'.join(label[first:-1])}_{label[-1].lower()}" for label in labels)
    recording = Recording(values, columns, kind="points", name=name, notes=notes)
    apply_confidence(recording, options.min_confidence)
    recording.take_out(column for column in columns if not column.endswith(("_x", "_y", "_z")))
    return recording
