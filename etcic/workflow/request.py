"""What the user asks of a fit, checked before any long work."""

from dataclasses import dataclass, fields
from math import isfinite
from numbers import Integral, Real
from typing import Any

import numpy as np

from etcic.errors import InputError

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
            check_count("states", self.states, "; leave it out to have it chosen")
        check_positive("bout", self.bout)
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


def check_count(name: str, value: Any, more: str) -> None:
    """Refuse an option that is not a whole number from 1 on. `more` ends the message."""
    if not isinstance(value, Integral) or isinstance(value, bool) or value < 1:
        raise InputError(f"`{name}` must be a whole number, at least 1{more}")


def check_positive(name: str, value: Any) -> None:
    """Refuse an option that is given, and is not a finite number above 0."""
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if value is not None and not (is_number and isfinite(value) and value > 0):
        raise InputError(f"`{name}` must be a number above 0")
