"""DeepLabCut's tables: one or several animals, in 2D or 3D."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from etcic.errors import InputError, listing
from etcic.io.options import ReadOptions
from etcic.io.rows import Body
from etcic.io.table import Table
from etcic.io.text import Row, Sheet
from etcic.recording import distinct

_COORDS = ("x", "y", "z", "likelihood", "confidence", "score")
_LEVELS = ("individuals", "bodyparts", "coords")


def is_deeplabcut(head: list[Row]) -> bool:
    """Whether these first rows hold DeepLabCut's header."""
    return any({"bodyparts", "coords"} & {row.cells[0].lower(), row.cells[-1]} for row in head)


def read_deeplabcut(sheet: Sheet, options: ReadOptions) -> Table:
    """Read the CSV form."""
    header = {row.cells[0].lower(): row for row in reversed(sheet.head(count=40))}
    if not {"bodyparts", "coords"} <= header.keys():
        raise InputError("lacks DeepLabCut's bodyparts or coords row; export it again")
    levels = [header[level].cells[1:] for level in _LEVELS if level in header]
    labels = list(zip(*levels, strict=False))
    width = 1 + max((i + 1 for i, label in enumerate(labels) if any(label)), default=0)
    if "set" in header.get("scorer", Row([], 0, 0)).cells[width:]:
        width += 1  # Lightning Pose says which frames it trained on
    while labels and not any(labels[-1]):
        labels.pop()
    if not labels or not all(map(all, labels)):
        raise InputError("has empty cells in its DeepLabCut header; export it again")
    values = Body(sheet, header["coords"].end, width).numbered(range(1 + len(labels)))
    table = from_deeplabcut(values[:, 1:], labels, options)
    table.numbers = values[:, 0]
    return table


def from_deeplabcut(
    values: np.ndarray, labels: Sequence[Sequence[str]], options: ReadOptions
) -> Table:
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
    is_known = [label[-1].lower() in _COORDS for label in labels]
    if not all(is_known):
        others = dict.fromkeys(label[-1] for label in labels if label[-1].lower() not in _COORDS)
        notes.append(f"left out, as no coordinate: {listing(others)}")
        values, labels = values[:, is_known], list(compress(labels, is_known))
    first = 0 if options.social else -2
    columns = distinct(f"{':'.join(label[first:-1])}_{label[-1].lower()}" for label in labels)
    return Table.typed(values, columns, "points", name=name, notes=notes)
