"""The sources of a run, and reading any one of them with the user's labels attached."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from etcic.errors import InputError, listing
from etcic.io.options import LoosePattern, ReadOptions
from etcic.points import find_points, subject_of
from etcic.recording import Recording
from etcic.workflow.annotations import Annotation, labels_for, merged, narrowed
from etcic.workflow.failures import OnError, attempt
from etcic.workflow.inputs import Input, as_list, join_inputs, read_inputs
from etcic.workflow.recording_names import Name, part_name, unused


@dataclass(frozen=True)
class Source:
    """A file or data in memory, not yet read; or a list of them, to join."""

    number: int
    data: Any
    name: Name
    select: list[str]
    truths: list[Annotation]
    lessons: list[Annotation]


@dataclass
class Item:
    """A recording that is ready for the model. `source` reads this recording alone again."""

    title: str
    source: Source
    recording: Recording
    truth: np.ndarray | None
    known: np.ndarray | None
    taught_by: list[str]
    is_excerpt: bool = False

    def __str__(self) -> str:
        return self.title


@dataclass(frozen=True)
class Reader:
    """How every source of a run is read. `options` are the keywords of `etcic.read`."""

    options: dict[str, Any]
    fps: float | None
    label_columns: frozenset[str]

    def read(self, source: Source, on_error: OnError) -> list[Item]:
        """The recordings that a source holds, and that its `select` matches."""
        if isinstance(source.data, list):
            inputs = [self._joined(source)]
        else:
            inputs = self._inputs(source.data, source.number, source.select, {}, on_error)
        items = []
        for each, own in zip(inputs, _parts(source, inputs), strict=True):
            with attempt(each, on_error):
                items.append(self._prepared(each, own))
        return items

    def _inputs(
        self, data: Any, number: int, select: list[str], changes: dict[str, Any], on_error: OnError
    ) -> list[Input]:
        inputs = read_inputs(data, number, select, self.options | changes, on_error)
        if self.fps:
            for each in inputs:
                each.recording.fps, each.recording.times = float(self.fps), None
        return inputs

    def _joined(self, source: Source) -> Input:
        """Any failure is raised: without one of its sensors, the recording would be another."""
        wanted = ReadOptions(**{key: self.options.get(key, ()) for key in ("ignore", "keep")})
        loose = {key: list(map(LoosePattern, getattr(wanted, key))) for key in ("ignore", "keep")}
        inputs = [
            each
            for number, data in enumerate(source.data, 1)
            for each in self._inputs(data, number, source.select, loose, None)
        ]
        recordings = [each.recording for each in inputs]
        with attempt(listing(map(str, inputs), 3), None):
            wanted.check_names([name for r in recordings for name in (*r.columns, *r.set_aside)])
        # Joining may rename a column of labels, which would then pass for a feature.
        for recording in recordings:
            self._hide_labels(recording)
        return join_inputs(inputs)

    def _hide_labels(self, recording: Recording) -> None:
        if recording.skeleton is None:
            recording.take_out(self.label_columns)

    def _prepared(self, read: Input, source: Source) -> Item:
        recording = read.recording
        self._hide_labels(recording)
        truths, lessons = (
            labels_for(each, recording, source.name) for each in (source.truths, source.lessons)
        )
        if self.options["social"] and _count_subjects(recording) < 2:
            raise InputError(
                "does not hold two animals or subjects, with columns such as animal:part_x, "
                "which `social` needs"
            )
        return Item(str(read), source, recording, merged(truths), merged(lessons), list(lessons))


def _parts(source: Source, inputs: list[Input]) -> list[Source]:
    """For each recording of a source, a source of that alone, with only its own labels."""
    if source.name.part or not any(each.selected for each in inputs):
        return [source] * len(inputs)
    taken: set[str] = set()
    names = [replace(source.name, part=unused(part_name(each.selected), taken)) for each in inputs]
    truths, lessons = narrowed(source.truths, names), narrowed(source.lessons, names)
    return [
        replace(
            source,
            name=names[i],
            select=source.select if isinstance(source.data, list) else as_list(each.selected),
            truths=truths[i],
            lessons=lessons[i],
        )
        for i, each in enumerate(inputs)
    ]


def _count_subjects(recording: Recording) -> int:
    return len({subject_of(point) for point in find_points(recording.columns)} - {""})
