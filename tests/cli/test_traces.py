"""The formats of traces, how they are played, and `convert`."""

import gzip
import json
import os
import random
import resource
from collections import Counter
from pathlib import Path

import pytest

from conftest import REPLAY, trace_of

# `hbase wal -j` of HBase 2.6.4: 200 entries of three tables, with batches and deletes.
WAL = Path(__file__).with_name("wal-dump.txt.gz")
THREE_TABLES = """\
duration = "1min"
cluster.servers = 2
table = [
  { name = "events", families = ["d", "meta"] },
  { name = "metrics", families = ["t"] },
  { name = "sales:orders", families = ["o"] },
]
[[workload]]
trace = "writes.csv"
"""
FLUSH = '[[action]]\nat = "{}"\ndo = "flush"\ntable = "events"\n'
COMPACT = '[[action]]\nat = "{}"\ndo = "major_compact"\ntable = "events"\n'
# What a file has besides its cells is about 5 KB, and a hundredth of them.
VALUE = 10_000


def keys(count):
    generator = random.Random(1)
    return [f"{generator.getrandbits(64):016x}" for _ in range(count)]


def play(splitsim, trace, *changes, more=""):
    """The result of REPLAY with this trace and these keys in its workload."""
    Path("s.toml").write_text(REPLAY + "".join(f"{change}\n" for change in changes) + more)
    Path("writes.csv").write_text(trace)
    return splitsim.result()


def stored_values(result):
    return result["summary"]["store_bytes"] / VALUE


def converted(splitsim, *words):
    splitsim("convert", "writes.csv", "--out", "writes.bin", *words)
    return splitsim.result("--set=workload.trace=writes.bin")


def wal_entries():
    lines = gzip.decompress(WAL.read_bytes()).decode().splitlines()
    return [json.JSONDecoder().raw_decode(line.lstrip(","))[0] for line in lines if "{" in line]


def test_wal_writes_reach_their_tables(splitsim):
    Path("s.toml").write_text(THREE_TABLES)
    Path("writes.csv").write_bytes(WAL.read_bytes())
    rows = Counter()
    for entry in wal_entries():
        rows[entry["table"]["nameAsString"]] += len({cell["row"] for cell in entry["actions"]})
    result = splitsim.result()
    assert {name: table["writes"] for name, table in result["tables"].items()} == rows
    assert converted(splitsim) == result

    one = splitsim.result("--set=workload.table=metrics")
    assert one["summary"]["writes"] == rows["metrics"]
    assert any('"events"' in text and "left out" in text for text in one["warnings"])
    other = splitsim.result("--set=workload.table=events", "--set=workload.trace_table=metrics")
    assert other["tables"]["events"]["writes"] == rows["metrics"]
    assert any('no family "t"' in text for text in other["warnings"])


def test_convert_joins_the_logs_of_two_servers(splitsim):
    Path("s.toml").write_text(REPLAY)

    def dump(first):
        cell = {"family": "d", "qualifier": "q", "vlen": 5, "type": "Put"}
        entries = [
            {"actions": [{**cell, "row": f"k{at}", "timestamp": 1800000000000 + 1000 * at}]}
            for at in range(first, 200, 2)
        ]
        return "[Cell Codec Class: c\n" + "position: 1\n,".join(map(json.dumps, entries)) + "]\n"

    Path("writes.csv").write_text(dump(0) + dump(1))
    assert "splitsim convert" in splitsim.refusal()
    Path("writes.csv").write_text(dump(0))
    Path("second.txt").write_text(dump(1))
    splitsim("convert", "writes.csv", "second.txt", "--out", "all.bin")
    first_half = splitsim.result("--set=workload.trace=all.bin", "--set=duration=99.5s")
    assert first_half["summary"]["writes"] == 100


def test_every_format_gives_the_same_result(splitsim):
    rows = keys(20_000)
    expected = play(splitsim, trace_of(rows))
    assert expected["summary"]["splits"] > 0
    assert converted(splitsim) == expected
    assert os.path.getsize("writes.bin") < 0.7 * os.path.getsize("writes.csv")
    lines = [json.dumps({"Time": i / 100, "key": key, "size": 10240}) for i, key in enumerate(rows)]
    assert play(splitsim, "\n".join(lines)) == expected


def test_convert_leaves_dates_without_a_zone_to_the_scenario(splitsim):
    Path("s.toml").write_text("start_time = 2027-03-01T09:00:00+05:00\n" + REPLAY)
    Path("writes.csv").write_text("time,key,size\n2027-03-01 09:01,a,1\n2027-03-01 09:11,b,1\n")
    assert converted(splitsim)["summary"]["writes"] == 1


def test_convert_replaces_nothing_unless_it_succeeds(splitsim):
    Path("writes.csv").write_text(trace_of(range(20_000)) + "oops\n")
    Path("old.bin").write_text("old")
    assert ":20002: " in splitsim("convert", "writes.csv", "--out", "old.bin", status=2).stderr
    assert "an input" in splitsim("convert", "writes.csv", "--out", "./writes.csv", status=2).stderr
    assert Path("old.bin").read_text() == "old"
    assert sorted(os.listdir()) == ["old.bin", "s.toml", "writes.csv"]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: data[:-1], "truncated"),
        (lambda data: data[:-16], "truncated"),
        (lambda data: data[: len(data) // 2], "truncated"),
        (lambda data: data[:5000] + bytes([data[5000] ^ 1]) + data[5001:], "damaged"),
        (lambda data: data.replace(b"\r\n", b"\n"), "damaged"),
        (lambda data: data + data, "after its end"),
        (lambda data: data[:19] + b"\x02" + data[20:], "version 2"),
    ],
)
def test_damaged_binary_trace(splitsim, damage, cause):
    play(splitsim, trace_of(range(10_000), size=1))
    splitsim("convert", "writes.csv", "--out", "writes.bin")
    Path("writes.csv").write_bytes(damage(Path("writes.bin").read_bytes()))
    assert cause in splitsim.refusal()


def test_a_marker_frees_space_only_where_it_meets_the_put(splitsim):
    puts = [f"1,{key},{VALUE},put\n" for key in keys(200)]
    deletes = [f"100,{key},,delete\n" for key in keys(100)]
    trace = "time,key,size,op\n" + "".join(puts + deletes)
    together = play(splitsim, trace, more=FLUSH.format(200))
    assert stored_values(together) == pytest.approx(100, abs=3)
    assert together["summary"]["writes"] == 300
    apart = FLUSH.format(50) + FLUSH.format(200)
    assert stored_values(play(splitsim, trace, more=apart)) == pytest.approx(200, abs=4)
    compacted = play(splitsim, trace, more=apart + COMPACT.format(300))
    assert stored_values(compacted) == pytest.approx(100, abs=3)


def test_markers_last_until_all_files_are_compacted(splitsim):
    rows = [f"1,{key.ljust(VALUE, 'x')},,delete\n" for key in keys(100)]
    trace = "time,key,size,op\n" + "".join(rows) + "1,k,1,put\n"
    assert stored_values(play(splitsim, trace, more=FLUSH.format(9))) > 100
    assert stored_values(play(splitsim, trace, more=FLUSH.format(9) + COMPACT.format(99))) < 1


@pytest.mark.parametrize(
    ("delete", "left"), [("delete,,", 0), ("delete,a,", 2), ("delete,a,x", 3), ("get,,", 4)]
)
def test_a_delete_covers_what_it_names(splitsim, delete, left):
    cells = [(family, name) for family in "ab" for name in "xy"]
    rows = [f"1,{key},{VALUE},put,{family},{name}\n" for key in keys(50) for family, name in cells]
    rows += [f"2,{key},,{delete}\n" for key in keys(50)]
    Path("s.toml").write_text(REPLAY + FLUSH.format(9))
    Path("writes.csv").write_text("time,key,size,op,family,qualifier\n" + "".join(rows))
    result = splitsim.result("--set=table.events.families=['a','b']")
    assert stored_values(result) == pytest.approx(50 * left, abs=4)


def test_columns_of_other_meanings_change_nothing(splitsim):
    rows = [f"{i},{key},5,{'click' if i < 9 else 'read'},prod" for i, key in enumerate(keys(50))]
    result = play(splitsim, "time,key,size,type,table\n" + "\n".join(rows))
    assert result["summary"]["writes"] == 50


@pytest.mark.parametrize(
    ("changes", "writes", "rows"),
    [
        (["loop = 3"], 300, 100),
        (["loop = 3", "loop_keys = 'new'"], 300, 300),
        (["loop = true", "stop = 5"], 500, 100),
        (["loop = true", "loop_period = 2", "stop = 5"], 300, 100),
        (["speed = 0.5", "stop = 1"], 50, 50),
        (["speed = 2", "loop = true", "stop = 2"], 400, 100),
        (["scale = 4"], 400, 400),
        (["scale = 2", "loop = 2", "salt = 8"], 400, 200),
    ],
)
def test_playback(splitsim, changes, writes, rows):
    result = play(splitsim, trace_of(keys(100), VALUE), *changes, more=FLUSH.format(99))
    assert result["summary"]["writes"] == writes
    assert stored_values(result) == pytest.approx(rows, rel=0.03)
    assert result["warnings"] == []


def test_a_fractional_scale_keeps_a_share_of_the_keys(splitsim):
    writes = play(splitsim, trace_of(keys(4000), 1), "scale = 0.25")["summary"]["writes"]
    assert writes == pytest.approx(1000, abs=4 * (4000 * 0.25 * 0.75) ** 0.5)


def test_a_long_piped_trace_loops(splitsim):
    Path("s.toml").write_text(REPLAY + "loop = 2\nspeed = 100\n")
    trace = trace_of((f"{i:02000}" for i in range(10_000)), size=1)
    assert splitsim.result("--set=workload.trace=-", input=trace)["summary"]["writes"] == 20_000


SALTED_TABLE = [
    "--set=table.events.presplit={algorithm='hex',regions=3}",
    "--set=table.events.policy=disabled",
]


def test_compare_tries_a_salt_on_ascending_keys(splitsim):
    Path("s.toml").write_text(REPLAY)
    Path("writes.csv").write_text(trace_of((f"{i:08}" for i in range(9000)), size=1))
    words = ["--vary=workload.salt=1,3", "--runs=2", "--json", *SALTED_TABLE]
    variants = json.loads(splitsim("compare", "s.toml", *words).stdout)["variants"]
    shares = [variant["summary"]["hottest_server_share"] for variant in variants]
    assert shares == pytest.approx([1, 1 / 3], abs=0.02)


@pytest.mark.parametrize(
    "source",
    [
        '[[bulk_load]]\nat = 1\nkeys = "keys.txt"',
        '[[workload]]\nkey = "{pick:keys.txt}"\nrate = 50',
    ],
)
def test_salt_on_a_file_of_keys(splitsim, source):
    Path("keys.txt").write_text("".join(f"{i:08}\n" for i in range(3000)))
    ending = '\ntable = "events"\nvalue_size = 1000\nsalt = 3\n' + FLUSH.format(500)
    Path("s.toml").write_text(REPLAY.split("[[workload]]")[0] + source + ending)
    sizes = [region["bytes"] for region in splitsim.result(*SALTED_TABLE)["regions"]]
    assert [size / sum(sizes) for size in sizes] == pytest.approx([1 / 3] * 3, abs=0.04)


YCSB = "# A\nrecordcount=1000\noperationcount=2000\nreadproportion=0.5\nupdateproportion=0.5\n"


def test_ycsb_loads_and_then_updates_single_fields(splitsim):
    result = play(splitsim, YCSB, "rate = 100", "ycsb.fieldlength = 200", more=FLUSH.format(99))
    assert result["summary"]["writes"] == pytest.approx(2000, abs=4 * 500**0.5)
    cell = 20 + len("user6284781860667377211") + len("d") + len("field0") + 200
    assert result["summary"]["store_bytes"] == pytest.approx(10_000 * cell, rel=0.02)
    assert converted(splitsim, "--set=ycsb.fieldlength=200") == result
    assert play(splitsim, YCSB + "target=10\n", "stop = 5")["summary"]["writes"] == 50
    looped = ["rate = 500", "ycsb.phase = 'load'", "loop = true", "loop_period = 4", "stop = 9"]
    assert play(splitsim, YCSB, *looped)["summary"]["writes"] == 2500
    Path("s.toml").write_text(REPLAY)
    assert "needs a rate" in splitsim.refusal()


LOAD = REPLAY.split("[[workload]]")[0] + '[[bulk_load]]\nat = 1\ntable = "events"\n'


def test_import_tsv_input_for_a_bulk_load(splitsim):
    lines = [f"{'v' * 3000}\t{key}\t{'w' * 1000}\n" for key in keys(500)]
    Path("rows.tsv").write_text("".join(lines + lines[:100]) + "too\tmany\tfields\there\n")
    Path("s.toml").write_text(LOAD + 'input = "rows.tsv"\ntsv_columns = "a:x,HBASE_ROW_KEY,b:y"\n')
    families = "--set=table.events.families=['a','b']"
    result = splitsim.result(families)
    assert result["regions"][0]["files"] == 2
    assert result["summary"]["store_bytes"] == pytest.approx(500 * (4000 + 2 * 38), rel=0.02)
    assert any("rows.tsv:601: bad lines" in text for text in result["warnings"])
    scaled = splitsim.result(families, "--set=bulk_load.rows=5000")
    assert scaled["summary"]["store_bytes"] == pytest.approx(5000 * (4000 + 2 * 38), rel=0.02)
    assert "every line" in splitsim.refusal("--set=bulk_load.tsv_separator=;")


def test_runs_that_share_a_parse_give_what_each_gives_alone(splitsim):
    Path("s.toml").write_text(REPLAY + "stop = 200\n")
    Path("writes.csv").write_text(trace_of(keys(40_000)) + "bad row\n")
    alone = [splitsim.result(f"--seed={seed}")["splits"] for seed in (1, 2)]
    assert alone[0] != []

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))

    for options in ({}, {"preexec_fn": small_disk}, {"env": {"TMPDIR": "missing"}}):
        assert [run["splits"] for run in splitsim.result("--runs=2", **options)["runs"]] == alone
    assert "writes.csv:40002: " in splitsim.refusal("--runs=2", "--set=workload.stop=500")


def test_piped_keys_serve_every_variant_or_are_refused(splitsim):
    Path("s.toml").write_text(LOAD + 'keys = "-"\nvalue_size = 1000\n')
    piped = "\n".join(keys(1000))
    words = ["compare", "s.toml", "--vary=cluster.servers=1,2", "--runs=1", "--json"]
    for variant in json.loads(splitsim(*words, input=piped).stdout)["variants"]:
        assert variant["summary"]["store_bytes"] == pytest.approx(1.04e6, rel=0.02)
    splits = ["--set=table.events.splits_file=/dev/stdin", "--set=bulk_load.keys=s.toml"]
    assert "save it as a file" in splitsim(*words, *splits, input=piped, status=2).stderr


def test_a_long_packed_trace_is_read_to_its_end(splitsim):
    text = trace_of((key * 20 for key in keys(25_000)), size=1)
    plain = play(splitsim, text)
    packed = gzip.compress(text.encode(), compresslevel=1)
    Path("writes.csv").write_bytes(packed)
    assert splitsim.result() == plain
    assert splitsim.result("--set=workload.stop=50")["summary"]["writes"] == 5000
    Path("writes.csv").write_bytes(packed[:-100])
    assert "truncated" in splitsim.refusal()
