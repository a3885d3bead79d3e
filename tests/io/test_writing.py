import ezc3d
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from etcic import read
from etcic.gaps import interpolate
from etcic.io.writing import FILLED_SUFFIXES, filled_writers
from tests.io import samples
from tests.io.samples import FULL, GAPPY


def write(recording, filled, folder):
    writers = filled_writers(recording, filled)
    assert set(writers) <= set(FILLED_SUFFIXES)
    for suffix, writer in writers.items():
        writer(folder / "scratch")
        (folder / "scratch").rename(folder / f"out{suffix}")
    return set(writers)


@pytest.mark.parametrize("processor", [84, 85, 86])
@pytest.mark.parametrize("scale", [-1.0, 0.25])
def test_a_c3d_changes_only_in_its_gaps(tmp_path, processor, scale):
    (tmp_path / "a.C3D").write_bytes(samples.c3d(GAPPY, processor, scale))
    write(read(tmp_path / "a.C3D"), FULL, tmp_path)
    assert (tmp_path / "out.filled.c3d").read_bytes() == samples.c3d(FULL, processor, scale)


def test_ezc3d_finds_the_fill_and_all_else_as_it_was(tmp_path):
    file = ezc3d.c3d()
    file["parameters"]["POINT"]["RATE"]["value"] = [50]
    file["parameters"]["POINT"]["LABELS"]["value"] = ["Ann:a", "Ann:b", "Ann:c"]
    file["parameters"]["ANALOG"]["RATE"]["value"] = [100]
    file["parameters"]["ANALOG"]["LABELS"]["value"] = ["emg"]
    file["data"]["points"] = np.vstack([GAPPY.reshape(12, 3, 3).T, np.ones((1, 3, 12))])
    file["data"]["analogs"] = np.arange(1, 25.0).reshape(1, 1, 24)
    file.add_event([0, 0.1], "Left", "Foot Strike")
    file.write(str(tmp_path / "a.c3d"))
    write(read(tmp_path / "a.c3d", ignore=["a_*"]), FULL[:, 3:], tmp_path)
    found = ezc3d.c3d(str(tmp_path / "out.filled.c3d"))
    assert_array_equal(found["data"]["points"][:3].T.reshape(-1, 9)[:12], FULL)
    assert_array_equal(found["data"]["analogs"][0, 0, :24], np.arange(1, 25))
    assert found["parameters"]["EVENT"]["LABELS"]["value"] == ["Foot Strike"]
    assert (found["data"]["meta_points"]["residuals"][0, 1, 2:4] == 0).all()


WHOLE_ROWS = samples.trc(np.nan_to_num(GAPPY, nan=-1)).replace("\t-1.0", "\tNaN")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (samples.trc(), "utf-8"),
        (samples.trc().replace("\n", "\r\n"), "utf-8-sig"),
        (samples.trc().replace(".", ","), "utf-16"),
        (samples.trc().replace("foot", "Fuß"), "cp1252"),
        (samples.trc().replace("\t", ","), "utf-8"),
        (samples.trc().replace("\n5\t", "\n\t\t\n\n5\t"), "utf-8"),
        (WHOLE_ROWS.replace("left ", "left_").replace("\t", " "), "utf-8"),
        (WHOLE_ROWS.replace("\t", "\t\t"), "utf-8"),
    ],
    ids=range(8),
)
def test_a_trc_changes_only_in_its_gaps(parse, tmp_path, text, encoding):
    write(parse(text, "a.trc", encoding, encoding=encoding), FULL, tmp_path)
    assert_array_equal(read(tmp_path / "out.filled.trc", encoding=encoding).values, FULL)
    old, new = ((tmp_path / name).read_bytes().split(b"\n") for name in ("a.trc", "out.filled.trc"))
    assert sum(a != b for a, b in zip(old, new, strict=True)) == 3


@pytest.mark.parametrize("name", ["runway03.c3d", "test_file_03.trc"])
def test_real_files_come_back(real_data, tmp_path, name):
    recording = read(real_data / "formats" / name)
    filled, is_seen = interpolate(recording.values), np.isfinite(recording.values)
    write(recording, filled, tmp_path)
    found = read(tmp_path / f"out.filled{name[-4:]}")
    assert_array_equal(found.values[is_seen], recording.values[is_seen])
    assert_allclose(found.values, filled, atol=1e-3)


@pytest.mark.parametrize("name", ["plain.csv", "walk.trc", "walk.c3d", "vicon.csv", "motive.csv"])
def test_the_table_keeps_its_time_and_the_mask_marks_the_fill(tmp_path, name):
    write(read(samples.write_sample(tmp_path, name)), FULL, tmp_path)
    again = read(tmp_path / "out.filled.csv")
    assert again.fps == 50
    assert_array_equal(again.values, FULL)
    assert_array_equal(pd.read_csv(tmp_path / "out.filled_mask.csv").iloc[:, :9], np.isnan(GAPPY))


def test_a_recording_that_is_no_longer_its_file_gets_only_tables(tmp_path):
    recording = read(samples.write_sample(tmp_path, "walk.trc"))
    recording.values = recording.values / 1000
    assert write(recording, FULL / 1000, tmp_path) == {".filled.csv", ".filled_mask.csv"}
