"""Text as people save it gives the clean file's values, or a message."""

import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from etcic.errors import InputError
from tests.io import samples
from tests.io.samples import FULL, GAPPY, SAMPLES, write_sample


def insert(line):
    return lambda text: "\n".join([*text.split("\n")[:-4], line, *text.split("\n")[-4:]])


ANY_TEXT = {
    "byte-order mark": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "no last line end": str.rstrip,
    "blank lines": lambda text: "\n" + insert("")(text) + "\n\n",
    "line of spaces": insert("  "),
    "trailing spaces": lambda text: text.replace("\n", " \n"),
}
ANY_CSV = {
    "semicolons": lambda text: text.replace(",", ";"),
    "tabs": lambda text: text.replace(",", "\t"),
    "decimal comma": lambda text: text.replace(",", ";").replace(".", ","),
    "quoted decimal comma": lambda text: re.sub(r"(-?\d+)\.(\d+)", r'"\1,\2"', text),
    "quotes": lambda text: re.sub(r"[^,\n]+", r'"\g<0>"', text),
    "spaces": lambda text: text.replace(",", ", "),
    "trailing separator": lambda text: text.replace("\n", ",\n"),
    "title": lambda text: "Trial 3, left leg\n\n" + text,
    "details": lambda text: "# exported 2024-01-11\nRate,50\n" + text,
    "empty row": insert(",,,,,,,,,"),
    "empty rows below": lambda text: text + ",,,,,,,,,\n" * 2,
    "typographic minus": lambda text: text.replace("-", "\u2212"),
}


@pytest.mark.parametrize(
    ("name", "change"),
    [(n, c) for n in ("plain.csv", "dlc.csv", "vicon.csv") for c in ANY_TEXT | ANY_CSV]
    + [(n, c) for n in ("walk.trc", "walk.bvh", "walk.amc") for c in ANY_TEXT],
)
def test_same_as_the_clean_file(tmp_path, parse, name, change):
    text = write_sample(tmp_path, name).read_text()
    recording = parse((ANY_TEXT | ANY_CSV)[change](text), name)
    assert_array_equal(recording.values, SAMPLES[name][1])
    assert recording.fps == SAMPLES[name][2]


@pytest.mark.parametrize("name", ["walk.bvh", "walk.amc"])
def test_any_white_space(tmp_path, parse, name):
    text = (
        write_sample(tmp_path, name).read_text().replace(" ", " \t ").replace("\n", "\t\n \n\n  ")
    )
    assert_array_equal(parse(text, name).values, FULL)


@pytest.mark.parametrize(
    "last",
    [
        "a 1 2",
        "a 1\nb 2 3",
        "a 1 2 3\nb",
        "b 1 2\na 3",
        "ab 1 2\nb 3",
        "a 1 x\nb 3",
        "a 1 2\nb 3 4",
    ],
)
def test_amc_frames_must_match_the_first(parse, last):
    start = "1\na 1 2 # left\nb 3\n2\n"
    assert parse(start + "a 4 5\nb 6", "a.amc").values.tolist() == [[1, 2, 3], [4, 5, 6]]
    with pytest.raises(InputError, match="cut short"):
        parse(start + last, "a.amc")


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("1.5,2\n3,4\n", ["column_1", "column_2"]),
        ("My title,\n,\n1.5,2\n3,4\n", ["column_1", "column_2"]),
        ("# a b\n1.5  2\n 3 4\n", ["a", "b"]),
        ("0,1\n1.5,2\n3,4\n", ["0", "1"]),
        (",a,b\n0,1.5,2\n1,3,4\n", ["a", "b"]),
        ('"a","b"\n"1",1.5,2\n"2",3,4\n', ["a", "b"]),
        ("a,b\nmm,m/s\n1.5,2\n3,4\n", ["a", "b"]),
        ("a,b\n-,-\n1.5,2\n3,4\n", ["a", "b"]),
        ("a,a\n1.5,2\n3,4\n", ["a", "a#2"]),
        ("knee,hip\nx,x\n1.5,2\n3,4\n", ["knee_x", "hip_x"]),
        ("Frame,a,who,b,label,ok\n1,1.5,Ann,2,7,TRUE\n2,3,Ann,4,8,FALSE\n", ["a", "b"]),
    ],
)
def test_headers(parse, text, columns):
    recording = parse(text)
    assert recording.columns == columns
    assert recording.values.tolist() == [[1.5, 2], [3, 4]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b\n1,2\n3,oops\n5,6\n7,8\n", "line 3, column 2: 'oops'"),
        ("#DIV/0!,2.5,1\n3,4,1\n5,6,1\n", "line 1, column 1"),
        ("a,b,c\n1,2 mm,1\n3,4 mm,1\n", "line 2, column 2: '2 mm'"),
        ('a,b,c\n1.5,"1,234.5",1\n2.5,"2,234.5",1\n', "not a plain number"),
        ("a;b;c\n1,5;1.234,5;1\n2,5;2.234,5;1\n", "not a plain number"),
        ("a;b\n1,234;2\n5,678;3\n", "`decimal=,`"),
        ("a\n1,5\n2,5\n3,5\n", "1 column names above rows of 2"),
        ("a,b\n1,5,2,5\n3,5,4,5\n", "2 column names above rows of 4"),
        ("a,b,c\n1,2,3\n4,5,6\n7,8,9\n1,2", "line 5 has 2 cells"),
        ("a,b\n1,2\n3,4,5\n6,7\n8,9\n", "line 3 has 3 cells"),
        ("a,b\n1,2\n3,4\na,b\n5,6\n7,8\n9,0\n", "line 4"),
        ("note,a,b\nx,1,2\ny,3,4\nTotal,4,6\n", "'total' row"),
        ("a,b\n", "no rows"),
        ("time,label\n0,walk\n1,run\n", "no measurements"),
    ],
)
def test_doubtful_text_is_refused(parse, text, message):
    with pytest.raises(InputError, match=message):
        parse(text)


def test_options_settle_doubts(parse):
    assert parse("a;b\n1,234;2\n5,678;3\n", decimal=",").values[:, 0].tolist() == [1.234, 5.678]
    assert parse("a\n1,5\n2,5\n", decimal=",").values.tolist() == [[1.5], [2.5]]
    assert parse("a,b,c\n1,2 mm,1\n3,4 mm,1\n", ignore=["b"]).columns == ["a", "c"]
    assert np.isnan(parse("a,b\n1,-999\n3,4\n", missing=-999).values).sum() == 1
    assert "`missing=-999`" in parse("a,b\n1,-999\n3,4\n").notes[0]
    with pytest.raises(InputError, match="`encoding="):
        parse("é,b\n1,2\n", saved_as="cp1252")
    assert parse("é,b\n1,2\n", saved_as="utf-16").columns == ["é", "b"]
    for encoding in ("cp1252", "utf-16"):
        assert parse("é,b\n1,2\n", saved_as=encoding, encoding=encoding).columns == ["é", "b"]


@pytest.mark.parametrize("mark", ["", "NaN", "nan", "NA", "N/A", "#N/A", "null", "None", "-", "?"])
def test_gap_marks_and_zero(parse, mark):
    assert_array_equal(parse(f"a,b\n0,{mark}\n3,4\n5,6\n").values, [[0, np.nan], [3, 4], [5, 6]])


@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize("width", [1, 9])
def test_empty_frames_keep_their_place(parse, header, width):
    values = FULL[:, :width].copy()
    values[[0, 5, 6, 11]] = np.nan
    text = pd.DataFrame(values).add_prefix("f").to_csv(index=False, header=header)
    assert_array_equal(parse(text).values, values)


def test_a_column_first_seen_late(parse):
    values = np.tile(FULL, (30, 1))
    values[:300, 4:] = np.nan
    for header in (True, False):
        text = pd.DataFrame(values).add_prefix("f").to_csv(index=False, header=header)
        assert_array_equal(parse(text).values, values)


@pytest.mark.parametrize(
    ("name", "times", "fps"),
    [
        ("Time (s)", np.arange(12) * 2, 0.5),
        ("time_ms", np.arange(12) * 20, 50),
        ("t", np.arange(12) / 8, 8),
        ("timestamp", np.arange(12) * 31, None),
        ("date", 45000 + np.arange(12) / 86400, 1),
        ("date", pd.date_range("2024-01-31", periods=12, freq="100ms"), 10),
        ("Laufende Nummer", np.arange(12), None),
    ],
)
def test_clocks(parse, name, times, fps):
    table = pd.DataFrame(GAPPY).add_prefix("f")
    table.insert(0, name, times)
    recording = parse(table.to_csv(index=False))
    assert_array_equal(recording.values, GAPPY)
    assert recording.fps == fps


def test_a_jump_in_the_clock_is_kept(parse):
    recording = parse("time,a\n5.0,1\n5.1,2\n5.2,1\n90.0,2\n90.1,1\n")
    assert recording.fps == 10
    assert_allclose(recording.times, [0, 0.1, 0.2, 85, 85.1])


def test_measurements_named_like_a_clock_or_label_stay(parse):
    assert parse("T,phase\n" + samples.rows(FULL[:, :2])).columns == ["T", "phase"]


def test_rows_of_several_animals_need_a_choice(parse):
    text = "frame,track,nose.x,nose.y,nose.score\n" + "".join(
        f"{i},{who},{i + shift},1,0.1\n" for i in range(4) for who, shift in (("a", 0), ("b", 9))
    )
    with pytest.raises(InputError, match="2 values of track: a, b"):
        parse(text)
    assert parse(text, select="b").values.tolist() == [[9, 1], [10, 1], [11, 1], [12, 1]]


@pytest.mark.parametrize("fault", [",7", "x"])
@pytest.mark.parametrize("row", [1, 25, 400])
def test_a_bad_row_is_named_wherever_it_is(parse, fault, row):
    lines = ["a,b,c", *samples.rows(np.tile(FULL[:, :3], (34, 1))).splitlines()]
    lines[row] += fault
    with pytest.raises(InputError, match=f"line {row + 1}\\b"):
        parse("\n".join(lines))
