import subprocess
import sys
from itertools import pairwise

import numpy as np
import pytest

from data_prep import datasets, sources
from data_prep.loaders import mocap, recut
from data_prep.sequence import Dataset, Sequence
from etcic.errors import InputError
from etcic.labels import segments
from etcic.video import hog_features
from experiments.catalogue import ROOT, read_config

# Sequences, then the frames, features and actions of the first.
COUNTS = {
    "keck": (4, 1245, 324, 10),
    "weiz": (9, 701, 324, 10),
    "mad": (40, 922, 324, 10),
    "ut": (10, 650, 324, 6),
    "mocap": (5, 1145, 56, 4),
    "sensors": (1, 31392, 24, 6),
    "weiz_video": (9, 701, 324, 10),
    "ut_video": (10, 818, 324, 6),
}


@pytest.mark.parametrize("name", sorted(set(datasets.names()) - {"folder"}))
def test_a_data_set_is_listed_without_touching_its_files(name, monkeypatch):
    monkeypatch.setattr(sources, "fetch", lambda file: pytest.fail(f"fetched {file}"))
    config = read_config("dataset", name)
    assert config["name"] == name and config["label"] and config["version"] >= 1
    dataset = datasets.load(name)
    assert len(set(dataset.names)) == len(dataset) > 0


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(InputError, match=r"'kek'.*keck"):
        datasets.load("kek")


def test_files_are_in_numerical_order():
    assert datasets.load("mad").names[1:3] == ["sb1seq02_feature", "sb2seq01_feature"]
    assert datasets.load("ut").names[-1] == "ut_seq_10"
    assert datasets.load("ut_video").names[-1] == "seq10"


def test_listing_imports_no_heavy_library():
    code = (
        "import sys; from data_prep import datasets; import data_prep.corruptions.parts;"
        "[datasets.load(name) for name in datasets.names() if name != 'folder'];"
        "print(*{'av', 'cv2', 'pooch', 'scipy.io', 'sklearn'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT).split() == []


def test_the_demo_is_repeatable_video_with_uneven_actions():
    demo = datasets.load("demo")
    first = demo[0]
    np.testing.assert_array_equal(first.pixels, demo[-len(demo)].pixels)
    np.testing.assert_array_equal(first.values, hog_features(first.pixels))
    starts, ends, actions = segments(first.labels).T
    assert sorted(actions) == list(range(6))
    assert np.ptp(ends - starts) > 20
    assert all("generated" in name for name in demo.names)
    with pytest.raises(IndexError):
        demo[len(demo)]


@pytest.mark.parametrize("name", COUNTS)
def test_real_sets_have_their_published_sizes(name, real_data):
    dataset = datasets.load(name)
    first = dataset[0]
    assert (len(dataset), *first.values.shape, first.n_clusters) == COUNTS[name]
    assert (first.name, first.number) == (dataset.names[0], 1)
    assert first.groups.shape == first.values.shape[1:]
    assert np.isfinite(first.values).all()
    assert len(first.labels) == len(first.values)


# Sequences and their sources, then the features, actions and frames of the first, and how many of
# those frames are labelled.
UNEDITED = {
    "tssb": (38, 38, 1, 4, 1408, 1408),
    "phone": (16, 8, 6, 6, 20598, 12763),
    "legs": (63, 9, 36, 4, 3142, 3142),
    "mice": (5, 5, 27, 4, 12010, 6234),
    "rats": (6, 6, 20, 3, 14734, 12000),
    "gestures": (6, 6, 18, 5, 1264, 1264),
}


@pytest.mark.parametrize("name", UNEDITED)
def test_unedited_sets_keep_their_sizes_and_unlabelled_frames(name, real_data):
    dataset = datasets.load(name)
    first, last = dataset[0], dataset[-1]
    numbers = dataset.numbers or range(1, len(dataset) + 1)
    sizes = first.values.shape[1], first.n_clusters, len(first.values), sum(first.labels >= 0)
    assert (len(dataset), len(set(numbers)), *sizes) == UNEDITED[name]
    assert (first.number, last.number) == (numbers[0], numbers[-1])
    assert (len(first.labels), len(first.groups)) == first.values.shape
    assert np.isnan(first.values).any() == (name == "rats")


def test_groups_of_the_hog_sets_are_their_cells(real_data):
    sequence = datasets.load("ut")[0]
    energy = np.square(sequence.values) @ np.eye(36)[sequence.groups]
    np.testing.assert_allclose(np.sqrt(energy), 1 / 6, atol=1e-3)


def test_odd_mad_labels_count_as_actions(real_data):
    mad = datasets.load("mad")
    assert mad[mad.names.index("sb13seq02_feature")].n_clusters == 10
    assert mad[mad.names.index("sb14seq02_feature")].n_clusters == 8


def test_mocap_has_the_joints_of_its_amc_file_and_the_published_boundaries(real_data):
    lines = sources.fetch("mocap/86_01.amc").read_text().splitlines()
    start = lines.index("1") + 2  # after the root
    bones = [line.split() for line in lines[start : start + len(mocap.JOINTS)]]
    assert [(name, len(angles)) for name, *angles in bones] == list(mocap.JOINTS.items())
    sequence = datasets.load("mocap")[0]
    first_frame = [float(angle) for _, *angles in bones for angle in angles]
    np.testing.assert_allclose(sequence.values[0], first_frame, atol=1e-4)
    _, ends, actions = segments(sequence.labels).T
    assert list(ends) == [138, 288, 495, 625, 800, 1017, 1145]
    assert actions[0] == actions[2] == actions[4]


@pytest.mark.parametrize("index", [3, 5])
def test_silhouettes_match_the_weiz_features_frame_for_frame(index, real_data):
    video = datasets.load("weiz_video")[index]
    np.testing.assert_array_equal(video.labels, datasets.load("weiz")[index].labels)
    assert set(np.unique(video.pixels)) == {0, 255}
    assert not video.pixels[:, [0, -1]].any() and not video.pixels[:, :, [0, -1]].any()


@pytest.fixture
def toy_source(monkeypatch):
    """Four takes of five actions, whose features are the action, the frame and the take."""
    labels = np.repeat(np.arange(5), 200)
    names = [f"sb{subject}seq0{take}_feature" for subject in (1, 2) for take in (1, 2)]

    def build(index):
        values = np.column_stack([labels, np.arange(1000), np.full(1000, index)]).astype(float)
        return Sequence(names[index], values, labels, np.arange(3), number=index + 1)

    monkeypatch.setattr(datasets, "load", lambda name: Dataset(names, build))


def test_seamless_edits_are_cropped_shuffled_and_faded(toy_source):
    edits = recut.seamless("toy", seed=0)
    assert [edit.number for edit in edits] == edits.numbers == [1, 2, 3, 4] * 5
    assert len({tuple(segments(edit.labels)[:, 2]) for edit in edits}) > 10
    edit = edits[6]
    np.testing.assert_array_equal(edit.values, edits[6].values)
    runs = segments(edit.labels)
    assert len(runs) == 5
    assert len(edit.labels) == 50 + 70 + 100 + 141 + 200 - 4 * 8
    expected = edit.labels.astype(float)
    for (_, cut, before), (_, _, after) in pairwise(runs):
        expected[cut - 4 : cut + 4] = before + (after - before) * np.arange(1, 9) / 9
    np.testing.assert_allclose(edit.values[:, 0], expected)


def test_repeats_use_both_takes_whole_with_every_action_twice(toy_source):
    (sequence,) = recut.repeats([2], seed=0)
    assert sequence.number == 2
    assert list(np.bincount(segments(sequence.labels)[:, 2])) == [2] * 5
    np.testing.assert_array_equal(sequence.values[:, 0], sequence.labels)
    assert len(np.unique(sequence.values, axis=0)) == 2000
    assert set(sequence.values[:, 2]) == {2, 3}


def test_repeats_of_real_takes_have_twenty_segments(real_data):
    dataset = datasets.load("repeats")
    assert len(dataset) == 14
    assert len(segments(dataset[-1].labels)) == 20
