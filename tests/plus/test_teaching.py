"""States from a few labelled bouts."""

import numpy as np
import pytest

from etcic import ETCICPlus
from etcic.errors import InputError
from etcic.plus import fitting, teaching
from tests.plus.recordings import cycles, pattern, with_gaps

TRUTH = pattern("CABCABCBAC", 150)
VALUES = with_gaps(cycles(TRUTH, 6))


def lessons(truth, *stretches):
    known = np.full(len(truth), -1)
    for start, end in stretches:
        known[start:end] = truth[start:end]
    return known


KNOWN = lessons(TRUTH, (40, 110), (190, 260), (340, 410))


def test_the_rest_gets_the_taught_numbers_and_the_saved_model_agrees(tmp_path):
    model = ETCICPlus().fit(VALUES, known=KNOWN)
    assert np.mean(model.labels_ == TRUTH) > 0.95
    model.save(tmp_path / "m")
    assert (ETCICPlus.load(tmp_path / "m").assess(VALUES, KNOWN).labels == model.labels_).all()


def test_single_frames_teach_whole_bouts():
    known = np.where(np.arange(len(TRUTH)) % 50 == 25, TRUTH, -1)
    model = ETCICPlus().fit(VALUES, known=known)
    assert np.mean(model.labels_ == TRUTH) > 0.95 and len(model.segments_) == 10


def test_one_name_may_cover_two_actions():
    truth = TRUTH.clip(max=1)
    known = lessons(truth, (40, 110), (190, 260), (340, 410))
    assert np.mean(ETCICPlus().fit(VALUES, known=known).labels_ == truth) > 0.93


def test_a_taught_frame_keeps_its_state_against_the_data():
    known = KNOWN.copy()
    known[700] = 2
    assert ETCICPlus().fit(VALUES, known=known).labels_[700] == 2 != TRUTH[700]


def test_frames_without_a_label_help(monkeypatch):
    """The actions drift, so the lessons at the start describe the end badly."""
    truth = pattern("AB" * 15, 60)
    rng = np.random.default_rng(0)
    drift = np.linspace(0, 4, len(truth))[:, None] * [1, 0]
    values = truth[:, None] * [1, 0.6] + drift + 0.5 * rng.normal(size=(len(truth), 2))
    known = lessons(truth, (0, 360))
    helped = np.mean(ETCICPlus().fit(values, known=known).labels_ == truth)
    monkeypatch.setattr(teaching, "ROUNDS", 0)
    assert helped > np.mean(ETCICPlus().fit(values, known=known).labels_ == truth) + 0.03


def test_lessons_count_when_they_lie_between_the_excerpts(monkeypatch):
    monkeypatch.setattr(fitting, "SEARCH_VALUES", 28 * 4096)
    truth = pattern("CAB" * 20, 200)
    known = lessons(truth, (5430, 5570), (5630, 5770), (5830, 5970))
    assert np.mean(ETCICPlus().fit(cycles(truth, 4), known=known).labels_ == truth) > 0.95


@pytest.mark.parametrize(
    ("known", "cause"),
    [
        (KNOWN[1:], "for each frame"),
        (KNOWN / 2, "whole number"),
        (KNOWN.clip(max=0), "2 to 200 states"),
        (np.where(KNOWN == 1, -1, KNOWN), "none skipped"),
    ],
)
def test_bad_lessons_are_refused(known, cause):
    with pytest.raises(InputError, match=cause):
        ETCICPlus().fit(VALUES, known=known)
