"""C3D marker files, from Intel, DEC and MIPS writers.

ezc3d is not used: it can hang on a damaged file, and it reads a truncated one as a shorter trial.
"""

from dataclasses import dataclass
from math import prod
from pathlib import Path
from typing import Any

import numpy as np

from etcic.errors import InputError
from etcic.io.guards import check_size, parsing
from etcic.io.options import ReadOptions
from etcic.io.table import Table
from etcic.recording import point_columns

_BLOCK = 512
_INTEL, _DEC, _MIPS = 84, 85, 86
_COMPUTED = ("ANGLES", "FORCES", "MOMENTS", "POWERS", "SCALARS", "REACTIONS")


@dataclass
class _Bytes:
    """The file's content, with its writer's number formats."""

    data: bytes | bytearray
    processor: int

    def integers(self, offset: int, count: int, kind: str = "u2") -> np.ndarray:
        order = ">" if self.processor == _MIPS else "<"
        return np.frombuffer(self.data, order + kind, count, offset)

    def floats(self, offset: int, count: int) -> np.ndarray:
        if self.processor != _DEC:
            return self.integers(offset, count, "f4")
        # DEC floats are IEEE ones with the halves swapped and the exponent two higher.
        halves = self.integers(offset, 2 * count).reshape(-1, 2)
        return halves[:, ::-1].copy().view("<f4")[:, 0] / 4

    def encoded(self, numbers: np.ndarray, is_float: bool) -> np.ndarray:
        """The bytes (numbers, size) that this writer would have for each number."""
        order = ">" if self.processor == _MIPS else "<"
        if not is_float:
            words = numbers.round().clip(-32767, 32767).astype(order + "i2")
        elif self.processor != _DEC:
            words = numbers.astype(order + "f4")
        else:
            words = (4 * numbers).astype("<f4").view("<u2").reshape(-1, 2)[:, ::-1].copy()
        return words.view("u1").reshape(-1, 4 if is_float else 2)


class C3dCopy:
    """A file's `values` (frames, 3 * points), and its bytes with some of them replaced."""

    def __init__(self, path: Path) -> None:
        self._file, _, points = _parse(path.read_bytes())
        self.values = points.reshape(len(points), 3 * points.shape[1])

    def patched(self, changes: np.ndarray) -> bytes:
        """Points in `changes` that are not NaN get a residual of 0: computed, not measured."""
        file = _Bytes(bytearray(self._file.data), self._file.processor)
        start, n_points, words, scale = _layout(file)
        new = changes.reshape(len(changes), n_points, 3)
        frames, points = np.nonzero(np.isfinite(new).all(axis=2))
        numbers = np.zeros((len(frames), 4))
        numbers[:, :3] = new[frames, points] / (1 if scale < 0 else scale)
        encoded = file.encoded(numbers.ravel(), scale < 0)
        body = np.frombuffer(file.data, "u1", len(new) * words * encoded.shape[1], start)
        places = (frames * words + 4 * points)[:, None] + np.arange(4)
        body.reshape(-1, encoded.shape[1])[places.ravel()] = encoded
        return bytes(file.data)


def read_c3d(path: Path, options: ReadOptions) -> Table:
    """Read the markers; analog channels and computed angles or forces are skipped."""
    file, parameters, values = _parse(path.read_bytes())
    with np.errstate(all="ignore"):
        fps = float(f"{file.floats(20, 1)[0]:.7g}")

    labels: list[str] = []
    for key in sorted(key for key in parameters if key.startswith("POINT:LABELS")):
        labels += map(str, parameters[key])
    labels += [f"point{i + 1}" for i in range(len(labels), values.shape[1])]
    computed = {name for kind in _COMPUTED for name in parameters.get(f"POINT:{kind}", [])}
    kept = [i for i in range(values.shape[1]) if labels[i] not in computed]
    values = values[:, kept].reshape(len(values), 3 * len(kept))
    table = Table.typed(values, point_columns(labels[i] for i in kept), "points", fps=fps)
    table.numbers = np.arange(len(values), dtype=float) + file.integers(6, 1)[0]
    table.units = dict.fromkeys(table.columns, "".join(map(str, parameters.get("POINT:UNITS", []))))
    return table


def _parse(data: bytes) -> tuple[_Bytes, dict[str, Any], np.ndarray]:
    with parsing("C3D", (ValueError, LookupError, OverflowError)), np.errstate(all="ignore"):
        section = (data[0] - 1) * _BLOCK
        if data[1] != 0x50 or section < _BLOCK or data[section + 3] not in (_INTEL, _DEC, _MIPS):
            raise ValueError("its first bytes are wrong")
        file = _Bytes(data, data[section + 3])
        parameters = _parameters(file, section + 4)
        return file, parameters, _points(file, parameters)


def _parameters(file: _Bytes, offset: int) -> dict[str, Any]:
    """Every "GROUP:NAME", as a list of strings or a flat array."""
    groups, entries = {}, []
    # Some writers leave a link in the last parameter that points past them all.
    data_start = (int(file.integers(16, 1)[0]) - 1) * _BLOCK
    end = min(data_start if data_start > offset else len(file.data), len(file.data))
    while offset + 2 <= end:
        length, group = map(int, file.integers(offset, 2, "i1"))
        if length == 0:
            break
        link = offset + 2 + abs(length)
        name = file.data[offset + 2 : link].decode("latin-1").upper()
        if group < 0:
            groups[-group] = name
        else:
            entries.append((group, name, link + 2))
        if (step := int(file.integers(link, 1)[0])) == 0:
            break
        offset = link + step
    return {
        f"{groups[group]}:{name}": _value(file, start)
        for group, name, start in entries
        if groups.get(group) in ("POINT", "TRIAL")
    }


def _value(file: _Bytes, offset: int) -> list[str] | np.ndarray:
    kind, rank = file.data[offset], file.data[offset + 1]
    shape = list(file.data[offset + 2 : offset + 2 + rank])
    start, count = offset + 2 + rank, prod(shape)
    if kind == 4:
        return file.floats(start, count)
    if kind != 255:
        return file.integers(start, count, "u2" if kind == 2 else "u1")
    text = file.data[start : start + count].decode("latin-1")
    width = max(shape[:1] or [1]) or 1
    return [text[i : i + width].strip(" \0") for i in range(0, len(text), width)]


def _layout(file: _Bytes) -> tuple[int, int, int, float]:
    """Where the frames start, the points and words in each, and the scale: negative for floats."""
    n_points, n_analog = map(int, file.integers(2, 2))
    start = (int(file.integers(16, 1)[0]) - 1) * _BLOCK
    return start, n_points, 4 * n_points + n_analog, float(file.floats(12, 1)[0])


def _points(file: _Bytes, parameters: dict[str, Any]) -> np.ndarray:
    """Coordinates (frames, points, 3)."""
    start, n_points, words, scale = _layout(file)
    first, last = map(int, file.integers(6, 2))
    if n_points == 0:
        raise InputError("has no markers; export its analog channels as CSV")
    frame_size = words * (4 if scale < 0 else 2)
    held = (len(file.data) - start) // frame_size
    unpadded = held - _padding(file.data, start, held, frame_size)
    n_frames = last - first + 1 if last < 65535 else _long_count(parameters, unpadded)
    if unpadded < n_frames == held:  # some writers count the padding in
        n_frames = unpadded
    if not 0 <= n_frames <= held:
        raise InputError(f"claims {n_frames} frames but holds {max(held, 0)}; export it again")
    check_size((n_frames, n_points, 3))

    count = n_frames * words
    raw = file.floats(start, count) if scale < 0 else file.integers(start, count, "i2")
    points = raw.reshape(n_frames, words)[:, : 4 * n_points].reshape(n_frames, n_points, 4)
    values = points[..., :3].astype(float) * (1 if scale < 0 else scale)
    values[points[..., 3] < 0] = np.nan
    return values


def _padding(data: bytes | bytearray, start: int, held: int, frame_size: int) -> int:
    """How many of the `held` frames are only the zeros that fill the last block."""
    tail = data[-_BLOCK:] if len(data) % _BLOCK == 0 else b""
    zeros_start = len(data) - len(tail) + len(tail.rstrip(b"\0"))
    return max(held - -(-(zeros_start - start) // frame_size), 0)


def _long_count(parameters: dict[str, Any], held: int) -> int:
    """The number of frames, where it overflows the header's 16 bits."""
    if "TRIAL:ACTUAL_END_FIELD" in parameters:
        low, high = map(int, parameters["TRIAL:ACTUAL_END_FIELD"])
        first_low, first_high = map(int, parameters.get("TRIAL:ACTUAL_START_FIELD", (1, 0)))
        return low - first_low + 65536 * (high - first_high) + 1
    return int(parameters.get("POINT:LONG_FRAMES", [held])[0])
