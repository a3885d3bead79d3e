"""Reading the models of earlier formats as today's."""

from dataclasses import asdict
from typing import Any

import numpy as np

from etcic.plus.filling import typical_rows
from etcic.plus.frames import SIGNAL
from etcic.plus.pose import strays
from etcic.plus.settings import Settings
from etcic.recording import USUAL_FPS

Parts = dict[str, Any]

_HOMES = {
    "footing.columns": ("medians", "kept", "scales", "spike_sizes", "lows", "highs"),
    "footing.filler": ("variances", "rates"),
    "view": ("centre", "positions", "velocities", "lag"),
    "states": ("moments", "price"),
}
_SAME_SETTINGS = ("fill_rounds", "ridge", "jump_weight", "change_weight")


def from_format_1(header: Parts, old: Parts) -> tuple[Parts, Parts]:
    """Format 1 had the pose view alone, and example frames where prototypes are now."""
    settings = Settings(**{name: header["settings"][name] for name in _SAME_SETTINGS})
    arrays = {f"{home}.{name}": old[name] for home, names in _HOMES.items() for name in names}
    prototypes, supports = typical_rows(old["completed"], ~np.isnan(old["examples"]))
    arrays |= {
        "span": settings.span * USUAL_FPS,
        "footing.kinds": np.full(len(old["medians"]), SIGNAL),
        "footing.mixing": np.zeros((0, 0), np.float32),
        "footing.filler.prototypes": prototypes,
        "footing.filler.supports": supports,
        "states.misfits": _misfits(old, settings.ridge),
    }
    news = {"settings": asdict(settings), "view": "Pose", "fps": None, "bout": None}
    return header | news, arrays


def _misfits(old: Parts, ridge: float) -> np.ndarray:
    """What each state's Gaussian expects, plus what the view left out of the examples."""
    scaled = old["moments"] / old["moments"][:, :1, :1]
    variances = np.linalg.eigvalsh((scaled - scaled[:, :, :1] * scaled[:, :1])[:, 1:, 1:])
    centred, axes = old["completed"] - old["centre"], old["positions"]
    left_out = strays(centred, axes, centred @ axes)
    return (variances / (variances + ridge)).sum(axis=1) + left_out.clip(0).mean() / ridge


def from_format_2(header: Parts, old: Parts) -> tuple[Parts, Parts]:
    """Format 2 had no trends in its rhythm view, and another `doubt`, which no support lessened."""
    settings = header["settings"] | {"doubt": Settings().doubt}
    new = {
        "view.trends": np.zeros((0, 0), np.float32),
        "states.supports": np.ones_like(old["states.misfits"]),
    }
    return header | {"settings": settings}, old | new


MIGRATIONS = (from_format_1, from_format_2)
