"""Several recordings, new recordings, filling, saving and bad input."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.utils.estimator_checks import parametrize_with_checks

from etcic import ETCICPlus
from etcic.errors import InputError
from etcic.gaps import interpolate
from tests.plus.recordings import cycles, pattern, with_gaps

TRUTH = pattern("ABCABCBAC")
VALUES = with_gaps(cycles(TRUTH))
TABLE = pd.DataFrame(VALUES, columns=list("abcdefghijkl"))
IN_TIME_ORDER = "frames are a sequence, and the check shuffles them"


@pytest.fixture(scope="module")
def model():
    return ETCICPlus().fit(TABLE[:500])


@parametrize_with_checks(
    [ETCICPlus(2)],
    expected_failed_checks=lambda _: {
        "check_clustering": IN_TIME_ORDER,
        "check_methods_sample_order_invariance": IN_TIME_ORDER,
        "check_dtype_object": "bad values raise InputError, not TypeError",
    },
)
def test_scikit_learn_contract(estimator, check):
    check(estimator)


@pytest.mark.parametrize("n_clusters", [None, 3])
def test_recordings_share_state_numbers_and_nothing_crosses_a_join(n_clusters):
    joins = [150, 650, 651]
    recordings = np.split(VALUES, joins)
    with pytest.warns(UserWarning, match="recording 3"):
        recordings[2] = np.where(np.arange(12) == 0, np.nan, recordings[2])
        model = ETCICPlus(n_clusters).fit(recordings)
    assert [*map(len, model.labels_)] == [150, 500, 1, 249]
    assert np.mean(np.concatenate(model.labels_) == TRUTH) > 0.98
    assert [segments[-1, 1] for segments in model.segments_] == [150, 500, 1, 249]
    for recording, labels in zip(recordings, model.labels_, strict=True):
        assert (model.predict(recording) == labels).all()


def test_many_short_recordings_of_one_state_each():
    truth = np.repeat(np.random.default_rng(0).integers(3, size=100), 50)
    labels = ETCICPlus().fit_predict(np.split(cycles(truth), 100))
    assert len({*zip(truth, np.concatenate(labels), strict=True)}) == 3


def test_a_recording_for_each_action():
    labels = ETCICPlus().fit_predict(np.split(cycles(pattern("ABC", 600)), 3))
    assert [set(each) for each in labels] == [{0}, {1}, {2}]


def test_recordings_at_different_scales():
    recordings = [VALUES[:600], 40 * VALUES[600:] + 7]
    model = ETCICPlus(3, scaling="per_recording").fit(recordings)
    assert np.mean(np.concatenate(model.labels_) == TRUTH) > 0.98
    assert np.median(model.impute(recordings)[1]) == pytest.approx(np.nanmedian(recordings[1]), 0.1)


def test_a_column_never_observed_is_named_and_the_fit_goes_on():
    with pytest.warns(UserWarning, match="never observed: c$"):
        model = ETCICPlus().fit(TABLE.assign(c=np.nan))
    assert np.mean(model.labels_ == TRUTH) > 0.98
    with pytest.warns(UserWarning, match="in recording 2: a, b, c$"):
        model.fit([TABLE[:500], TABLE[500:].assign(a=np.nan, b=np.nan, c=np.nan)])
    assert np.mean(np.concatenate(model.labels_) == TRUTH) > 0.98


def test_predicts_a_new_recording_by_column_name(model):
    new = TABLE[500:][TABLE.columns[::-1]]
    assert np.mean(model.predict(new) == TRUTH[500:]) > 0.98
    assert (model.predict_proba(new).argmax(axis=1) == model.predict(new)).all()


def test_confidence_falls_towards_a_boundary(model):
    confidence = model.predict_proba(TABLE).max(axis=1)
    assert confidence[700] < confidence[705] < confidence[750]


def test_impute_keeps_observed_values_and_beats_interpolation():
    complete = np.c_[cycles(TRUTH, noise=0.05), np.full(900, 2.0)]
    values = complete.copy()
    values[120:190, :4] = values[400:520, 5:9] = values[:30, 10:] = np.nan
    values[50, 0] = 1e6
    filled = ETCICPlus().fit(values).impute(values)
    hidden = np.isnan(values)
    assert (filled[~hidden] == values[~hidden]).all()
    errors = [np.square(guess - complete)[hidden].mean() for guess in (filled, interpolate(values))]
    assert errors[0] < 0.1 * errors[1]


def test_impute_does_not_spread_a_spike_into_a_gap():
    values = cycles(TRUTH)
    values[50, 0], values[51:53, 0] = 1e6, np.nan
    assert np.abs(ETCICPlus().fit(values).impute(values)[51:53, 0]).max() < 10


def test_impute_takes_a_column_that_a_recording_lacks_from_the_model(model):
    errors = model.impute(TABLE.assign(c=np.nan)).c - TABLE.c
    assert np.square(errors).mean() < 0.5 * TABLE.c.var()


def test_impute_keeps_the_callers_column_order(model):
    backwards = TABLE[TABLE.columns[::-1]]
    assert model.impute(backwards).equals(model.impute(TABLE)[backwards.columns])


def test_impute_uses_the_subspace_where_frames_are_independent():
    rng = np.random.default_rng(0)
    complete = np.concatenate([rng.normal(size=(200, 3)) @ rng.normal(size=(3, 20)) for _ in "AB"])
    values = with_gaps(complete)
    errors = (ETCICPlus(2).fit(values).impute(values) - complete)[np.isnan(values)]
    assert np.square(errors).mean() < 0.05 * complete.var()


@pytest.mark.parametrize("columns", [range(12), pd.MultiIndex.from_product([[*"abcd"], [*"xyz"]])])
def test_columns_are_matched_by_any_kind_of_name(columns):
    table = pd.DataFrame(VALUES, columns=columns)
    model = ETCICPlus().fit(table)
    assert (model.predict(table[table.columns[::-1]]) == model.labels_).all()


def test_pandas_missing_values_are_gaps(model):
    assert (model.predict(TABLE.convert_dtypes()) == model.predict(TABLE)).all()


def test_a_saved_model_answers_as_before(model, tmp_path):
    model.save(tmp_path / "m.etcic", metadata={"who": "me"})
    loaded = ETCICPlus.load(tmp_path / "m.etcic")
    assert [path.name for path in tmp_path.iterdir()] == ["m.etcic"]
    assert (loaded.n_clusters_, loaded.metadata_) == (3, {"who": "me"})
    assert (loaded.predict_proba(TABLE) == model.predict_proba(TABLE)).all()
    assert loaded.impute(TABLE).equals(model.impute(TABLE))


def test_a_model_of_format_1_still_opens():
    """The file is `ETCICPlus().fit(TABLE[:300])`, as saved by the first release."""
    loaded = ETCICPlus.load(Path(__file__).with_name("format_1.etcic"))
    assert np.mean(loaded.predict(TABLE) == TRUTH) > 0.98


@pytest.mark.parametrize(
    "stem",
    sorted(Path(__file__).parent.glob("format_*/*.npz")),
    ids=lambda p: f"{p.parent.name}-{p.stem}",
)
def test_a_model_of_a_later_format_labels_as_it_did(stem):
    loaded = ETCICPlus.load(stem.with_suffix(".etcic"))
    view = {"taught": "rhythm"}.get(stem.stem, stem.stem)
    assert type(loaded.model_.view).__name__.lower() == view
    assert loaded.metadata_ == {"by": stem.stem}
    with np.load(stem.with_suffix(".npz")) as then:
        assert np.mean(loaded.predict(then["values"]) == then["labels"]) > 0.99


def test_a_saved_model_holds_no_frame(tmp_path):
    values = cycles(TRUTH)
    ETCICPlus().fit(values).save(tmp_path / "m.etcic")
    ETCICPlus.load(Path(__file__).with_name("format_1.etcic")).save(tmp_path / "old.etcic")
    for name, frames in (("m.etcic", values), ("old.etcic", interpolate(VALUES[:300]))):
        rows = ETCICPlus.load(tmp_path / name).model_.footing.columns.standardise(frames)
        with np.load(tmp_path / name) as archive:
            tables = [each for each in archive.values() if each.shape[1:] == rows.shape[1:]]
        # The noise of one frame has a length of about 0.5 in these units.
        assert tables and cdist(np.vstack(tables), rows).min() > 0.15


def test_an_action_never_seen_has_a_low_confidence():
    values = cycles(truth := pattern("ABABCAB"))
    model = ETCICPlus().fit(values[:400])
    found = model.assess(values)
    assert found.confidence[415:485].max() < 0.5 < np.median(found.confidence[truth < 2])
    assert found.is_novel[415:485].all() and not found.is_novel[:380].any()
    assert model.assess(5 * values).confidence.max() < 0.5
    assert ETCICPlus(1).fit(values[:100]).assess(values[400:500]).confidence.max() < 0.5


def change(parts, name, how):
    parts[name] = how(parts[name])


class Trap:
    def __reduce__(self):
        return pytest.fail, ("a model file ran code",)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda parts: parts.update(span=np.array(Trap())), "not an etcic model"),
        (lambda parts: parts.pop("states.moments"), "not an etcic model"),
        (lambda parts: change(parts, "states.moments", lambda x: x[:, 1:]), "not an etcic model"),
        (
            lambda parts: change(parts, "footing.columns.kept", np.exp),
            "not an etcic model",
        ),
        (lambda parts: change(parts, "view.centre", lambda x: x[1:]), "not an etcic model"),
        (
            lambda parts: parts.update(header=json.dumps({"format": "etcic model", "version": 9})),
            "version 9.*upgrade",
        ),
    ],
)
def test_a_damaged_model_is_refused(model, tmp_path, damage, message):
    model.save(tmp_path / "m.npz")
    with np.load(tmp_path / "m.npz") as archive:
        parts = dict(archive)
    damage(parts)
    np.savez(tmp_path / "m.npz", **parts)
    with pytest.raises(InputError, match=message):
        ETCICPlus.load(tmp_path / "m.npz")


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda m: m.predict(TABLE.rename(columns={"a": "z"})), "lacks a and has unknown z"),
        (lambda m: m.predict(VALUES[:, 1:]), "11 features.*expecting 12"),
        (lambda m: m.save("no/such/folder/m"), "cannot write"),
        (lambda m: m.save("."), "is a folder"),
        (lambda m: m.save("m", {"fps": np.float32(3)}), "metadata"),
        (lambda m: m.predict(TABLE.assign(a="text")), "column 'a'"),
        (lambda m: m.predict([[[1, 2], [3]]]), "not a table of numbers"),
        (lambda m: ETCICPlus.load("no/such/model"), "cannot read"),
        (lambda m: ETCICPlus.load(__file__), "not an etcic model"),
        (lambda m: ETCICPlus().fit(VALUES * np.nan), "every value is missing"),
        (lambda m: ETCICPlus().fit([VALUES, VALUES * np.inf]), "recording 2: .*infinities"),
        (lambda m: ETCICPlus().fit([VALUES, VALUES[:, 1:]]), "recording 2: .*11 features"),
        (lambda m: ETCICPlus(9).fit(VALUES[:8]), "9 states.*8 frames"),
        (lambda m: ETCICPlus(201).fit(VALUES), "limit of 200"),
        (lambda m: ETCICPlus(bout=2).fit(VALUES), "give fps"),
        (lambda m: ETCICPlus(fps=0).fit(VALUES), "fps must be a number above 0"),
        (lambda m: ETCICPlus(kinds=["pose"]).fit(VALUES), "each of the 12 columns"),
        (lambda m: ETCICPlus(0).fit(VALUES), "positive integer"),
        (lambda m: ETCICPlus(scaling="each").fit(VALUES), "per_recording"),
    ],
)
def test_bad_input_names_its_cause(model, act, message):
    with pytest.raises(InputError, match=message):
        act(model)


def test_another_process_with_more_threads_finds_the_same_labels(tmp_path):
    values = with_gaps(cycles(TRUTH, 200, pose=0.05, noise=3))
    np.save(tmp_path / "x.npy", values)
    code = "import numpy, etcic; print(*etcic.ETCICPlus(4).fit_predict(numpy.load('x.npy')))"
    threads = {**os.environ, "OMP_NUM_THREADS": "3", "OPENBLAS_NUM_THREADS": "3"}
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=threads)
    assert [*map(int, printed.split())] == ETCICPlus(4).fit_predict(values).tolist()
