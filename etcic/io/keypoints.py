"""Pose estimators' JSON: OpenPose's file per frame, and COCO's list of detections."""

import json
import re
from pathlib import Path
from typing import Any

import numpy as np

from etcic.errors import InputError
from etcic.io.guards import MAX_BYTES, check_size, parsing
from etcic.io.options import ReadOptions
from etcic.io.people import follow_people
from etcic.io.table import Table
from etcic.io.text import read_text
from etcic.recording import named_links, point_columns

_FRAME_FILE = re.compile(r"(.*?)_?(\d{1,12})(?:_keypoints)?\.json", re.I)
_ARMS = "nose neck right_shoulder right_elbow right_wrist left_shoulder left_elbow left_wrist "
_LEGS = "right_hip right_knee right_ankle left_hip left_knee left_ankle "
_FACE = "right_eye left_eye right_ear left_ear "
_FEET = "left_big_toe left_small_toe left_heel right_big_toe right_small_toe right_heel"
_OPENPOSE_NAMES = {18: _ARMS + _LEGS + _FACE, 25: f"{_ARMS}mid_hip {_LEGS}{_FACE}{_FEET}"}
_OPENPOSE_PARTS = {
    "pose": "point",
    "hand_left": "left_hand",
    "hand_right": "right_hand",
    "face": "face",
}
_COCO_PAIRS = ("eye", "ear", "shoulder", "elbow", "wrist", "hip", "knee", "ankle")
_COCO_NAMES = ["nose", *(f"{side}_{part}" for part in _COCO_PAIRS for side in ("left", "right"))]


def read_openpose(folder: Path, options: ReadOptions) -> Table:
    """Read a folder with a file per frame. Each name that files start with is a clip."""
    clips: dict[str, dict[int, Path]] = {}
    for path in sorted(folder.iterdir()):
        if path.is_file() and path.name[0] != "." and (match := _FRAME_FILE.fullmatch(path.name)):
            clips.setdefault(match[1], {})[int(match[2])] = path
    if not clips:
        raise InputError("is not a file, nor a folder of OpenPose's JSON; name the recordings")
    clip = options.choose(list(clips), "clips") if len(clips) > 1 else None
    files = dict(sorted(clips[next(iter(clips)) if clip is None else clip].items()))
    if sum(path.stat().st_size for path in files.values()) > MAX_BYTES:
        raise InputError(f"is over the limit of {MAX_BYTES / 1e9:g} GB; split it")
    people = []
    for row, path in enumerate(files.values()):
        try:
            with parsing("OpenPose's JSON"):
                people += [(row, _parts(each)) for each in _load(path, options)["people"]]
        except InputError as error:
            raise InputError(f"{path.name} {error}") from error
    sizes = {part: max((len(p[part]) for _, p in people), default=0) for part in _OPENPOSE_PARTS}
    names = _OPENPOSE_NAMES.get(sizes["pose"], "").split()
    for part, size in sizes.items():
        names += [
            f"{_OPENPOSE_PARTS[part]}{i}"
            for i in range(size)
            if part != "pose" or size not in _OPENPOSE_NAMES
        ]
    check_size((len(people), len(names), 3))
    points = np.full((len(people), len(names), 3), np.nan)
    for own, (_, parts) in zip(points, people, strict=True):
        for part, start in zip(sizes, np.cumsum([0, *sizes.values()]), strict=False):
            own[start : start + len(parts[part])] = parts[part]
    rows = np.array([row for row, _ in people], int)
    return _table(points, names, rows, np.array(list(files), float), None, options, clip)


def read_keypoints(path: Path, options: ReadOptions) -> Table:
    """Read COCO keypoints: results, or the annotations of a data set."""
    with parsing("a list of COCO keypoints"):
        content, names, links = _load(path, options), [], []
        if isinstance(content, dict) and "people" in content:
            raise InputError("is one frame of OpenPose's output; name its folder")
        if isinstance(content, dict):
            category = (content.get("categories") or [{}])[0]
            names = list(map(str, category.get("keypoints", [])))
            links = named_links(category.get("skeleton"), names, first=1)
            content = content["annotations"]
        points = np.array(
            [np.reshape(np.array(each["keypoints"], float), (-1, 3)) for each in content]
        )
        images = [float(re.findall(r"\d+", str(each["image_id"]))[-1]) for each in content]
        key = next(
            (key for key in ("track_id", "idx") if all(key in each for each in content)), None
        )
        tracks = [str(each[key]) for each in content] if key else None
    numbers, rows = np.unique(images, return_inverse=True)
    if tracks and len(set(zip(images, tracks, strict=True))) < len(tracks):
        tracks = None  # written, but not filled in
    if points.ndim == 3 and len(names) != points.shape[1]:
        size = points.shape[1]
        names = _COCO_NAMES if size == len(_COCO_NAMES) else [f"point{i}" for i in range(size)]
    table = _table(points, names, rows, numbers, tracks, options, None)
    table.links = links
    return table


def _load(path: Path, options: ReadOptions) -> Any:
    return json.loads(read_text(path, options))


def _parts(person: dict[str, Any]) -> dict[str, np.ndarray]:
    """The (points, 3) of each part. Early releases left "_2d" out of the keys."""
    found = {
        p: person.get(f"{p}_keypoints_2d", person.get(f"{p}_keypoints", []))
        for p in _OPENPOSE_PARTS
    }
    return {part: np.array(numbers, float).reshape(-1, 3) for part, numbers in found.items()}


def _table(
    points: np.ndarray,
    names: list[str],
    rows: np.ndarray,
    numbers: np.ndarray,
    tracks: list[str] | None,
    options: ReadOptions,
    clip: str | None,
) -> Table:
    """One person's, or all, of the detections `points` (detections, points, 3) in `rows`."""
    if points.size == 0:
        raise InputError("holds no keypoints; check that the pose estimator found someone")
    notes = []
    if tracks is None:
        tracks = [f"person{i + 1}" for i in follow_people(points, rows)]
        if len(set(tracks)) > 1:
            notes.append("people are followed by who is nearest, and may swap where they cross")
    people, owners, counts = np.unique(tracks, return_inverse=True, return_counts=True)
    chosen, name = list(range(len(people))), clip
    if not options.social:
        chosen, select = [int(counts.argmax())], options.select if clip is None else None
        if select or (counts >= counts.max() / 2).sum() > 1:
            if clip is not None:
                raise InputError(
                    f"has several people in {clip}; give that clip a folder of its own"
                )
            name = options.choose(people.tolist(), "people")
            chosen = [people.tolist().index(name)]
        elif len(people) > 1:
            notes.append(
                f"{people[chosen[0]]} is read, of {len(people)}: the others are seen far less"
            )
    check_size((len(numbers), len(chosen), len(names), 3))
    values = np.full((len(numbers), len(chosen), len(names), 3), np.nan)
    for place, person in enumerate(chosen):
        values[rows[owners == person], place] = points[owners == person]
    if options.social:
        names = [f"{person}:{point}" for person in people for point in names]
    columns = point_columns(names, ["x", "y", "confidence"])
    flat = values.reshape(len(numbers), -1)
    return Table.typed(flat, columns, "points", name=name, notes=notes, numbers=numbers)
