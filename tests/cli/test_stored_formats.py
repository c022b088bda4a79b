"""What users stored with an earlier release still opens, whole. The files of tests/stored never
change."""

import json
from pathlib import Path

import h5py

from conftest import PROJECT

STORED = PROJECT / "tests/stored/version-1"


def names_in(value, path=""):
    if isinstance(value, dict):
        return {path}.union(*(names_in(item, f"{path}/{name}") for name, item in value.items()))
    if isinstance(value, list):
        return {path}.union(*(names_in(item, path) for item in value))
    return {path}


def layout_of(path):
    with h5py.File(path) as file:
        found = {("/", name) for name in file.attrs}
        file.visititems(
            lambda name, item: found.update(
                {(name, str(getattr(item, "dtype", "")), getattr(item, "ndim", 0))},
                {(name, attribute) for attribute in item.attrs},
            )
        )
        return found


def test_a_stored_scenario_gives_results_with_all_that_they_had(splitsim):
    assert splitsim("run", STORED / "scenario.toml", "--out", "out").stderr == ""
    before, now = (
        json.loads(Path(folder, "summary.json").read_text()) for folder in (STORED, "out")
    )
    assert names_in(before) - names_in(now) == set()
    assert now["summary"]["writes"] == before["summary"]["writes"]
    assert layout_of(STORED / "run.h5") - layout_of("out/run.h5") == set()
    headers = {Path(folder, "events.csv").read_text().split("\n")[0] for folder in (STORED, "out")}
    assert len(headers) == 1


def test_a_stored_baseline_is_read(splitsim):
    words = ["check", STORED / "scenario.toml", "--baseline", STORED / "baseline.toml", "--runs", 2]
    text = splitsim(*words, "--set", "workload.rate=50", status=1).stdout
    assert "FAIL  writes was 30,000, is 15,000" in text
