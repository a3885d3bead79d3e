"""The first pass over a study: read every source, keep a bounded sample, and fit the model."""

from dataclasses import dataclass, replace
from fractions import Fraction

from etcic.errors import InputError, listing
from etcic.video import view_of
from etcic.workflow.excerpts import WHOLE_LOAD, excerpted, load_of
from etcic.workflow.failures import OnError, attempt, some_left
from etcic.workflow.jobs import warming_up, work_through
from etcic.workflow.likeness import check_layout, choose_leader
from etcic.workflow.model import Model
from etcic.workflow.request import FitOptions
from etcic.workflow.study import Item, Reader, Source


@dataclass
class Fit:
    """A model and what to label with it: Items that are in memory, and Sources for `reader`."""

    model: Model
    reader: Reader
    tasks: list[Item | Source]
    notes: list[str]


def fit_study(
    sources: list[Source], reader: Reader, options: FitOptions, jobs: int, on_error: OnError
) -> Fit:
    """Fit one model to the sources that can be read, and that have columns like most."""
    items = _sample(sources, reader, options, jobs, on_error)
    if _views(items) == {"subject", "frame"}:  # only the whole picture suits them all
        reader = replace(reader, options=reader.options | {"view": "frame"})
        items = _sample(sources, reader, options, jobs, on_error and (lambda reported: None))
    items = _alike(items, on_error)
    _check_taught(sources, items)
    recordings = [item.recording for item in items]
    n_frames = sum(len(recording.values) for recording in recordings)
    with attempt(listing(map(str, items), 3), None):
        if (options.states or 0) > n_frames:
            raise InputError(
                f"{options.states} states are more than {n_frames} frames; ask for fewer"
            )
        if options.bout and not any(recording.fps for recording in recordings):
            raise InputError("has no frame rate, and `bout` is in seconds; give `fps`")
        with warming_up(jobs, len(items)):
            model = Model.fit(recordings, options, [item.known for item in items])
    notes = list(model.notes)
    lessons = {each.title: each for source in sources for each in source.lessons if each.strangers}
    for title, lesson in lessons.items():
        notes.append(f"Not used: the rows of {title} for {listing(lesson.strangers, 6)}")
    if any(item.is_excerpt for item in items):
        notes.insert(0, f"Sample: fitted on {n_frames:,} frames, with some from every recording")
    if model.n_states < (options.states or 0):
        notes.insert(
            0, f"States: the data hold only {model.n_states} of the {options.states} asked for"
        )
    return Fit(model, reader, [item.source if item.is_excerpt else item for item in items], notes)


@dataclass
class _Sampler:
    """Reads sources. Once the study `is_large`, jobs send back only each one's share."""

    reader: Reader
    n_sources: int
    is_scattered: bool
    is_large: bool = False

    def read(self, source: Source, on_error: OnError) -> list[Item]:
        items = self.reader.read(source, on_error)
        return self.shares(items) if self.is_large else items

    def shares(self, items: list[Item]) -> list[Item]:
        return [each if each.is_excerpt else self._cut(each, len(items)) for each in items]

    def _cut(self, item: Item, n_in_source: int) -> Item:
        share = Fraction(1, self.n_sources * n_in_source)
        recording, known = excerpted(item.recording, item.known, share, self.is_scattered)
        if recording is item.recording:
            return item
        return replace(item, recording=recording, known=known, truth=None, is_excerpt=True)


def _sample(
    sources: list[Source], reader: Reader, options: FitOptions, jobs: int, on_error: OnError
) -> list[Item]:
    """Every recording of a small study whole, and else an equal share of each source."""
    sampler = _Sampler(reader, len(sources), options.rescale)
    whole: list[list[Item]] = []
    cut: list[Item] = []
    load = Fraction(0)
    for items in work_through(sampler.read, sources, jobs, on_error, "reading"):
        whole.append(items)
        load += sum(load_of(item.recording) for item in items)
        sampler.is_large = load > WHOLE_LOAD and len(sources) > 1  # one is in memory anyway
        while sampler.is_large and whole:
            cut += sampler.shares(whole.pop(0))
    return some_left([*cut, *(item for items in whole for item in items)])


def _views(items: list[Item]) -> set[str]:
    return {view_of(item.recording.columns) for item in items if item.recording.kind == "video"}


def _alike(items: list[Item], on_error: OnError) -> list[Item]:
    leader = items[choose_leader([item.recording for item in items])]
    alike = []
    for item in items:
        with attempt(item, on_error):
            check_layout(item.recording, leader.recording.columns, str(leader))
            alike.append(item)
    return alike


def _check_taught(sources: list[Source], items: list[Item]) -> None:
    """A lesson that is lost would give other states, with no sign of it."""
    used = {title for item in items for title in item.taught_by}
    for lesson in (lesson for source in sources for lesson in source.lessons):
        if lesson.title not in used and not (used and lesson.is_array):
            what = "is no file or column that labels a" if lesson.table is None else "labels no"
            raise InputError(f"`known` {lesson.title} {what} frame of these recordings")
