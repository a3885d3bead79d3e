"""A study of many files, and the steps from states to findings."""

import filecmp
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

import etcic
from etcic.report.page import glimpse, write_page
from etcic.spreadsheet import write_csv
from scripts.bench.measure import Options, Row, duration, growth, run_python, timed
from scripts.bench.workloads import cycles

FPS, N_COLUMNS, BOUT_FRAMES = 30, 16, 300
COMMAND = "-c", "from etcic.cli import main; main()"
IN_THE_LIBRARY = """
import sys, etcic
etcic.ETCICPlus(fps=30).fit([etcic.read(path).values for path in sys.argv[1:]])
"""


def study(options: Options) -> Iterator[Row]:
    """Whole commands with no options but `--out` and `--jobs`."""
    n_files, n_frames = options.size((200, 18_000), (10, 1800))
    paths = [options.scratch / f"{i}.csv" for i in range(n_files)]
    Parallel(-1)(delayed(_write)(path, n_frames, seed) for seed, path in enumerate(paths))
    few, out = paths[: n_files // 10], options.scratch / "out"
    etcic.segment(paths[0])  # Numba compiles outside the clock

    def segment(files: list[Path], jobs: int) -> tuple[float, int, Path]:
        measured = run_python(*COMMAND, "segment", *files, "--out", out, "--jobs", str(jobs))
        return *measured, out.rename(f"{out}-{len(files)}-{jobs}")

    short, low, _ = segment(few, 1)
    long, peak, alone = segment(paths, 1)
    yield Row(
        f"`etcic segment` on {n_files} files of {n_frames:,} x {N_COLUMNS}, against {len(few)}",
        f"{long / short:.1f}x the time ({duration(long)}, {duration(short)}), "
        f"{peak / low:.2f}x the memory ({peak / 1e6:.0f} MB, {low / 1e6:.0f} MB)",
        "at most 11x and 1.5x",
        long <= 11 * short and peak <= 1.5 * low,
    )
    library, _ = run_python("-c", IN_THE_LIBRARY, *paths)
    yield Row(
        "The same, pictures and report included, against reading them and fitting in the library",
        f"{long / library:.1f}x: {duration(long)} against {duration(library)}",
        "at most 3x",
        long <= 3 * library,
    )
    shared, _, together = segment(paths, 2)
    names = sorted({path.name for folder in (alone, together) for path in folder.iterdir()})
    is_same = filecmp.cmpfiles(alone, together, names, shallow=False)[0] == names
    yield Row(
        "The same with `--jobs 2`",
        f"{long / shared:.2f}x: {duration(shared)}, {'same' if is_same else 'other'} output",
        "at least 1.6x, with the same output",
        long >= 1.6 * shared and is_same,
    )


def steps(options: Options) -> Iterator[Row]:
    """Through the library, on one recording and on one ten times as long."""
    n_frames, folder = options.size(18_000, 1800), options.scratch
    for step in _steps_on(6 * BOUT_FRAMES, folder / "first").values():
        step()  # imports and compiling stay outside the clock
    usual, tenfold = (
        {work: timed(step)[0] for work, step in _steps_on(n, folder / str(n)).items()}
        for n in (n_frames, 10 * n_frames)
    )
    for work in usual:
        title = f"{work}: {n_frames:,} x {N_COLUMNS}, then ten times the frames"
        yield growth(title, usual[work], tenfold[work])


def _steps_on(n_frames: int, folder: Path) -> dict[str, Callable[[], object]]:
    table, states = _table(n_frames, seed=1000)
    known = np.where(np.arange(n_frames) < 6 * BOUT_FRAMES, states.astype(str), "")
    sensors = [
        table.iloc[:, : 1 + N_COLUMNS // 2],
        table.iloc[::2, [0, *range(-N_COLUMNS // 2, 0)]],
    ]
    found = etcic.segment(table)
    model, (result,) = found.model, found.results
    folder.mkdir()

    def report() -> None:
        seen = glimpse(result, model.normaliser, 1)
        write_page(folder / "report.html", [seen], notes=found.notes, model_path=None)

    return {
        "Teaching six bouts": lambda: etcic.segment(table, known=known),
        "Naming, and labelling again": lambda: etcic.segment(table, model=model.named({0: "rest"})),
        "The report": report,
        "Joining two sensors, and segmenting": lambda: etcic.segment(sensors, join=True),
        "Labelling, and writing the filled data": lambda: etcic.segment(
            table, model=model, fill=True, pictures=False, out=folder
        ),
    }


def _write(path: Path, n_frames: int, seed: int) -> None:
    write_csv(_table(n_frames, seed)[0], path)


def _table(n_frames: int, seed: int) -> tuple[pd.DataFrame, np.ndarray]:
    """A clock and the channels, with one value in twenty missing; and each frame's state."""
    values, states = cycles(n_frames, N_COLUMNS, n_frames // BOUT_FRAMES, 0.05, seed)
    table = pd.DataFrame(values.round(3)).add_prefix("channel_")
    table.insert(0, "time", (np.arange(n_frames) / FPS).round(4))
    return table, states
