"""Which of the labels in `truth` or `known` are which recording's."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import reduce
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from etcic.errors import InputError, listing
from etcic.io.label_tables import LabelTable, read_labels
from etcic.io.options import ReadOptions
from etcic.io.truth import column_labels, place
from etcic.recording import Recording
from etcic.workflow.recording_names import Name, Roster, folded, part_name


@dataclass
class Annotation:
    """A column, file or array of labels, or as much of a file as concerns one source."""

    option: str
    title: str
    table: LabelTable | None = None
    is_addressed: bool = False  # its rows say which recording they are for
    strangers: tuple[str, ...] = ()  # those that its rows name, and that are not in the run
    is_array: bool = False  # one of a list, of which some may well be blank

    def singles_out(self, name: Name) -> bool:
        """Whether it is for this one of a source's recordings, by its own name or its subjects."""
        if self.table is None:
            return False
        subjects = {folded(part_name(each)) for each in set(self.table.rows.get("subject", []))}
        is_named_so = folded(Path(self.title).name).startswith(folded(f"{name}."))
        return folded(name.part) in subjects - {""} or (is_named_so and not self.is_addressed)

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Name it in a failure of the block."""
        try:
            yield
        except (InputError, OSError) as error:
            raise InputError(f"`{self.option}` {self.title} {error}") from error


def entries_of(given: list[Any], n_sources: int) -> list[Any]:
    """`truth` or `known` as a list of columns, files, tables, arrays and Nones."""
    is_flat = all(each is None or np.isscalar(each) for each in given)
    if is_flat and n_sources == 1 < len(given) and not any(map(_is_file, set(given))):
        return [given]  # a name for each frame
    return [None if isinstance(each, str) and not each else each for each in given]


def share_out(
    option: str, entries: list[Any], names: list[Name], encoding: str | None
) -> list[list[Annotation]]:
    """For each source, the annotations that may concern it. Each file is read once."""
    shares: list[list[Annotation]] = [[] for _ in names]
    spellings: dict[str, str] = {}
    for position, entry in enumerate(entries):
        if entry is None:
            continue
        is_text = isinstance(entry, str | PathLike)
        whole = Annotation(option, str(entry) if is_text else f"entry {position + 1}")
        whole.is_array = not (is_text or isinstance(entry, pd.DataFrame))
        with whole.blamed():
            if not is_text or _is_file(entry):
                source = Path(entry) if is_text else entry
                whole.table = read_labels(source, ReadOptions(encoding=encoding), option == "known")
                if option == "known" and "start_frame" in whole.table.rows:
                    _respell(whole.table.rows, spellings)
            parts = _by_name(whole, names) or _by_position(whole, position, len(entries), names)
        for i, part in parts.items():
            shares[i].append(part)
    return shares


def narrowed(annotations: list[Annotation], names: list[Name]) -> list[list[Annotation]]:
    """For each recording of one source, those of its annotations that may concern it."""
    shares: list[list[Annotation]] = [[] for _ in names]
    for each in annotations:
        own = [i for i, name in enumerate(names) if each.singles_out(name)]
        is_unclear = len(names) > 1 and not (own or each.is_addressed or each.table is None)
        if is_unclear and each.option == "known":
            raise InputError(
                f"`known` {each.title} does not say which of {listing(map(str, names), 3)} it is "
                "for; add a column called recording"
            )
        for i in own or range(len(names)):
            shares[i].append(each)
    return shares


def labels_for(
    annotations: list[Annotation], recording: Recording, name: Name
) -> dict[str, np.ndarray]:
    """The label of each frame, by the title of each annotation that labels any."""
    found: dict[str, np.ndarray] = {}
    for annotation in annotations:
        with annotation.blamed():
            labels = _placed(annotation, recording, name)
            if labels is None:
                continue
            if not (is_labelled := labels != "").any():
                if annotation.option == "truth":
                    raise InputError("labels no frame; check it")
                continue
            for title, other in found.items():
                if (clashes := is_labelled & (other != "") & (other != labels)).any():
                    frame = recording.frame_numbers[clashes.argmax()]
                    raise InputError(f"and {title} disagree on frame {frame}; mend one")
            found[annotation.title] = labels
    return found


def merged(found: dict[str, np.ndarray]) -> np.ndarray | None:
    """The labels of `labels_for` as one array."""
    if not found:
        return None
    return reduce(lambda some, more: np.where(more != "", more, some), found.values())


def _respell(bouts: pd.DataFrame, spellings: dict[str, str]) -> None:
    """Typed names that differ only in case are one, spelt as is most common where first met."""
    for name in bouts["name"].value_counts().index:
        spellings.setdefault(name.casefold(), name)
    bouts["name"] = [spellings[name.casefold()] for name in bouts["name"]]


def _is_file(entry: Any) -> bool:
    return isinstance(entry, str | PathLike) and Path(entry).is_file()


def _owners(table: LabelTable) -> pd.DataFrame:
    return table.rows.filter(["recording", "media"])


def _rows_for(table: LabelTable, owners: set[str]) -> LabelTable:
    return replace(table, rows=table.rows[_owners(table).isin(owners).any(axis=1)])


def _by_name(whole: Annotation, names: list[Name]) -> dict[int, Annotation]:
    if whole.table is None or "recording" not in whole.table.rows:
        return {}
    roster = Roster(_owners(whole.table).to_numpy().flat)
    tables = {
        i: _rows_for(whole.table, owners)
        for i, name in enumerate(names)
        if (owners := roster.within(name))
    }
    used = (table.rows["recording"] for table in tables.values())
    strangers = tuple(sorted(set(whole.table.rows["recording"]).difference([""], *used)))
    return {
        i: replace(whole, table=table, is_addressed=True, strangers=strangers)
        for i, table in tables.items()
    }


def _by_position(
    whole: Annotation, position: int, n_entries: int, names: list[Name]
) -> dict[int, Annotation]:
    """Where the rows name none of the recordings."""
    table, is_lesson = whole.table, whole.option == "known"
    if table is not None and table.rows.empty:
        raise InputError("labels no frame; check it")
    owners = set() if table is None else set(table.rows.get("recording", [])) - {""}
    is_free_form = table is not None and table.may_overlap  # BORIS's ids need not be files' names
    if owners and (len(owners) > 1 if is_free_form else is_lesson):
        raise InputError(
            f"is for {listing(sorted(owners), 3)}, and the recordings are "
            f"{listing(map(str, names), 3)}; give those, or correct the names in it"
        )
    file_name = Roster([Path(whole.title).stem])
    if table is not None and (own := [i for i, name in enumerate(names) if file_name.within(name)]):
        return {max(own, key=lambda i: len(names[i].stem)): whole}
    if n_entries == len(names):
        return {position: whole}
    if len(names) == 1 or (n_entries == 1 and (table is None or not is_lesson)):
        return dict.fromkeys(range(len(names)), whole)
    if table is None:
        raise InputError("is not a file; give a column's name once, or once for each recording")
    raise InputError(
        "does not say which recording it is for; add a column called recording, or give "
        f"`{whole.option}` once for each file"
    )


def _placed(annotation: Annotation, recording: Recording, name: Name) -> np.ndarray | None:
    table, title = annotation.table, annotation.title
    if table is None or title in recording.set_aside:
        # One recording with the column is enough to teach.
        is_optional = annotation.option == "known" and title not in recording.set_aside
        return None if is_optional else column_labels(title, recording)
    if annotation.is_addressed:
        table = _rows_for(table, Roster(_owners(table).to_numpy().flat).naming(name))
    if "subject" in table.rows:
        table = replace(table, rows=_of_subject(table.rows, recording))
    if table.rows.empty:
        return None
    labels, notes = place(table, recording)
    recording.notes += [f"{title}: {note}" for note in notes]
    return labels


def _of_subject(rows: pd.DataFrame, recording: Recording) -> pd.DataFrame:
    """Of BORIS's events, those of the animal that the recording holds, or of any if it has all."""
    subjects = rows["subject"].str.casefold()
    named, own = set(subjects) - {""}, (recording.name or "").casefold()
    if own in named:
        return rows[subjects.isin([own, ""])]
    if len(named) > 1 and not any(":" in column for column in recording.columns):
        raise InputError(
            f"has several subjects ({listing(sorted(set(rows['subject']) - {''}), 4)}), and none "
            "is the recording's; export one subject"
        )
    return rows
