"""How the states of real recordings answer to changes that should hardly matter."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_mutual_info_score, adjusted_rand_score

import etcic
from etcic.recording import point_columns
from experiments import as_users

PARTS = ["nose", "neck", "anus", "chest", "rfoot", "lfoot", "rhand", "lhand", "tip"]


@pytest.fixture(scope="module")
def mice(real_data):
    paths = sorted((real_data / "mice" / "coords").glob("*.csv"))[:2]
    return [pd.read_csv(path, names=point_columns(PARTS)) for path in paths]


@pytest.fixture(scope="module")
def found(mice):
    return etcic.segment(mice, fps=20)


def agreement(first, second):
    return adjusted_rand_score(np.concatenate(first), np.concatenate(second))


def test_the_order_of_the_files_does_not_matter(mice, found):
    assert agreement(found.labels, etcic.segment(mice[::-1], fps=20).labels[::-1]) == 1


def test_trimming_a_tenth_of_a_second_hardly_matters(mice, found):
    trimmed = etcic.segment([each[2:] for each in mice], fps=20)
    assert agreement([each[2:] for each in found.labels], trimmed.labels) > 0.9


def test_doubling_the_frame_rate_changes_little(mice):
    doubled = [x.set_axis(2 * x.index).reindex(range(2 * len(x) - 1)).interpolate() for x in mice]
    slow, fast = (etcic.segment(x, 4, fps=fps).labels for x, fps in ((mice, 20), (doubled, 40)))
    assert agreement(slow, [each[::2] for each in fast]) > 0.8


def test_states_are_actions_and_not_mice(found):
    animals = np.repeat([0, 1], [*map(len, found.labels)])
    assert adjusted_mutual_info_score(animals, np.concatenate(found.labels)) < 0.15


@pytest.mark.parametrize("bout", [1, 5])
def test_bouts_last_about_as_long_as_asked(mice, bout):
    result = etcic.segment(mice[0][:6000], fps=20, bout=bout)
    assert result.segments.duration.mean() == pytest.approx(bout, rel=0.3)
    assert f"for the {bout} s asked for" in result.notes[-1]


def test_forty_states_recur(mice):
    bouts = etcic.segment(mice, fps=20, states=40).segments.state.value_counts()
    assert len(bouts) == 40
    assert (bouts > 1).sum() >= 36 and bouts.median() >= 5


def test_confidence_ranks_right_frames_above_wrong_ones(real_data):
    _, area = as_users.run(as_users.SUITES["Mice"])
    assert area > 0.75


def test_plain_walking_is_a_few_long_bouts(real_data):
    result = etcic.segment(real_data / "more_formats" / "imu_sample.csv")
    assert len(result.segments) <= 8


def test_no_state_is_a_direction_of_walking(real_data):
    (labels,) = etcic.segment(real_data / "more_formats" / "mocap_sample.csv", fps=100).labels
    out, back = labels[300:1600], labels[2000:3400]
    assert set(out) == set(back)
