"""Working through the sources in order, in one process or several."""

import gc
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar

from joblib import Parallel, delayed, effective_n_jobs
from tqdm import tqdm

from etcic.errors import InputError
from etcic.workflow.failures import OnError

T = TypeVar("T")


def work_through(
    work: Callable[[Any, OnError], T], tasks: Sequence[Any], jobs: int, on_error: OnError, verb: str
) -> Iterator[T]:
    """`work(task, on_error)` for each task. Results and failures come in the tasks' order."""
    parallel = _pool(jobs, len(tasks))
    place = Path.cwd(), os.getpid()
    done = parallel(delayed(_do)(work, task, on_error is not None, *place) for task in tasks)
    is_shown = len(tasks) > 1 and sys.stderr.isatty()
    try:
        for found, errors in tqdm(done, verb, len(tasks), leave=False, disable=not is_shown):
            for error in errors:
                assert on_error is not None
                with tqdm.external_write_mode():
                    on_error(error)
            yield found
    except BrokenExecutor as error:
        raise InputError("a job was killed, most likely for memory; lower `jobs`") from error


@contextmanager
def warming_up(jobs: int, n_tasks: int) -> Iterator[None]:
    """While the block keeps one core busy, have the jobs load what labelling will need."""
    parallel = _pool(jobs, n_tasks)
    loaded = parallel(delayed(_load)() for _ in range(parallel.n_jobs))
    try:
        yield
    finally:
        list(loaded)


def _pool(jobs: int, n_tasks: int) -> Parallel:
    n_jobs = max(min(effective_n_jobs(jobs), n_tasks), 1)
    # Batches of one keep few results waiting in memory.
    return Parallel(n_jobs, return_as="generator", batch_size=1, max_nbytes=None)


def _load() -> None:
    import_module("etcic.plus.estimator")


@cache
def _freeze(n_modules: int) -> None:
    """joblib's jobs collect garbage every second. This keeps what they imported out of it."""
    gc.collect()
    gc.freeze()


def _do(
    work: Callable[[Any, OnError], T], task: Any, carries_on: bool, folder: Path, caller: int
) -> tuple[T, list[InputError]]:
    os.chdir(folder)  # joblib reuses its processes, which stay where they were started
    if os.getpid() != caller:
        _freeze(len(sys.modules))
    errors: list[InputError] = []
    return work(task, errors.append if carries_on else None), errors
