"""Biovision hierarchy (BVH) files."""

import re
from pathlib import Path

import numpy as np

from etcic.errors import InputError
from etcic.io.guards import parsing
from etcic.io.options import ReadOptions
from etcic.io.rows import Body
from etcic.io.table import Table
from etcic.io.text import Sheet, read_text
from etcic.recording import distinct
from etcic.skeleton import Joint, Skeleton

_MOTION = re.compile(r"\bMOTION\s+Frames\s*:\s*(\d{1,18})\s+Frame\s+Time\s*:\s*(\S+)", re.I)


def read_bvh(path: Path, options: ReadOptions) -> Table:
    """Read the channels, in the order of the hierarchy."""
    text = read_text(path, options)
    motion = _MOTION.search(text)
    if motion is None:
        raise InputError("has no MOTION section, so is cut short or not BVH; export it again")
    with parsing("BVH", (ValueError, LookupError, ZeroDivisionError)):
        joints, columns = _hierarchy(text[: motion.start()].replace(",", "."))
        frame_time = float(motion[2].replace(",", "."))
        fps = 1 / frame_time
    sheet = Sheet(text, decimal="," if "," in motion[2] else ".")
    values = Body(sheet, motion.end(), len(columns)).numbers()
    if len(values) != int(motion[1]):
        raise InputError(
            f"claims {motion[1]} frames but holds {len(values)}; export it again, or mend Frames"
        )
    # Frame Time is rounded: 0.033333 means 30 Hz.
    fps = float(np.round(fps) if abs(np.round(fps) - fps) < 5e-4 * fps else fps)
    return Table.typed(values, distinct(columns), "skeleton", fps=fps, skeleton=Skeleton(joints))


def _hierarchy(text: str) -> tuple[list[Joint], list[str]]:
    joints: list[Joint] = []
    columns: list[str] = []
    open_joints = [-1]
    for keyword, *rest in filter(
        None, map(str.split, re.sub(r"([{}])", r"\n\1\n", text).split("\n"))
    ):
        keyword = keyword.upper()
        if keyword in ("ROOT", "JOINT", "END"):
            joints.append(Joint(" ".join(rest), open_joints[-1]))
        elif keyword == "{":
            open_joints.append(len(joints) - 1)
        elif keyword == "}":
            open_joints.pop()
        elif keyword == "OFFSET":
            joints[-1].offset = np.array(rest, float).reshape(3)
        elif keyword == "CHANNELS":
            if int(rest[0]) != len(rest) - 1:
                raise ValueError(f"{joints[-1].name} miscounts its channels")
            for channel in rest[1:]:
                joint = joints[-1]
                moves = {"position": joint.shifts, "rotation": joint.turns, "scale": []}
                moves[channel[1:].lower()].append(("xyz".index(channel[0].lower()), len(columns)))
                columns.append(f"{joint.name}_{channel}")
    if open_joints != [-1] or not columns:
        raise ValueError("its hierarchy has unmatched braces or no channels")
    return joints, columns
