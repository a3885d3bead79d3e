import random
import re
import warnings

import h5py
import numpy as np
import pytest

from etcic import read
from etcic.errors import InputError
from etcic.io import files
from tests.io import samples
from tests.io.samples import FULL, SAMPLES, write_sample

OUR_PARSERS = ["plain.csv", "dlc.csv", "vicon.csv", "walk.trc", "walk.bvh", "walk.amc", "walk.c3d"]
OUR_PARSERS += ["coco.json", "ik.mot", "qualisys.tsv", "motive.csv", "dated.csv", "long.csv"]


def refusal(path, **options):
    with pytest.raises(InputError) as caught:
        read(path, **options)
    message = str(caught.value)
    assert path.name in message and "\n" not in message
    return message


@pytest.mark.parametrize("name", SAMPLES)
def test_empty_cut_short_or_another_format(tmp_path, name):
    path = write_sample(tmp_path, name)
    whole = path.read_bytes()
    for content in (b"", whole[:-25], random.Random(0).randbytes(2000), b"Dear reader,\nhello\n"):
        path.write_bytes(content)
        refusal(path)


def test_no_usable_values(tmp_path):
    path = tmp_path / "a.npy"
    for array, cause in [
        (np.full((5, 2), np.nan), "every value missing"),
        (np.array([[1, 2], [3, -np.inf]]), "infinite value in frame 1, column column_2"),
        (np.zeros((0, 3)), "shape"),
        (np.array(["a"]), "<U1"),
        (FULL + 1j, "complex"),
    ]:
        np.save(path, array)
        assert cause in refusal(path)
    assert "No such file" in refusal(tmp_path / "absent.csv")
    assert "not a file" in refusal(tmp_path)
    assert "unknown suffix" in refusal(path.rename(tmp_path / "a.doc"))
    assert "only one recording" in refusal(write_sample(tmp_path, "plain.csv"), select="x")


def test_headers_that_claim_too_much(tmp_path):
    (tmp_path / "a.bvh").write_text(samples.bvh().replace("Frames: 12", f"Frames: {10**12}"))
    (tmp_path / "b.trc").write_text(samples.trc().replace("\t3\tmm", f"\t{10**12}\tmm"))
    (tmp_path / "a.c3d").write_bytes(
        samples.c3d().replace(b"\x01\x00\x0c\x00", b"\x01\x00\xf0\xff")
    )
    with (tmp_path / "a.npy").open("wb") as stream:
        header = {"descr": "<f8", "fortran_order": False, "shape": (10**12, 9)}
        np.lib.format.write_array_header_1_0(stream, header)
    with h5py.File(tmp_path / "a.h5", "w") as file:
        file.create_dataset("pose", (10**12, 9), "f8", chunks=(10, 9))
    for path in tmp_path.iterdir():
        assert "claims" in refusal(path)


def test_the_size_limit(tmp_path, monkeypatch):
    monkeypatch.setattr("etcic.io.guards.MAX_VALUES", 50)
    for name in ("plain.csv", "walk.amc", "coco.json"):
        assert "over the limit" in refusal(write_sample(tmp_path, name))
    monkeypatch.setattr(files, "MAX_BYTES", 100)
    assert "over the limit" in refusal(write_sample(tmp_path, "plain.csv"))


def test_a_file_never_runs_code_or_reads_another(tmp_path):
    class Trap:
        def __reduce__(self):
            return (tmp_path / "ran").touch, ()

    np.save(tmp_path / "a.npy", np.array([Trap()]), allow_pickle=True)
    assert "pickled" in refusal(tmp_path / "a.npy")
    samples.write_pandas_table(tmp_path / "a.h5", [Trap()], FULL)
    assert "would run" in refusal(tmp_path / "a.h5")
    assert not (tmp_path / "ran").exists()
    with h5py.File(tmp_path / "b.h5", "w") as file:
        file.create_dataset("pose", (20, 2), "u1", external=[(tmp_path / "a.npy", 0, 40)])
    assert "other files" in refusal(tmp_path / "b.h5")


def mutate(data, rng):
    tokens = [b"", b"\n", b",", b'"', b"\t", b" ", b"-1", b"0", b"1e999", b"nan", b"}", b"9" * 30]
    for _ in range(rng.randint(1, 3)):
        if rng.random() < 0.5:
            place = rng.randrange(min(len(data), rng.choice([30, 600, 10**6])) + 1)
            data = data[:place] + bytes([rng.randrange(256)]) + data[place + 1 :]
        else:
            parts = rng.choice([re.findall(rb"\w+|\W", data), data.splitlines(True)]) or [b""]
            parts[rng.randrange(len(parts))] = rng.choice([rng.choice(tokens), rng.choice(parts)])
            data = b"".join(parts)
    return data if rng.random() < 0.85 else data[: rng.randrange(len(data) + 1)]


@pytest.mark.parametrize("name", [*OUR_PARSERS, "walk.asf", "clip/a_000000000003_keypoints.json"])
def test_fuzzed_files_are_read_or_refused(tmp_path, name, rounds=150):
    if name.endswith("_keypoints.json"):
        path = samples.write_openpose(tmp_path / "clip", [[person] for person in samples.PERSON])
    else:
        path = write_sample(tmp_path, name.replace("asf", "amc"))
    whole = samples.ASF.encode() if name.endswith("asf") else (tmp_path / name).read_bytes()
    rng = random.Random(name)
    for _ in range(rounds):
        (tmp_path / name).write_bytes(mutate(whole, rng))
        try:
            with warnings.catch_warnings(action="error"):
                recording = read(path)
        except InputError as error:
            assert path.name in str(error) and "\n" not in str(error)
        else:
            assert recording.values.shape[1] == len(set(recording.columns))
            assert not np.isinf(recording.values).any()
            assert recording.edges is None or (np.diff(recording.edges) >= 0).all()
