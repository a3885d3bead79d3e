"""A model on disk: the estimator's own file, with the rest of the model in its metadata."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import etcic
from etcic.errors import InputError
from etcic.features import Normaliser

if TYPE_CHECKING:
    from etcic import ETCICPlus

_VERSION = 3
_PLAIN = ("fps", "social", "names", "merged")  # of which older versions lack the last three


def save_fields(path: str | Path, fields: dict[str, Any]) -> None:
    """Write the fields of a `Model`."""
    plain = {key: fields[key] for key in _PLAIN}
    state = {"version": _VERSION, **plain, "normaliser": fields["normaliser"].to_dict()}
    fields["estimator"].save(path, metadata={"segment": state})


def load_estimator(path: str | Path) -> "ETCICPlus":
    """The estimator in a model's file."""
    if not Path(path).is_file():
        raise InputError(f"{path}: no such model; make one with `save_model`")
    return etcic.ETCICPlus.load(path)


def fields_beside(estimator: "ETCICPlus") -> dict[str, Any]:
    """The other fields of a `Model`. An estimator that was saved alone sees raw columns."""
    state = (estimator.metadata_ or {}).get("segment")
    if state is None:
        columns = list(getattr(estimator, "feature_names_in_", []))
        return {"normaliser": Normaliser(columns), "fps": None}
    if state["version"] > _VERSION:
        raise InputError("is from a later release; upgrade etcic")
    plain = {key: state[key] for key in _PLAIN if key in state}
    return {"normaliser": Normaliser.from_dict(state["normaliser"]), **plain}


def check_target(path: Path) -> None:
    """Refuse, before any long work, a path that `Model.save` would refuse."""
    from etcic.plus.storage import check_replaceable

    check_replaceable(path)
