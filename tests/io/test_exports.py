"""Other programs' files, with the liberties that they take."""

import json
import pickle
import re
import struct

import h5py
import numpy as np
import pytest
from numpy.testing import assert_array_equal

from etcic import read
from etcic.errors import InputError
from tests.io import samples
from tests.io.samples import FLAT, FULL, GAPPY, PERSON, write_sample


def in_body(change):
    return lambda text: text[: text.index("\n\n")] + change(text[text.index("\n\n") :])


TRC_LIBERTIES = {
    "doubled tabs in the header": lambda text: text.replace("50.0\t", "50.0\t\t", 2),
    "spaces in the header": lambda text: text.replace("\t3\tmm", "  3   mm").replace(
        "Rate\t", "Rate "
    ),
    "axes not indented": lambda text: text.replace("\t\tX1", "X1"),
    "no axes": lambda text: re.sub(r"\t\tX1.*", "", text),
    "a last line of tabs": lambda text: text + "\t\t\t",
    "stale count": lambda text: text.replace("   12", "11"),
    "doubled tabs in the rows": in_body(lambda text: text.replace("\t", "\t\t")),
    "spaces in the rows": in_body(lambda text: text.replace("\t", "  ")),
    "spaces and tabs": in_body(lambda text: re.sub(r"(?m)^(\d+)\t", r"\1 ", text)),
    "spaces throughout": lambda text: text.replace("left hand", "hand").replace("\t", " "),
}


@pytest.mark.parametrize("liberty", TRC_LIBERTIES)
def test_trc(parse, liberty):
    recording = parse(TRC_LIBERTIES[liberty](samples.trc(FULL)), "a.trc")
    assert_array_equal(recording.values, FULL)
    assert (recording.fps, recording.units["foot_z"]) == (50, "mm")
    assert any("NumFrames" in note for note in recording.notes) == (liberty == "stale count")


def test_trc_with_spaces_cannot_show_which_cell_is_empty(parse):
    with pytest.raises(InputError, match="line 9 has 8 cells"):
        parse(TRC_LIBERTIES["spaces in the rows"](samples.trc()), "a.trc")


def test_c3d_with_a_stray_last_link_and_padding(tmp_path):
    data = samples.c3d(np.tile(GAPPY, (5501, 1)))
    link = data.index(b"LABELS") + 6
    data = data[:link] + struct.pack("<H", 5000) + data[link + 2 :]
    assert -len(data) % 512 > 56  # room for a frame of zeros
    (tmp_path / "a.c3d").write_bytes(data + bytes(-len(data) % 512))
    assert_array_equal(read(tmp_path / "a.c3d").values, np.tile(GAPPY, (5501, 1)))


def test_names_and_units_in_header_lines(tmp_path, parse):
    for name, unit in (("motive.csv", "m"), ("qualisys.tsv", "mm"), ("vicon.csv", "mm")):
        recording = read(write_sample(tmp_path, name))
        assert recording.columns[3].lower() == "left hand_x"
        assert set(recording.units.values()) == {unit}
    assert parse("t,a,b\nms,g,deg/s\n0,1,2\n20,3,1\n").units == {"a": "g", "b": "deg/s"}


def test_empatica(parse):
    recording = parse("1709632800.0, 1709632800.0\n32.0, 32.0\n" + samples.rows(FULL[:, :2]))
    assert_array_equal(recording.values, FULL[:, :2])
    assert (recording.fps, recording.start.hour) == (32, 10)


ACCELERATIONS, CONDUCTANCES = "-12,3,61\n-11,5,60\n" * 9, "0.104000\n0.113100\n" * 9


@pytest.mark.parametrize(
    "text",
    [
        "1709632800.0, 1709632800.0, 17096\n32.0, 32.0, 32.0\n" + ACCELERATIONS,
        "x709632800, 1709632800, 1709632800\n32,32,32\n" + ACCELERATIONS,
        "#####,#####,#####\n32.000000, 32.000000, 32.000000\n" + ACCELERATIONS,
        "32.000000, 32.000000, 32.000000\n" + ACCELERATIONS,
        "1709632800, 1709632800, 1709632800\n32,3,32\n" + ACCELERATIONS,
        "17096x2800.000000\n4.000000\n" + CONDUCTANCES,
        "170963.000000\n4.000000\n" + CONDUCTANCES,
        "1709632800.000000\n" + CONDUCTANCES,
    ],
    ids=lambda text: text[:12],
)
def test_empatica_with_a_damaged_start_or_rate_is_refused(parse, text):
    with pytest.raises(InputError, match="Empatica"):
        parse(text)


@pytest.mark.parametrize("top", ["sensor12345678\n4.000000\n", "1.000000\n", "4\n32\n"])
def test_a_table_may_open_with_one_of_empaticas_rates(parse, top):
    assert parse(top + CONDUCTANCES).values[-1, 0] == 0.1131


def test_openpose_keeps_empty_frames_and_passes_over_a_passer_by(tmp_path):
    frames = [[person] for person in PERSON]
    frames[0], frames[5] = [], [PERSON[5] + [9000, 0, 0], PERSON[5]]
    folder = samples.write_openpose(tmp_path / "clip", frames)
    (folder / "a_000000000009_keypoints.json").unlink()
    expected = FLAT.copy()
    expected[[0, 9]] = np.nan
    assert_array_equal(read(folder).values, expected)
    with pytest.raises(InputError, match="name its folder"):
        read(next(folder.iterdir()))


def test_two_people_in_any_order_are_told_apart(tmp_path):
    frames = [[p, p + np.array([9000, 0, 0])][:: (-1) ** i] for i, p in enumerate(PERSON)]
    detections = [
        {"image_id": i, "keypoints": p.tolist()} for i, both in enumerate(frames) for p in both
    ]
    (tmp_path / "a.json").write_text(json.dumps(detections))
    for path in (samples.write_openpose(tmp_path / "clip", frames), tmp_path / "a.json"):
        with pytest.raises(InputError, match="2 people: person1, person2"):
            read(path)
        assert_array_equal(read(path, "person1").values, FLAT)
        assert read(path, social=True).columns[::6] == ["person1:point0_x", "person2:point0_x"]


@pytest.mark.parametrize("layout", ["fixed", "records", "beside"])
def test_hdf5_does_not_merge_subjects(tmp_path, layout):
    who, values = np.repeat(["ann", "bo"], 12), np.vstack([GAPPY, FULL])[:, :2]
    with h5py.File(path := tmp_path / "a.h5", "w") as file:
        if layout == "fixed":  # as `DataFrame.to_hdf` writes it
            file["df/block0_items"], file["df/block0_values"] = [b"a", b"b"], values
            file["df/block1_items"] = [b"subject"]
            cells = file.create_dataset("df/block1_values", (1,), h5py.vlen_dtype(np.uint8))
            cells[0] = np.frombuffer(pickle.dumps(who.astype(object)[:, None]), np.uint8)
            file["df"].attrs.update(pandas_type="frame", nblocks=2)
        elif layout == "records":
            file["table"] = np.rec.fromarrays([who.astype("S"), *values.T], names="subject,a,b")
        else:
            file["pose"], file["subject"] = values, who.astype("S")
    with pytest.raises(InputError, match="2 values of subject: ann, bo"):
        read(path)
    assert_array_equal(read(path, "bo").values, FULL[:, :2])


def test_hdf5_with_a_filter_that_is_not_built_in(tmp_path):
    with h5py.File(path := tmp_path / "a.h5", "w") as file:
        pose = file.create_dataset(
            "pose", (12, 9), "f8", chunks=(12, 9), compression=32001, allow_unknown_filter=True
        )
        pose.id.write_direct_chunk((0, 0), b"packed")
    with pytest.raises(InputError, match=r"compressed with 32001.*save it with gzip"):
        read(path)
