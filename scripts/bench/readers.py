"""Each text reader against `pandas.read_csv` on a plain table of the same numbers."""

from collections.abc import Callable, Iterator
from itertools import cycle, islice

import numpy as np
import pandas as pd

from etcic import read
from scripts.bench.measure import Options, Row, duration, timed

POINTS = [f"point{i}" for i in range(20)]
REPEATS = 3


def _csv_header(_: int) -> str:
    return ",".join(f"{point}_{axis}" for point in POINTS for axis in "xyz")


def _deeplabcut_header(_: int) -> str:
    parts = "".join(f",{point}" * 3 for point in POINTS)
    return f"scorer{',net' * 60}\nbodyparts{parts}\ncoords{',x,y,likelihood' * 20}"


def _vicon_header(_: int) -> str:
    names = "".join(f",Subject:{point},," for point in POINTS)
    return f"Trajectories\n100\n,{names}\nFrame,Sub Frame{',X,Y,Z' * 20}\n,{',mm' * 60}"


def _trc_header(n_frames: int) -> str:
    lines = [
        "PathFileType,4,(X/Y/Z),walk.trc",
        "DataRate,CameraRate,NumFrames,NumMarkers,Units",
        f"100,100,{n_frames},20,mm",
        "Frame#,Time" + "".join(f",{point},," for point in POINTS),
        "," + "".join(f",X{i},Y{i},Z{i}" for i in range(1, 21)),
    ]
    return "\n".join(lines).replace(",", "\t")


def _bvh_header(n_frames: int) -> str:
    body = "{\nOFFSET 0 1 0\nCHANNELS 3 Zrotation Xrotation Yrotation\n"
    joints = "JOINT ".join(f"{point}\n{body}" for point in POINTS)
    closing = "End Site\n{\nOFFSET 0 1 0\n}\n" + "}\n" * 20
    return f"HIERARCHY\nROOT {joints}{closing}MOTION\nFrames: {n_frames}\nFrame Time: 0.01"


def _joined(separator: str) -> str:
    return separator.join(["{:.4f}"] * 60)


# Name -> suffix, header, and a frame's template. In that, {{0}} is the frame's number from 1.
FORMATS: dict[str, tuple[str, Callable[[int], str], str]] = {
    "CSV": (".csv", _csv_header, _joined(",")),
    "TSV": (".tsv", lambda n: _csv_header(n).replace(",", "\t"), _joined("\t")),
    "DeepLabCut CSV": (".csv", _deeplabcut_header, "{{0}}," + _joined(",")),
    "Vicon CSV": (".csv", _vicon_header, "{{0}},0," + _joined(",")),
    "TRC": (".trc", _trc_header, "{{0}}\t{{0}}e-2\t" + _joined("\t")),
    "BVH": (".bvh", _bvh_header, _joined(" ")),
    "AMC": (
        ".amc",
        lambda _: ":FULLY-SPECIFIED\n:DEGREES",
        "{{0}}" + "".join(f"\n{point} {{:.4f}} {{:.4f}} {{:.4f}}" for point in POINTS),
    ),
}


def readers(options: Options) -> Iterator[Row]:
    """One row per format, on as many frames as make the plain table 100 MB."""
    n_frames = options.size(223_000, 1000)
    numbers = np.random.default_rng(0).uniform(10, 99, (1000, 60))
    numbers[:, 2::3] = 0.7 + numbers[:, 2::3] / 400  # fit to be likelihoods
    plain = options.scratch / "CSV.csv"  # the first format
    for name, (suffix, header, template) in FORMATS.items():
        lines = islice(cycle([template.format(*frame) + "\n" for frame in numbers]), n_frames)
        path = options.scratch / f"{name}{suffix}"
        with path.open("w") as file:
            file.write(header(n_frames) + "\n")
            file.writelines(line.format(number) for number, line in enumerate(lines, 1))
        # Taking turns gives both the same state of the machine.
        turns = [(timed(pd.read_csv, plain)[0], timed(read, path)[0]) for _ in range(REPEATS)]
        baseline, seconds = np.min(turns, axis=0).tolist()
        recording = read(path)
        # Speed means nothing if the file was misread.
        np.testing.assert_allclose(recording.values[-1000:, :2], numbers[:, :2], atol=1e-4)
        yield Row(
            f"Reading {name}, {path.stat().st_size / 1e6:.0f} MB",
            f"{seconds / baseline:.2f}x pandas.read_csv: {duration(seconds)} against "
            f"{duration(baseline)}",
            "at most 4x",
            seconds <= 4 * baseline,
        )
        if path != plain:
            path.unlink()
