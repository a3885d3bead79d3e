import subprocess
import sys

import ezc3d
import h5py
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.io import savemat

from etcic import read
from etcic.errors import InputError
from tests.io import samples
from tests.io.samples import FLAT, FULL, GAPPY, SAMPLES, write_sample


@pytest.mark.parametrize("name", SAMPLES)
def test_values_gaps_and_rate(tmp_path, name):
    _, values, fps = SAMPLES[name]
    recording = read(write_sample(tmp_path, name))
    assert_array_equal(recording.values, values)
    assert recording.fps == fps
    assert len(set(recording.columns)) == values.shape[1]


def test_reading_and_help_load_no_heavy_library(tmp_path):
    paths = [str(write_sample(tmp_path, name)) for name in SAMPLES]
    code = (
        "import sys, etcic.cli; assert 'numpy' not in sys.modules; "
        f"etcic.cli.main(['inspect', *{paths}], standalone_mode=False); "
        "assert not {'sklearn', 'matplotlib', 'numba'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)


@pytest.mark.parametrize("processor", [84, 85, 86])
@pytest.mark.parametrize("scale", [-1.0, 0.25])
def test_c3d_number_formats(tmp_path, processor, scale):
    (path := tmp_path / "a.c3d").write_bytes(samples.c3d(GAPPY, processor, scale))
    recording = read(path)
    assert_array_equal(recording.values, GAPPY)
    assert (recording.fps, recording.columns[3]) == (50, "left hand_x")


def test_c3d_past_the_16_bit_frame_count(tmp_path):
    (path := tmp_path / "a.c3d").write_bytes(samples.c3d(np.tile(GAPPY, (6000, 1))))
    assert len(read(path).values) == 72000


def test_c3d_written_by_ezc3d(tmp_path):
    values = GAPPY.copy()
    values[0, :3] = 0
    file = ezc3d.c3d()
    file["parameters"]["POINT"]["RATE"]["value"] = [120]
    file["parameters"]["POINT"]["LABELS"]["value"] = ("a", "b", "a")
    file["data"]["points"] = np.concatenate([values.reshape(-1, 3, 3).T, np.ones((1, 3, 12))])
    file.write(str(tmp_path / "a.c3d"))
    recording = read(tmp_path / "a.c3d")
    values[0, :3] = np.nan  # a marker at the origin is a gap
    assert_array_equal(recording.values, values)
    assert (recording.fps, recording.columns[::3]) == (120, ["a_x", "b_x", "a#2_x"])


@pytest.mark.parametrize("suffix", [".csv", ".h5"])
def test_deeplabcut_animals_and_3d(tmp_path, suffix):
    def write(*layout):
        if suffix == ".csv":
            path.write_text(samples.deeplabcut_csv(*layout))
        else:
            samples.write_pandas_table(path, *samples.deeplabcut_table(*layout))

    path = tmp_path / f"a{suffix}"
    write(("tom", "jerry", "single"))
    with pytest.raises(InputError, match="2 animals: tom, jerry"):
        read(path)
    assert_array_equal(read(path, "jerry").values, FLAT + 1000)
    assert not np.isnan(read(path, "tom", min_confidence=0.2).values).any()
    write((None,), ("x", "y", "z"))
    assert_array_equal(read(path).values, FULL)


@pytest.mark.parametrize("dims", [False, True])
def test_sleap_tracks(tmp_path, dims):
    samples.write_sleap(path := tmp_path / "a.h5", ["tom", "jerry"], dims)
    with pytest.raises(InputError, match="2 tracks: tom, jerry"):
        read(path)
    assert_array_equal(read(path, "jerry").values, FLAT + 1000)
    assert np.isnan(read(path, "tom", min_confidence=0.6).values[:, :2]).all()


def test_pandas_fixed_format(tmp_path):
    with h5py.File(path := tmp_path / "a.h5", "w") as file:
        file["df/block0_items"] = [b"time", b"knee", b"hip"]
        file["df/block0_values"] = np.column_stack([np.arange(12) / 20, GAPPY[:, 2:4]])
        file["df"].attrs.update(pandas_type="frame", nblocks=1)
    recording = read(path)
    assert_array_equal(recording.values, GAPPY[:, 2:4])
    assert (recording.columns, recording.fps) == (["knee", "hip"], 20)


def test_vicon_sections_and_subjects(tmp_path):
    markers = [f"{who}:{name}" for who in ("Ann", "Bo") for name in samples.MARKERS]
    (path := tmp_path / "a.csv").write_text(samples.vicon(np.hstack([GAPPY, FULL]), markers))
    with pytest.raises(InputError, match="2 subjects: Ann, Bo"):
        read(path)
    assert_array_equal(read(path, "Bo").values, FULL)
    assert read(path, "Bo").columns == read(path, "Ann").columns
    devices = read(path, "Devices")
    assert (devices.columns, devices.fps) == (["Plate_Fx", "Plate_Fy"], 1000)
    assert devices.values.tolist() == [[5, 6], [7, 8]]


def test_several_arrays_or_sheets_need_a_choice(tmp_path):
    np.savez(tmp_path / "a.npz", one=GAPPY, two=FULL)
    savemat(tmp_path / "a.mat", {"one": GAPPY, "two": FULL})
    with pd.ExcelWriter(tmp_path / "a.xlsx") as book:
        pd.DataFrame(["no numbers here"] * 3, columns=["a"]).to_excel(
            book, sheet_name="Read me", index=False
        )
        for name, values in (("one", GAPPY), ("two", FULL)):
            pd.DataFrame(values).to_excel(book, sheet_name=name, startrow=2, startcol=1)
    for path in tmp_path.iterdir():
        with pytest.raises(InputError, match=r"holds 2 \w+: one, two; choose"):
            read(path)
        with pytest.raises(InputError, match="no 'three'"):
            read(path, "three")
        assert_array_equal(read(path, "two").values, FULL)


def test_the_time_axis_of_an_array(tmp_path):
    smooth = (
        np.random.default_rng(0).normal(size=(200, 400)).cumsum(axis=0) + np.arange(400) % 7 * 9
    )
    path = tmp_path / "a.npy"
    for stored, options, expected in [
        (smooth, {}, smooth),  # more features than frames
        (smooth[:, :30].T, {}, smooth[:, :30]),
        (smooth, {"time_axis": 1}, smooth.T),
        (GAPPY.reshape(12, 3, 3), {}, GAPPY),
        (GAPPY[:, 0], {}, GAPPY[:, :1]),
    ]:
        np.save(path, stored)
        assert_array_equal(read(path, **options).values, expected)


def test_an_arrays_clock_and_labels_are_not_features(tmp_path):
    values = np.random.default_rng(0).normal(size=(100, 4))
    np.save(path := tmp_path / "a.npy", np.c_[np.arange(100) / 30, values, np.arange(100) // 40])
    assert_array_equal(read(path).values, values)
    assert read(path, time_axis=0).values.shape == (100, 6)


def test_joint_positions(tmp_path):
    (tmp_path / "a.bvh").write_text(samples.bvh(np.array([[1, 2, 3, 90, 0, 0, 0, 90, 0]])))
    recording = read(tmp_path / "a.bvh")
    expected = [[[1, 2, 3], [3, 2, 3], [3, 2, 0]]]
    assert_allclose(recording.skeleton.positions(recording.values), expected, atol=1e-12)

    (tmp_path / "7.asf").write_text(samples.ASF)
    (tmp_path / "7_01.amc").write_text(samples.amc(np.array([[1, 2, 3, 0, 0, 0, 90, 0, 0]])))
    recording = read(tmp_path / "7_01.amc")  # the arm's own x axis is the world's y
    expected = [[[1, 2, 3], [1, 2, 1], [1, 2, 0]]]
    assert_allclose(recording.skeleton.positions(recording.values), expected, atol=1e-12)
