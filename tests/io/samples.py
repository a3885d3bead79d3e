"""A small file of our own in each format, and the values that it holds."""

import json
import pickle
import struct

import h5py
import numpy as np
import pandas as pd
from scipy.io import savemat

FRAMES = 12
MARKERS = ["head", "left hand", "foot"]
FULL = np.random.default_rng(0).integers(-900, 900, (FRAMES, 9)) / 4
GAPPY = FULL.copy()
GAPPY[2:4, 3:6] = GAPPY[7, 6:] = np.nan

ASF = """:units
  angle deg
:root
  order TX TY TZ RX RY RZ
:bonedata
  begin
    name arm
    direction 1 0 0
    length 2
    axis 0 0 90 XYZ
    dof rx rz
  end
  begin
    name hand
    direction 1 0 0
    length 1
    axis 0 0 0 XYZ
    dof ry
  end
:hierarchy
  begin
    root arm
    arm hand
  end
"""


def rows(values, separator=",", before=lambda i: []):
    cells = [[*before(i), *("" if x != x else x for x in row)] for i, row in enumerate(values)]
    return "".join(separator.join(map(str, row)) + "\n" for row in cells)


def plain_csv(values=GAPPY):
    header = "time," + ",".join(f"f{i}" for i in range(values.shape[1])) + "\n"
    return header + rows(values, before=lambda i: [i / 50])


def trc(values=GAPPY):
    header = (
        "PathFileType\t4\t(X/Y/Z)\tsample.trc\nDataRate\tCameraRate\tNumFrames\tNumMarkers\tUnits\n"
        f"50.0\t50.0\t   {len(values)}\t3\tmm\nFrame#\tTime\t" + "\t\t\t".join(MARKERS) + "\n"
        "\t\tX1\tY1\tZ1\tX2\tY2\tZ2\tX3\tY3\tZ3\n\n"
    )
    body = rows(values, "\t", lambda i: [i + 1, i / 50])
    return header + "".join(line.rstrip("\t") + "\n" for line in body.splitlines())


def vicon(values=GAPPY, markers=tuple(f"Ann:{name}" for name in MARKERS)):
    return (
        "Devices\n1000\n,,Plate,\nFrame,Sub Frame,Fx,Fy\n,,N,N\n1,0,5,6\n1,1,7,8\n\n"
        "Trajectories\n50\n,," + ",,,".join(markers) + ",,\n"
        f"Frame,Sub Frame{',X,Y,Z' * len(markers)}\n,{',mm' * 3 * len(markers)}\n"
    ) + rows(values, before=lambda i: [i + 1, 0])


def bvh(values=FULL):
    return (
        "HIERARCHY\nROOT Hips\n{\n OFFSET 0 0 0\n"
        " CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation\n"
        " JOINT Leg\n {\n  OFFSET 0 -2 0\n  CHANNELS 3 Zrotation Xrotation Yrotation\n"
        "  End Site\n  {\n   OFFSET 0 -3 0\n  }\n }\n}\n"
        f"MOTION\nFrames: {len(values)}\nFrame Time: 0.02\n"
    ) + rows(values, " ")


def amc(values=FULL):
    frame = "{}\nroot {} {} {} {} {} {}\narm {} {}\nhand {}\n"
    return "# sample\n:DEGREES\n" + "".join(frame.format(i + 1, *x) for i, x in enumerate(values))


def deeplabcut_table(individuals=(None,), coords=("x", "y", "likelihood")):
    """Labels and values. The likelihood is low where GAPPY has a gap."""
    values = FULL.copy()
    if "likelihood" in coords:
        values[:, 2::3] = np.where(np.isnan(GAPPY[:, 2::3]), 0.3, 0.95)
    labels = [
        ("net", *filter(None, [who]), part, axis)
        for who in individuals
        for part in MARKERS
        for axis in coords
    ]
    shift = np.tile([axis != "likelihood" for axis in coords], 3)
    return labels, np.hstack([values + 1000 * i * shift for i in range(len(individuals))])


def deeplabcut_csv(*layout):
    labels, values = deeplabcut_table(*layout)
    levels = ["scorer", *["individuals"] * (len(labels[0]) - 3), "bodyparts", "coords"]
    return pd.DataFrame(values, columns=pd.MultiIndex.from_tuples(labels, names=levels)).to_csv()


def write_pandas_table(path, labels, values):
    """The layout of `DataFrame.to_hdf(format="table")`."""
    table = np.zeros(len(values), [("index", "i8"), ("values_block_0", "f8", values.shape[1:])])
    table["values_block_0"] = values
    with h5py.File(path, "w") as file:
        file["df_with_missing/table"] = table
        file["df_with_missing"].attrs["pandas_type"] = "frame_table"
        file["df_with_missing/table"].attrs["values_block_0_kind"] = np.bytes_(
            pickle.dumps(labels, 0)
        )


def write_sleap(path, tracks=(), dims=None):
    points = GAPPY.reshape(FRAMES, 3, 3)[..., :2]
    stack = np.stack([points.T + 1000 * i for i in range(len(tracks) or 1)])
    with h5py.File(path, "w") as file:
        file["tracks"] = stack.transpose(3, 0, 2, 1) if dims else stack
        if dims:
            file["tracks"].attrs["dims"] = '["frame", "track", "node", "xy"]'
        file["point_scores"] = np.full((len(stack), 3, FRAMES), [[0.2], [0.9], [1.4]])
        file["node_names"] = [f"{name} ".encode() for name in MARKERS]
        file["track_names"] = [name.encode() for name in tracks]


def write_mat73(path, array):
    """MATLAB stores its axes reversed, behind a 512-byte header."""
    with h5py.File(path, "w", userblock_size=512) as file:
        file["trial/pose"] = array.T
        file["trial"].attrs["MATLAB_class"] = np.bytes_("struct")
        file["trial/pose"].attrs["MATLAB_class"] = np.bytes_("double")
        file["title"] = np.array([[ord(c)] for c in "some long title"], np.uint16)
        file["title"].attrs["MATLAB_class"] = np.bytes_("char")
    with path.open("r+b") as stream:
        stream.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\x00\x02IM")


def c3d(values=GAPPY, processor=84, scale=-1.0):
    """With two analog samples after each frame's points."""
    order = ">" if processor == 86 else "<"

    def floats(numbers):
        if processor != 85:
            return np.asarray(numbers, order + "f4").tobytes()
        return (np.ravel(numbers) * 4).astype("<f4").view("<u2").reshape(-1, 2)[:, ::-1].tobytes()

    points = values.reshape(len(values), 3, 3)
    residual = np.where(np.isnan(points[..., :1]), -1, 0)
    words = np.concatenate([np.nan_to_num(points, nan=7) / abs(scale), residual], axis=2)
    words = np.column_stack([words.reshape(len(values), -1), np.ones((len(values), 2))])
    header = b"\x02\x50" + struct.pack(order + "5H", 3, 2, 1, min(len(values), 65535), 0)
    header += floats([scale]) + struct.pack(order + "2H", 3, 2) + floats([50])
    labels = b"\xff\x02\x0a\x03" + "".join(name.ljust(10) for name in MARKERS).encode() + b"\0"
    parameters = bytes([1, 0x50, 1, processor]) + b"\x05\xffPOINT" + struct.pack(order + "HB", 3, 0)
    parameters += b"\x06\x01LABELS" + struct.pack(order + "H", len(labels) + 2) + labels
    body = floats(words) if scale < 0 else words.astype(order + "i2").tobytes()
    return header.ljust(512, b"\0") + parameters.ljust(512, b"\0") + body


def write_hdf5(path):
    with h5py.File(path, "w") as file:
        file["session/pose"] = GAPPY
        file.attrs["fps"] = 50


def write_openpose(folder, frames):
    """`frames` holds, for each frame, a list of people's (points, 3)."""
    folder.mkdir()
    for i, people in enumerate(frames):
        content = {"people": [{"pose_keypoints_2d": np.ravel(each).tolist()} for each in people]}
        (folder / f"a_{i:012}_keypoints.json").write_text(json.dumps(content))
    return folder


def coco():
    return json.dumps(
        [{"image_id": f"{i}.jpg", "keypoints": p.ravel().tolist()} for i, p in enumerate(PERSON)]
    )


def qualisys(has_names=False):
    header = "NO_OF_FRAMES\t12\nFREQUENCY\t50\nANALOG_FREQUENCY\t1000\nDATA_INCLUDED\t3D\n"
    header += "\t".join(["MARKER_NAMES", *MARKERS]) + "\nTRAJECTORY_TYPES" + "\tMeasured" * 3 + "\n"
    if not has_names:
        return header + rows(np.nan_to_num(GAPPY), "\t")
    header += "\t".join(["Frame", "Time", *(f"{m} {axis}" for m in MARKERS for axis in "XYZ")])
    return header + "\n" + rows(np.nan_to_num(GAPPY), "\t", lambda i: [i + 1, i / 50])


def motive():
    return (
        "Format Version,1.23,Capture Frame Rate,100,Export Frame Rate,50,Length Units,Meters\n\n"
        f",Type{',Marker' * 9}\n,Name{''.join(f',{name}' * 3 for name in MARKERS)}\n"
        f",ID{',1:A' * 3}{',1:B' * 3}{',1:C' * 3}\n,{',Position' * 9}\n"
        f"Frame,Time (Seconds){',X,Y,Z' * 3}\n"
    ) + rows(GAPPY, before=lambda i: [i, i / 50])


def dated_csv():
    header = "Start Time 23:59:59\nSample Rate: 50 Hz\nwhen," + ",".join("abcdefghi") + "\n"
    stamps = pd.date_range("2024-03-05 23:59:59.9", periods=FRAMES, freq="20ms")
    return header + rows(GAPPY, before=lambda i: [f"{stamps[i]:%d/%m/%Y %H:%M:%S.%f}"])


def long_csv():
    body = rows(GAPPY.reshape(-1, 3), before=lambda i: [i // 3, i // 3 / 50, MARKERS[i % 3]])
    return "frame,time,keypoint,x,y,z\n" + body


def opensim():
    return "Coordinates\nnRows=12\ninDegrees=yes\nendheader\n" + plain_csv(FULL).replace(",", "\t")


FLAT = GAPPY[:, [0, 1, 3, 4, 6, 7]]
PERSON = np.nan_to_num(np.dstack([FLAT.reshape(-1, 3, 2), 0.9 + 0 * FLAT[:, ::2]]))
# File name -> how to write it, its values and its frame rate.
SAMPLES = {
    "plain.csv": (lambda path: path.write_text(plain_csv()), GAPPY, 50),
    "plain.tsv": (lambda path: path.write_text(plain_csv().replace(",", "\t")), GAPPY, 50),
    "book.xlsx": (lambda path: pd.DataFrame(GAPPY).to_excel(path), GAPPY, None),
    "array.npy": (lambda path: np.save(path, GAPPY), GAPPY, None),
    "array.npz": (lambda path: np.savez(path, pose=GAPPY, fps=50, labels=[1] * 12), GAPPY, 50),
    "v5.mat": (lambda path: savemat(path, {"trial": {"pose": GAPPY, "who": "Ann"}}), GAPPY, None),
    "v73.mat": (lambda path: write_mat73(path, GAPPY), GAPPY, None),
    "array.h5": (write_hdf5, GAPPY, 50),
    "walk.c3d": (lambda path: path.write_bytes(c3d()), GAPPY, 50),
    "walk.trc": (lambda path: path.write_text(trc()), GAPPY, 50),
    "vicon.csv": (lambda path: path.write_text(vicon()), GAPPY, 50),
    "walk.bvh": (lambda path: path.write_text(bvh()), FULL, 50),
    "walk.amc": (lambda path: path.write_text(amc()), FULL, None),
    "dlc.csv": (lambda path: path.write_text(deeplabcut_csv()), FLAT, None),
    "dlc.h5": (lambda path: write_pandas_table(path, *deeplabcut_table()), FLAT, None),
    "sleap.h5": (write_sleap, FLAT, None),
    "coco.json": (lambda path: path.write_text(coco()), FLAT, None),
    "ik.mot": (lambda path: path.write_text(opensim()), FULL, 50),
    "qualisys.tsv": (lambda path: path.write_text(qualisys()), GAPPY, 50),
    "named.tsv": (lambda path: path.write_text(qualisys(has_names=True)), GAPPY, 50),
    "motive.csv": (lambda path: path.write_text(motive()), GAPPY, 50),
    "dated.csv": (lambda path: path.write_text(dated_csv()), GAPPY, 50),
    "long.csv": (lambda path: path.write_text(long_csv()), GAPPY, 50),
}


def waves(n=200, columns=("a", "b", "c")):
    """Smooth signals, as a table with nothing but features."""
    phases = np.arange(n)[:, None] / 7 + np.arange(len(columns))
    noise = np.random.default_rng(0).normal(0, 0.02, phases.shape)
    return pd.DataFrame((np.sin(phases) + noise).round(4), columns=list(columns))


def write_sample(folder, name):
    SAMPLES[name][0](folder / name)
    return folder / name
