"""What every comparison method must do, each built from its config."""

from dataclasses import fields
from pathlib import Path

import numpy as np
import pytest
from hydra.utils import instantiate
from omegaconf import OmegaConf
from scipy.io import loadmat
from sklearn.base import clone

from etcic.errors import InputError
from etcic.metrics import accuracy
from tests.baselines.known_answers import drop

CONFIGS = {
    path.stem: OmegaConf.load(path)
    for path in sorted((Path(__file__).parents[2] / "configs" / "method").glob("*.yaml"))
    if "_target_: baselines." in path.read_text() and path.stem != "clap"  # it takes no K
}
TRUTH = np.repeat(np.arange(3), 30)

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.fixture(params=CONFIGS)
def method(request):
    return instantiate(CONFIGS[request.param].estimator, n_clusters=3, random_state=1)


def recording(rate=0.0):
    """Three actions, each a noisy cycle in its own plane around its own pose."""
    rng = np.random.default_rng(0)
    phase = rng.uniform(0, 2 * np.pi, (3, 40))[TRUTH] + np.arange(90)[:, None]
    return drop(rng.normal(3 * rng.random((3, 40))[TRUTH] + 0.3 * np.sin(phase), 0.05), rate, rng)


def with_value(where, value):
    frames = recording(0.1)
    frames[where] = value
    return frames


def label(method, frames):
    frames.flags.writeable = False
    labels = method.fit_predict(frames)
    assert labels.shape == (len(frames),)
    assert labels.dtype.kind == "i"
    assert set(labels) <= set(range(method.n_clusters))
    return labels


DAMAGED = {
    "scattered gaps": recording(0.1),
    "occlusion": with_value(np.s_[20:50, :6], np.nan),
    "lost frames": with_value(np.r_[0:2, 40:50, 89], np.nan),
    "never observed": with_value(np.s_[:, :5], np.nan),
    "constant features": with_value(np.s_[:, :5], 2.0),
    "zero features": with_value(np.s_[:, :5], 0.0),
    "tiny units": recording(0.1) * 1e-30,
    "huge units": recording(0.1) * 1e30,
}
DEGENERATE = {
    "90% missing": recording(0.9),
    "99% missing": recording(0.99),
    "zero frames": with_value(np.s_[10:25], 0.0),
    "frozen": with_value(np.s_[10:70], recording()[0]),
    "one feature": recording(0.1)[:, :1],
    "all equal": np.ones((40, 6)),
    "all zero": np.zeros((40, 6)),
}


@pytest.mark.parametrize("case", DAMAGED)
def test_finds_clear_actions_in_damaged_data(method, case):
    assert accuracy(TRUTH, label(method, DAMAGED[case])) >= 85


@pytest.mark.filterwarnings("ignore:Number of distinct clusters")
@pytest.mark.parametrize("case", DEGENERATE)
def test_labels_every_frame_of_degenerate_data(method, case):
    label(method, DEGENERATE[case])


@pytest.mark.filterwarnings("ignore:Number of distinct clusters")
@pytest.mark.parametrize("name", [name for name in CONFIGS if name != "ruptures"])
def test_as_many_clusters_as_frames(name):
    label(instantiate(CONFIGS[name].estimator, n_clusters=3), recording(0.1)[::30])


def test_one_cluster(method):
    assert not label(method.set_params(n_clusters=1), recording(0.1)).any()


def test_a_seed_gives_the_same_labels(method):
    noise = drop(np.random.default_rng(0).random((40, 12)), 0.3, np.random.default_rng(1))
    np.testing.assert_array_equal(label(method, noise), label(clone(method), noise))


def test_every_setting_reaches_the_labels(method):
    rng = np.random.default_rng(0)
    frames = drop(
        (rng.random((90, 40)) + 0.2 * np.sin(np.arange(90) / 9)[:, None]) * np.geomspace(1, 3, 40),
        0.2,
        rng,
    )
    if "components" in method.get_params():  # in more, so few frames never leave their first state
        method.set_params(components=3)
    usual = label(method, frames)
    for field in fields(method)[2:]:
        others = {
            int: [1, 2, 30],
            float: [0.9, 0.3, 1e-3, 300.0, 1e30],
            bool: [True, False],
            str: ["linear"],
        }
        changed = (clone(method).set_params(**{field.name: x}) for x in others[field.type])
        assert any(accuracy(usual, label(each, frames)) < 100 for each in changed), field.name


def test_bad_settings_are_refused_by_name(method):
    for field in fields(method):
        for value in () if field.name == "random_state" else (-1, None, "many", np.nan):
            with pytest.raises(InputError, match=field.name):
                clone(method).set_params(**{field.name: value}).fit(recording())


def test_bad_input_is_refused(method):
    for frames in (np.ones(40), np.full((40, 3), np.nan), with_value(0, np.inf), np.ones((2, 3))):
        with pytest.raises(InputError):
            method.fit(frames)


@pytest.mark.parametrize("name", [name for name in CONFIGS if name != "equal_blocks"])
def test_accuracy_floor_on_real_video_features(name, real_data):
    data = loadmat(real_data / "keck" / "keck_person_1.mat")
    frames = drop(data["keck_feature"].T[::3], 0.1, np.random.default_rng(0))
    labels = instantiate(CONFIGS[name].estimator, n_clusters=10).fit_predict(frames)
    floor = {"tsc": 70, "tw_finch": 60, "ruptures": 60, "osc": 48, "mwee_s": 48}.get(name, 40)
    assert accuracy(data["keck_label"].ravel()[::3], labels) >= floor
