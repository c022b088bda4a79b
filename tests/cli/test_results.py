"""What a run prints and writes."""

import csv
import gzip
import hashlib
import json
import re
import statistics
from pathlib import Path

import h5py
import pytest

from conftest import REPLAY, SCENARIO, long_running, trace_of

MANY_REGIONS = [
    "--set=cluster.servers=20",
    '--set=table.events.presplit={ algorithm = "hex", regions = 2000 }',
    "--set=hbase.hregion.memstore.flush.size=1048576",
    "--set=hbase.hregion.max.filesize=4194304",
    "--set=workload.rate=2000",
]
SEPARATE = "--set=hbase.master.auto.separate.child.regions.after.split.enabled=true"


def hashed_keys(count):
    return [hashlib.sha256(b"%d" % number).hexdigest()[:16] for number in range(count)]


def events_csv():
    with open("out/events.csv", newline="") as file:
        return list(csv.DictReader(file))


def test_summary_fits_one_screen(splitsim):
    done = splitsim("run", "s.toml")
    lines = done.stdout.splitlines()
    assert lines[0] == "s.toml: 10min on 3 servers, seed 1"
    assert len(lines) <= 40
    assert max(map(len, lines)) <= 100
    assert done.stderr == ""


def test_json_has_the_documented_shape(splitsim):
    result = splitsim.result()
    summary = result["summary"]
    assert result["format_version"] == 1
    assert summary["writes"] + summary["waiting_writes"] == pytest.approx(60_000, abs=1)
    assert summary["regions"] == len(result["regions"]) == len(result["splits"]) + 1
    assert summary["first_split_time"] == result["splits"][0]["time"]
    assert result["tables"] == {"events": summary}
    assert {"table", "start_key", "end_key", "server", "bytes", "files"} <= set(
        result["regions"][0]
    )
    for split in result["splits"]:
        assert split["start_key"] < split["key"] < (split["end_key"] or "g")
        assert split["size"] > split["threshold"]
        assert f"{split['threshold']:,}" in split["reason"]
        assert "hbase.hregion.max.filesize, s.toml:9" in split["reason"]


def test_what_never_happened_is_null(splitsim):
    assert splitsim.result("--set=duration=5s")["summary"]["first_split_time"] is None


def test_runs_take_consecutive_seeds_and_give_medians(splitsim):
    result = splitsim.result("--seed=5", "--runs=3")
    assert result["runs"] == [splitsim.result("--seed", seed) for seed in (5, 6, 7)]
    sizes = [run["summary"]["compacted_bytes"] for run in result["runs"]]
    assert len(set(sizes)) == 3
    assert result["summary"]["compacted_bytes"] == statistics.median(sizes)


@pytest.mark.parametrize(
    ("scenario", "words"),
    [
        (SCENARIO, ["--runs=5"]),
        (SCENARIO, MANY_REGIONS),
        (SCENARIO, [*MANY_REGIONS, SEPARATE]),
        (REPLAY, ["--runs=3"]),
    ],
    ids=["runs", "threads within a run", "daughters on other servers", "replay"],
)
def test_same_bytes_for_any_jobs(splitsim, scenario, words):
    Path("s.toml").write_text(scenario)
    Path("writes.csv").write_text(trace_of(hashed_keys(20_000)))

    def outputs(jobs):
        folder = Path(f"out-{jobs}")
        printed = splitsim("run", "s.toml", "--jobs", jobs, "--out", folder, *words).stdout
        files = {path.name: hashlib.sha256(path.read_bytes()).digest() for path in folder.iterdir()}
        return printed, files

    alone = outputs(1)
    assert {"summary.json", "events.csv", "run.h5"} <= set(alone[1])
    assert json.loads(Path("out-1/summary.json").read_text())["summary"]["splits"] > 0
    assert outputs(2) == alone
    assert outputs(7) == alone


def test_files_agree_with_the_json(splitsim):
    result = splitsim.result("--out=out", "--seed=7")
    assert json.loads(Path("out/summary.json").read_text()) == result
    keys = [split["key"] for split in result["splits"]]
    assert [row["key"] for row in events_csv() if row["event"] == "split"] == keys

    with h5py.File("out/run.h5") as file:
        assert file.attrs["format_version"] == 1
        assert file.attrs["seed"] == 7
        assert file["summary"].attrs["splits"] == len(keys)
        settings = dict(zip(file["settings/name"][:], file["settings/value"][:], strict=True))
        assert settings[b"hbase.hregion.max.filesize"] == b"67108864"
        assert settings[b"hbase.hstore.blockingStoreFiles"] == b"16"

        run = file["runs/0"]
        is_split = run["events/event"][:] == b"split"
        assert [key.decode() for key in run["events/key"][:][is_split]] == keys
        assert list(run["regions/bytes"]) == [region["bytes"] for region in result["regions"]]
        times = run["series/time"][:]
        assert (times[0], times[-1]) == (0, 600)
        assert run["series/server_regions"].shape == (len(times), 3)
        assert list(run["series/table_regions"][:, 0]) == [
            1 + sum(split["time"] <= time for split in result["splits"]) for time in times
        ]


def test_hdf5_holds_no_clock_times(splitsim):
    splitsim("run", "s.toml", "--out=out")
    with h5py.File("out/run.h5") as file:
        names = []
        file.visit(names.append)
        assert {h5py.h5g.get_objinfo(file.id, name.encode()).mtime for name in names} == {0}


@pytest.mark.parametrize("runs", [1, 3])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_trace_from_a_pipe(splitsim, runs, pack):
    trace = trace_of(hashed_keys(10_000))
    Path("s.toml").write_text(REPLAY)
    Path("writes.csv").write_text(trace)
    piped = splitsim.result(
        f"--runs={runs}",
        "--set=workload.trace=-",
        input=pack(trace.encode()).decode("latin-1"),
        encoding="latin-1",
    )
    assert piped["summary"]["writes"] == 10_000
    assert piped == splitsim.result(f"--runs={runs}")
    assert sorted(path.name for path in Path().iterdir()) == ["s.toml", "writes.csv"]


@pytest.mark.parametrize(
    ("assignment", "old", "new"),
    [
        ("duration=3min", '"10min"', "180"),
        ("cluster.heap=16MB", "servers = 3", 'servers = 3\nheap = "16MB"'),
        ("table.events.policy=stepping", '"constant"', '"stepping"'),
        ('table."events".policy="SteppingSplitPolicy"', '"constant"', '"stepping"'),
        ("table.0.splits=['4', '8']", '"constant"', '"constant"\nsplits = ["4", "8"]'),
        ("workload.rate=250", "rate = 100", "rate = 250"),
        ("workload.key={seq:9}", "{hex:16}", "{seq:9}"),
        ("hbase.hregion.max.filesize=30000000", "67108864", "30000000"),
        ('hbase."hbase.hregion.max.filesize"=30000000', "67108864", "30000000"),
    ],
)
def test_set_is_as_editing_the_file(splitsim, assignment, old, new):
    def outcome(*words):
        result = splitsim.result(*words)
        return result["summary"], result["regions"]

    unchanged = outcome()
    changed = outcome("--set", assignment)
    Path("s.toml").write_text(SCENARIO.replace(old, new))
    assert changed == outcome() != unchanged


def test_set_warns_when_an_attribute_masks_it(splitsim):
    done = splitsim("run", "s.toml", "--set=hbase.regionserver.region.split.policy=busy")
    assert "has no effect on events, whose attribute SPLIT_POLICY (s.toml:13)" in done.stderr


def test_only_unmodelled_settings_that_matter_are_named(splitsim):
    warnings = splitsim.result(
        "--set=hbase.hregion.compacting.memstore.type=BASIC", "--set=hbase.zookeeper.quorum=zk"
    )["warnings"]
    assert len(warnings) == 1
    assert "hbase.hregion.compacting.memstore.type" in warnings[0]


def test_scenario_saved_on_windows(splitsim):
    expected = splitsim.result()
    Path("s.toml").write_text(SCENARIO, encoding="utf-8-sig", newline="\r\n")
    assert splitsim.result() == expected


@pytest.mark.parametrize("prefix", ["=1+1", "@x", "-2", " +x", '",;"', "\x1b[2J\x9b\r\n\x00"])
def test_hostile_keys_stay_text(splitsim, prefix):
    Path("s.toml").write_text(REPLAY)
    quoted = ('"{}{:09}"'.format(prefix.replace('"', '""'), row) for row in range(20_000))
    Path("writes.csv").write_bytes(trace_of(quoted).encode())
    done = splitsim("run", "s.toml", "--out=out")
    assert re.fullmatch(r"[ -~\n]*", done.stdout + done.stderr)

    rows = events_csv()
    assert all(re.fullmatch(r"(?![=+@ -])[ -~]*", cell) for row in rows for cell in row.values())
    key = next(row["key"] for row in rows if row["event"] == "split").encode()
    unescaped = re.sub(rb"\\x([0-9A-F]{2})", lambda found: bytes([int(found[1], 16)]), key)
    assert unescaped.startswith(prefix.encode())


@long_running
@pytest.mark.parametrize("rate", [10**7, 10**12])
def test_hopeless_rate_stops_the_run_and_says_so(splitsim, rate):
    Path("s.toml").write_text(SCENARIO.replace("{hex:16}", "{hex:4}{seq:21}"))
    done = splitsim(
        "run", "s.toml", "--out=out", "--set=duration=3650d", f"--set=workload.rate={rate}"
    )
    summary = json.loads(Path("out/summary.json").read_text())["summary"]
    assert summary["simulated_seconds"] < 30 * 86400
    assert summary["failed_writes"] > summary["writes"]
    assert "cannot take this rate" in " ".join(done.stdout.split())
