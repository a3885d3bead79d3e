"""Acclaim motion (AMC) and its skeleton (ASF)."""

import re
from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from etcic.errors import InputError
from etcic.io.guards import check_size, parsing
from etcic.io.options import ReadOptions
from etcic.io.table import Table
from etcic.io.text import read_text
from etcic.recording import distinct
from etcic.skeleton import Joint, Skeleton

_FRAME_START = re.compile(r"^[ \t]*(\d+)[ \t]*$", re.M)
_ROOT_CHANNELS = ["tx", "ty", "tz", "rx", "ry", "rz"]
_UNEVEN = "is cut short, or its frames list different bones; export it again in full"

Channels = dict[str, list[str]]  # bone -> the names of its values


def read_amc(path: Path, options: ReadOptions) -> Table:
    """Read joint angles. With an ASF file beside it, `skeleton.positions(values)` draws them.

    Columns are named by bone and number, so that they do not depend on the ASF file.
    """
    text = read_text(path, options)
    first = _FRAME_START.search(text)
    if first is None:
        raise InputError("has no frame numbers, so is cut short or not AMC; export it again")
    full_turn = 2 * np.pi if ":RADIANS" in text[: first.start()].upper() else 360.0
    values, counts = _frames(text, first.start())
    columns = [f"{bone}_{i + 1}" for bone, count in counts.items() for i in range(count)]

    notes = []
    joints = [Joint("root", -1)]
    channels = {"root": _ROOT_CHANNELS} if counts.get("root") == 6 else {}
    if asf := _find_asf(path):
        try:
            joints, channels = _matching_asf(asf, options, counts)
        except InputError as error:
            notes.append(f"no skeleton is drawn: {asf.name} {error}")
    starts = dict(zip(counts, np.cumsum([0, *counts.values()]).tolist(), strict=False))
    for joint in joints:
        for column, channel in enumerate(channels.get(joint.name, []), starts.get(joint.name, 0)):
            if channel in _ROOT_CHANNELS[:3]:
                joint.shifts.append(("xyz".index(channel[1]), column))
            elif channel in _ROOT_CHANNELS[3:]:
                joint.turns.insert(0, ("xyz".index(channel[1]), column))
    skeleton = Skeleton(joints, full_turn)
    return Table.typed(
        values[:, 1:],
        distinct(columns),
        "skeleton",
        skeleton=skeleton,
        notes=notes,
        numbers=values[:, 0],
    )


def _frames(text: str, start: int) -> tuple[np.ndarray, dict[str, int]]:
    """Each frame's number and values, and how many each bone has. Frames begin at `start`."""
    if text.find("#", start) >= 0:
        text, start = re.sub(r"#.*", "", text[start:]), 0
    counts = _bones(text, start)
    first = next(iter(counts))
    # With a line end in place of the first bone's name, a row is one frame's values and other
    # names, and then the next frame's number.
    number, *lines = text.replace("\t", " ").replace("\n", " ")[start:].split(f" {first} ")
    lines[-1:] = ["".join(lines[-1:]) + " 0"]
    kind = "S" if "".join(counts).isascii() else "U"  # a quarter of the size
    fields: list[tuple[str, Any]] = []
    for i, (bone, count) in enumerate(counts.items()):
        fields += [(f"name{i}", f"{kind}{len(bone) + 1}")] * (i > 0) + [
            (f"values{i}", (float, (count,)))
        ]
    layout = np.dtype([*fields, ("next", float)])
    check_size((len(lines), layout.itemsize // 8))
    with parsing("AMC", (ValueError,)):
        rows = np.loadtxt(lines, layout, comments=None, ndmin=1)
        numbers = np.r_[float(number), rows["next"][:-1]]
    if any((rows[f"name{i}"] != np.array(bone, kind)).any() for i, bone in enumerate(counts) if i):
        raise InputError(_UNEVEN)
    return np.column_stack([numbers, *(rows[f"values{i}"] for i in range(len(counts)))]), counts


def _bones(text: str, start: int) -> dict[str, int]:
    """How many values each bone has in the first frame."""
    second = _FRAME_START.search(text, text.find("\n", start) + 1 or len(text))
    frame = text[start : second.start() if second else None]
    number, *bones = filter(None, map(str.split, frame.split("\n")))
    counts = {bone[0]: len(bone) - 1 for bone in bones}
    if not bones or len(counts) < len(bones) or not all(counts.values()):
        raise InputError(f"frame {number[0]} does not list each bone once, with values; mend it")
    return counts


def _find_asf(path: Path) -> Path | None:
    """The skeleton with the motion's name, with its subject's (86 for 86_01), or the only one."""
    found = {file.stem: file for file in path.parent.glob("*.[aA][sS][fF]") if file.is_file()}
    only = next(iter(found.values())) if len(found) == 1 else None
    return found.get(path.stem) or found.get(path.stem.split("_")[0]) or only


def _matching_asf(
    path: Path, options: ReadOptions, counts: dict[str, int]
) -> tuple[list[Joint], Channels]:
    with parsing("ASF", (ValueError, LookupError, OSError)):
        joints, channels = _parse_asf(read_text(path, options))
    if {bone: len(names) for bone, names in channels.items() if names} != counts:
        raise InputError("has other bones than the motion")
    return joints, channels


def _parse_asf(text: str) -> tuple[list[Joint], Channels]:
    parts = re.split(r"^\s*:(\w+)", re.sub(r"#.*", "", text), flags=re.M)
    sections = dict(zip(parts[1::2], parts[2::2], strict=True))
    in_radians = _fields(sections.get("units", "")).get("angle") == ["rad"]
    bones = {}
    for block in re.findall(r"\bbegin\b(.*?)\bend\s*$", sections["bonedata"], re.S | re.M):
        fields = _fields(block)
        bones[fields["name"][0]] = fields

    joints, index = [Joint("root", -1)], {"root": 0}
    channels = {"root": [name.lower() for name in _fields(sections["root"])["order"]]}
    children = _fields(sections["hierarchy"])
    for parent in joints:  # grows as children are found
        for name in children.get(parent.name, []):
            fields = bones.pop(name)
            order = fields["axis"][3].lower()
            angles = [float(fields["axis"]["xyz".index(letter)]) for letter in order]
            basis = Rotation.from_euler(order, angles, degrees=not in_radians).as_matrix()
            bone = np.array(fields["direction"], float).reshape(3) * float(fields["length"][0])
            index[name] = len(joints)
            joints.append(Joint(name, index[parent.name], bone=bone, basis=basis))
            channels[name] = [channel.lower() for channel in fields.get("dof", [])]
    return joints, channels


def _fields(block: str) -> dict[str, list[str]]:
    """The first word of each line, and the words after it."""
    return {words[0]: words[1:] for words in map(str.split, block.splitlines()) if words}
