"""`etcic.segment`: read, fit or load, label, write."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from etcic.errors import InputError
from etcic.validation import check_count, check_positive
from etcic.video import view_of
from etcic.workflow.annotations import entries_of, share_out
from etcic.workflow.failures import OnError, some_left
from etcic.workflow.fitting import Fit, fit_study
from etcic.workflow.groups import Groups
from etcic.workflow.inputs import as_list, files_among
from etcic.workflow.jobs import work_through
from etcic.workflow.model import Model
from etcic.workflow.model_file import check_target
from etcic.workflow.outcome import Labeller
from etcic.workflow.outputs import check_writable, identities
from etcic.workflow.recording_names import names_for
from etcic.workflow.request import FitOptions
from etcic.workflow.segmentation import Plan, Segmentation
from etcic.workflow.study import Reader, Source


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
    groups: Any = None,
    out: str | Path | None = None,
    fill: bool = False,
    pictures: bool = True,
    jobs: int = 1,
    part_of: int | None = None,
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
    groups : path, DataFrame or dict, optional
        Each recording's group, to compare the groups: the columns `recording` and `group`.
    out : path, optional
        A folder to write the results to, as `Segmentation.write` does.
    fill : bool
        Have the written results include the data with its gaps filled.
    pictures : bool
        Have them include the report, and a picture of each recording.
    jobs : int
        How many recordings to read, label and write at once; -1 is one for each core.
    part_of : int, optional
        The size of the study that these recordings are part of. Its tables and report are left
        to `etcic.gather`. Needs `model`.
    save_model : path, optional
        Where to save the model, in place of `out`. Only a model is ever replaced.
    select : str or list of str, optional
        The arrays, animals, subjects or sheets to read, by name or by a pattern such as "*".
    on_error : callable, optional
        Given the `InputError` of each recording that fails, which is then left out. By default
        the first failure is raised.
    **reading
        The other keywords of `etcic.read`, such as `ignore`, `keep` and `min_confidence`.
    """
    options = FitOptions(states, bout, social, raw, up, rescale)
    check_positive("`fps`", fps)
    _check_scale(jobs, part_of, model, groups)
    truth, known, encoding = as_list(truth), as_list(known), reading.get("encoding")
    given = _without_tables(as_list(recordings), [groups, *known])
    truth, known = (entries_of(each, 1 if join else len(given)) for each in (truth, known))
    _check_lessons(known, states, model)
    sources = _sources(given, join, as_list(select), truth, known, encoding)
    table = None if groups is None else Groups(groups, [s.name for s in sources], encoding)
    inputs = files_among([*given, *truth, *known, groups, reading.get("mask"), model])
    _check_targets(out, save_model, inputs)
    saved = files_among([save_model, model])
    model_path = next(iter(saved), None)
    plan = Plan(fill, pictures, jobs, part_of, table, model_path, len(sources), inputs + saved)

    columns = frozenset(each for each in (*truth, *known) if isinstance(each, str))
    reader = Reader(reading | {"social": options.social}, fps, columns)
    if model is None:
        fit = fit_study(sources, reader, options, jobs, on_error)
    else:
        options.check_unused("the model" if isinstance(model, Model) else str(model))
        fit = _reuse(model if isinstance(model, Model) else Model.load(model), sources, reader)
    if save_model is not None:
        Path(save_model).parent.mkdir(parents=True, exist_ok=True)
        fit.model.save(save_model)
    return _label(fit, plan, out, on_error)


def _check_scale(jobs: int, part_of: int | None, model: Any, groups: Any) -> None:
    if jobs != -1:
        check_count("`jobs`", jobs, "; -1 is every core")
    if part_of is not None:
        check_count("`part_of`", part_of, "; give the size of the whole study")
        if model is None:
            raise InputError("the parts of a study must share their states; give `model`")
        if groups is not None:
            raise InputError("groups are compared when the parts are gathered; leave out `groups`")


def _check_lessons(known: list[Any], states: int | None, model: Any) -> None:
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
        if identities([Path(model)]) & identities(inputs):
            raise InputError(f"{model}: is an input; give `save_model` another name")
        check_target(Path(model))


def _without_tables(given: list[Any], tables: list[Any]) -> list[Any]:
    """A pattern such as *.csv also matches the tables of groups and labels beside the data."""
    found = identities(files_among(list({t for t in tables if isinstance(t, str | Path)})))
    kept = [each for each in given if not identities(files_among([each])) & found]
    return kept or given  # a recording's own file may hold its labels


def _sources(
    given: list[Any],
    join: bool,
    select: list[str],
    truth: list[Any],
    known: list[Any],
    encoding: str | None,
) -> list[Source]:
    if not given:
        raise InputError("there is no recording; give a path, a DataFrame or an array")
    if any(isinstance(each, list | tuple | int | float) for each in given):
        raise InputError("a list holds recordings, not rows; make one array of the rows")
    paths = Counter(Path(each).absolute() for each in given if isinstance(each, str | Path))
    if twice := [path for path, count in paths.items() if count > 1]:
        raise InputError(f"{twice[0]}: is given twice, and would count as two; leave one out")
    names = names_for(
        [next(iter(files_among([each])), None) for each in given[: 1 if join else None]]
    )
    truths = share_out("truth", truth, names, encoding)
    lessons = share_out("known", known, names, encoding)
    return [
        Source(i + 1, data, names[i], select, truths[i], lessons[i])
        for i, data in enumerate([given] if join else given)
    ]


def _reuse(model: Model, sources: list[Source], reader: Reader) -> Fit:
    """A fitted model, with the files read as its own were."""
    view = reader.options.get("view") or view_of(
        model.normaliser.columns or model.estimator.n_features_in_
    )
    reader = replace(reader, options=reader.options | {"social": model.social, "view": view})
    return Fit(model, reader, list(sources), list(model.notes))


def _label(fit: Fit, plan: Plan, out: str | Path | None, on_error: OnError) -> Segmentation:
    n_tasks = len(fit.tasks)
    writer = None if out is None else plan.writer(Path(out), fit.model, n_tasks)
    labeller = Labeller(fit.model, fit.reader, fit.notes, n_tasks, writer)
    # A model of a bare array takes the column names of its first recording, so that goes alone.
    n_alone = 0 if fit.model.normaliser.columns else 1
    outcomes = [
        outcome
        for tasks in filter(None, [fit.tasks[:n_alone], fit.tasks[n_alone:]])
        for done in work_through(labeller.label, tasks, plan.jobs, on_error, "labelling")
        for outcome in done
    ]
    result = Segmentation(labeller, some_left(outcomes), plan)
    if writer is not None:
        result.write_run_files(writer)
    return result
