"""Accuracy on real video. Run with `-s` to see the figures."""

import av
import numpy as np
import pytest
from scipy.io import loadmat

import etcic
from data_prep.loaders.weiz_video import ACTIONS, PEOPLE
from etcic.labels import equal_blocks
from etcic.metrics import accuracy
from tests.video.films import write


def existing(folder, name):
    if not (folder / name).exists():
        pytest.skip(f"needs {name} in ETCIC_DATA")
    return folder / name


def scattered_actions(takes, person, generator):
    """A person's ten clips and their mirror images, each one shifted, in random order."""
    clips, labels = [], []
    for number in generator.permutation(20):
        action, mirrored = divmod(number, 2)
        name = f"{person}_{ACTIONS[action]}"
        clip = np.moveaxis(takes[name if name in takes else f"{name}1"], 2, 0) * np.uint8(255)
        top, left = generator.integers([37, 61])
        margins = [(0, 0), (top, 36 - top), (left, 60 - left)]
        clips.append(np.pad(clip[..., ::-1] if mirrored else clip, margins))
        labels += [action] * len(clip)
    return np.concatenate(clips), np.array(labels)


@pytest.mark.parametrize("people", [PEOPLE[::2], PEOPLE[1::2]], ids=["odd", "even"])
def test_weizmann_actions_are_found_wherever_they_happen(people, real_data, tmp_path):
    path = existing(real_data, "weiz_video/mask.mat")
    takes = loadmat(path, variable_names=["original_masks"], simplify_cells=True)["original_masks"]
    generator, scores = np.random.default_rng(0), []
    for person in people:
        frames, truth = scattered_actions(takes, person, generator)
        labels = etcic.segment(write(tmp_path / "a.mkv", frames, "rawvideo"), states=10).labels[0]
        scores.append([accuracy(truth, labels), accuracy(truth, equal_blocks(len(truth), 10))])
    found, control = np.mean(scores, axis=0)
    print(f"accuracy {found:.1f}%, equal blocks {control:.1f}%")
    assert found >= 85


def test_visitors_get_the_same_states_after_re_encoding(real_data, tmp_path):
    path = existing(real_data, "more_formats/one-by-one-person-detection.mp4")
    with av.open(path) as container:
        frames = [
            each.to_ndarray(width=384, height=216, format="rgb24")
            for each in container.decode(video=0)
        ]
    ticks = np.arange(len(frames)) * 5 // 2  # as slow as the original
    again = write(tmp_path / "a.mkv", np.array(frames), "mpeg4", ticks=ticks, g=37, qmin=4, qmax=4)
    first, second = (etcic.segment(each).labels[0] for each in (path, again))
    changes = np.flatnonzero(np.diff(first)) + 1
    on_keyframes = np.count_nonzero(changes % 10 == 0)
    print(f"{accuracy(first, second):.1f}% agree; {on_keyframes} of {len(changes)} on keyframes")
    assert accuracy(first, second) > 95
    assert on_keyframes < len(changes) / 3
    empty, standing = first[[30, 475, 720, 900, 1220]], first[[130, 340, 600, 800, 1050, 1300]]
    assert len(set(empty)) == 1 and empty[0] not in standing
