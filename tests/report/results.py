"""Results with known states, which need no fit."""

import json
import re

import numpy as np

from etcic.features import Normaliser
from etcic.recording import Recording
from etcic.report.page import glimpse, write_page
from etcic.result import Result
from tests.workflow.bodies import markers

ACTIONS = ["walk", "wave", "squat"]
PLAN = [("walk", 6), ("wave", 3), ("squat", 4), ("walk", 3)]


def result_of(recording, labels, normaliser=None, name="one", n_states=None):
    normaliser = normaliser or Normaliser(recording.columns)
    features = normaliser.features(recording.values, recording.fps)
    names = [""] * (n_states or labels.max() + 1)
    confidence = np.full(len(labels), 0.8)
    return Result(
        recording, features, normaliser.feature_names, labels, confidence, [], name, None, names
    )


def walkers(count=2, lost=0.1):
    """Results whose states are `ACTIONS`, and their normaliser."""
    pairs = [markers(PLAN, seed, lost) for seed in range(count)]
    recordings = [Recording(table.to_numpy(), list(table), 30.0) for table, _ in pairs]
    labels = np.array([ACTIONS.index(action) for action in pairs[0][1]])
    normaliser = Normaliser.fit(recordings)
    results = [result_of(r, labels, normaliser, f"walker{i}") for i, r in enumerate(recordings)]
    return results, normaliser


def sensors(n_frames=900, bout=100, n_columns=8, seed=0):
    """Noise, in which the last column alone follows the state. There are three, in turn."""
    labels = np.arange(n_frames) // bout % 3
    values = np.random.default_rng(seed).normal(size=(n_frames, n_columns))
    values[:, -1] += 5 * labels
    columns = [f"sensor{i}" for i in range(n_columns)]
    return result_of(Recording(values, columns, 50.0, "signals"), labels, n_states=3)


def page_of(path, results, normaliser=None, **options):
    normaliser = normaliser or Normaliser(results[0].recording.columns)
    glimpses = [glimpse(result, normaliser, len(results)) for result in results]
    write_page(path, glimpses, **{"notes": [], "model_path": "model.etcic", **options})
    return path


def data_of(path):
    """What the page's script is given. Python's reader would take NaN, which a browser's won't."""
    text = re.search(r'id="data">(.*?)</script>', path.read_text("utf-8"))[1]

    def refuse(constant):
        raise AssertionError(f"{constant} is not JSON")

    return json.loads(text, parse_constant=refuse)
