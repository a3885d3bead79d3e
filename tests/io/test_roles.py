"""Which columns are features, and which values are gaps."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from etcic import read
from etcic.errors import InputError
from etcic.io.memory import as_recording
from etcic.io.options import ReadOptions
from etcic.points import find_points, sensor_kind
from etcic.recording import point_columns
from tests.io.samples import waves

N = 200
ROWS = np.arange(N)
JITTER = np.random.default_rng(0).uniform(0.4, 1.6, N)


@pytest.fixture(params=["file", "frame"])
def load(request, parse):
    """Reads a table as a CSV file, or as it is: the rules are the same."""
    if request.param == "file":
        return parse
    return lambda table, **options: as_recording(table, ReadOptions(**options))


def body(axes="xyz"):
    table = waves(N, point_columns(["head", "hand", "foot"], axes))
    return (30 * table + 100 * (1 + np.arange(table.shape[1]))).round(2)


@pytest.mark.parametrize("place", [0, 2, 4])
@pytest.mark.parametrize(
    "stamps",
    [ROWS + 7, ROWS % 64, ROWS % 5, ROWS * 16667 + 2e9, JITTER.cumsum() * 20, ROWS // 5 * 100],
    ids=["counter", "wrapping", "cycle", "ticks", "jitter", "packets"],
)
def test_a_second_clock_under_any_name(load, place, stamps):
    table = waves().assign(time=ROWS / 50)
    table.insert(place, "Kz7", stamps)
    recording = load(table)
    assert (recording.columns, recording.fps, len(recording.values)) == (["a", "b", "c"], 50, N)
    assert "Kz7" in load(table, keep=["Kz7"]).columns


@pytest.mark.parametrize("scale", [None, 300])
def test_a_name_alone_drops_nothing(load, scale):
    names = ["index", "step", "tempo", "time", "sensor", "phase", "activity", "track", "T"]
    table = waves(N, names) if scale is None else (waves(N, names) * scale).round()
    assert load(table).columns == names


def test_what_rises_or_turns_but_is_measured_stays(load):
    table = waves().assign(yaw=(ROWS * 7.3 + JITTER) % 360, hip_x=ROWS * 0.01, hip_y=JITTER)
    assert load(table).columns == list(table)
    assert load(pd.DataFrame({"signal": ROWS / 3})).columns == ["signal"]


def test_the_users_word_comes_before_any_guess(load):
    table = body("xy").assign(subject=ROWS % 2, head_likelihood=0.1, label=ROWS // 50)
    recording = load(table, ignore=["subject", "*likelihood"], keep=["label"])
    assert recording.values.shape == (N, 7) and np.isfinite(recording.values).all()
    with pytest.raises(InputError, match="no column 'tail' to keep"):
        load(waves(), keep=["tail"])
    with pytest.raises(InputError, match="no numbers in who"):
        load(waves().assign(who="Ann"), keep=["who"])


@pytest.mark.parametrize(
    "spelling",
    [
        "{}_p",
        "{} Visibility",
        "{}.conf",
        "{}_score",
        "{}.score",
        "prob_{}",
        "{}Confidence",
        "{}_sicherheit",
    ],
)
def test_a_confidence_masks_its_point(load, spelling):
    table = body("xy")
    for point in ("head", "hand", "foot"):
        table[spelling.format(point)] = np.where((ROWS < 20) & (point == "hand"), 0.1, 0.9)
    assert np.isnan(load(table).values).sum(axis=0).tolist() == [0, 0, 20, 20, 0, 0]
    assert np.isfinite(load(table, min_confidence=0.05).values).all()


def test_confidences_in_percent_or_never_filled_in(load):
    table = body("xy")
    assert np.isnan(load(table.assign(head_conf=np.where(ROWS < 5, 30, 95))).values).sum() == 10
    assert np.isfinite(load(table.assign(head_visibility=0)).values).all()


def test_other_numbers_between_0_and_1_are_features(load):
    share = 0.5 + waves().a / 2.5
    table = body().assign(head_speed=share, hand_speed=share, foot_speed=share)
    assert load(table).columns == list(table)
    turns = waves(N, ["q_x", "q_y", "q_z"]).assign(q_w=share)
    assert load(turns).columns == list(turns)


def test_the_last_number_of_an_arrays_points(tmp_path):
    def saved(array):
        np.save(tmp_path / "a.npy", array)
        return read(tmp_path / "a.npy").values

    points = np.tile(body().to_numpy().reshape(N, 3, 3), (1, 2, 1))
    points[..., 2] = 0.5 + waves(N, "abcdef").to_numpy() / 2.2
    assert_array_equal(saved(points), points.reshape(N, -1))
    scores = np.where(ROWS < 20, 0.1, 0.9)[:, None, None] * np.ones((N, 6, 1))
    for places in (points[..., :2], points):
        values = saved(np.dstack([places, scores]))
        assert np.isnan(values[:20]).all()
        assert_array_equal(values[20:], places[20:].reshape(N - 20, -1))


@pytest.mark.parametrize(
    ("columns", "offset", "is_gap"),
    [
        (["Accelerometer X", "Accelerometer Y", "Accelerometer Z"], 2, True),
        (["x", "y", "z"], 5, True),
        (["Maggie_x", "Maggie_y", "Maggie_z"], 5, True),
        (["x", "y", "z"], 0, False),
        (["gx", "gy", "gz"], 5, False),
        (["x-axis (deg/s)", "y-axis (deg/s)", "z-axis (deg/s)"], 5, False),
        (["counts_x", "counts_y", "counts_z"], 5, False),
        (["Axis1", "Axis2", "Axis3"], 5, False),
    ],
)
def test_zeros_on_every_axis(load, columns, offset, is_gap):
    table = waves(N, columns) + offset
    table.iloc[30:50] = 0
    assert np.isnan(load(table).values).sum() == 60 * is_gap
    assert np.isfinite(load(table, keep=["*"]).values).all()


def test_a_gyroscope_drops_out_with_its_accelerometer(load):
    table = waves(N, point_columns(["acc", "gyro"])) + 2
    table.iloc[30:50] = 0
    assert np.isnan(load(table).values).sum() == 120


def test_a_marker_at_zero_is_a_gap_and_the_origin_of_a_body_is_not(load):
    table = body()
    table.iloc[10:20, 3:6] = 0
    assert np.isnan(load(table).values).sum() == 30
    centred = body() - np.tile(body().to_numpy()[:, 3:6], 3)
    assert np.isfinite(load(centred).values).all()


def test_a_gap_code_matches_in_float32(tmp_path):
    np.save(tmp_path / "a.npy", np.array([[1, -999.9], [-999.8, 3]], np.float32))
    assert np.isnan(read(tmp_path / "a.npy", missing=-999.9).values).tolist() == [[0, 1], [0, 0]]


@pytest.mark.parametrize(
    "spelling",
    ["nose_{}", "nose{}", "{} nose", "{}3", "nose_{}_px", "{} (px)", "nose {} [mm]", "{}-axis (g)"],
)
def test_points_are_found_however_they_are_spelt(spelling):
    columns = ["flex", *(spelling.format(axis) for axis in "xyz")]
    assert list(find_points(columns).values()) == [[1, 2, 3]]


def test_sensors_are_known_by_whole_words():
    assert [sensor_kind(n) for n in ("Maggie_head_x", "ankle_x", "marker_a_x", "Accra:hip_x")] == [
        None
    ] * 4
    assert [sensor_kind(n) for n in ("magX", "ax", "gyr_x", "Quat_X")] == [
        "field",
        "field",
        "motion",
        "orientation",
    ]


def long_form(key, members):
    points = body().to_numpy().reshape(-1, 3)
    return pd.DataFrame(
        {"frame": ROWS.repeat(3), key: members * N, **dict(zip("xyz", points.T, strict=True))}
    )


@pytest.mark.parametrize("order", ["frame", "key"])
@pytest.mark.parametrize(
    ("key", "members"),
    [
        ("bodypart", ["a", "b", "c"]),
        ("Teil", ["a", "b", "c"]),
        ("landmark", [0, 1, 2]),
        ("lm", [0, 1, 2]),
    ],
)
def test_a_long_table_is_pivoted(load, key, members, order):
    table = long_form(key, members).assign(score=0.9, label="walk")
    table.loc[4, "score"] = 0.1
    table = table.drop(index=8).sort_values(key if order == "key" else "frame", kind="stable")
    expected = body().to_numpy(copy=True)
    expected[1, 3:6] = expected[2, 6:] = np.nan
    recording = load(table.reset_index(drop=True))
    assert_array_equal(recording.values, expected)
    assert (recording.set_aside["label"] == "walk").all()


@pytest.mark.parametrize("row", [1, 100])
@pytest.mark.parametrize("spelling", ["Left Hand", "left_hand", "LEFTHAND"])
def test_a_respelt_point_is_the_same_point(load, spelling, row):
    table = long_form("bodypart", ["nose", "left hand", "tail"])
    clean = load(table)
    table.loc[row, "bodypart"] = spelling
    recording = load(table)
    assert_array_equal(recording.values, clean.values)
    assert (recording.columns, recording.notes) == (clean.columns, clean.notes)


def test_a_misspelt_point_is_named_and_like_names_in_one_frame_stay_apart(load):
    table = long_form("bodypart", ["nose", "a", "A"])
    assert_array_equal(load(table).values, body())
    table.loc[99, "bodypart"] = "nsoe"
    assert "has hardly any rows for nsoe; if misspelt, correct that" in load(table).notes


def test_takes_and_packets_are_not_taken_for_points(load):
    sensor = waves(N, "xyz")
    takes = load(sensor.assign(frame=ROWS % 100, what=np.repeat(["one", "two"], 100)))
    assert (takes.values.shape, takes.breaks.tolist()) == ((N, 3), [100])
    packets = load(sensor.assign(time=ROWS // 5 / 10, sample=ROWS % 5))
    assert (packets.values.shape, packets.fps) == ((N, 3), 50)


def test_individuals_in_rows_are_chosen_or_taken_together(load):
    one = long_form("joint", ["a", "b", "c"])
    table = pd.concat(
        [one.assign(animal="tom"), one.assign(animal="jerry", x=one.x + 1)], ignore_index=True
    )
    with pytest.raises(InputError, match="2 values of animal: tom, jerry"):
        load(table)
    assert_array_equal(load(table, select="tom").values, body())
    pair = load(table, social=True)
    assert pair.columns[::9] == ["tom:a_x", "jerry:a_x"] and len(pair.values) == N
    with pytest.raises(InputError, match="several rows for one frame"):
        load(table.drop(columns="animal"))
