import json
from pathlib import Path

import pytest

from conftest import PROJECT, SCENARIO, long_running

MB = 2**20
GIVEN = """\
duration = 0
[cluster]
servers = 2
[[table]]
name = "t"
policy = "constant"
regions = [
  { start_key = "", bytes = "20GB", files = 16 },
  { start_key = "5", bytes = "20GB", files = 2, references = 2 },
  { start_key = "a", bytes = "1GB", files = 2 },
]
"""


def story(splitsim, key, *words):
    return json.loads(splitsim("explain", "s.toml", "--key", key, "--json", *words).stdout)


def events(told, kind):
    return [e for region in told["history"] for e in region["events"] if e["event"] == kind]


def test_the_ancestors_are_those_of_the_same_run(splitsim):
    run = splitsim.result()
    told = story(splitsim, "c")
    holding = [s for s in run["splits"] if s["start_key"] <= "c" < (s["end_key"] or "g")]
    # 586 MB must be halved at least three times to come near 64 MB.
    assert len(holding) >= 3
    assert [e["time"] for e in events(told, "split")] == [s["time"] for s in holding]
    assert [r["start_key"] for r in told["history"][:-1]] == [s["start_key"] for s in holding]
    assert told["region"] in run["regions"]


def test_every_flush_brings_a_check_and_the_first_above_the_threshold_splits(splitsim):
    first = story(splitsim, "c", "--set", "hbase.hregion.max.filesize.jitter=0")["history"][0]
    checks = [e for e in first["events"] if e["event"] == "split_check"]
    assert (
        sum(e["cause"] == "flush" for e in checks) == first["flushes_by_trigger"]["size"]["files"]
    )
    assert {e["threshold"] for e in checks} == {64 * MB}
    assert [e["bytes"] > 64 * MB for e in checks].index(True) >= len(checks) - 2
    assert checks[-1]["bytes"] > 64 * MB


def test_at_cuts_the_same_story_short(splitsim):
    whole = events(story(splitsim, "c"), "split")
    early = story(splitsim, "c", "--at", "200s")
    assert early["time"] == 200
    assert events(early, "split") == [e for e in whole if e["time"] <= 200] != []


def test_settings_name_their_source(splitsim):
    settings = {s["name"]: s["source"] for s in story(splitsim, "c")["settings"]}
    assert settings["hbase.hregion.max.filesize"] == "s.toml:9"
    assert settings["hbase.hstore.blockingStoreFiles"] == "default"


@pytest.mark.parametrize(
    ("key", "causes", "need"),
    [
        ("1", ["too_many_files"], "16 files"),
        ("6", ["references"], "2 references"),
        ("b", [], "grow"),
    ],
)
def test_given_regions_are_explained_at_time_0(splitsim, key, causes, need):
    Path("s.toml").write_text(GIVEN)
    told = story(splitsim, key)
    assert [obstacle["cause"] for obstacle in told["obstacles"]] == causes
    assert need in told["needs"][0]


def test_every_obstacle_is_named_and_not_only_the_first(splitsim):
    Path("s.toml").write_text(GIVEN + "attributes = { SPLIT_ENABLED = false }\n")
    told = story(splitsim, "1", "--set", "hbase.regionserver.regionSplitLimit=1")
    causes = {obstacle["cause"] for obstacle in told["obstacles"]}
    assert causes == {"too_many_files", "region_split_limit", "split_disabled"}
    assert len(told["remedies"]) >= 3


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "--key"),
        (["--key", "a", "--at", "11min"], "the run's end at 10min"),
        (["--key", "a", "--table", "evnts"], "did you mean"),
        (["--key", "a\\x0"], "escape"),
    ],
)
def test_bad_usage(splitsim, words, message):
    assert message in splitsim("explain", "s.toml", *words, status=2).stderr


def test_names_and_keys_cannot_steer_the_terminal(splitsim):
    Path("s.toml").write_text(SCENARIO.replace('"events"', '"a\\u001b[2J"'))
    done = splitsim("explain", "s.toml", "--key", "\x1b]0;x\x07")
    assert "\x1b" not in done.stdout + done.stderr
    assert "\\x1B]0;x\\x07" in done.stdout


# The complaints of operators, and what the answer to each must say.
@long_running
@pytest.mark.parametrize(
    ("scenario", "words", "phrases"),
    [
        ("early-split/new-table", [], ["268,435,456 bytes", "twice the flush size"]),
        ("early-split/raised-maximum", [], ["stepping policy", "hbase-site.xml:5", "default"]),
        ("early-split/lone-region", ["--key", "f8"], ["placement caused this"]),
        ("will-not-split/references", [], ["was blocked for", "references", "in a queue"]),
        ("will-not-split/too-many-files", [], ["blockingStoreFiles", "ignore.blocking.enabled"]),
        ("will-not-split/short-prefix", ["--key", "3a"], ["own start key", "no compaction"]),
        ("will-not-split/after-bulk-load", [], ["nothing checks it", "Split it by hand"]),
        ("bulk-load-stale/problem", [], ["again", "boundaries"]),
        ("equal-regions/problem", ["--runs", 3], ["over 3 seeds", "peak_splits_per_server"]),
        ("ascending-keys/refused-writes", ["--key", "z"], ["passed 512 MB", "outran compactions"]),
        ("normalizer/merges-presplit", [], ["Merged with", "The hottest server took"]),
        ("small-regions/problem", [], ["Flushes by trigger", "Use fewer regions"]),
        ("ascending-keys/problem", ["--key", "z"], ["outlived", "only a new row key"]),
    ],
)
def test_operator_case_is_answered_in_words(splitsim, scenario, words, phrases):
    done = splitsim("explain", PROJECT / f"scenarios/{scenario}.toml", "--key", "8", *words)
    text = " ".join(done.stdout.split())
    assert [phrase for phrase in phrases if phrase not in text] == []


def test_references_that_no_compaction_will_clear(splitsim):
    Path("s.toml").write_text(GIVEN + "attributes = { COMPACTION_ENABLED = false }\n")
    remedies = " ".join(story(splitsim, "6")["remedies"])
    assert "COMPACTION_ENABLED" in remedies
    assert "throttle" not in remedies
