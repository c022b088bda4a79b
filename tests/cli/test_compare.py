import json
from pathlib import Path

import pytest

from conftest import REPLAY, SCENARIO, trace_of

# Four idle regions of 8 GB: under the default maximum, and above the splitter's 6 GB.
RUNNING = """\
duration = "2d"
cluster = { servers = 2, balancer = false }
hbase = { "hbase.hregion.majorcompaction" = 0, "hbase.hregion.max.filesize.jitter" = 0 }
[[table]]
name = "a.b"
regions = [
  { start_key = "", bytes = "8GB", files = 1 }, { start_key = "4", bytes = "8GB", files = 1 },
  { start_key = "8", bytes = "8GB", files = 1 }, { start_key = "c", bytes = "8GB", files = 1 },
]
"""


def compare(splitsim, *words, **options):
    return json.loads(splitsim("compare", "s.toml", "--json", *words, **options).stdout)


def medians(variant):
    return {name: cost["median"] for name, cost in variant["costs"].items()}


def test_each_default_policy_gives_what_run_gives(splitsim):
    variants = compare(splitsim, "--runs", 3)["variants"]
    assert [each["name"] for each in variants] == ["constant", "increasing", "stepping", "managed"]
    for variant in variants:
        alone = splitsim.result("--runs", 3, "--set", f"table.events.policy={variant['name']}")
        assert variant["summary"] == alone["summary"]


def test_identical_scenarios_share_seeds_and_show_no_difference(splitsim):
    Path("other.toml").write_text("seed = 77\n" + SCENARIO)
    text = splitsim("compare", "s.toml", "other.toml", "--runs", 5).stdout
    assert "No difference on any seed" in text
    assert "thresholds differ" not in text


def test_a_halved_threshold_costs_regions_and_is_named(splitsim):
    words = ["--vary", "hbase.hregion.max.filesize=67108864,33554432", "--runs", 5]
    costs = compare(splitsim, *words)["variants"][1]["costs"]
    assert costs["regions"]["change"] == "worse"
    assert "events splits at 32 MB, not 64 MB" in splitsim("compare", "s.toml", *words).stdout


def test_one_seed_gets_no_verdict(splitsim):
    text = splitsim("compare", "s.toml", "--runs", 1).stdout
    assert "No verdict" in text
    assert "Wins" not in text


def test_a_catch_up_is_kept_out_of_the_steady_state(splitsim):
    Path("s.toml").write_text(RUNNING)
    words = ["--policies", "constant,managed", "--peak-hours", "0-1", "--runs", 2]
    constant, managed = map(medians, compare(splitsim, *words)["variants"])
    assert (constant["catch_up_seconds"], constant["splits"]) == (0, 0)
    assert (managed["catch_up_splits"], managed["peak_hour_splits"]) == (4, 4)
    assert managed["catch_up_compacted_bytes"] == pytest.approx(32 * 2**30, rel=0.05)
    assert managed["steady_splits_per_day"] == 0
    assert managed["steady_compacted_bytes_per_day"] == 0


def test_other_policies_drop_the_splitter_of_the_chosen_table_only(splitsim):
    own = 'managed = { threshold = "5GB" }\n'
    Path("s.toml").write_text(RUNNING + own + '[[table]]\nname = "other"\n' + own)
    words = ["--policies", "constant,managed", "--table", "a.b", "--runs", 1]
    found = [
        {table: size // 2**30 for table, size in variant["thresholds"].items()}
        for variant in compare(splitsim, *words)["variants"]
    ]
    assert found == [{"a.b": 10, "other": 5}, {"a.b": 5, "other": 5}]


def test_peak_hours_follow_the_daily_load(splitsim):
    weights = [5 if hour >= 20 or hour < 4 else 1 for hour in range(24)]
    Path("s.toml").write_text(SCENARIO.replace("10min", "1d") + f"daily = {weights}\n")
    words = ["--vary", "workload.value_size=10,20", "--runs", 1]
    assert compare(splitsim, *words)["peak_hours"] == [20, 4]


def test_every_variant_reads_a_piped_trace(splitsim):
    Path("s.toml").write_text(REPLAY.replace("writes.csv", "-"))
    variants = compare(splitsim, "--runs", 1, input=trace_of(range(500)))["variants"]
    assert [variant["summary"]["writes"] for variant in variants] == [500] * 4


def test_values_may_be_lists_and_jobs_change_nothing(splitsim):
    words = ["--vary", 'table.events.splits=["8"],["4","8","c"]', "--set", "duration=1s"]
    result = compare(splitsim, *words, "--jobs", 1)
    assert [variant["summary"]["regions"] for variant in result["variants"]] == [2, 4]
    assert compare(splitsim, *words, "--jobs", 2) == result


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--policies", "constant,steping"], 'did you mean "stepping"?'),
        (["--policies", "constant"], "at least two variants"),
        (["--policies", "constant,"], "a comma between each two"),
        (["--table", "event"], 'did you mean "events"?'),
        (["--vary", "cluster.servers"], "expected PATH=VALUE"),
        (["--vary", "cluster.servers=2,0"], "from 1 to"),
        (["--vary", "seed=1,2"], "--seed"),
        (["--vary", "cluster.servers=" + ",".join(["1"] * 201)], "at most 200 variants"),
        (["--peak-hours", "9"], "as in 9-17"),
    ],
)
def test_bad_options(splitsim, words, cause):
    done = splitsim("compare", "s.toml", *words, status=2)
    assert cause in done.stderr
    assert done.stdout == ""
