"""Reading each kind of export, and joining them. The truth was read from HBase's own objects."""

import itertools
import json
import re
from pathlib import Path

import pytest
import tomllib

from exports import (
    CLUSTER_A,
    MB,
    START,
    Region,
    import_texts,
    real,
    regions_at_start,
    status,
    truth,
)

LISTS = ["list-regions-events.txt", "list-regions-metrics.txt", "list-regions-sales-orders.txt"]
SUFFICIENT = {
    "lists": LISTS,
    "status": ["status-detailed-2.txt"],
    "meta": ["scan-meta.txt", "hdfs-ls.txt"],
    "wrapped meta": ["scan-meta-terminal.txt", "hdfs-ls.txt"],
    "jmx": ["scan-meta.txt", "jmx-regions.json"],
}


def assert_true_regions(splitsim, exact, counts_files=True):
    found, expected = regions_at_start(splitsim), truth()
    assert found.keys() == expected.keys()
    servers = sorted({row["server"] for row in expected.values()})
    for key, row in expected.items():
        size = int(row["store_file_bytes"])
        assert found[key]["end_key"] == row["end_key"]
        assert found[key]["server"] == servers.index(row["server"])
        assert found[key]["bytes"] == (size if exact else size and max(1, size // MB) * MB)
        if counts_files:
            assert found[key]["files"] == int(row["file_count"])
        if exact:
            assert found[key]["references"] == int(row["reference_files"])


def wrap(text, width=71):
    """As a terminal shows it."""
    lines = text.splitlines()
    return "\n".join(each[i : i + width] for each in lines for i in range(0, len(each), width))


PASTES = {
    "clean": lambda text: text,
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "prompts": lambda text: f"HBase Shell\nhbase(main):001:0> x 'y'\n{text}hbase:002:0> ",
    "markdown": lambda text: "Our cluster:\n\n```\n" + re.sub(" +\n", "\n", text) + "\n```\n",
    "indented": lambda text: re.sub("(?m)^", "    ", text),
    "trailing blanks": lambda text: text.replace("\n", "  \n"),
    "web page": lambda text: text.replace(" ", "\u00a0"),
    "blank lines": lambda text: text.replace("\n", "\n\n"),
    "log lines": lambda text: text.replace("\n", "\n2027-01-02 17:20:12,957 WARN  [m] a.B: c\n", 9),
}


@pytest.mark.parametrize("paste", PASTES)
@pytest.mark.parametrize("kind", ["lists", "status", "meta", "wrapped meta"])
def test_sufficient_exports_give_the_true_regions(splitsim, kind, paste):
    done = import_texts(splitsim, *(PASTES[paste](real(name)) for name in SUFFICIENT[kind]))
    assert "WARNING" not in done.stdout
    assert_true_regions(splitsim, "meta" in kind, kind != "lists")


@pytest.mark.parametrize("kind", ["lists", "status", "meta"])
def test_lines_that_a_terminal_wrapped(splitsim, kind):
    import_texts(splitsim, *(wrap(real(name), 101) for name in SUFFICIENT[kind]))
    assert_true_regions(splitsim, kind == "meta", kind != "lists")


def test_jmx_gives_exact_sizes(splitsim):
    scan, jmx = map(real, SUFFICIENT["jmx"])
    import_texts(splitsim, scan, jmx.replace(": 0.0,", ": NaN,").replace(": 1.0,", ": -Infinity,"))
    assert_true_regions(splitsim, exact=True)


def test_one_transcript_of_everything(splitsim):
    names = ["describe.txt", *LISTS, "conf.xml", "jmx-regions.json", "scan-meta.txt", "hdfs-ls.txt"]
    done = import_texts(splitsim, "$ next\n".join(real(name) for name in names))
    assert_true_regions(splitsim, exact=True)
    assert tomllib.loads(done.stdout)["hbase"]["hbase.hregion.max.filesize"] == 64 * MB


def test_all_exports_in_any_order_run_as_they_stand(splitsim):
    files = sorted(CLUSTER_A.iterdir())
    text = splitsim("import", *files).stdout
    assert splitsim("import", *reversed(files)).stdout == text
    assert "contradiction" not in text
    Path("s.toml").write_text(text)
    assert_true_regions(splitsim, exact=True)
    assert splitsim.result("--set", "duration=1h")["summary"]["writes"] > 0

    scenario = tomllib.loads(text)
    assert scenario["cluster"] == {
        "servers": 3,
        "heap": "1979MB",
        "hbase_version": "2.6",
        "balancer": False,
    }
    assert "hbase.client.retries.number" not in scenario["hbase"]  # 45 only within a server
    events, metrics, orders = scenario["table"]
    assert events["families"][1] == {"name": "meta", "attributes": {"TTL": 604800, "VERSIONS": 3}}
    assert metrics["attributes"]["MAX_FILESIZE"] == 4 * MB
    assert orders["attributes"] == {"COMPACTION_ENABLED": False}
    writes = [
        sum(int(row["write_requests"]) for row in truth(name).values())
        for name in ("truth-before.tsv", "truth.tsv")
    ]
    rate = sum(workload["rate"] for workload in scenario["workload"])
    assert rate == pytest.approx((writes[1] - writes[0]) / 63.104, rel=1e-4)
    assert scenario["workload"][0]["value_size"] == 500


def test_layouts_of_1_x(splitsim):
    region = Region("", megabytes=0)
    describe = (
        "DESCRIPTION                                    ENABLED\n"
        " 't', {NAME => 'cf', VERSIONS => '3', TTL => ' true\n"
        " 86400', COMPRESSION => 'GZ'}\n"
        "1 row(s) in 0.0400 seconds\n"
    )
    hfile = (
        f"reader=/hbase/data/default/t/{region.encoded}/cf/{'a' * 32},\n"
        "    firstKey=row1/cf:q/1/Put,\n    avgKeyLen=19,\n    avgValueLen=73,\n"
        "    entries=1000,\n    length=20000\n"
    )
    done = import_texts(splitsim, status([region], version="1.2.0-cdh5.11.1"), describe, hfile)
    scenario = tomllib.loads(done.stdout)
    assert scenario["cluster"]["hbase_version"] == "1.2"
    attributes = {"VERSIONS": 3, "TTL": 86400, "COMPRESSION": "GZ"}
    assert scenario["table"][0]["families"] == [
        {"name": "cf", "compression_ratio": 0.2, "attributes": attributes}
    ]
    assert regions_at_start(splitsim)["t", ""]["bytes"] == MB // 2  # a file of under 1 MB


def meta(*rows):
    """Each row is a region, its end key and any more of its record."""
    return "".join(
        f" {region.name} column=info:regioninfo, timestamp=1, value={{ENCODED => {region.encoded}, "
        f"NAME => '{region.name}', STARTKEY => '{region.start}', ENDKEY => '{end}'{more}}}\n"
        for region, end, more in rows
    )


KEYS = ["", " a", "\"q', ENDKEY => '", "#{x}", r"\x00\x0A\x5C", "a | b", "x,1. column=y"]


@pytest.mark.parametrize("kind", ["meta", "status", "list"])
def test_keys_stay_as_they_are(splitsim, kind):
    keys = sorted(KEYS, key=lambda key: key.encode().decode("unicode_escape"))
    keys = ["", *(key for key in keys if key)]
    pairs = [(Region(start), end) for start, end in itertools.pairwise([*keys, ""])]
    dumped = status([region for region, _ in pairs])
    for region, _ in pairs:
        dumped = dumped.replace(region.name, re.sub(r'[\\"#]', r"\\\g<0>", region.name))
    rows = (f" n,1,2 | {r.name} | {r.start:>9} | {end:>9} | 1 | 1 | 1.0 |\n" for r, end in pairs)
    texts = {
        "meta": meta(*((r, end, "") for r, end in pairs)),
        "status": dumped,
        "list": "".join(rows),
    }
    assert "WARNING" not in import_texts(splitsim, texts[kind]).stdout
    assert [start for _, start in regions_at_start(splitsim)] == keys


def test_gaps_and_overlaps_are_reported(splitsim):
    rows = (Region(""), "c", ""), (Region("b"), "d", ""), (Region("f"), "", "")
    done = import_texts(splitsim, meta(*rows))
    assert "overlap: t has both ['', 'c') (export-0.txt:1) and ['b', 'd')" in done.stderr
    assert "gap: no export has a region of t for ['d', 'f')" in done.stderr
    assert [start for _, start in regions_at_start(splitsim)] == ["", "b", "d", "f"]


def test_newer_regions_replace_older_ones(splitsim):
    before = status([Region(""), Region("g"), Region("m")])
    merged_and_split = [
        Region("", created=START),
        Region("m", created=START),
        Region("t", created=START),
    ]
    done = import_texts(
        splitsim, meta(*zip(merged_and_split, ["m", "t", ""], [""] * 3, strict=True)), before
    )
    assert "contradiction: t has ['g', 'm')" in done.stderr
    assert [start for _, start in regions_at_start(splitsim)] == ["", "m", "t"]


def listing(region, *files):
    folder = f"hdfs://nn:8020/apps/hbase/data/data/default/t/{region.encoded}/d"
    lines = (
        f"-rw-r--r--   3 u g {size} 2027-01-15 07:00 {folder}/{i:032x}\n"
        for i, size in enumerate(files)
    )
    return "".join(lines)


@pytest.mark.parametrize(
    ("seconds", "files", "expected", "contradicts"),
    [
        (None, [500 * MB], 500 * MB, True),
        (86400, [500 * MB], 100 * MB, False),  # the status is a day later
        (0, [60 * MB, 40 * MB, 100 * MB], 100 * MB, False),  # compacted, and not yet archived
        (0, [100 * MB, 50 * MB], 100 * MB, False),  # likewise, from one reference
        (0, [100 * MB, 2 * MB], 102 * MB, False),  # flushed in between
        (0, ["100.5 M"], 100.5 * MB, False),
    ],
)
def test_sizes_that_differ(splitsim, seconds, files, expected, contradicts):
    region = Region("")
    done = import_texts(
        splitsim, status([region], seconds), f"# taken {START}\n" + listing(region, *files)
    )
    assert ("contradiction" in done.stderr) == contradicts
    assert regions_at_start(splitsim)["t", ""]["bytes"] == expected


def test_an_old_listing_still_divides_a_size_among_the_families(splitsim):
    region = Region("")
    old = listing(region, 30 * MB) + listing(region, 10 * MB).replace("/d/", "/e/").replace(
        "00\n", "01\n"
    )
    done = import_texts(splitsim, status([region], 86400), f"# taken {START}\n{old}")
    files = tomllib.loads(done.stdout)["table"][0]["regions"][0]["files"]
    assert [int(files[family].split()[0]) for family in "de"] == [75 * MB, 25 * MB]


def site(**values):
    rows = (f"<property><name>{k}</name><value>{v}</value></property>\n" for k, v in values.items())
    return f"<configuration>\n{''.join(rows)}</configuration>\n"


def test_no_secret_is_copied(splitsim):
    settings = {
        "ssl.server.keystore.password": "s3cret",
        "fs.s3a.access.key": "s3cret",
        "hbase.rsgroup.compaction.token": "s3cret",
        "hbase.mob.pin": "31337",
        "hbase.hregion.max.filesizes": "s3cret",
        "hbase.hregion.max.filesize": "${fs.s3a.access.key}",
        "hbase.master.loadbalancer.class": "${fs.s3a.access.key}",
        "hbase.hregion.memstore.flush.size": "${flush}",
        "flush": 4194304,
    }
    describe = (
        "Table t is ENABLED\nt, {TABLE_ATTRIBUTES => {coprocessor$1 => '|a.B|1|key=s3cret'}\n"
        "{NAME => 'd', ENCRYPTION_KEY => 's3cret', "
        "CONFIGURATION => {'hbase.split.x' => 's3cret'}}\n"
    )
    conf = json.dumps({"properties": [{"key": "a.password", "value": "s3cret", "resource": "x"}]})
    done = import_texts(splitsim, status([Region("")]), site(**settings), describe, conf, "s3cret")
    run = splitsim("run", "s.toml", "--json")
    assert not re.search("s3cret|31337", done.stdout + done.stderr + run.stdout + run.stderr)
    assert tomllib.loads(done.stdout)["hbase"]["hbase.hregion.memstore.flush.size"] == 4194304
    assert "hbase.mob.pin" in run.stderr


def test_refused_settings_are_left_out_and_conf_beats_the_site(splitsim):
    wrong = site(
        **{"hbase.regionserver.handler.count": "FILL_IN", "hbase.hregion.max.filesize": 7**9}
    )
    custom = "Table t is ENABLED\nt, {METADATA => {'SPLIT_POLICY' => 'our.Own'}}\n{NAME => 'd'}\n"
    done = import_texts(splitsim, status([Region("")]), wrong, custom)
    assert "left out: export-1.txt:2: hbase.regionserver.handler.count" in done.stderr
    assert "our.Own" in done.stderr
    assert splitsim.result()["summary"]["regions"] == 1
    done = import_texts(splitsim, status([Region("")]), real("conf.xml"), wrong)
    assert 'hbase.hregion.max.filesize is "40353607"' in done.stderr
    assert tomllib.loads(done.stdout)["hbase"]["hbase.hregion.max.filesize"] == 64 * MB


@pytest.mark.parametrize(
    "name", ["describe.txt", "conf.xml", "jmx-regions.json", "hdfs-ls.txt", "hfile-meta.txt"]
)
def test_exports_without_regions_name_what_is_missing(splitsim, name):
    done = splitsim("import", "-", input=real(name), status=2)
    assert done.stdout == ""
    assert "missing; add the output of status 'detailed'" in done.stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (real("list-regions-events.txt")[:500], "input:4: this row of list_regions is cut short"),
        (real("scan-meta.txt")[:290], "input:3: this region's record is cut short"),
        ("\n-rw-r--r--   1 hbase hbase 12", "input:2: this line of the listing is cut short"),
        ('{\n"beans": [{"password": "s3cret\n', "this JSON is cut short"),
        ('{"beans": ' + "[" * 99, "at most 32 deep"),
        ("\n\n<configuration><a></configuration>", "input:3: this is not valid XML"),
        ("# taken yesterday", "input:1: expected a time"),
        ("x" * 5 * MB, "at most 4 MB"),
    ],
    ids=range(8),
)
def test_damaged_exports_are_refused(splitsim, text, message):
    done = splitsim("import", "-", input=text, status=2)
    assert message in done.stderr
    assert "s3cret" not in done.stderr


def test_a_status_that_is_cut_short_says_so(splitsim):
    lines = real("status-detailed-2.txt").splitlines()
    done = import_texts(splitsim, "\n".join(lines[:14]))
    assert "it has 3 of the 7 regions of localhost:33509" in done.stderr
    assert "it has 1 of 3 live servers" in done.stderr


@pytest.mark.parametrize("files", ["12x", "1MB soon", "-1", "1MB 2d ref x"])
def test_short_list_of_files_refuses_other_text(splitsim, files):
    regions = f'table.regions=[{{start_key="", files={{d="{files}"}}}}]'
    assert "expected files such as" in splitsim.refusal("--set", regions)
