"""The names of a model's states."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from etcic.errors import InputError, listing

LONGEST_NAME = 200


def taught_names(known: Sequence[np.ndarray | None]) -> list[str]:
    """The names that some frame was taught, in alphabetical order."""
    names = sorted({str(name) for each in known if each is not None for name in pd.unique(each)})
    names = [name for name in names if name]
    if len(names) == 1:
        raise InputError(
            f"`known` has only the name {names[0]}, which every frame would get; "
            "label a few bouts of something else too"
        )
    return names


def states_of(known: np.ndarray, names: list[str]) -> np.ndarray:
    """The state of each frame that has one of these `names`, and else -1."""
    states = np.full(len(known), -1)
    for state, name in enumerate(names):
        if name:
            states[known == name] = state
    return states


def renamed(old: list[str], changes: Mapping[int, str]) -> tuple[list[str], list[int]]:
    """The states' new names, each only once, and each old state's new number."""
    if strange := [str(state) for state in changes if state not in range(len(old))]:
        raise InputError(f"has no state {listing(strange)}; its states are 0 to {len(old) - 1}")
    names = [str(changes.get(state, name)).strip() for state, name in enumerate(old)]
    if any(len(name) > LONGEST_NAME or not name.isprintable() for name in names):
        raise InputError(f"a name must be one line of at most {LONGEST_NAME} characters")
    firsts = [names.index(name) if name else state for state, name in enumerate(names)]
    kept = sorted(set(firsts))
    return [names[state] for state in kept], [kept.index(first) for first in firsts]
