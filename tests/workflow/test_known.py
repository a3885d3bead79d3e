"""Every form of `known` reaches the model as a name per frame, and comes out in every output."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import etcic
from etcic.errors import InputError
from etcic.workflow import Model
from tests.workflow.tables import steps

LESSON = np.repeat(["rest", "", "-run", ""], [20, 60, 20, 20])
BOUTS = pd.DataFrame({"start_frame": [0, 80], "end_frame": [20, 100], "name": ["rest", "-run"]})


class AskedError(Exception):
    """Carries what `Model.fit` was given."""


@pytest.fixture
def taught(monkeypatch):
    """The lessons that a.csv and bDLC_resnet50.csv reach the model with."""

    def fit(recordings, options, known):
        assert [len(recording.columns) for recording in recordings] == [3, 3]
        raise AskedError([None if each is None else each.tolist() for each in known])

    def taught(known, files=("a.csv", "bDLC_resnet50.csv"), **options):
        with pytest.raises(AskedError) as asked:
            etcic.segment(files, fps=10, known=known, **options)
        return asked.value.args[0]

    monkeypatch.setattr(Model, "fit", fit)
    for name in ("a", "bDLC_resnet50"):
        steps().to_csv(f"{name}.csv", index=False)
    return taught


def test_a_recording_may_have_only_blank_names(taught):
    assert taught([np.full(len(LESSON), "", object), LESSON]) == [None, LESSON.tolist()]


def test_every_form_teaches_the_second_recording_alone(taught):
    BOUTS.to_csv("plain.csv", index=False)
    BOUTS.to_excel("b.labels.xlsx", index=False)
    BOUTS.assign(recording="BDLC_resnet50.csv").to_csv("addressed.csv", index=False)
    Path("boris.csv").write_text(
        "Observation id,Behavior,Start (s),Stop (s),Media file name\n"
        "first,rest,0,2,D:/b.mp4\nfirst,-run,8,10,D:/b.mp4\nsecond,rest,0,9,D:/c.mp4\n"
    )
    blanks = pd.Series(LESSON).replace("", None)
    for known in (
        [None, LESSON],
        [None, blanks],
        [None, LESSON.tolist()],
        [None, BOUTS],
        pd.concat([BOUTS, BOUTS[:1].assign(name=" Rest")]).assign(recording=["b", "", "b"]),
        ["", "plain.csv"],
        ["b.labels.xlsx", None],
        "addressed.csv",
        ["addressed.csv", "boris.csv"],
    ):
        assert taught(known) == [None, LESSON.tolist()]


def test_each_array_of_a_file_gets_its_own_labels(taught):
    np.savez("two.npz", left=steps().to_numpy(), right=steps().to_numpy())
    BOUTS.to_csv("two.right.labels.csv", index=False)
    for known in ("two.right.labels.csv", BOUTS.assign(recording="two.right")):
        assert taught(known, "two.npz", select="*") == [None, LESSON.tolist()]


def test_a_column_of_numbers_is_no_feature(taught):
    steps().assign(k=[1, np.nan, 2] * 40).to_csv("a.csv", index=False)
    assert taught("k") == [["1", "", "2"] * 40, None]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"known": BOUTS}, "does not say which recording"),
        ({"known": [BOUTS.assign(recording="c"), None]}, "is for c, and the recordings are"),
        ({"known": "absent"}, "absent is no file or column"),
        ({"known": [LESSON[1:], None]}, "119 labels for 120 frames"),
        ({"known": [LESSON, None], "states": 2}, "leave out `known` or `states`"),
        ({"known": [LESSON, None], "model": "m"}, "leave out `known` or `model`"),
        ({"known": BOUTS.assign(name="", state=1, confidence=1)}, "names no frame"),
        (
            {"known": [BOUTS.assign(recording="recording_1", name=name) for name in "xy"]},
            "disagree on frame 0",
        ),
    ],
)
def test_lessons_that_cannot_be_used(options, message):
    with pytest.raises(InputError, match=message):
        etcic.segment([steps(), steps()], **options)


def test_correct_and_rerun():
    steps().assign(label=np.repeat(["rest", "-run"], 60)).to_csv("a.csv", index=False)
    etcic.segment("a.csv", 2, fps=10, out="out", pictures=False)
    edited = pd.read_csv("out/a.segments.csv")
    edited = edited.assign(name=["rest", "'-run"], start_frame=[0, 80], end_frame=[20, 100])
    edited.to_csv("edited.csv", index=False)
    found = etcic.segment("a.csv", fps=10, known="edited.csv", truth="label", out="out")
    assert np.mean(found.labels[0] == np.repeat(["rest", "-run"], 60)) > 0.95
    assert pd.read_csv("out/a.frames.csv").name[[0, 119]].tolist() == ["rest", "'-run"]
    assert Path("out/a.labels.txt").read_text().split()[2::3] == ["rest", "-run"]
    facts = json.loads(Path("out/a.summary.json").read_text())
    assert facts["taught_frames"] == 40 and facts["accuracy_by_name"] > 95
    assert sorted(facts["names"]) == ["-run", "rest"]


def test_taught_frames_are_not_scored():
    truth = np.where(LESSON == "", np.repeat(["rest", "-run"], 60), "neither")
    (facts,) = etcic.segment(steps(), known=LESSON, truth=truth).facts
    assert facts["accuracy"] == facts["accuracy_by_name"] > 95


def test_labels_that_were_all_taught_give_no_score_and_say_so():
    (facts,) = etcic.segment(steps(), known=LESSON, truth=LESSON).facts
    assert "accuracy" not in facts and any("no score" in note for note in facts["notes"])


def test_one_animals_lesson_does_not_teach_the_others_of_its_file():
    np.savez("pair.npz", left=steps().to_numpy(), right=steps(130).to_numpy())
    BOUTS.to_csv("bouts.csv", index=False)
    with pytest.raises(InputError, match=r"which of pair\.left, pair\.right it is for"):
        etcic.segment("pair.npz", select="*", known="bouts.csv")
    rows = ["Subject,Behavior,Start (s),Stop (s)", "Right,rest,0,2", "Right,run,8,10"]
    Path("boris.csv").write_text("\n".join(rows))
    found = etcic.segment("pair.npz", select="*", fps=10, known="boris.csv")
    assert [facts["taught_frames"] for facts in found.facts] == [0, 40]


def test_a_bout_in_a_pause_gets_a_note():
    table = steps().assign(time_s=np.arange(120) / 10 + np.repeat([0, 600], 60))
    bouts = {"start_time": [0, 100, 607], "end_time": [2, 200, 609], "name": [*"abb"]}
    (facts,) = etcic.segment(table, known=pd.DataFrame(bouts)).facts
    assert any("1 of the bouts hold no frame" in note for note in facts["notes"])
