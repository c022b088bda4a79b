"""Bad input exits 2 with the file, the line and the cause, and leaves no output."""

import gzip
import subprocess
from pathlib import Path

import pytest

from conftest import REPLAY, SCENARIO, trace_of

POLICY = 'policy = "constant"'


def zstd(data):
    return subprocess.run(["zstd", "-c"], input=data, capture_output=True, check=True).stdout


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("servers = 3", "severs = 3", 'did you mean "servers"?'),
        ("rate = 100", "rtae = 100", 'did you mean "rate"?'),
        (POLICY, 'policy = "steping"', 'did you mean "stepping"?'),
        (POLICY, 'policy = "SteppingPolicy"', 'did you mean "SteppingSplitPolicy"?'),
        ('table = "events"', 'table = "event"', 'did you mean "events"?'),
        ("servers = 3", "servers = 0", "from 1 to"),
        ("servers = 3", "servers = 2.5", "whole number"),
        ("67108864", '"10G"', "without a unit; as a size that is 10737418240"),
        ("67108864", "1000", "HBase refuses a table with less than 2097152 bytes"),
        (POLICY, 'presplit = { algorithm = "hex", regions = 1000000000 }', "from 1 to 1000000"),
        (POLICY, 'presplit = { algorithm = "hx", regions = 4 }', 'did you mean "hex"?'),
        (POLICY, 'splits = ["a", "b", "a"]', "given twice"),
        (POLICY, 'splits = ["a", ""]', "empty split key"),
        (POLICY, 'splits_file = ""', "expected the name of a file"),
        (POLICY, 'splits_file = "missing.txt"', "cannot read missing.txt"),
        (POLICY, 'attributes = { MAX_FILESIZE = "1.5GB" }', "only whole numbers"),
        ('"10min"', "10min", "need quotes"),
        ('"10min"', '"10 fortnights"', "expected seconds"),
        ('"10min"', '"-1s"', "expected 0s to"),
        ("rate = 100", "rate = -1", "from 0 to"),
        ("rate = 100", "rate = nan", "from 0 to"),
        ("{hex:16}", "{hexx:16}", 'did you mean "hex"?'),
        ("{hex:16}", "{hex:16", "never closes"),
        ("{hex:16}", "{zipf:100}", "needs a number"),
        ("{hex:16}", "{hex:40000}", "from 1 to 32767"),
    ],
)
def test_scenario(splitsim, old, new, cause):
    line = SCENARIO[: SCENARIO.index(old)].count("\n") + 1
    Path("s.toml").write_text(SCENARIO.replace(old, new))
    message = splitsim.refusal()
    assert f"s.toml:{line}: " in message
    assert cause in message


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("soon,k,1", '"soon" is neither seconds'),
        ("-1,k,1", "below 0"),
        ("200,k,big", 'the size "big"'),
        ("200,k,-5", 'the size "-5"'),
        ("200,,1", "the key is empty"),
        ("200,k", "has 2 fields"),
        ("200,a,b,1", "needs quotes"),
        ('200,"k,1', "never closes"),
        ("139,k,1", "out of order"),
        ("2027-01-01T00:00:00Z,k,1", "mixes dates"),
    ],
)
def test_trace_row_far_into_the_file(splitsim, row, cause):
    Path("s.toml").write_text(REPLAY)
    Path("writes.csv").write_text(trace_of(range(20_000), size=10) + row + "\n")
    message = splitsim.refusal()
    assert "writes.csv:20002: " in message
    assert cause in message


@pytest.mark.parametrize(
    ("text", "cause"),
    [("", "empty"), ("1,k,5\n", "no header"), ("time,key\n1,k\n", 'no column "size"')],
)
def test_trace_header(splitsim, text, cause):
    Path("s.toml").write_text(REPLAY)
    Path("writes.csv").write_text(text)
    message = splitsim.refusal()
    assert "writes.csv:1: " in message
    assert cause in message


@pytest.mark.parametrize("pack", [gzip.compress, zstd])
@pytest.mark.parametrize("lost_bytes", [1, 4, 5000])
def test_truncated_trace(splitsim, pack, lost_bytes):
    Path("s.toml").write_text(REPLAY)
    Path("writes.csv").write_bytes(pack(trace_of(range(20_000), size=10).encode())[:-lost_bytes])
    message = splitsim.refusal()
    assert "writes.csv: " in message
    assert "truncated" in message


@pytest.mark.parametrize("pack", [gzip.compress, zstd])
def test_joined_compressed_files_are_no_fault(splitsim, pack):
    Path("s.toml").write_text(REPLAY)
    text = trace_of(range(20_000), size=10).encode()
    Path("writes.csv").write_bytes(pack(text[:100_001]) + pack(text[100_001:]))
    assert splitsim.result()["summary"]["writes"] == 20_000


@pytest.mark.parametrize(
    ("third_line", "cause"),
    [
        ("<value>4</valu>", "not valid XML"),
        ("<value>4 threads</value>", "plain whole number"),
    ],
)
def test_site_file(splitsim, third_line, cause):
    Path("site.xml").write_text(
        "<configuration>\n<property><name>hbase.hstore.flusher.count</name>\n"
        f"{third_line}\n</property></configuration>\n"
    )
    message = splitsim.refusal("--set", "cluster.site=site.xml")
    assert "site.xml:3: " in message
    assert cause in message


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--jsno"], 'did you mean "--json"?'),
        (["--runs", "0"], "--runs: expected a whole number"),
        (["--seed", "x"], "--seed: expected a whole number"),
        (["--set", "duration"], "PATH=VALUE"),
        (["--set", "cluster.server=2"], 'did you mean "servers"?'),
        (["--set", "table.event.policy=busy"], 'did you mean "events"?'),
        (["--set", "hbase.hregion.max.filesize=10G"], "--set hbase.hregion.max.filesize: "),
    ],
)
def test_options(splitsim, words, cause):
    assert cause in splitsim.refusal(*words)


def test_usage(splitsim):
    assert 'did you mean "run"?' in splitsim("rum", status=2).stderr
    assert "cannot read none.toml" in splitsim("run", "none.toml", status=2).stderr
    assert "Usage" in splitsim(status=2).stderr
    assert "--jobs" in splitsim("run", "--help").stdout
