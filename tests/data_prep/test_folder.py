import numpy as np
import pytest

from data_prep import datasets
from data_prep.loaders import folder, joined
from etcic.errors import InputError

VALUES = np.random.default_rng(0).normal(size=(6, 4)).round(3)
LABELS = ["cut", "cut", "background", "mix", "mix", "cut"]


def write(path, lines):
    path.parent.mkdir(exist_ok=True)
    path.write_text("\n".join(lines) + "\n")


def write_table(path, labels=LABELS, heading="label"):
    rows = [",".join([*map(str, row), name]) for row, name in zip(VALUES, labels, strict=True)]
    write(path, [f"a_x,a_y,b_x,b_y,{heading}", *rows])


def test_labels_come_from_a_column(tmp_path):
    write_table(tmp_path / "one.csv")
    write(tmp_path / "README.md", ["Not a recording"])
    (sequence,) = folder.load(tmp_path, unlabelled=["background"])
    np.testing.assert_array_equal(sequence.values, VALUES)
    assert (sequence.name, sequence.actions, sequence.n_clusters) == ("one", ("cut", "mix"), 2)
    assert sequence.labels.tolist() == [0, 0, -1, 1, 1, 0]
    assert sequence.groups.tolist() == [0, 0, 1, 1]
    assert folder.load(tmp_path, step=2)[0].labels.tolist() == [1, 0, 2]


def test_a_named_column_of_numbers_is_kept_from_the_method(tmp_path):
    write_table(tmp_path / "one.csv", "112233", heading="kind_of_move")
    (sequence,) = folder.load(tmp_path, labels="kind_of_move", unlabelled=[2])
    np.testing.assert_array_equal(sequence.values, VALUES)
    assert sequence.labels.tolist() == [0, 0, -1, -1, 1, 1]


@pytest.mark.parametrize("shape", [(6, 20), (6, 4), (6, 6)])
def test_the_layout_of_50salads_whichever_axis_is_longer(shape, tmp_path):
    values = np.random.default_rng(0).normal(size=shape)
    write(tmp_path / "groundTruth/rgb-01-1.txt", LABELS)
    (tmp_path / "features").mkdir()
    np.save(tmp_path / "features/rgb-01-1.npy", values.T)
    (sequence,) = folder.load(tmp_path)
    np.testing.assert_array_equal(sequence.values, values)
    assert [sequence.actions[label] for label in sequence.labels] == LABELS


def test_each_fault_of_a_folder_is_named(tmp_path):
    def refused(words, path=tmp_path, **options):
        with pytest.raises(InputError, match=words):
            list(folder.load(path, **options))

    refused("dataset.loader.path=DIR", None)
    refused("absent is not a folder", tmp_path / "absent")
    refused("holds no recording")
    np.save(tmp_path / "one.npy", VALUES)
    refused("one.npy has 0 label columns")
    write(tmp_path / "labels/other.txt", LABELS)
    refused("no labels for one")
    write(tmp_path / "labels/one.txt", LABELS[:4])
    refused("one.txt has 4 labels for 6 frames")
    write(tmp_path / "labels/one.txt", LABELS)
    refused("no labelled frame", unlabelled=LABELS)
    refused("colour", read={"colour": 1})
    refused("step=0", step=0)
    write_table(tmp_path / "one.csv")
    refused("have one name")


def test_joining_numbers_each_action_alike_and_needs_their_names(tmp_path):
    write_table(tmp_path / "one.csv")
    write_table(tmp_path / "two.csv", ["mix"] * 3 + ["add"] * 3)
    (whole,) = joined.load(folder.load(tmp_path, unlabelled=["background"]))
    assert whole.labels.tolist() == [0, 0, -1, 1, 1, 0, 1, 1, 1, 2, 2, 2]
    assert whole.parts.tolist() == [0] * 6 + [1] * 6
    with pytest.raises(InputError, match="not named"):
        joined.load(datasets.load("demo"))[0]
