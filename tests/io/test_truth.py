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
