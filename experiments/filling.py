"""A table of how well gaps are filled: in joint angles, markers, keypoints and sensors."""

import argparse
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

if not __package__:  # started by its path, which does not make the folders beside it importable
    sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from data_prep.sources import fetch, listed
from etcic import read
from etcic.filling import fill
from etcic.filling.recordings import fill_recording
from etcic.gaps import interpolate
from etcic.points import find_points
from etcic.recording import Recording
from experiments.command import exit_on_bad_input
from experiments.diagnostics import sequences
from experiments.rigid import rigid_fill
from experiments.summary import Summary
from experiments.table_formats import Table, write_tables

RATES = [0.1, 0.3, 0.5]
TRIALS = 3
MOST_FRAMES = 1500
# Title -> file, and which of its recordings.
MARKERS = {
    "test_file_03.trc": ("formats/test_file_03.trc", None),
    "runway03.c3d": ("formats/runway03.c3d", None),
    "markers.csv": ("formats/markers.csv", None),
    "dance2*": ("formats/mcdemodata.mat", "dance2"),
    "walk2*": ("formats/mcdemodata.mat", "walk2"),
}
OTHERS = {
    "feet, 3D": ("more_formats/mocap_sample.csv", None),
    "mouse, 3D*": ("mice/coords/young_8296.csv", None),
    "open field, 2D": ("formats/m3v1*", None),
    "plus maze, 2D": ("formats/EPM*", None),
    "social task, 2D*": ("formats/predictions*", None),
    "hands, Kinect*": ("gestures/b1_raw.csv", None),
    "foot sensors": ("more_formats/imu_sample.csv", None),
}
Method = Callable[[Recording], np.ndarray]
METHODS: dict[str, Method] = {
    "Linear interpolation": lambda recording: interpolate(recording.values),
    "Rigid, nearest three": lambda recording: rigid_fill(recording, np.nanmean),
    "Rigid, steadiest three": lambda recording: rigid_fill(recording, np.nanstd),
    "etcic": fill_recording,
}
LINEAR, OURS = METHODS["Linear interpolation"], METHODS["etcic"]


def load(pattern: str, select: str | None = None) -> Recording:
    """The first frames of a file of the manifest."""
    recording = read(fetch(listed(pattern)[0]), select)
    return Recording(
        recording.values[:MOST_FRAMES], recording.columns, recording.fps, recording.kind
    )


def with_gaps(
    recording: Recording, length: int, trial: int, where: str = "apart"
) -> tuple[Recording, list[tuple[slice, list[int]]]]:
    """A copy with gaps in its points, or else in each three columns; and where those are.

    Each loses frames "apart" from the others; or a third lose the same, "together" or at an "end".
    """
    random, values = np.random.default_rng(trial), recording.values.copy()
    points = [*find_points(recording.columns).values()]
    points = points or np.arange(values.shape[1]).reshape(-1, 3).tolist()
    gaps, last = [], len(values) - length
    common = last if where == "end" else random.integers(2, last - 2)
    for index in random.permutation(len(points))[: None if where == "apart" else len(points) // 3]:
        for start in random.integers(2, last - 2, 20) if where == "apart" else [common]:
            if np.isfinite(values[start - 2 : start + length + 2, points[index]]).all():
                gaps.append((slice(start, start + length), points[index]))
                values[gaps[-1]] = np.nan
                break
    return replace(recording, values=values), gaps


def outcomes(
    method: Method, recording: Recording, length: int, trials: int, where: str = "apart"
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Each gap as filled and as recorded, (frames, axes), with two frames before and after."""
    for trial in range(trials):
        gappy, gaps = with_gaps(recording, length, trial, where)
        filled = method(gappy)
        for rows, columns in gaps:
            wide = slice(rows.start - 2, rows.stop + 2)
            yield filled[wide, columns], recording.values[wide, columns]


def measures(pairs: Iterator[tuple[np.ndarray, np.ndarray]], length: int) -> list[float]:
    """The median and root mean square error, and the acceleration at the ends over the true one."""
    both = np.array(list(pairs))
    errors = np.linalg.norm(both[:, 0] - both[:, 1], axis=2)[:, 2 : 2 + length]
    bends = np.linalg.norm(np.diff(both, 2, axis=2), axis=3)[..., [0, 1, -2, -1]]
    ours, true = np.sqrt(np.square(bends).mean(axis=(0, 2)))
    return [np.median(errors), np.sqrt(np.square(errors).mean()), ours / true]


def marker_tables() -> list[Table]:
    """Every method on half-second gaps in each marker file."""
    recordings = [load(*source) for source in MARKERS.values()]
    found: dict[str, list[list[float]]] = {name: [] for name in METHODS}
    for recording in recordings:
        length = round((recording.fps or 0) / 2)
        for name, method in METHODS.items():
            found[name].append(measures(outcomes(method, recording, length, TRIALS), length))
    titles = ["median error, mm", "RMS error, mm", "RMS acceleration at a gap's ends over the true"]
    return [
        Table(
            f"Markers, half-second gaps: {title}",
            list(MARKERS),
            [(name, [Summary(cell[i], decimals=2) for cell in row]) for name, row in found.items()],
        )
        for i, title in enumerate(titles)
    ]


def hard_cases() -> Table:
    """The RMS error over interpolation's, for every file and several kinds of gap."""
    cases = {"5 frames": (5, "apart"), "30 frames": (30, "apart"), "120 frames": (120, "apart")}
    cases |= {"a third at once": (30, "together"), "a third at the end": (30, "end")}
    rows = []
    for title, source in (MARKERS | OTHERS).items():
        recording, cells = load(*source), []
        n_points = len(find_points(recording.columns)) or len(recording.columns) // 3
        trials = -(-36 // n_points)
        for length, where in cases.values():
            ours, linear = (
                measures(outcomes(method, recording, length, trials, where), length)[1]
                for method in (OURS, LINEAR)
            )
            cells.append(Summary(100 * ours / linear, decimals=0))
        rows.append((title, cells))
    return Table("RMS error, % of linear interpolation's, by kind of gap", list(cases), rows)


def mocap_errors(rate: float, trial: int, which: slice = slice(None)) -> np.ndarray:
    """(sequences, 2): squared errors of the fill and of interpolation on occluded Mocap."""
    gappy, whole = (
        sequences("mocap", "occlusion", rate, trial, which),
        sequences("mocap", "none", 0, 0, which),
    )
    return np.array(
        [
            [np.nansum(np.square(method(values) - truth)) for method in (fill, interpolate)]
            for (values, _), (truth, _) in zip(gappy, whole, strict=True)
        ]
    )


def mocap_table() -> Table:
    """The squared error over interpolation's, by sequence and pooled."""
    names = [file.stem for file in listed("mocap/*.npy")]
    is_odd = np.array([int(name[-1]) % 2 for name in names])
    pools = np.vstack([np.eye(len(names)), is_odd, 1 - is_odd, np.ones(len(names))])
    rows = []
    for rate in RATES:
        errors = pools @ np.array([mocap_errors(rate, trial) for trial in range(TRIALS)])
        shares = 100 * errors[..., 0] / errors[..., 1]
        cells = [Summary(each.mean(), decimals=0, by_trial=tuple(each)) for each in shares.T]
        rows.append((f"{rate:.0%} occluded", cells))
    title = "Mocap joint angles: squared error, % of linear interpolation's"
    return Table(title, [*names, "Odd", "Even", "All"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=Path("results"))
    stem = parser.parse_args().out / "tables" / "imputation"
    notes = [
        "A star marks a file that played no part in choosing the method or its constants.",
        f"Mocap is filled as ETCICPlus.impute fills it; means over {TRIALS} trials. The constants "
        "were chosen on the odd sequences, but the rule for jumps in level comes from 86_10.",
        f"The other files are filled as etcic segment fills them, in their first {MOST_FRAMES} "
        "frames. In each trial every point loses one run of observed frames, placed at random, or "
        "a third of the points lose the same 30 frames. An error is a distance, in a frame.",
        "A rigid fill follows three markers that are seen throughout the gap: the nearest, or "
        "those whose distance varies least. It blends the fits to the frames before and after.",
        "Command: python experiments/filling.py",
    ]
    tables = [mocap_table(), *marker_tables(), hard_cases()]
    print(write_tables(stem, "Filling gaps", tables, notes))


if __name__ == "__main__":
    with exit_on_bad_input():
        main()
