import socket
import tracemalloc
import wave

import av
import cv2
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from etcic.errors import InputError
from etcic.video import decoding, hog_features, read_video
from tests.video.films import film, moving_stripes, write

CODECS = {"avi": "mpeg4", "mp4": "libx264", "mkv": "libx264", "mov": "mpeg4"}


@pytest.fixture
def frames():
    return moving_stripes(100)


@pytest.fixture
def video(tmp_path, frames):
    return write(tmp_path / "clip: 100%d é.mkv", frames)


def test_a_file_gives_the_features_of_its_frames(video, frames, capsys):
    values, columns, fps = read_video(video, view="plain")
    assert_allclose(values, hog_features(frames), atol=1e-5)
    assert (len(set(columns)), columns[0], fps) == (324, "cell00_bin0", 25)
    assert capsys.readouterr().err == ""
    read_video(video, progress=True)
    assert "frame" in capsys.readouterr().err


@pytest.mark.parametrize("suffix", CODECS)
@pytest.mark.parametrize("sound_seconds", [0, 6])
def test_common_containers_are_read_whole_or_refused(suffix, sound_seconds, tmp_path, frames):
    path = write(tmp_path / f"clip.{suffix}", frames, CODECS[suffix], sound_seconds=sound_seconds)
    values, _, fps = read_video(path, view="plain")
    assert (len(values), fps) == (100, 25)
    assert np.abs(values - hog_features(frames)).mean() < 0.03
    content = path.read_bytes()
    for share in (0.01, 0.3, 0.5, 0.7):
        path.write_bytes(content[: int(share * len(content))])
        with pytest.raises(InputError, match=rf"^.*clip\.{suffix}.*$"):
            read_video(path)


def test_a_video_cut_between_two_frames_is_refused(tmp_path, frames):
    path = write(tmp_path / "clip.avi", frames, "mpeg4")
    with av.open(path) as container:
        packet = list(container.demux())[60]
    path.write_bytes(path.read_bytes()[: packet.pos + packet.size])
    with pytest.raises(InputError, match=r"truncated, at 2\.4 s of 4\.0 s"):
        read_video(path)


@pytest.mark.parametrize("suffix", ["png", "bmp", "tif"])
def test_a_still_mask_serves_every_frame(suffix, video, frames, tmp_path):
    observed = np.ones(frames.shape[1:], bool)
    observed[:24] = False
    cv2.imwrite(mask := tmp_path / f"mask.{suffix}", observed * np.uint8(255))
    values = read_video(video, mask, view="plain")[0]
    assert_allclose(values, hog_features(frames, observed), atol=1e-5)
    assert np.isnan(values).mean() == 0.5


def test_a_mask_video_serves_frame_by_frame(video, frames, tmp_path):
    observed = np.broadcast_to(np.arange(64) < np.arange(100)[:, None, None], frames.shape)
    mask = write(tmp_path / "mask.mkv", observed * np.uint8(255))
    assert_allclose(
        read_video(video, mask, view="plain")[0], hog_features(frames, observed), atol=1e-5
    )


@pytest.mark.parametrize(
    ("shape", "shade", "message"),
    [
        ((2, 48, 64), 255, "fewer frames"),
        ((101, 48, 64), 255, "more frames"),
        ((1, 64, 48), 255, "48 x 64 but .* 64 x 48"),
        ((1, 48, 64), 1, "hides all"),
    ],
)
def test_a_mask_that_does_not_fit_is_refused(shape, shade, message, video, tmp_path):
    with pytest.raises(InputError, match=rf"mask\.mkv.*{message}"):
        read_video(video, write(tmp_path / "mask.mkv", np.full(shape, shade, np.uint8)))


def test_a_bad_file_is_named_be_it_video_or_mask(video, tmp_path):
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "notes.txt").write_text("not a video\n" * 500)
    (tmp_path / "noise.avi").write_bytes(np.random.default_rng(0).bytes(5000))
    (tmp_path / "folder.mp4").mkdir()
    with wave.open(str(tmp_path / "sound.mp4"), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(800))
    for name in ("empty.mp4", "notes.txt", "noise.avi", "folder.mp4", "sound.mp4", "absent.mp4"):
        for arguments in ([tmp_path / name], [video, tmp_path / name]):
            with pytest.raises(InputError, match=rf"^.*{name}.*$"):
                read_video(*arguments)


def test_oversized_frames_are_refused(video, monkeypatch):
    monkeypatch.setattr(decoding, "MAX_PIXELS", 1000)
    with pytest.raises(InputError, match="scale it down"):
        read_video(video)


def test_a_playlist_opens_nothing_else(tmp_path, frames):
    write(tmp_path / "other.ts", frames, "mpeg2video")
    assert len(read_video(tmp_path / "other.ts")[0]) == 100
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        for target in ("other.ts", f"http://127.0.0.1:{server.getsockname()[1]}/other.ts"):
            lists = {
                "list.mp4": f"ffconcat version 1.0\nfile '{target}'\n",
                "list.m3u8": "#EXTM3U\n#EXT-X-TARGETDURATION:4\n"
                f"#EXTINF:4,\n{target}\n#EXT-X-ENDLIST\n",
            }
            for name, text in lists.items():
                (tmp_path / name).write_text(text)
                with pytest.raises(InputError, match=name):
                    read_video(tmp_path / name)
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize("view", ["subject", "frame"])
def test_pixels_are_not_kept(view, tmp_path):
    frames = film([("stand", 60, 1)], 1)[0].repeat(2, axis=1).repeat(3, axis=2)
    peaks = []
    for length in (70, 270):
        path = write(tmp_path / f"{length}.avi", frames.repeat(length, axis=0), "mpeg4")
        tracemalloc.start()
        read_video(path, view=view)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] - peaks[0] < 200 * frames.size / 10


@pytest.mark.skipif(
    not hasattr(av.VideoStream, "set_display_rotation"), reason="this PyAV cannot write a rotation"
)
def test_a_phone_video_is_turned_upright(tmp_path, frames):
    path = write(tmp_path / "phone.mov", frames[:3], "png", rotation=90)
    with decoding.open_video(path) as video:
        images = [image() for image in video.lazy_images("rgb24")]
    assert_array_equal(images[2][..., 0], np.rot90(frames[2]))


@pytest.mark.parametrize(
    ("file", "length", "fps"), [("weiz_video/ido_3.avi", 43, 25), ("ut_video/0_1_4.avi", 108, 30)]
)
def test_real_clips(file, length, fps, real_data):
    if not (real_data / file).exists():
        pytest.skip(f"needs {file} in ETCIC_DATA")
    values, _, rate = read_video(real_data / file)
    assert (len(values), rate) == (length, fps)
    assert np.isfinite(values).all()
