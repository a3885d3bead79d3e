import cv2
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import etcic
from etcic.errors import InputError
from etcic.metrics import accuracy
from etcic.video import read_video, view_of
from etcic.video.background import fit_background
from etcic.video.reading import DITHER
from tests.video.films import HEIGHT, WIDTH, film, moving_stripes, room, with_sensor_noise, write

# Every action comes back in another place and facing the other way.
SCRIPT = [
    ("wave", 25, 1),
    ("walk", 20, 1),
    ("absent", 0, 1),
    ("stand", 60, 1),
    ("wave", 100, -1),
    ("absent", 0, 1),
    ("walk", 110, -1),
    ("stand", 30, -1),
]
VISIT = [("absent", 0, 1), ("wave", 30, 1), ("walk", 30, 1)]


def in_colour(frames):
    return np.repeat(frames[..., None], 3, axis=-1)


@pytest.fixture
def visit(tmp_path):
    return write(tmp_path / "visit.mkv", film(VISIT, 20)[0])


def test_place_and_direction_are_not_states_and_an_empty_scene_is(tmp_path):
    frames, actions = film(SCRIPT)
    light = 1 + 0.2 * np.sin(np.arange(len(frames)) / 40)[:, None, None]
    path = write(tmp_path / "a.mp4", with_sensor_noise(frames * light), "libx264", crf=23)
    assert accuracy(actions, etcic.segment(path, states=4).labels[0]) > 95


def test_a_mirrored_shifted_or_enlarged_video_gives_the_same_features(visit, tmp_path):
    frames, _ = film(VISIT, 20)
    expected = read_video(visit).values
    assert expected[20:].max(axis=1).min() > 0.5
    for other, tolerance in [
        (frames[..., ::-1], 0.02),
        (np.pad(frames, [(0, 0), (9, 1), (30, 0)], "symmetric")[..., 30 - 6 :], 0.02),
        (frames.repeat(5, axis=1).repeat(5, axis=2), 0.35),
    ]:
        values = read_video(write(tmp_path / "other.mkv", other)).values
        assert_allclose(values, expected, atol=tolerance)


@pytest.mark.parametrize("view", ["subject", "frame"])
def test_states_do_not_follow_the_codec(view, tmp_path):
    script = [("absent", 0, 1), ("stand", 60, 1), ("walk", 60, 1), ("stand", 30, 1)]
    frames, _ = film(script, 53)
    noisy = with_sensor_noise(frames)
    paths = [
        write(tmp_path / "a.mp4", noisy, "libx264", g=10, crf=26, sc_threshold=0),
        write(tmp_path / "b.avi", noisy, "mpeg4", g=25, qmin=5, qmax=5),
    ]
    first, second = (etcic.segment(path, view=view).labels[0] for path in paths)
    assert accuracy(first, second) > 97
    for labels in (first, second):
        changes = np.flatnonzero(np.diff(labels)) + 1
        assert {53, 106, 159} <= {each + slack for each in changes for slack in range(-4, 5)}


@pytest.mark.parametrize("grain", [0.7, 3])
def test_a_subject_that_mostly_stands_still_is_not_background(grain):
    wall = room(grain)
    frames, _ = film([("stand", 60, 1)] * 5 + [("walk", 90, 1)], 8, wall)
    background = fit_background(in_colour(frames))
    assert np.abs(background.image.astype(int) - wall[..., None]).max() < 10


@pytest.mark.parametrize("level", [60, 250], ids=["chair", "sun"])
def test_a_thing_that_is_moved_is_no_part_of_the_subject(level, tmp_path):
    frames, actions = film([each for each in SCRIPT if each[0] != "absent"])
    frames = np.concatenate([frames, np.broadcast_to(room()[:, ::-1], frames.shape)], axis=2)
    expected = read_video(write(tmp_path / "bare.mkv", frames), view="subject").values
    frames[:130, 35:60, 170:185] = frames[130:, 30:55, 220:235] = level
    values = read_video(write(tmp_path / "a.mkv", frames)).values
    assert_allclose(values, expected, atol=0.1)
    path = write(tmp_path / "a.mp4", with_sensor_noise(frames), "libx264", crf=23)
    assert accuracy(actions, etcic.segment(path, states=3).labels[0]) > 95


def test_a_subject_that_rests_beside_a_thing_is_not_taken_for_one(tmp_path):
    frames, _ = film([("walk", 30, 1), ("stand", 15, 1), ("stand", 15, 1), ("walk", 25, 1)], 30)
    expected = read_video(write(tmp_path / "bare.mkv", frames), view="subject").values
    frames[20:, 35:60, 105:120] = 60
    assert_allclose(read_video(write(tmp_path / "a.mkv", frames)).values, expected, atol=0.1)


def test_a_subject_that_differs_only_in_colour_is_followed(tmp_path):
    frames, _ = film(VISIT, 20)
    coloured = np.where(frames[..., None] == 40, np.uint8([230, 130, 130]), in_colour(frames))
    values = read_video(write(tmp_path / "a.mkv", coloured), view="subject").values
    assert values[:20].max() < 5 * DITHER < 0.5 < values[20:].max(axis=1).min()


def panning():
    wall = room(width=WIDTH + 60)
    return np.array([wall[:, step : step + WIDTH] for step in range(60)])


@pytest.mark.parametrize(
    ("frames", "reason"),
    [
        (panning(), "camera moves"),
        (moving_stripes(60), "fills the picture"),
        (film([("wave", 60, 1)])[0], "never leaves"),
        (film([("absent", 0, 1)])[0], "nothing stands out"),
        (moving_stripes(1), "nothing stands out"),
        (moving_stripes(9, 1, 1), "the whole picture"),
    ],
)
def test_what_cannot_be_followed_is_described_whole(frames, reason, tmp_path):
    path = write(tmp_path / "a.mkv", frames)
    features = read_video(path)
    assert view_of(features.columns) == "frame"
    assert reason in features.notes[0]
    assert_allclose(features.values, read_video(path, view="frame").values)
    forced = read_video(path, view="subject")
    assert np.isfinite(forced.values).all() and "though" in forced.notes[0]


@pytest.mark.parametrize("shake", [0, 2])
def test_actions_on_the_spot_are_found_with_a_fixed_or_a_shaking_camera(shake, tmp_path):
    frames, actions = film([("wave", 60, 1), ("stand", 60, 1)] * 2)
    shifts = (shake * np.sin(np.arange(len(frames)) / 5)).round().astype(int)
    shaken = np.array([np.roll(*pair, axis=1) for pair in zip(frames, shifts, strict=True)])
    result = etcic.segment(write(tmp_path / "a.mkv", shaken), states=2)
    assert accuracy(actions, result.labels[0]) > 90


def test_a_hidden_subject_is_a_gap_and_hidden_pixels_have_no_effect(tmp_path):
    frames, _ = film(VISIT, 20)
    observed = np.random.default_rng(0).random(frames.shape) > 0.3
    observed[28:33, :, :64] = False
    mask = write(tmp_path / "mask.mkv", observed * np.uint8(255))
    first, second = (
        read_video(write(tmp_path / "a.mkv", np.where(observed, frames, np.uint8(shade))), mask)
        for shade in (0, 255)
    )
    assert view_of(first.columns) == "subject"
    assert_array_equal(first.values, second.values)
    assert np.isnan(first.values[28:33]).mean() > 0.8
    whole = read_video(write(tmp_path / "b.mkv", frames)).values
    assert np.abs(first.values - whole)[np.r_[:28, 35:60]].mean() < 0.01


def test_a_still_mask_hides_a_distraction(visit, tmp_path):
    frames, _ = film(VISIT, 20)
    frames[::2, :20, -30:] = 0
    shade = np.full((HEIGHT, WIDTH), 255, np.uint8)
    shade[:22, -32:] = 0
    cv2.imwrite(mask := tmp_path / "mask.png", shade)
    values = read_video(write(tmp_path / "a.mkv", frames), mask).values
    assert_allclose(values[20:], read_video(visit).values[20:], atol=0.02)
    cv2.imwrite(mask, shade * 0)
    with pytest.raises(InputError, match="hides all"):
        read_video(visit, mask, view="subject")


@pytest.mark.parametrize("view", ["subject", "frame", "plain"])
def test_a_saved_model_reads_a_video_as_it_was_fitted(view, visit, tmp_path):
    fitted = etcic.segment(visit, states=3, view=view, save_model=tmp_path / "a.etcic")
    assert view_of(fitted.model.normaliser.columns) == view
    assert_array_equal(etcic.segment(visit, model=tmp_path / "a.etcic").labels, fitted.labels)


@pytest.mark.parametrize("view", ["subject", "plain"])
def test_so_does_a_model_of_a_bare_array(view, visit, tmp_path):
    estimator = etcic.ETCICPlus(3).fit(etcic.read(visit, view=view).values)
    estimator.save(tmp_path / "a.etcic")
    assert (
        accuracy(estimator.labels_, etcic.segment(visit, model=tmp_path / "a.etcic").labels[0]) > 95
    )


def test_videos_fitted_together_share_a_view(visit, tmp_path):
    result = etcic.segment([visit, write(tmp_path / "pan.mkv", panning())], states=2)
    assert len(result.labels) == 2
    assert view_of(result.model.normaliser.columns) == "frame"


def test_an_unknown_view_is_refused(visit):
    with pytest.raises(InputError, match=r"'close' is no view.*subject"):
        read_video(visit, view="close")
