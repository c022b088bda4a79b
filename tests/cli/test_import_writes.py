"""What snapshots say of the writes. The expected figures are those that made the snapshots."""

import os
import subprocess
from pathlib import Path

import pytest
import tomllib

from exports import CLUSTER_A, MB, START, Region, import_texts, real, save, status

HOUR = 3600


def imported(splitsim, *texts):
    """The only workload, and the regions' shares."""
    scenario = tomllib.loads(import_texts(splitsim, *texts).stdout)
    (workload,) = scenario["workload"]
    return workload, [region["share"] for region in scenario["table"][0]["regions"]]


def test_no_interval_is_guessed(splitsim):
    earlier = status([Region("", 9000), Region("m", 0)])
    later = status([Region("", 9100, 200), Region("m", 300)])
    done = import_texts(splitsim, later, earlier)
    scenario = tomllib.loads(done.stdout)
    assert "workload" not in scenario
    assert "--time FILE=TIME" in done.stderr
    first, second = scenario["table"][0]["regions"]
    assert (first["share"], second["share"], first["bytes"]) == (0.25, 0.75, 200 * MB)


@pytest.mark.parametrize("way", ["option", "table", "date"])
def test_ways_to_give_the_times(splitsim, way):
    texts = [status([Region("", 0)]), status([Region("", 7200)])]
    dates = ["Fri Jan 15 08:00:00 UTC 2027", "2027-01-15 10:00+01:00"]
    if way == "date":
        texts = ["".join(f"{date}\n{text}" for date, text in zip(dates, texts, strict=True))]
    if way == "table":
        texts.append(f'Time;File\r\n{START}000;export-0.txt\r\n"{dates[1]}";export-1.txt\r\n')
    options = [f"--time=export-{i}.txt={date}" for i, date in enumerate(dates) if way == "option"]
    scenario = tomllib.loads(splitsim("import", *save(*texts), *options).stdout)
    assert scenario["workload"][0]["rate"] == 2
    assert scenario["start_time"].isoformat() == "2027-01-15T10:00:00+01:00"


def test_size_of_a_write_and_compression_give_the_observed_growth(splitsim):
    # 1,024 writes a second of 1 KB, stored in a quarter of that.
    snapshots = [status([Region("", 1024 * HOUR * i, 100 + 900 * i)], HOUR * i) for i in range(3)]
    workload, _ = imported(splitsim, *snapshots)
    assert workload["rate"] == 1024
    assert workload["value_size"] + workload["key_size"] + 22 == 1024
    assert "21.1 GB implied by these writes, 21.1 GB observed" in Path("s.toml").read_text()
    result = splitsim.result("--set", "duration=8h", "--set", "table.t.policy=constant")
    assert result["summary"]["store_bytes"] == pytest.approx((1900 + 8 * 900) * MB, rel=0.03)


def test_daily_curve(splitsim):
    rates = [300 if 12 <= (8 + hour) % 24 < 18 else 100 for hour in range(30)]
    snapshots = [status([Region("", HOUR * sum(rates[:i]))], HOUR * i) for i in range(31)]
    workload, _ = imported(splitsim, "".join(snapshots))
    assert workload["rate"] == 150
    assert workload["daily"] == [2 if 12 <= hour < 18 else 0.667 for hour in range(24)]


def test_counters_begin_anew_at_a_move(splitsim):
    snapshots = [
        status([Region("", 10**6), Region("m", 10**6)], 0),
        status([Region("", 10**6 + 100 * HOUR), Region("m", 10**6 + 300 * HOUR)], HOUR),
        status([Region("", 10**6 + 200 * HOUR), Region("m", 500, server=1)], 2 * HOUR),
    ]
    workload, shares = imported(splitsim, *snapshots)
    assert (workload["rate"], shares) == (400, [0.25, 0.75])


@pytest.mark.parametrize(("upper", "follow"), [(0.5, "spread"), (1, "append")])
def test_daughters_tell_spread_from_appended(splitsim, upper, follow):
    born = START + HOUR // 2
    writes = 100 * HOUR // 2
    daughters = [
        Region("m", int(writes * (1 - upper)), created=born),
        Region("t", int(writes * upper), created=born),
    ]
    earlier = status([Region("", 5), Region("m", 10**7)], 0)
    workload, shares = imported(splitsim, earlier, status([Region("", 5), *daughters], HOUR))
    assert workload["rate"] == pytest.approx(100, rel=0.01)
    assert (workload["follow"], shares) == (follow, [0, 1 - upper, upper])


MOCK = r"""#!/bin/bash
question="$(basename "$0") $*"
[[ $1 == shell ]] && question+=" $(cat)"
echo "$question" >>calls.txt
case $question in
  *"status 'detailed'") cat real/status-detailed-2.txt ;;
  *"scan 'hbase:meta'") cat real/scan-meta.txt ;;
  *describe*) cat real/describe.txt ;;
  *SPLIT* | *balancer_enabled) printf 'false\nTook 0.1 seconds\nfalse\n' ;;
  *MERGE*) echo true ;;
  *HBaseConfTool*) echo /hbase ;;
  "hdfs dfs -ls -R /hbase/data /hbase/archive/data") cat real/hdfs-ls.txt ;;
  curl*http://localhost:16030/jmx*) cat real/jmx-regions.json ;;
  curl*http://localhost:16030/conf) cat real/conf.xml ;;
  *) exit 1 ;;
esac
"""


def test_collector_only_reads_and_its_folder_imports(splitsim):
    for folder in ("mocks", "real"):
        Path(folder).mkdir()
    for name in ("hbase", "hdfs", "curl"):
        Path("mocks", name).write_text(MOCK)
        Path("mocks", name).chmod(0o755)
    for file in CLUSTER_A.iterdir():
        name = file.name.removesuffix(".gz")
        Path("real", name).write_text(real(name))
    script = CLUSTER_A.parents[2] / "scripts/collect-exports"
    environment = {"PATH": f"{Path.cwd()}/mocks:{os.environ['PATH']}"}
    folder = Path(subprocess.check_output([script, "a b"], env=environment, text=True).strip())

    assert folder.stat().st_mode & 0o077 == 0
    assert all(file.read_text().startswith("# taken ") for file in folder.iterdir())
    calls = Path("calls.txt").read_text().splitlines()
    commands = {call.split()[3] for call in calls if call.startswith("hbase shell -n")}
    switches = {"balancer_enabled", "normalizer_enabled", "splitormerge_enabled"}
    assert commands == {"status", "scan", "list.each", *switches}

    done = splitsim("import", "a b")
    scenario = tomllib.loads(done.stdout)
    assert "WARNING" not in done.stdout
    assert scenario["cluster"]["balancer"] is False
    assert "ASSUMED: the normalizer is on" in done.stdout  # the mock lacks that command
    assert scenario["action"] == [{"at": "0s", "do": "split_switch", "on": False}]
    assert scenario["hbase"]["hbase.hregion.max.filesize"] == 64 * MB
    Path("s.toml").write_text(done.stdout)
    assert splitsim.result()["summary"]["regions"] == 16


@pytest.mark.parametrize(("hours", "swapped"), [((8, 9), False), ((9, 8), True)])
def test_swapped_times_are_reported(splitsim, hours, swapped):
    texts = [status([Region("", writes), Region("8", writes)]) for writes in (100, 7200)]
    times = [f"--time=export-{i}.txt=2027-01-15T0{hour}:00Z" for i, hour in enumerate(hours)]
    assert ("times are swapped" in splitsim("import", *save(*texts), *times).stderr) == swapped
