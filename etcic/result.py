"""One recording with its states."""

from dataclasses import dataclass, field

import numpy as np

from etcic.recording import Recording


@dataclass
class Result:
    """A segmented recording.

    Attributes
    ----------
    features : ndarray of shape (frames, features)
        What the model saw, named by `feature_names`.
    labels, confidence : ndarray of shape (frames,)
        Each frame's state, and its probability.
    notes : list of str
        What the user should know about this recording's states.
    name : str
        What tables and pictures call it.
    truth : ndarray of shape (frames,) or None
        The user's labels as text, empty where there is none.
    state_names : list of str
        One for each state of the model, whether it occurs here or not; empty for one not named.
    known : ndarray of shape (frames,) or None
        The names that the user taught, empty where there is none.
    """

    recording: Recording
    features: np.ndarray
    feature_names: list[str]
    labels: np.ndarray
    confidence: np.ndarray
    notes: list[str] = field(default_factory=list)
    name: str = ""
    truth: np.ndarray | None = None
    state_names: list[str] = field(default_factory=list)
    known: np.ndarray | None = None
