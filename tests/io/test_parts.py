"""A long text is parsed in parts, which must change nothing."""

import numpy as np
import pytest

from etcic import read
from etcic.errors import InputError
from etcic.io.text import Sheet

VALUES = np.random.default_rng(0).normal(size=(30, 3)).round(3)


@pytest.fixture(autouse=True)
def short_parts(monkeypatch):
    monkeypatch.setattr("etcic.io.blocks._LEAST_PART", 20)
    monkeypatch.setattr("os.cpu_count", lambda: 4)


def table(separator):
    return [separator.join("abc"), *(separator.join(map(str, row)) for row in VALUES)]


@pytest.mark.parametrize("separator", [",", "\t", " "])
@pytest.mark.parametrize("line_end", ["\n", "\n\n"])
def test_a_table_in_parts_has_each_row_once(tmp_path, separator, line_end):
    path = tmp_path / "a.csv"
    path.write_text(line_end.join(table(separator)) + 200 * "\n")
    assert (read(path).values == VALUES).all()


@pytest.mark.parametrize("fault", [",7", "x"])
def test_a_bad_row_is_named_wherever_the_parts_meet(tmp_path, fault):
    for row in range(21, 31):
        lines = table(",")
        lines[row] += fault
        (tmp_path / "a.csv").write_text("\n".join(lines))
        with pytest.raises(InputError, match=f"line {row + 1}\\b"):
            read(tmp_path / "a.csv")


def test_the_size_limit_holds_for_all_parts_together(monkeypatch):
    monkeypatch.setattr("etcic.io.guards.MAX_VALUES", VALUES.size // 2)
    with pytest.raises(InputError, match="over the limit"):
        Sheet("\n".join(table(",")[1:]), ",").body(0, 3)


def test_amc_in_parts_has_each_frame_once(tmp_path):
    frames = (f"{i}\nhead {a} {b}\nhand {c}\n" for i, (a, b, c) in enumerate(VALUES, 1))
    (tmp_path / "a.amc").write_text(":DEGREES\n" + "".join(frames))
    assert (read(tmp_path / "a.amc").values == VALUES).all()
