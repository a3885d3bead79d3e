"""Measuring time and memory. Imports nothing heavy, so that measured processes start small."""

import multiprocessing
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from etcic.errors import InputError

ROOT = Path(__file__).resolve().parents[2]
T = TypeVar("T")


class Options(NamedTuple):
    """What a case is given."""

    quick: bool
    rivals: list[type]
    scratch: Path  # an empty folder
    clap_python: Path | None = None  # an interpreter with claspy, if this one has none

    def size(self, full: T, quick: T) -> T:
        """Whichever of the two this run calls for."""
        return quick if self.quick else full


class Point(NamedTuple):
    """One size of a scaling curve."""

    frames: int
    seconds: float
    peak_bytes: int
    input_bytes: int


class Row(NamedTuple):
    """One line of the table. `met` is None without a verdict; a `curve` goes in the plot."""

    work: str
    measured: str
    target: str = ""
    met: bool | None = None
    curve: tuple[str, list[Point]] | None = None


def timed(work: Callable[..., T], *arguments: Any, repeats: int = 1) -> tuple[float, T]:
    """The least wall time of `repeats` calls, in seconds, and the last result."""
    seconds = []
    for _ in range(repeats):
        started = time.perf_counter()
        result = work(*arguments)
        seconds.append(time.perf_counter() - started)
    return min(seconds), result


def in_fresh_process(work: Callable[..., T], *arguments: Any) -> T:
    """Call `work` in a new process, so that `peak_bytes` there is its own."""
    # A spawned process would inherit this one's peak; a child of the fork server does not.
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as pool:
        return pool.submit(work, *arguments).result()


def peak_bytes(who: int = resource.RUSAGE_SELF) -> int:
    """The most resident memory so far, the interpreter and its libraries included."""
    return resource.getrusage(who).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def run_python(*arguments: str | Path) -> tuple[float, int]:
    """The seconds and peak bytes of `python ARGUMENTS`."""
    return in_fresh_process(_run, [sys.executable, *arguments])


def _run(command: Sequence[str | Path]) -> tuple[float, int]:
    return timed(output_of, command)[0], peak_bytes(resource.RUSAGE_CHILDREN)


def output_of(command: Sequence[str | Path]) -> str:
    """What a command prints. If it fails, its last words are the error."""
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise InputError(done.stderr.strip().rpartition("\n")[2])
    return done.stdout


def duration(seconds: float) -> str:
    """A time for the table."""
    return f"{1000 * seconds:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def growth(work: str, usual: float, tenfold: float) -> Row:
    """The row of some work timed at its usual size and at ten times that."""
    return Row(work, f"{duration(usual)}, then {duration(tenfold)} ({tenfold / usual:.1f}x)")
