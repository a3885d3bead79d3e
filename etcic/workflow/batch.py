"""`etcic.segment`: read, fit or load, label, write."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from etcic.errors import InputError, listing
from etcic.io.options import LoosePattern, ReadOptions
from etcic.points import find_points, subject_of
from etcic.video import view_of
from etcic.workflow.annotations import Annotation, entries_of, labels_for, merged, share_out
from etcic.workflow.failures import NothingLeftError, OnError, attempt
from etcic.workflow.inputs import (
    Input,
    as_list,
    files_among,
    join_inputs,
    read_inputs,
)
from etcic.workflow.likeness import check_layout, choose_leader
from etcic.workflow.model import Model, check_target
from etcic.workflow.naming import Name, names_for, part_name, unused
from etcic.workflow.outputs import check_writable, is_among
from etcic.workflow.request import FitOptions, check_positive
from etcic.workflow.segmentation import Segmentation


def segment(
    recordings: Any,
    states: int | None = None,
    bout: float | None = None,
    fps: float | None = None,
    known: Any = None,
    social: bool = False,
    model: str | Path | Model | None = None,
    *,
    join: bool = False,
    raw: bool = False,
    up: str | None = None,
    rescale: bool = False,
    truth: Any = None,
    out: str | Path | None = None,
    fill: bool = False,
    save_model: str | Path | None = None,
    select: str | Sequence[str] | None = None,
    on_error: OnError = None,
    **reading: Any,
) -> Segmentation:
    """Label every frame with a state. All the recordings share one model and one numbering.

    Parameters
    ----------
    recordings : path, Recording, DataFrame or array, or a list of them
        NaN is missing. They are not changed.
    states : int, optional
        The number of states; by default it is chosen.
    bout : float, optional
        About how long an action lasts, in seconds.
    fps : float, optional
        The frame rate, in place of the recordings' own.
    known : column name, path, DataFrame or array, or a list of them
        Names for some frames, from which the others are labelled. An array has a name per row,
        "" where it is unknown. In a list with an entry per recording, None is no labels.
    social : bool
        Take the animals or subjects of a file as one recording, with columns "animal:part_x".
    join : bool
        Make one recording of them all, by their clocks: they are sensors of one session.
    model : path or Model, optional
        Apply a saved model, or an earlier result's, instead of fitting one.
    raw : bool
        Keep position and heading, and angles as they are.
    up : {"x", "y", "-y", "z"}, optional
        The vertical axis; by default it is guessed.
    rescale : bool
        Scale each recording apart.
    truth : as `known`
        Labels to score against, which the model never sees.
    out : path, optional
        A folder to write the results to, as `Segmentation.write` does.
    fill : bool
        Have the written results include the data with its gaps filled.
    save_model : path, optional
        Where to save the model. An existing file is replaced only if it is a model.
    select : str or list of str, optional
        The arrays, animals, subjects or sheets to read, by name or by a pattern such as "*".
    on_error : callable, optional
        Given the `InputError` of each recording that fails, which is then left out. By default
        the first failure is raised.
    **reading
        The other keywords of `etcic.read`, such as `ignore`, `keep` and `min_confidence`.
    """
    options = FitOptions(states, bout, social, raw, up, rescale)
    check_positive("fps", fps)
    sources = as_list(recordings)
    _check_sources(sources)
    names = names_for([next(iter(files_among([s])), None) for s in sources[: 1 if join else None]])
    truth, known = entries_of(truth, len(names)), entries_of(known, len(names))
    _check_lesson(known, states, model)
    truths = share_out("truth", truth, names, reading.get("encoding"))
    lessons = share_out("known", known, names, reading.get("encoding"))
    protected = files_among([*sources, *truth, *known, reading.get("mask"), model])
    _check_targets(out, save_model, protected)
    if model is not None:
        options.check_unused("the model" if isinstance(model, Model) else str(model))
        model = model if isinstance(model, Model) else Model.load(model)
    reading["social"] = model.social if model else options.social
    if model and not reading.get("view"):
        reading["view"] = view_of(model.normaliser.columns or model.estimator.n_features_in_)

    def read_all(reading: dict[str, Any], on_error: OnError) -> list[Input]:
        if join:
            items = [_read_joined(sources, as_list(select), fps, reading)]
        else:
            items = _read_all(sources, as_list(select), fps, reading, on_error)
        return _prepare(items, names, truths, lessons, reading, on_error)

    items = read_all(reading, on_error)
    if model is None:
        if _views(items) == {"subject", "frame"}:  # only the whole picture suits them all
            items = read_all({**reading, "view": "frame"}, on_error and (lambda reported: None))
        model, items = _fit(items, options, on_error)
    result = _label(items, model, on_error)
    if model.n_states < (states or 0):
        result.notes.insert(
            0, f"States: the data hold only {model.n_states} of the {states} asked for"
        )
    result.fill, result.protected = fill, protected + files_among([save_model])
    if save_model is not None:
        Path(save_model).parent.mkdir(parents=True, exist_ok=True)
        model.save(save_model)
    if out is not None:
        result.write(out, on_error=on_error)
    return result


def _check_sources(sources: list[Any]) -> None:
    if not sources:
        raise InputError("there is no recording; give a path, a DataFrame or an array")
    if any(isinstance(source, list | tuple | int | float) for source in sources):
        raise InputError("a list holds recordings, not rows; make one array of the rows")


def _check_lesson(known: list[Any], states: int | None, model: Any) -> None:
    if any(entry is not None for entry in known):
        if model is not None:
            raise InputError("`known` teaches a new model; leave out `known` or `model`")
        if states is not None:
            raise InputError("`known` makes a state of each name; leave out `known` or `states`")


def _check_targets(out: str | Path | None, model: str | Path | None, inputs: list[Path]) -> None:
    if out is not None:
        check_writable(Path(out))
    if model is not None:
        check_writable(Path(model).parent)
        if is_among(Path(model), inputs):
            raise InputError(f"{model}: is an input; give `save_model` another name")
        check_target(Path(model))


def _read_all(
    sources: list[Any],
    select: list[str],
    fps: float | None,
    reading: dict[str, Any],
    on_error: OnError,
) -> list[Input]:
    items = [
        item
        for number, source in enumerate(sources, 1)
        for item in read_inputs(source, number, select, reading, on_error)
    ]
    if fps:
        for item in items:
            item.recording.fps, item.recording.times = float(fps), None
    return items


def _read_joined(
    sources: list[Any], select: list[str], fps: float | None, reading: dict[str, Any]
) -> Input:
    """Any failure is raised: without one of its sensors, the recording would be another."""
    wanted = ReadOptions(ignore=reading.get("ignore", ()), keep=reading.get("keep", ()))
    loose = {key: list(map(LoosePattern, getattr(wanted, key))) for key in ("ignore", "keep")}
    items = _read_all(sources, select, fps, reading | loose, None)
    with attempt(listing(map(str, items), 3), None):
        recordings = [item.recording for item in items]
        wanted.check_names([name for r in recordings for name in (*r.columns, *r.set_aside)])
    return join_inputs(items)


def _prepare(
    items: list[Input],
    names: list[Name],
    truths: list[list[Annotation]],
    lessons: list[list[Annotation]],
    reading: dict[str, Any],
    on_error: OnError,
) -> list[Input]:
    ready, taken, used = [], set[str](), set[tuple[str, str]]()
    columns = {each.title for share in (*truths, *lessons) for each in share}
    for item in items:
        with attempt(item, on_error):
            i, recording = item.number - 1, item.recording
            name = replace(names[i], part=part_name(item.selected))
            item.name = unused(str(name), taken)
            if recording.skeleton is None:
                recording.take_out(columns)  # the model must not see the labels
            item.truth = merged(scored := labels_for(truths[i], recording, name))
            item.known = merged(taught := labels_for(lessons[i], recording, name))
            used.update([("truth", t) for t in scored], [("known", t) for t in taught])
            if reading["social"]:
                _check_social(item)
            ready.append(item)
    _some(ready)
    for each in (each for share in (*truths, *lessons) for each in share):
        if (each.option, each.title) not in used and len(ready) == len(items):
            raise InputError(
                f"`{each.option}` {each.title} is no file or column that labels a frame"
            )
    return ready


def _views(items: list[Input]) -> set[str]:
    return {view_of(item.recording.columns) for item in items if item.recording.kind == "video"}


def _check_social(item: Input) -> None:
    if len({subject_of(point) for point in find_points(item.recording.columns)} - {""}) < 2:
        raise InputError(
            "does not hold two animals or subjects, with columns such as animal:part_x, "
            "which `social` needs"
        )


def _fit(items: list[Input], options: FitOptions, on_error: OnError) -> tuple[Model, list[Input]]:
    leader = items[choose_leader([item.recording for item in items])]
    alike = []
    for item in items:
        with attempt(item, on_error):
            check_layout(item.recording, leader.recording.columns, str(leader))
            alike.append(item)
    recordings = [item.recording for item in alike]
    with attempt(listing(map(str, alike), 3), None):
        n_frames = sum(len(recording.values) for recording in recordings)
        if (options.states or 0) > n_frames:
            raise InputError(
                f"{options.states} states are more than {n_frames} frames; ask for fewer"
            )
        if options.bout and not any(recording.fps for recording in recordings):
            raise InputError("has no frame rate, and `bout` is in seconds; give `fps`")
        return Model.fit(recordings, options, [item.known for item in alike]), alike


def _label(items: list[Input], model: Model, on_error: OnError) -> Segmentation:
    results, titles = [], []
    for item in items:
        with attempt(item, on_error):
            model.check(item.recording)
            result = model.label(item.recording, item.known)
            result.name, result.truth = item.name, item.truth
            result.notes = [*item.recording.notes, *result.notes]
            if not item.recording.fps:
                result.notes.append(
                    "no frame rate: give `fps` for seconds, and labels for ELAN and Audacity"
                )
            results.append(result)
            titles.append(str(item))
    return Segmentation(model, _some(results), titles, list(model.notes))


def _some(remaining: list[Any]) -> list[Any]:
    if not remaining:
        raise NothingLeftError("no recording could be segmented")
    return remaining
