"""calibrate and backtest, on logs and snapshots made from known figures, and on real ones."""

import json
import random
from pathlib import Path

import pytest
import tomllib

from exports import CLUSTER_A, MB, START, Region, log_line, save, status

HOUR = 3600
SAMPLES = CLUSTER_A.parents[2] / "scenarios/exports"


def flush(end, region, megabytes, seconds, old=False):
    file = f"hdfs://nn/hbase/data/default/t/{region.encoded}/d/{'a' * 32}"
    size = f"~{megabytes} MB/{megabytes * MB}"
    subject = (
        f"memstore flush of {size} for region {region.name}"
        if old
        else f"flush of dataSize {size} for {region.encoded}"
    )
    return log_line(
        end, f"Added {file}, entries=9, sequenceid=1, filesize={megabytes}.0 M"
    ) + log_line(end, f"Finished {subject} in {seconds * 1000:.0f}ms, sequenceid=1")


def compaction(start, region, megabytes, seconds, slept, old):
    store, name = ("d", region.name) if old else (f"{region.encoded}/d", region.encoded)
    begun = f"on d in region {region.name}" if old else f"of {store} in {region.name}"
    end = start + seconds + slept
    return (
        log_line(start, f"Starting compaction {begun}")
        + log_line(
            end,
            f"{name}#d#{'' if old else 'compaction#'}7 average throughput is 1 MB/second, "
            f"slept 3 time(s) and total slept time is {slept * 1000} ms.",
        )
        + log_line(
            end,
            f"Completed compaction of 3 file(s) in {store} of {name} into "
            f"f(size={megabytes}.0 M), and took {seconds + slept:.0f}sec to execute.",
        )
    )


def split(end, parent, lower, upper, old=False):
    if old:
        names = f"Parent={parent.name}, new regions: {lower.name}, {upper.name}"
        return log_line(end, f"Region split, hbase:meta updated. {names}. Split took 1sec")
    names = f"parent={parent.encoded}, daughterA={lower.encoded}, daughterB={upper.encoded}"
    return log_line(
        end, f"Finished pid=3, state=SUCCESS; SplitTableRegionProcedure table=t, {names} in 2 sec"
    )


def number(text):
    return float(text.rstrip("MB/ms"))


@pytest.mark.parametrize("old", [False, True], ids=["2.x", "1.x"])
def test_calibration_finds_the_figures_behind_a_log(splitsim, old):
    noise = random.Random(1)
    log = ""
    for i in range(60):
        at, region, other, size = 1000 * i, Region(f"a{i}"), Region(f"b{i}"), 5 + 4 * i
        log += flush(at + 10, region, size, (0.2 + size / 80) * noise.gauss(1, 0.02), old)
        log += compaction(at + 20, region, size, (0.5 + size / 40) * noise.gauss(1, 0.02), 9, old)
        # Two at once share a disk of 100 MB/s.
        log += "".join(flush(at + 99, each, 100, 0.2 + 2, old) for each in (region, other))
        log += log_line(at + 200, f"Closed {region.name}")
        log += split(at + 201.4 + i % 2 / 5, region, Region("x"), Region("y"), old)
        log += log_line(at + 300, f"balance hri={other.name if old else other.encoded}, source=a")
        log += log_line(at + 302, f"Closed {other.name}") + log_line(
            at + 302.25, f"Opened {other.name}"
        )
    text = splitsim("calibrate", *save(log)).stdout
    hardware = tomllib.loads(text)["hardware"]
    expected = {
        "flush_rate": 80,
        "flush_overhead": 200,
        "compaction_rate": 40,
        "compaction_overhead": 500,
        "disk_rate": 100,
        "split_time": 1500,
        "move_time": 250,
    }
    for name, value in expected.items():
        low, high = map(number, hardware["range"][name])
        assert 0.9 * value < low <= number(hardware[name]) <= high < 1.1 * value, name
    assert number(hardware["range"]["split_time"][1]) == 1526  # 2.001 * 100.8 / sqrt(60) above
    Path("s.toml").write_text(Path("s.toml").read_text() + text)
    assert splitsim.result()["summary"]["splits"] > 0


def test_calibration_names_what_a_log_lacks(splitsim):
    done = splitsim("calibrate", *save(log_line(0, "Hello")), status=2)
    assert "tells of no flush" in done.stderr


def growing(hours, rate=1024):
    """Two regions that each take `rate` writes a second of 1 KB, and store 900 MB an hour."""
    return status(
        [Region(key, rate * HOUR * hours, 3000 + 900 * hours) for key in ("", "8")], hours * HOUR
    )


def backtest(splitsim, later, *options):
    *earlier, last = save(growing(0), growing(1), later)
    words = ["backtest", *earlier, "--to", last, "--set=table.t.policy=constant", *options]
    return json.loads(splitsim(*words, "--json").stdout), splitsim(*words).stdout


def quarters(megabytes, writes):
    born = START + 8 * HOUR
    regions = [Region(key, writes, megabytes, born) for key in ("", "4", "8", "c")]
    return status(regions, 11 * HOUR)


def test_backtest_of_steady_growth_holds(splitsim):
    result, text = backtest(splitsim, quarters((3000 + 900 * 11) // 2, 512 * 3 * HOUR))
    assert result["duration"] == 10 * HOUR
    assert result["summary"]["splits"]["predicted"] == result["summary"]["splits"]["observed"] == 2
    assert all(figure["holds"] for figure in result["summary"].values())
    assert result["missed_regions"] == []
    assert "3 of the cluster's 3" in text


@pytest.mark.parametrize(
    ("later", "cause"),
    [
        (status([Region(key, 1024 * HOUR, 3900) for key in ("", "8")], 11 * HOUR), "rate changed"),
        (growing(11) + "splitormerge_enabled 'SPLIT'\nfalse\n", "differ in the split switch"),
        (growing(11), "did not split above their threshold"),
    ],
    ids=["rate", "switch", "blocked"],
)
def test_backtest_gives_the_cause_of_a_miss(splitsim, later, cause):
    result, text = backtest(splitsim, later)
    splits = result["tables"]["t"]["splits"]
    assert (splits["observed"], splits["holds"]) == (0, False)
    assert cause in splits["cause"]
    assert [region["start_key"] for region in result["missed_regions"]] == ["", "8"]
    assert "MISS" in text


def test_backtest_through_a_log_in_another_zone(splitsim):
    zone = 2 * HOUR
    lower, upper = (Region(key, created=START + 8 * HOUR) for key in ("", "4"))
    log = log_line(zone, "Closed x") + split(zone + 8 * HOUR, Region(""), lower, upper, old=True)
    result, _ = backtest(splitsim, log + log_line(zone + 11 * HOUR, "Hello"))
    table = result["tables"]["t"]
    assert result["duration"] == 10 * HOUR
    assert [table[name]["observed"] for name in table] == [1, 3, 7 * HOUR]


def test_backtest_needs_both_times_in_order(splitsim):
    first, second, untimed = save(growing(0), growing(1), status([Region("")]))
    assert "must be later" in splitsim("backtest", second, "--to", first, status=2).stderr
    assert (
        "later exports is missing" in splitsim("backtest", first, "--to", untimed, status=2).stderr
    )
    assert (
        "earlier exports is missing"
        in splitsim("backtest", untimed, "--to", first, status=2).stderr
    )


def test_backtest_of_real_hbase_holds(splitsim):
    done = splitsim("backtest", SAMPLES / "half", "--to", SAMPLES / "end", "--json")
    summary = json.loads(done.stdout)["summary"]
    assert summary["splits"]["observed"] > 10
    assert [figure["holds"] for figure in summary.values()] == [True] * 3
