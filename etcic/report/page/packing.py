"""Arrays as the page's script unpacks them. Bytes become base64 when the page is written."""

from typing import Any

import numpy as np

Packed = dict[str, Any]


def pack(values: np.ndarray, kind: str) -> Packed:
    """Exactly, as little-endian numbers of a kind such as "u2"."""
    return {"kind": kind, "bytes": np.asarray(values).astype(f"<{kind}").tobytes()}


def quantise(values: np.ndarray, kind: str = "u1") -> Packed:
    """Columns (frames, columns) in even steps over their range; the highest code is a gap."""
    gap = np.iinfo(kind).max
    low, high = np.nan_to_num([np.fmin.reduce(values), np.fmax.reduce(values)]).astype(float)
    step = high / (gap - 1) - low / (gap - 1)
    codes = np.rint((values - low) / np.where(step > 0, step, 1))
    scale = pack(np.r_[low, step], "f8")
    return pack(np.where(np.isnan(codes), gap, codes), kind) | {"scale": scale}


def restore(packed: Packed) -> np.ndarray:
    """The inverse of `quantise`."""
    low, step = np.frombuffer(packed["scale"]["bytes"], "<f8").reshape(2, -1)
    codes = np.frombuffer(packed["bytes"], f"<{packed['kind']}").reshape(-1, len(low))
    return np.where(codes == np.iinfo(codes.dtype).max, np.nan, low + step * codes)


def weight(content: Any) -> int:
    """How many bytes of arrays and pictures there are in nested lists and dictionaries."""
    if isinstance(content, dict):
        return sum(map(weight, content.values()))
    if isinstance(content, list):
        return sum(map(weight, content))
    return len(content) if isinstance(content, bytes) else 0
