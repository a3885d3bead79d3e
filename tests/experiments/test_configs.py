import json

import pytest

from experiments import fingerprints
from experiments.catalogue import options, read_config
from experiments.grid import every_method
from experiments.settings import Choice, Condition, Method, build
from tests.experiments.commands import ROOT

REFRESH = "run python experiments/fingerprints.py"


@pytest.mark.parametrize("group", ["dataset", "missing", "method"])
def test_configs_are_named_after_their_files(group):
    assert [read_config(group, name)["name"] for name in options(group)] == options(group)


@pytest.mark.parametrize("name", sorted(set(options("dataset")) - {"folder"}))
def test_every_data_set_lists_its_sequences_without_the_data(name, no_data):
    names = Condition.resolve(
        read_config("dataset", name), read_config("missing", "none")
    ).sequences
    assert len(set(names)) == len(names) > 0


@pytest.mark.parametrize("name", options("missing"))
def test_every_corruption_instantiates(name):
    config = read_config("missing", name)
    assert callable(build(Choice.resolve(config, "corruption", rate=0.1, joints=1)))


def test_all_includes_every_experiment():
    assert sorted([*read_config("experiment", "all")["defaults"], "all"]) == options("experiment")


@pytest.mark.parametrize("name", every_method())
def test_labels_change_only_with_the_version(name):
    new = fingerprints.fingerprint(Method.named(name).estimator)
    old = json.loads(fingerprints.RECORD.read_text()).get(name)
    if old is None and not (ROOT / f"results/runs/{name}.csv").exists():
        pytest.skip(f"{name} is new: {REFRESH}")
    assert old and old["settings"] == new["settings"], REFRESH
    assert not fingerprints.changed_silently(old, new), (
        f"raise the version of {name}, and {REFRESH}"
    )


def test_a_silent_change_is_noticed_and_cannot_be_recorded(tmp_path):
    config = read_config("method", "etcic")
    altered = Method.resolve(config | {"estimator": config["estimator"] | {"subspace_dim": 4}})
    record = fingerprints.fingerprint(altered.estimator)
    record["settings"] = fingerprints.fingerprint(Method.named("etcic").estimator)["settings"]
    (tmp_path / "record.json").write_text(json.dumps({"etcic": record}))
    with pytest.raises(SystemExit, match="etcic gives other labels"):
        fingerprints.refresh(["etcic"], tmp_path / "record.json")


ABLATED = [
    entry
    for name in ("plus_ablation", "plus_choice")
    for entry in read_config("experiment", name)[name]["methods"]
]
SWITCHED_OFF = {
    entry["label"]: (entry["method"], entry["estimator"])
    for entry in ABLATED
    if isinstance(entry, dict) and set(entry.get("estimator", {})) - {"n_clusters"}
} | {
    "ETC-IC without its temporal term": ("etcic", {"temporal": False}),
    "ETC-IC without its start": ("etcic", {"init": "random"}),
}


@pytest.mark.parametrize("part", SWITCHED_OFF)
def test_fingerprints_notice_each_part_that_is_switched_off(part):
    name, changes = SWITCHED_OFF[part]
    config = read_config("method", name)
    altered = Method.resolve(config | {"estimator": config["estimator"] | changes})
    record = json.loads(fingerprints.RECORD.read_text())[name]
    noticed = fingerprints.differs(record, fingerprints.outcomes(altered.estimator))
    assert noticed, "add a recording that needs this part to experiments/probes.py"
