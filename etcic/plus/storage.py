"""A fitted model as one NumPy archive: arrays and a JSON header, never a pickle."""

import json
import zipfile
from dataclasses import asdict, fields, is_dataclass
from pathlib import Path
from typing import Any, NamedTuple, get_args

import numpy as np

from etcic.atomic import atomic_path
from etcic.errors import InputError
from etcic.plus.migration import MIGRATIONS
from etcic.plus.settings import Settings
from etcic.plus.states import Model, View

FORMAT = "etcic model"
VERSION = 3


class Details(NamedTuple):
    """What the estimator keeps beside its model."""

    n_clusters: int | None
    scaling: str
    names: list[str] | None
    metadata: dict[str, Any]
    fps: float | None
    bout: float | None


def save_model(path: str | Path, model: Model, details: Details) -> None:
    """Write `model` and `details` to exactly `path`, atomically."""
    header = {"format": FORMAT, "version": VERSION, "settings": asdict(model.settings)}
    header["view"] = type(model.view).__name__
    try:
        text = json.dumps(header | details._asdict())
    except TypeError as error:
        raise InputError(f"the metadata cannot be saved ({error}): use plain values") from error
    check_replaceable(Path(path))
    try:
        with atomic_path(path) as scratch, scratch.open("wb") as file:
            np.savez(file, header=np.array(text), **_flatten(model))
    except OSError as error:
        raise InputError(f"{path}: cannot write the model ({error.strerror})") from error


def check_replaceable(path: Path) -> None:
    """Refuse to save over anything but a model, or an empty file."""
    if path.is_dir():
        raise InputError(f"{path}: is a folder: name a file for the model")
    if path.exists() and not (path.is_file() and (path.stat().st_size == 0 or _is_model(path))):
        raise InputError(f"{path}: exists and is not a model: name another file for the model")


def _is_model(path: Path) -> bool:
    try:
        return bool(json.loads(str(_read_arrays(path)["header"]))["format"] == FORMAT)
    except Exception:  # whatever cannot be read as a model is someone's data
        return False


def load_model(path: str | Path) -> tuple[Model, Details]:
    """The model in `path`, and its details."""
    try:
        arrays = _read_arrays(Path(path))
        header = json.loads(str(arrays["header"]))
        if header["format"] != FORMAT:
            raise ValueError("unknown format")
        if header["version"] > VERSION:
            raise InputError(
                f"{path}: the model has format version {header['version']}, and this etcic reads "
                f"up to {VERSION}: upgrade etcic"
            )
        for migrate in MIGRATIONS[header["version"] - 1 :]:
            header, arrays = migrate(header, arrays)
        settings = Settings(**header["settings"] | {"prices": tuple(header["settings"]["prices"])})
        (view,) = (kind for kind in get_args(View) if kind.__name__ == header["view"])
        model = _build(
            Model, arrays | {"settings": settings, "view": _build(view, arrays, "view.")}
        )
        _try_out(model)
        details = Details(*(header[name] for name in Details._fields))
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"{path}: cannot read the model ({error.strerror})") from error
    except Exception as error:  # zipfile and NumPy raise almost anything on damaged input
        raise InputError(
            f"{path}: not an etcic model, or a damaged one: pass a file written by "
            "`save_model` or ETCICPlus.save"
        ) from error
    return model, details


def _read_arrays(path: Path) -> dict[str, Any]:
    with zipfile.ZipFile(path) as archive:
        # We never compress, so nothing can unpack to more than the file holds.
        if any(member.compress_type != zipfile.ZIP_STORED for member in archive.infolist()):
            raise ValueError("compressed")
    with np.load(path, allow_pickle=False) as arrays:
        return {name: array if array.ndim else array.item() for name, array in arrays.items()}


def _try_out(model: Model) -> None:
    """Label a few frames, so that arrays which do not fit each other fail now and not later."""
    columns = model.footing.columns
    values = np.tile(columns.medians, (3, 1))
    values[:, columns.kept[:1]] = np.nan
    model.assess(model.footing.frames(values, model.settings))


def _flatten(part: Any, prefix: str = "") -> dict[str, Any]:
    """The arrays in nested dataclasses, by dotted name."""
    arrays: dict[str, Any] = {}
    for field in fields(part):
        value, name = getattr(part, field.name), prefix + field.name
        if not isinstance(value, Settings):
            arrays |= _flatten(value, f"{name}.") if is_dataclass(value) else {name: value}
    return arrays


def _build(kind: Any, arrays: dict[str, Any], prefix: str = "") -> Any:
    """The inverse of `_flatten`."""
    names = {field.name: (prefix + field.name, field.type) for field in fields(kind)}
    return kind(
        **{
            key: arrays[name] if name in arrays else _build(part, arrays, f"{name}.")
            for key, (name, part) in names.items()
        }
    )
