import pickle
from base64 import b64decode
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from etcic.features import Normaliser
from etcic.recording import Recording
from etcic.report.page import glimpse, write_page
from etcic.report.page.packing import quantise, restore
from etcic.report.tables import state_table, transition_table
from etcic.report.typical import typical_moments
from tests.report.results import data_of, page_of, result_of, sensors, walkers


def unpack(packed):
    return np.frombuffer(b64decode(packed["bytes"]), packed["kind"])


def test_examples_lie_in_their_state_and_come_from_every_recording(tmp_path):
    results, normaliser = walkers(3)
    data = data_of(page_of(tmp_path / "a.html", results, normaliser))
    assert len(data["figures"]) == 1
    for state, shown in enumerate(data["states"]):
        assert {each["recording"] for each in shown["examples"][:3]} == {0, 1, 2}
        for each in shown["examples"]:
            ((start, end),) = each["reel"]["spans"]
            assert set(results[each["recording"]].labels[start:end]) == {state}


def test_a_typical_moment_is_neither_odd_nor_full_of_gaps_nor_across_a_pause():
    result = sensors(1200)
    result.features[:100] += 3
    result.recording.values[300:400, :5] = np.nan
    result.recording.breaks = np.array([650])
    moments = typical_moments(result, 100, 5)[0]
    assert moments[0].start == 900
    assert not any(each.start < 650 < each.end for each in moments)


def test_the_plots_hold_the_numbers_of_the_tables(tmp_path):
    results = [sensors(), sensors(150, 75, seed=1)]
    results[0].recording.values[:40] = np.nan
    results[0].recording.breaks = np.array([200])
    counts = data_of(page_of(tmp_path / "a.html", results))["counts"]
    tables = list(map(state_table, results))
    for key, column in (("shares", "share"), ("medians", "median_duration")):
        assert_allclose(unpack(counts[key]).reshape(3, 2).T, [t[column] for t in tables], 1e-6)
    assert_array_equal(np.sum(counts["bouts"], axis=1), sum(t["segments"] for t in tables))
    assert counts["edges"][0] <= 1.5 < 2 < counts["edges"][-1]
    switches = np.zeros((3, 3))
    for row in (row for result in results for row in transition_table(result).itertuples()):
        switches[row.from_state, row.to_state] += row.count
    assert_array_equal(counts["switches"], switches)
    assert switches.sum() == 8


def test_the_traces_and_words_are_those_that_tell_states_apart(tmp_path):
    result = sensors(n_columns=30)
    result.recording.units = {"sensor29": "mV"}
    data = data_of(page_of(tmp_path / "a.html", [result]))
    assert "sensor29 (mV)" in [trace["name"] for trace in data["traces"] if trace["isShown"]]
    traits = [[(name, shift > 0) for name, shift in each["traits"]] for each in data["states"]]
    assert traits == [[("sensor29", False)], [], [("sensor29", True)]]


@pytest.mark.parametrize("n_columns", [1, 64])
def test_200_long_recordings_with_many_bouts_stay_under_20_mb(tmp_path, n_columns):
    result = sensors(40_000, 7, n_columns)
    result.truth = result.known = (np.arange(40_000) // 5 % 4).astype(str)
    result.recording.times = np.cumsum(np.random.default_rng(0).uniform(0.019, 0.021, 40_000))
    one = glimpse(result, Normaliser(result.feature_names), 200)
    assert len(pickle.dumps(one)) < 100_000
    assert not one.lanes["states"]["isExact"]
    spans = np.array(one.sample["spans"])
    assert spans[0, 0] < 10_000 and spans[-1, 1] > 30_000
    many = [replace(one, name=f"animal {i}") for i in range(200)]
    write_page(path := tmp_path / "a.html", many, notes=[], model_path=None)
    assert path.stat().st_size < 20e6


@pytest.mark.parametrize(
    "values",
    [[[1.0]], [[1.0, np.nan]] * 5, [[np.nan]] * 40 + [[2.0]], [[1e300], [-1e300], [1e-300]] * 9],
)
@pytest.mark.filterwarnings("error")
def test_recordings_with_next_to_nothing_make_a_page(tmp_path, values):
    recording = Recording(np.array(values), list("ab"[: len(values[0])]))
    result = result_of(recording, np.ones(len(values), int), n_states=3)
    data = data_of(page_of(tmp_path / "a.html", [result]))
    assert [bool(state["examples"]) for state in data["states"]] == [False, True, False]


@pytest.mark.parametrize("kind", ["u1", "u2"])
def test_values_come_back_within_half_a_step_and_gaps_stay_gaps(kind):
    values = np.random.default_rng(0).uniform(size=(50, 4)) * [1, 1e6, 0, np.nan] + 3
    values[7, 0] = np.nan
    error = (restore(quantise(values, kind)) - values) / [1, 1e6, 1, 1]
    assert_array_equal(np.isnan(restore(quantise(values, kind))), np.isnan(values))
    assert np.nanmax(abs(error)) <= 0.5 / (np.iinfo(kind).max - 1)
