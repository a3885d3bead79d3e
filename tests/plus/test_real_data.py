"""Floors on real recordings, a few points under what ETCICPlus scores."""

import numpy as np
import pytest

from etcic import ETCICPlus
from etcic.metrics import accuracy
from experiments.diagnostics import calibration, sequences

pytestmark = pytest.mark.usefixtures("real_data")


def score(values, truth, choose=False):
    return accuracy(truth, ETCICPlus(None if choose else truth.max() + 1).fit_predict(values))


@pytest.mark.parametrize(
    ("dataset", "missing", "rate", "floor"),
    [
        ("keck", "mar", 0.1, 81),
        ("weiz", "mar", 0.1, 92),
        ("mad", "mar", 0.1, 88),
        ("ut", "mar", 0.1, 96),
        ("mocap", "mar", 0.1, 93),
        ("weiz", "mar", 0.9, 85),
        ("mocap", "occlusion", 0.5, 82),
        ("ut", "gaps", 0.3, 88),
        ("seamless_weiz", "mar", 0.1, 74),
        ("repeats", "mar", 0.1, 65),
        ("sensors", "mar", 0.1, 88),
    ],
)
def test_accuracy_floor(dataset, missing, rate, floor):
    scores = [score(*pair) for pair in sequences(dataset, missing, rate, which=slice(6))]
    assert np.mean(scores) >= floor


@pytest.mark.parametrize(("dataset", "floor"), [("ut", 92), ("mocap", 80)])
def test_accuracy_floor_when_choosing_the_number_of_states(dataset, floor):
    pairs = sequences(dataset, "mar", 0.1, which=slice(5))
    assert np.mean([score(*pair, choose=True) for pair in pairs]) >= floor


@pytest.mark.parametrize("stride", [1, 3])
def test_four_channels_are_enough_at_30_or_10_hz(stride):
    limbs = [20, 32, 42, 49]  # one angle of each humerus and femur
    pairs = sequences("mocap", "mar", 0.1)
    assert np.mean([score(x[::stride, limbs], y[::stride]) for x, y in pairs]) >= 88


@pytest.mark.parametrize(
    ("dataset", "missing", "rate"), [("mad", "mar", 0.1), ("mocap", "occlusion", 0.5)]
)
def test_time_reversal_column_order_and_units_do_not_matter(dataset, missing, rate):
    values, truth = next(sequences(dataset, missing, rate))
    shuffled = np.random.default_rng(0).permutation(values, axis=1)
    others = (
        score(values[::-1], truth[::-1]),
        score(shuffled, truth),
        score(1e3 * values + 500, truth),
    )
    assert others == pytest.approx([score(values, truth)] * 3, abs=0.2)


@pytest.mark.filterwarnings("ignore:columns never observed")
def test_confidence_tells_right_frames_from_wrong():
    table, gap = calibration(["weiz", "seamless_ut"])
    right = [cell.mean for cell in dict(table.rows)["Frames right"]]
    assert gap < 8
    assert right[-1] > right[0] + 20
