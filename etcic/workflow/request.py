"""What the user asks of a fit, checked before any long work."""

from dataclasses import dataclass, fields

import numpy as np

from etcic.errors import InputError
from etcic.validation import check_count, check_positive

_UP_AXES = ("x", "y", "-y", "z")


@dataclass(frozen=True)
class FitOptions:
    """The keywords of `etcic.segment` that shape a new model, and so do not suit a saved one."""

    states: int | None = None
    bout: float | None = None
    social: bool = False
    raw: bool = False
    up: str | None = None
    rescale: bool = False

    def __post_init__(self) -> None:
        if self.states is not None:
            check_count("`states`", self.states, "; leave it out to have it chosen")
        check_positive("`bout`", self.bout)
        for name in ("social", "raw", "rescale"):
            if not isinstance(getattr(self, name), bool | np.bool_):
                raise InputError(f"`{name}` must be True or False")
            object.__setattr__(self, name, bool(getattr(self, name)))
        if self.up not in (None, *_UP_AXES):
            raise InputError(f"`up` must be one of {', '.join(_UP_AXES)}")
        if self.raw and self.up:
            raise InputError("`raw` takes no heading out, so has no use for `up`; leave one out")

    def check_unused(self, model: str) -> None:
        """Refuse any of them beside a model that is fitted already."""
        for option in fields(self):
            if getattr(self, option.name):
                raise InputError(
                    f"{model} was fitted already; leave out `{option.name}` or `model`"
                )
