import json
from pathlib import Path

import pytest

from conftest import SCENARIO, long_running

ONLY = "[hardware.range]\n" + "".join(
    f'{name} = ["{value}", "{value}"]\n'
    for name, value in [("flush_rate", "100MB/s"), ("disk_rate", "400MB/s")]
)


def sweep(splitsim, scenario, *words):
    Path("s.toml").write_text(scenario)
    return json.loads(splitsim("compare", "s.toml", "--sensitivity", "--json", *words).stdout)


def test_a_planted_sensitivity_is_found(splitsim):
    """Writes are delayed while a parent is offline, so their number follows that time."""
    ranges = ONLY + 'split_time = ["2s", "20s"]\n[analysis]\nvolume_range = [1, 1]\n'
    result = sweep(splitsim, SCENARIO + ranges, "--policies", "constant", "--runs", 1)
    assert [guess["name"] for guess in result["guesses"]] == ["compaction_rate", "split_time"]
    found = result["variants"][0]["costs"]["delayed_writes"]["sensitivity"]
    assert found["factors"] == {"split_time": pytest.approx(10, rel=0.15)}
    assert found["fit"] > 0.95


def test_the_points_cover_each_range_evenly(splitsim):
    result = sweep(splitsim, SCENARIO.replace("10min", "1s"), "--policies", "constant", "--runs", 1)
    assert result["guesses"][0] == {"name": "flush_rate", "low": "50 MB/s", "high": "200 MB/s"}
    for values in zip(*result["points"], strict=True):
        assert sorted(values) == pytest.approx([i / 14.5 - 1 for i in range(30)])


def test_no_guess_is_named_for_what_only_chance_moves(splitsim):
    ranges = "[analysis]\nvolume_range = [1, 1]\n"
    result = sweep(splitsim, SCENARIO + ranges, "--policies", "constant", "--runs", 1)
    found = result["variants"][0]["costs"]["largest_region_bytes"]["sensitivity"]
    assert found["fit"] < 0.6
    assert found["factors"] == {}


@long_running
def test_a_verdict_that_turns_on_a_guess_is_named(splitsim):
    """Under 64 MB, 586 MB make 16 regions: fewer than a pre-split of 24, but not at more volume."""
    Path("cut.toml").write_text(
        SCENARIO.replace(
            "policy = ", 'presplit = { algorithm = "hex", regions = 24 }\npolicy = '
        ).replace("67108864", "6710886400")
    )
    result = sweep(
        splitsim, SCENARIO + "[analysis]\nvolume_range = [0.25, 4]\n", "cut.toml", "--runs", 5
    )
    costs = result["variants"][1]["costs"]
    regions, splits = costs["regions"]["sensitivity"], costs["splits"]["sensitivity"]
    assert costs["regions"]["change"] == "worse"
    assert regions["holds_at"] > 5 < regions["reverses_at"]
    assert regions["turns_on"] == "volume"
    assert (splits["holds_at"], splits["reverses_at"]) == (30, 0)


@pytest.mark.parametrize(
    ("line", "message"),
    [('flush_rate = ["2MB/s", "1MB/s"]', "expected [low, high]"), ("flush_rat = 1", "flush_rate")],
)
def test_a_bad_range_is_refused(splitsim, line, message):
    Path("s.toml").write_text(f"{SCENARIO}[hardware.range]\n{line}\n")
    assert message in splitsim.refusal()


def test_variants_keep_their_difference_in_hardware(splitsim):
    result = sweep(splitsim, SCENARIO, "--vary", "hardware.split_time=2s,8s", "--runs", 5)
    found = result["variants"][1]["costs"]["delayed_writes"]["sensitivity"]
    assert (found["holds_at"], found["reverses_at"]) == (30, 0)
