"""Find which action is happening when in a motion recording with missing data."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from etcic.io import Recording, read
    from etcic.paper.estimator import ETCIC
    from etcic.plus.estimator import ETCICPlus
    from etcic.workflow import Segmentation, gather, segment

__all__ = ["ETCIC", "ETCICPlus", "Recording", "Segmentation", "gather", "read", "segment"]

# Imported on first use: scikit-learn alone takes a second, too long to wait for a help text.
_HOMES = {
    "ETCIC": "etcic.paper.estimator",
    "ETCICPlus": "etcic.plus.estimator",
    "Recording": "etcic.recording",
    "Segmentation": "etcic.workflow",
    "gather": "etcic.workflow",
    "read": "etcic.io",
    "segment": "etcic.workflow",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'etcic' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
