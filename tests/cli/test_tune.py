import itertools
import json
import os
from pathlib import Path
from xml.etree import ElementTree

import pytest

from conftest import SCENARIO, long_running

MB = 2**20
LIMITS = """
[[assert]]
metric = "largest_region_bytes"
max = "110MB"
[[assert]]
metric = "regions"
max = 30
"""
SMALL_SPACE = """
[tune]
policies = ["constant"]
max_sizes = ["32MB", "256MB"]
regions = [0, 8]
"""
EXISTING = SCENARIO.replace(
    'policy = "constant"',
    'regions = [{ start_key = "", bytes = "50MB" }, { start_key = "8", bytes = "50MB" }]',
)


def tune(splitsim, scenario, *words, status=0):
    Path("s.toml").write_text(scenario)
    return json.loads(splitsim("tune", "s.toml", "--json", *words, status=status).stdout)


@long_running
def test_it_finds_the_best_plan_of_a_space_that_can_be_enumerated(splitsim):
    policies, sizes, counts = ["constant", "increasing"], [16, 48, 256], [2, 8, 16, 32]
    Path("s.toml").write_text(SCENARIO + LIMITS)
    costs = {}
    for policy, size, regions in itertools.product(policies, sizes, counts):
        runs = splitsim.result(
            *("--runs", 5, "--seed", 100, "--set", f"table.policy={policy}"),
            *("--set", f"hbase.hregion.max.filesize={size * MB}"),
            *("--set", f'table.presplit={{algorithm="hex",regions={regions}}}'),
        )["runs"]
        summaries = [run["summary"] for run in runs]
        if all(s["largest_region_bytes"] <= 110 * MB and s["regions"] <= 30 for s in summaries):
            costs[policy, size, regions] = sum(s["compacted_bytes"] for s in summaries)
    assert 2 < len(costs) < 24
    assert max(costs.values()) > 2 * min(costs.values())

    space = f"[tune]\npolicies = {policies}\nregions = {counts}\n"
    space += f"max_sizes = {[size * MB for size in sizes]}\n"
    plan = tune(splitsim, SCENARIO + LIMITS + space, "--cost", "compacted_bytes")["plan"]
    chosen = plan["policy"], plan["max_size"] // MB, len(plan["split_keys"]) + 1
    assert costs[chosen] <= 1.05 * min(costs.values())


def test_the_cost_can_be_chosen(splitsim):
    space = SCENARIO + SMALL_SPACE
    assert tune(splitsim, space, "--cost", "regions", "--runs", 2)["plan"]["max_size"] == 256 * MB
    plan = tune(splitsim, space, "--cost", "largest_region_bytes", "--runs", 2)["plan"]
    assert plan["max_size"] == 32 * MB


def test_the_files_carry_out_the_plan(splitsim):
    space = SMALL_SPACE.replace('"32MB", ', "")
    result = tune(splitsim, SCENARIO + LIMITS + space, "--out", "out", "--runs", 3)
    assert result["plan"]["name"] == "constant at 256 MB, 8 regions"
    keys = Path("out/splits.txt").read_text().split()
    # Among 60,000 random keys, a quantile has a standard deviation of up to 0.002.
    for number, key in enumerate(keys, 1):
        assert int(key.ljust(4, "0")[:4], 16) / 16**4 == pytest.approx(number / 8, abs=0.007)
    assert len(keys) == 7
    script = Path("out/apply.rb").read_text()
    assert "create 'events', {NAME => 'd'}, {MAX_FILESIZE => '268435456'" in script
    site = ElementTree.parse("out/hbase-site-fragment.xml").getroot()
    assert [each.findtext("value") for each in site][1] == "268435456"

    assert "2 passed" in splitsim("check", "out/tuned.toml").stdout
    again = json.loads(splitsim("run", "out/tuned.toml", "--json", "--runs", 3).stdout)
    assert again["summary"] == result["summary"]


def test_a_limit_that_no_plan_keeps_fails_on_the_seeds_that_were_asked_for(splitsim):
    never = SCENARIO + '[[assert]]\nmetric = "writes"\nmax = 1\n' + SMALL_SPACE
    result = tune(splitsim, never, "--seed", 7, "--runs", 2, status=1)
    assert (result["seed"], result["runs"]) == (7, 2)
    assert "with seed 8" in result["variants"][0]["limits"][0]["text"]


def test_a_table_that_exists_gets_a_schedule_of_cuts(splitsim):
    space = SMALL_SPACE.replace("[0, 8]", "[8]") + '[analysis]\nstorm_window = "10s"\n'
    result = tune(splitsim, EXISTING + space, "--out", "out", "--runs", 2)
    rows = [line.split("\t") for line in Path("out/schedule.tsv").read_text().splitlines()[1:]]
    assert sorted(key for _, key in rows) == result["plan"]["split_keys"]
    assert 6 <= len(rows) <= 7  # each half needs three cuts, or four if it is a little larger
    assert all(float(seconds) < 600 for seconds, _ in rows)
    assert "alter 'events'" in Path("out/apply.rb").read_text()


def test_it_says_when_only_a_new_row_key_helps(splitsim):
    ascending = SCENARIO.replace("{hex:16}", "{seq:10}") + SMALL_SPACE
    Path("s.toml").write_text(ascending + '[[assert]]\nmetric = "hotspot_time_share"\nmax = 0.1\n')
    text = " ".join(
        splitsim("tune", "s.toml", "--runs", 2, "--out", "out", status=1).stdout.split()
    )
    assert "No setting is enough, and the row key of events must change" in text
    assert "MISSES THE LIMITS" in Path("out/tuned.toml").read_text()


def test_a_plan_that_is_good_already_stays(splitsim):
    good = SCENARIO.replace("67108864", "268435456") + SMALL_SPACE.replace("[0, 8]", "[0]")
    assert tune(splitsim, good, "--runs", 2, "--cost", "regions")["plan"]["name"] == "as it is"


def test_the_tuned_scenario_finds_its_files_from_its_own_folder(splitsim):
    os.mkdir("conf")
    Path("conf/keys.txt").write_text("".join(f"{i:04}\n" for i in range(5000)))
    Path("conf/s.toml").write_text(SCENARIO.replace("{hex:16}", "{pick:keys.txt}") + SMALL_SPACE)
    splitsim("tune", "conf/s.toml", "--runs", 1, "--out", "a/b")
    splitsim("run", "a/b/tuned.toml")


def test_names_stay_text_in_the_statements(splitsim):
    name = "x'; exec('ls') #{1}\\n</script>"
    tune(
        splitsim, SCENARIO.replace('"events"', f'"{name}"') + SMALL_SPACE, "--out", "o", "--runs", 1
    )
    lines = Path("o/apply.rb").read_text().splitlines()
    code = [line for line in lines if not line.startswith("#")]
    assert code[0].startswith('create "x\\x27; exec(\\x27ls\\x27) \\x23{1}\\x0A</script>", {')
    assert code[1:] == ["exit"]
    splitsim("run", "o/tuned.toml")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--cost", "splitz"], "did you mean"),
        (["--cost", "splits=0"], "weights above 0"),
        (["--policies", "steping"], "no split policy"),
        (["--table", "other"], "no such table"),
    ],
)
def test_bad_usage(splitsim, words, message):
    assert message in splitsim("tune", "s.toml", *words, status=2).stderr


def test_the_statements_suit_the_shell_and_the_release(splitsim):
    scenario = SCENARIO.replace(
        "policy = ", 'attributes = { MEMSTORE_FLUSHSIZE = "8MB" }\npolicy = '
    )
    space = '[tune]\npolicies = ["managed"]\nregions = [16]\nbudgets = [1]\nthresholds = ["1GB"]\n'
    words = ["--out", "o", "--runs", 1, "--cost", "splits"]
    tune(splitsim, scenario.replace("{hex:16}", " {hex:8}") + space, *words)
    assert "'MEMSTORE_FLUSHSIZE' => '8388608'" in Path("o/apply.rb").read_text()
    assert Path("o/splits.txt").read_text().startswith("\\x20")
    assert "abort" not in Path("o/apply.rb").read_text()
    tune(splitsim, scenario + space, *words, "--set", "cluster.hbase_version=1.4")
    assert "\nabort 'The loops" in Path("o/apply.rb").read_text()


def test_a_hot_range_is_cut_where_its_writes_divide(splitsim):
    """The hottest of these keys takes 13% of the writes, and the first third of them 85%."""
    hot = SCENARIO.replace("{hex:16}", "{zipf:1000,1}") + '[tune]\nmax_sizes = ["1GB"]\n'
    limit = '[[assert]]\nmetric = "hottest_server_share"\nmax = "55%"\n'
    plan = tune(splitsim, hot + limit, "--runs", 3, "--policies", "constant")["plan"]
    assert plan["name"].endswith("by writes")


def test_a_splitter_keeps_its_other_rules_and_must_keep_up(splitsim):
    own = (
        'policy = "managed"\nmanaged = { threshold = "64MB", budget_per_server = 1, every = "1h" }'
    )
    space = '[tune]\npolicies = ["managed"]\nregions = [8]\nbudgets = [1]\nperiods = ["9min"]\n'
    scenario = SCENARIO.replace('policy = "constant"', own) + LIMITS + space
    words = ["--runs", 1, "--out", "o", "--set"]
    tune(splitsim, scenario, *words, 'tune.thresholds=["100MB"]')
    assert "budget_per_server = 1" in Path("o/tuned.toml").read_text()
    assert "<property>" not in Path("o/hbase-site-fragment.xml").read_text()
    result = tune(splitsim, scenario, *words, 'tune.thresholds=["10MB"]', status=1)
    assert "regions behind" in json.dumps(result)
