import json
from pathlib import Path

import av
import numpy as np
import pandas as pd
import pytest
from matplotlib.image import imread
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

from docs.images.walker import walker
from etcic.labels import segments
from etcic.metrics import accuracy
from etcic.video.decoding import Video
from tests.io.samples import ASF, SAMPLES, write_sample

OUT = Path("etcic_results")


def states(name):
    return pd.read_csv(OUT / f"{name}.frames.csv").state.to_numpy()


def summary(name):
    return json.loads((OUT / f"{name}.summary.json").read_text())


def steps(path, columns="abc", n=120):
    """A table whose values jump half way, with no frame rate."""
    values = np.random.default_rng(0).normal(size=(n, len(columns)))
    values[n // 2 :] += 8
    Path(path).parent.mkdir(exist_ok=True)
    pd.DataFrame(values, columns=list(columns)).to_csv(path, index=False)


def test_from_file_to_tables_and_picture(etcic):
    table = walker()
    table.to_csv("w.csv", index=False)
    before = Path("w.csv").read_bytes()
    result = etcic("segment", "w.csv", "--truth", "action", "--fill")
    assert Path("w.csv").read_bytes() == before

    frames = pd.read_csv(OUT / "w.frames.csv")
    assert list(frames) == ["frame", "time", "state", "confidence", "observed", "name"]
    assert_allclose(frames.time, table.time_s)
    assert_allclose(frames.observed, table.iloc[:, 1:-1].notna().mean(axis=1), atol=1e-4)
    assert frames.confidence.between(0, 1).all()
    score = accuracy(table.action, frames.state)
    assert score > 95
    assert f"accuracy {score:.1f}% (equal blocks" in result.stdout

    runs = pd.read_csv(OUT / "w.segments.csv")
    assert_array_equal(runs[["start_frame", "end_frame", "state"]], segments(states("w")))
    track = pd.read_csv(OUT / "w.labels.txt", sep="\t", header=None)
    assert_allclose(track[[0, 1]], runs[["start_frame", "end_frame"]] / 30, atol=1e-3)
    assert imread(OUT / "w.png").std() > 0.1

    filled, complete = pd.read_csv(OUT / "w.filled.csv"), walker(lost=0).iloc[:, 1:-1]
    assert filled[table.columns].where(table.notna()).equals(table)
    errors = (filled[complete.columns] - complete).where(table.isna())
    assert filled.notna().all(axis=None) and errors.abs().mean().mean() < 0.04


def test_one_numbering_across_files_and_a_saved_model(etcic):
    plans = {
        "a": [("walk", 6), ("wave", 5), ("squat", 6)],
        "b": [("squat", 6), ("walk", 7)],
        "new": [("wave", 4), ("walk", 5), ("squat", 4)],
    }
    tables = {name: walker(plan, seed) for seed, (name, plan) in enumerate(plans.items())}
    for name, table in tables.items():
        table.iloc[:, :: 1 if name == "a" else -1].to_csv(f"{name}.csv", index=False)
    etcic("segment", "a.csv", "b.csv", "--states", 3, "--save-model", "models/m")
    fitted = states("a")
    etcic("segment", "new.csv", "a.csv", "--model", "models/m")
    assert_array_equal(states("a"), fitted)
    truth = np.concatenate([table.action for table in tables.values()])
    assert accuracy(truth, np.concatenate([states(name) for name in tables])) > 95

    tables["new"].rename(columns={"left_ear_x": "nose_x"}).to_csv("other.csv", index=False)
    errors = etcic("segment", "other.csv", "--model", "models/m", status=1).stderr
    assert "other.csv: has other columns than the model (lacks left_ear_x; adds nose_x)" in errors


@pytest.mark.parametrize("name", ["walk.c3d", "walk.bvh", "walk.amc", "sleap.h5"])
def test_short_recordings_of_each_kind(etcic, tmp_path, name):
    Path("walk.asf").write_text(ASF)
    etcic("segment", write_sample(tmp_path, name), "--fill")
    assert len(states(Path(name).stem)) == 12
    table, values = pd.read_csv(next(OUT.glob("*.filled.csv"))), SAMPLES[name][1]
    filled = table.drop(columns="time", errors="ignore").to_numpy()
    assert (OUT / "walk.filled.c3d").exists() == (name == "walk.c3d")
    assert_array_equal(filled, np.where(np.isnan(values), filled, values))
    assert np.isfinite(filled).all()


def test_video(etcic, monkeypatch):
    rng = np.random.default_rng(0)
    stripes = np.tile(np.arange(64) // 4 % 2 * 200, (64, 1))
    with av.open("clip.avi", "w") as file:
        stream = file.add_stream("mpeg4", 20, width=64, height=64)
        for image in [stripes] * 30 + [stripes.T] * 30:
            noisy = (image + rng.integers(0, 40, image.shape)).astype(np.uint8)
            file.mux(stream.encode(av.VideoFrame.from_ndarray(noisy, "gray")))
        file.mux(stream.encode())
    passes, frames = [], Video._frames
    monkeypatch.setattr(Video, "_frames", lambda video: (passes.append(1), frames(video))[1])
    etcic("segment", "clip.avi", "--states", 2, "--view", "frame")
    assert len(passes) == 3  # the features, the first picture's size, and all the pictures
    # Each state's portrait has its own stripes.
    picture = np.asarray(Image.open(OUT / "clip.png").convert("L"), float)[-100:-70]
    left, right = picture[:, 470:500], picture[:, 700:730]
    across = {tile.mean(axis=0).std() > 3 * tile.mean(axis=1).std() for tile in (left, right)}
    assert across == {True, False}
    etcic("segment", "clip.avi", "--states", 2)
    assert (OUT / "clip.labels.txt").read_text().split("\t")[:2] == ["0.000000", "1.500000"]


def test_seconds_only_with_a_frame_rate(etcic):
    steps("a.csv")
    etcic("segment", "a.csv", "--states", 2, "--fps", 40)
    assert pd.read_csv(OUT / "a.segments.csv").end_time.tolist() == [1.5, 3]
    etcic("segment", "a.csv", "--states", 2)
    assert pd.read_csv(OUT / "a.frames.csv").time.isna().all()
    assert "end_time" not in pd.read_csv(OUT / "a.segments.csv")
    assert not (OUT / "a.labels.txt").exists()


def test_a_pause_in_the_clock_is_reported_and_in_no_segment(etcic):
    steps("a.csv")
    time = np.arange(120) / 10 + np.repeat([0, 100], 60)
    pd.read_csv("a.csv").assign(time=time).to_csv("a.csv", index=False)
    assert "the first after frame 59" in etcic("segment", "a.csv", "--states", 2).stdout
    assert pd.read_csv(OUT / "a.segments.csv").end_time.tolist() == [6, 112]


def test_what_was_asked_for_and_not_done_is_said(etcic):
    np.save("flat.npy", np.ones((50, 3)))
    said = etcic("segment", "flat.npy", "--states", 3, "--min-confidence", 0.9).stdout
    assert "only 1 of the 3" in said and "--min-confidence changes nothing" in said
    steps("a.csv", n=300)
    assert "300 different values" in etcic("segment", "a.csv", "--truth", "b", status=1).stderr


def test_results_never_replace_an_input_or_each_other(etcic):
    for path, n in [("x/a.csv", 100), ("y/a.csv", 110), ("a.csv", 120), ("a.frames.csv", 130)]:
        steps(path, n=n)
    etcic("segment", "x/a.csv", "y/a.csv")
    assert (len(states("x_a")), len(states("y_a"))) == (100, 110)
    for path in ("x/a.csv", "y/a.csv"):
        etcic("segment", path)
    assert (len(states("a")), len(states("a-2"))) == (100, 110)
    before = Path("a.frames.csv").read_bytes()
    etcic("segment", "a.csv", "--out", ".")
    etcic("segment", "a.frames.csv", "--save-model", "a.frames.csv", status=1)
    assert Path("a.frames.csv").read_bytes() == before


def test_bad_files_do_not_cost_the_others(etcic):
    steps("odd.csv", "xy")
    steps("a.csv")
    steps("b.csv")
    Path("empty.csv").touch()
    result = etcic("segment", "odd.csv", "a.csv", "empty.csv", "absent.c3d", "b.csv", status=1)
    named = [line.split(": ")[1] for line in result.stderr.splitlines()]
    assert named == ["empty.csv", "absent.c3d", "odd.csv"]
    assert "or --join sensors" in result.stderr
    assert {path.name.split(".")[0] for path in OUT.glob("*.*.*")} == {"a", "b"}
    assert set(pd.read_csv(OUT / "summary.csv").recording) == {"a", "b"}


def test_a_body_that_cannot_be_placed_does_not_cost_the_others(etcic):
    table = walker([("walk", 4)])
    table.to_csv("good.csv", index=False)
    table.iloc[:, 4:-1] = np.nan
    table.to_csv("blind.csv", index=False)
    assert "blind.csv: never shows" in etcic("segment", "good.csv", "blind.csv", status=1).stderr
    assert len(states("good")) == 120


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--states 121", "a.csv: 121 states are more than 120 frames"),
        ("--states 0", "--states must be a positive integer"),
        ("--fps nan", "above 0"),
        ("--bout 0", "--bout must be a number above 0"),
        ("--bout 2", "--bout is in seconds; give --fps"),
        ("--social", "does not hold two animals"),
        ("--model absent --bout 2", "leave out --bout or --model"),
        ("--model absent --social", "leave out --social or --model"),
        ("--out a.csv/inside", "not a writable folder"),
        ("--model a.csv", "a.csv"),
        ("--model absent", "no such model"),
        ("--model absent --states 2", "fitted already"),
        ("--truth absent", "neither a label file nor a label column"),
        ("--ignore d", "no column 'd'"),
        ("--up y", "a.csv: has no x and y columns"),
        ("--time-axis 1", "its frames are rows"),
        ("--mask a.csv", "not a video"),
    ],
)
def test_one_line_and_no_output(etcic, options, message):
    steps("a.csv")
    (line,) = etcic("segment", "a.csv", *options.split(), status=1).stderr.splitlines()
    assert message in line
    assert not OUT.exists()


def test_a_failed_write_leaves_nothing(etcic, monkeypatch):
    def fail(*arguments):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("etcic.report.overview.draw_result", fail)
    steps("a.csv")
    assert "No space left" in etcic("segment", "a.csv", status=1).stderr
    assert not list(OUT.iterdir())


def test_users_text_stays_text(etcic):
    steps("=a$^$.csv", ["=1+1", "$\\oops{$", "手"])
    etcic("segment", "=a$^$.csv", "--fill")
    assert pd.read_csv(OUT / "=a$^$.segments.csv").recording[0] == "'=a$^$"
    assert pd.read_csv(OUT / "=a$^$.filled.csv").columns[0] == "'=1+1"


def test_inspect_lists_what_a_file_holds(etcic):
    values = np.ones((20, 2))
    values[3] = np.nan
    np.savez("two.npz", left=values, right=values[:, :1], fps=10)
    listed = etcic("inspect", "two.npz").stdout
    for fact in ("[left]", "[right]", "10 Hz", "2 values (5.00%), 1 empty frames", "--select"):
        assert fact in listed
    assert "2 arrays: left, right" in etcic("segment", "two.npz", status=1).stderr
    assert "[right]" not in etcic("inspect", "two.npz", "--select", "l*").stdout


def test_gesture_phases_beat_equal_blocks(etcic, real_data):
    etcic("segment", real_data / "formats" / "a1_raw.csv", "--truth", "phase")
    assert summary("a1_raw")["accuracy"] > summary("a1_raw")["equal_blocks_accuracy"] + 10


def test_mocap_actions_are_found(etcic, real_data):
    np.save("truth.npy", np.load(real_data / "mocap" / "86_01.npy")[:, -1])
    etcic("segment", real_data / "mocap" / "86_01.amc", "--truth", "truth.npy", "--states", 4)
    assert summary("86_01")["accuracy"] > 80
