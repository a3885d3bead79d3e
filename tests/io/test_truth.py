import numpy as np
import pytest

from etcic import Recording
from etcic.errors import InputError
from etcic.io.options import ReadOptions
from etcic.io.truth import read_truth


@pytest.fixture
def labels(tmp_path):
    def labels(text, fps=2):
        (path := tmp_path / "truth.txt").write_text(text)
        return read_truth(
            str(path), Recording(np.zeros((5, 1)), ["a"], fps), ReadOptions()
        ).tolist()

    return labels


@pytest.mark.parametrize(
    "text",
    [
        "walk\nwalk\n\nnull\nnull\n",
        "what\nwalk\nwalk\n\nnull\nnull\n",
        "label;frame\nwalk;0\nwalk;1\n;2\nnull;3\nnull;4\n",
        "start_frame,end_frame,label\n0,2,walk\n3,5,null\n",
        "label,start_time,end_time\nwalk,0,1\nnull,1.5,2.5\n",
        "0.0\t1.01\twalk\n1.49\t2.5\tnull\n",
    ],
)
def test_layouts(labels, text):
    assert labels(text) == ["walk", "walk", "", "null", "null"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a\nb\n", "2 labels for 5 frames"),
        ("label\na\na\nb\nb\n", "4 labels for 5 frames"),
        ("start,end,label\n0,3,a\n2,5,b\n", "overlaps"),
        ("start,end,label\n0,9,a\n", "outside"),
        ("start,end,label\n0,1.5,a\n", "whole frames"),
        ("0.0\t1.0\twalk\n", "`fps`"),
    ],
)
def test_labels_that_do_not_fit(labels, text, message):
    with pytest.raises(InputError, match=message):
        labels(text, fps=None)


_BORIS_7 = """Observation id\ttrial\t\t\t\t
\t\t\t\t\t
Player #1\ttrial.mp4\t\t\t\t
Time\tMedia file path\tSubject\tBehavior\tComment\tStatus
0.000\ttrial.mp4\t\twalk\t\tSTART
0.500\ttrial.mp4\t\tsqueak\t\tPOINT
1.000\ttrial.mp4\t\twalk\t\tSTOP
1.500\ttrial.mp4\t\tnull\t\tSTART
2.500\ttrial.mp4\t\tnull\t\tSTOP
"""
_BORIS_8 = """Observation id,Subject,Behavior,Behavior type,Time,Media file name
trial,No focal subject,walk,START,0.000,C:\\films\\trial.mp4
trial,No focal subject,null,START,1.000,C:\\films\\trial.mp4
trial,No focal subject,walk,STOP,1.500,C:\\films\\trial.mp4
trial,No focal subject,null,STOP,2.500,C:\\films\\trial.mp4
"""
_AGGREGATED = """Observation id,Subject,Behavior,Behavior type,Start (s),Stop (s),Duration (s)
trial,tom,walk,STATE,0.000,1.000,1.000
trial,tom,squeak,POINT,0.500,0.500,NA
trial,tom,null,STATE,1.500,2.500,1.000
"""
_EDITED = """My corrections

recording;state;start_frame;end_frame;start_time;end_time;confidence;name
trial;0;0;2;0;1;0,9;walk
trial;1;2;3;1;1,5;0,9
;;;;;;;
trial;;;;1,5;2,5;;null
"""


@pytest.mark.parametrize("text", [_BORIS_7, _BORIS_8, _AGGREGATED, _EDITED])
def test_boris_and_edited_segments(labels, text):
    assert labels(text) == ["walk", "walk", "", "null", "null"]


def test_a_start_without_its_stop_is_named(labels):
    with pytest.raises(InputError, match="line 8 that is not one of a START and a STOP"):
        labels(_BORIS_7.removesuffix("2.500\ttrial.mp4\t\tnull\t\tSTOP\n"))
