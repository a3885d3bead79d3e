"""A recording's part of the report as JSON, to wait for the others. Loading it runs no code."""

import json
import sys
from base64 import b64decode, b64encode
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from etcic.report.page import Glimpse

_HOME = "etcic.report."  # only the dataclasses of these modules are made


def save_glimpse(glimpse: Glimpse, path: Path) -> None:
    """Write what `load_glimpse` reads."""
    path.write_text(json.dumps(_plain(glimpse)))


def load_glimpse(path: Path) -> Glimpse:
    """Raises any kind of error if the file is damaged."""
    glimpse = json.loads(path.read_text(), object_hook=_restored)
    if not isinstance(glimpse, Glimpse):
        raise ValueError("it holds something else")
    return glimpse


def _plain(value: Any) -> Any:
    """Whatever JSON has no type for becomes an object with one key, which names the type."""
    match value:
        case np.generic():
            return _plain(value.item())
        case list():
            return list(map(_plain, value))
        case tuple():
            return {"tuple": _plain(list(value))}
        case dict():
            return {"dict": _plain([list(pair) for pair in value.items()])}
        case bytes():
            return {"bytes": b64encode(value).decode()}
        case complex():
            return {"complex": [value.real, value.imag]}
        case np.ndarray():
            return {"array": _plain([value.ravel().tolist(), value.dtype.str, value.shape])}
        case pd.DataFrame():
            return {"table": _plain({name: own.to_numpy() for name, own in value.items()})}
    if is_dataclass(value):
        own = {field.name: getattr(value, field.name) for field in fields(value)}
        return {"class": [type(value).__module__, type(value).__name__, _plain(own)]}
    return value


def _restored(tagged: dict[str, Any]) -> Any:
    match next(iter(tagged.items())):
        case "tuple", items:
            return tuple(items)
        case "dict", pairs:
            return dict(pairs)
        case "bytes", text:
            return b64decode(text)
        case "complex", parts:
            return complex(*parts)
        case "array", [items, dtype, shape]:
            return np.array(items, dtype).reshape(shape)
        case "table", columns:
            return pd.DataFrame(columns)
        case "class", [module, name, own] if module.startswith(_HOME):
            if is_dataclass(kind := vars(sys.modules[module])[name]) and isinstance(kind, type):
                return kind(**own)
    raise ValueError("it holds an unknown type")
