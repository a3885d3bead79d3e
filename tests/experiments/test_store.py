import numpy as np
import pytest

from etcic.errors import InputError
from experiments.settings import Key
from experiments.store import COLUMNS, NEW_IN_FORMAT_2, Store, Trace
from tests.experiments.commands import read_csv

# As the first release wrote them. Every later one must read these.
FORMAT_1 = (
    "format,setting,dataset,sequence,number,method,version,variant,temporal,missing,rate,joints,"
    "seed,trial,status,accuracy,nmi,ari,boundary_f1,seconds,equal_blocks,error\n"
    "1,aaa,toy,short,1,etcic,1,,True,mar,0.3,0,0,0,ok,88.76,84.95,78.21,37.84,0.1662,92.21,\n"
)
TRACE_1 = '{"format":"1","segments":[[[0,1,0],[1,3,1]],[[0,3,4]]],"objective":[]}'
KEY = Key("aaa", "short", 0, 0)


@pytest.fixture
def store(tmp_path):
    (tmp_path / "runs.csv").write_text(FORMAT_1)
    (tmp_path / "traces").mkdir()
    (tmp_path / "traces/aaa-short-0-0.json").write_text(TRACE_1)
    return Store(tmp_path)


def test_format_1_opens(store):
    assert store.read()[KEY]["accuracy"] == "88.76"
    trace = store.read_trace(KEY)
    assert (trace.truth.tolist(), trace.found.tolist()) == ([0, 1, 1], [4, 4, 4])


def test_format_1_opens_whole_and_is_rewritten_only_when_a_row_is_added(store, tmp_path):
    (old,) = read_csv(tmp_path / "runs.csv")
    migrated = old | dict.fromkeys(NEW_IN_FORMAT_2, "") | {"format": "2"}
    assert store.read() == {KEY: migrated}
    assert (tmp_path / "runs.csv").read_text() == FORMAT_1
    new = migrated | {"trial": "1", "ami": "80.00"}
    store.append(new)
    assert read_csv(tmp_path / "runs.csv") == [migrated, new]


@pytest.mark.parametrize("name", ["=1+1", "'=1+1", "'", "-a"])
def test_names_stay_text_in_a_spreadsheet_and_come_back(name, store, tmp_path):
    store.append(store.read()[KEY] | {"sequence": name})
    assert read_csv(tmp_path / "runs.csv")[-1]["sequence"] == f"'{name}"
    assert KEY._replace(sequence=name) in store.read()


@pytest.mark.parametrize("header", [FORMAT_1.partition("\n")[0], ",".join(COLUMNS)])
def test_a_later_format_is_refused(header, store, tmp_path):
    (tmp_path / "runs.csv").write_text(f"{header}\n3{',0' * header.count(',')}\n")
    with pytest.raises(InputError, match="upgrade"):
        store.read()


@pytest.mark.parametrize("migrated", [False, True])
def test_a_write_cut_at_any_byte_costs_only_its_own_row(migrated, store, tmp_path):
    if migrated:
        store.tidy()
    whole = (tmp_path / "runs.csv").read_text()
    row = store.read()[KEY] | {"trial": "1", "error": 'a "b", ü'}
    for length in range(len(whole) + 1):
        (tmp_path / "runs.csv").write_text(whole[:length])
        before = store.read()
        assert len(before) == (length == len(whole))
        store.append(row)
        assert store.read() == before | {KEY._replace(trial=1): row}


def test_tidy_keeps_the_last_row_of_a_key_and_prunes_only_on_request(store, tmp_path):
    row = store.read()[KEY]
    store.append(row | {"accuracy": "1"})
    store.append(row | {"setting": "bbb"})
    assert store.tidy() == 0
    assert len((tmp_path / "runs.csv").read_text().splitlines()) == 3
    assert store.read()[KEY]["accuracy"] == "1"
    assert store.read_trace(KEY)
    assert store.tidy(keep={"bbb"}) == 1
    assert [key.setting for key in store.read()] == ["bbb"]
    assert store.read_trace(KEY) is None


def test_a_trace_comes_back_as_written(store):
    truth, found, *iterations = np.random.default_rng(0).integers(3, size=(4, 50))
    trace = Trace(truth, found, iterations, [2.5, 1 / 3])
    store.write_trace(KEY, trace)
    np.testing.assert_equal(store.read_trace(KEY), trace)
