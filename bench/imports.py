#!/usr/bin/env python3
"""Times the reading of each kind of export at two sizes, and prints a Markdown table.

Usage: imports.py BUILD_DIR [REGIONS]   The larger size is REGIONS, by default 100,000.

Each region has ten files. Each time is the best of three. The exports take 1.3 GB in the temporary
folder.
"""

import hashlib
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from timing import measure

FILES_PER_REGION = 10
REGIONS_PER_SERVER = 250
CREATED = 1798000000000


@dataclass(frozen=True)
class Region:
    number: int
    start: str
    end: str

    @property
    def encoded(self) -> str:
        return hashlib.md5(self.start.encode()).hexdigest()

    @property
    def name(self) -> str:
        return f"events,{self.start},{CREATED}.{self.encoded}."

    @property
    def host(self) -> str:
        return f"node{self.number // REGIONS_PER_SERVER}.example.com"

    @property
    def folder(self) -> str:
        return f"/hbase/data/default/events/{self.encoded}"


def make_regions(count: int) -> list[Region]:
    keys = ["", *(f"{i * 2**32 // count:08x}" for i in range(1, count)), ""]
    return [Region(i, keys[i], keys[i + 1]) for i in range(count)]


def status(regions: list[Region], hour: int = 1) -> Iterator[str]:
    yield f"# taken 2027-01-02T{hour:02}:00:00Z\nversion 2.6.4\n0 regionsInTransition"
    yield f"{-(-len(regions) // REGIONS_PER_SERVER)} live servers"
    for region in regions:
        if region.number % REGIONS_PER_SERVER == 0:
            yield f"    {region.host}:16020 {CREATED}"
            yield "        requestsPerSecond=9.0, maxHeapMB=31744"
        yield (
            f'        "{region.name}"\n            numberOfStores=1, numberOfStorefiles=10, '
            "storeRefCount=0, storefileUncompressedSizeMB=9000, lastMajorCompactionTimestamp=0, "
            f"storefileSizeMB=3000, compressionRatio=0.3333, memstoreSizeMB={20 + 9 * hour}, "
            f"readRequestsCount=7, writeRequestsCount={hour * (9000 + region.number % 999)}, "
            "rootIndexSizeKB=4, totalStaticIndexSizeKB=1, totalStaticBloomSizeKB=16, "
            "totalCompactingKVs=0, currentCompactedKVs=0, compactionProgressPct=NaN, "
            "completeSequenceId=207, dataLocality=1.0"
        )
    yield "0 dead servers"


def meta(regions: list[Region]) -> Iterator[str]:
    yield "ROW  COLUMN+CELL"
    for region in regions:
        record = f"{{ENCODED => {region.encoded}, NAME => '{region.name}', "
        cells = {
            "regioninfo": f"{record}STARTKEY => '{region.start}', ENDKEY => '{region.end}'}}",
            "seqnumDuringOpen": r"\x00\x00\x00\x00\x00\x00\x00\x02",
            "server": f"{region.host}:16020",
            "serverstartcode": CREATED,
            "sn": f"{region.host},16020,{CREATED}",
            "state": "OPEN",
        }
        for column, value in cells.items():
            yield f" {region.name} column=info:{column}, timestamp={CREATED}, value={value}"


def list_regions(regions: list[Region]) -> Iterator[str]:
    yield " SERVER_NAME | REGION_NAME | START_KEY | END_KEY | SIZE | REQ | LOCALITY |\n --- | --- |"
    for each in regions:
        server = f"{each.host},16020,{CREATED}"
        yield f" {server} | {each.name} | {each.start:>10} | {each.end:>10} | 3000 | 9 | 1.0 |"


def listing(regions: list[Region]) -> Iterator[str]:
    for region in regions:
        folder = region.folder
        for path in (folder, f"{folder}/d"):
            yield f"drwxr-xr-x   - hbase hbase          0 2027-01-01 12:00 {path}"
        for file in range(FILES_PER_REGION):
            size = 300 * 2**20 + file
            date = f"2026-12-{20 + file} 12:{region.number % 60:02}"
            yield f"-rw-r--r--   3 hbase hbase {size:10} {date} {folder}/d/{file}{folder[-31:]}"


def jmx(regions: list[Region]) -> Iterator[str]:
    metrics = {"storeCount": 1, "storeFileCount": 10, "storeFileSize": 3000 * 2**20}
    for first in range(0, len(regions), REGIONS_PER_SERVER):
        yield '{\n  "beans" : [ {'
        for region in regions[first : first + REGIONS_PER_SERVER]:
            prefix = f"Namespace_default_table_events_region_{region.encoded}_metric"
            yield from (f'    "{prefix}_{name}" : {value},' for name, value in metrics.items())
        yield '    "name" : "Hadoop:service=HBase,name=RegionServer,sub=Regions"\n  } ]\n}'


def log(regions: list[Region]) -> Iterator[str]:
    """Three flushes for each region, each among as many lines of no interest as a real log has."""
    for i in range(3 * len(regions)):
        region, size = regions[i % len(regions)], 20 + i % 100
        date = time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(CREATED // 1000 + 2 * i))
        head = f"{date},000 INFO  [MemStoreFlusher.0] regionserver.HRegion:"
        encoded, file = region.encoded, f"hdfs://cluster{region.folder}/d/{i:032x}"
        yield f"{head} Flushing {encoded} 1/1 column families, dataSize={size} MB heapSize=128 MB"
        yield f"{head} Flushed memstore data size={size} MB at sequenceid=58, to={file}"
        yield f"{head} Added {file}, entries=4158, sequenceid=58, filesize={size}.0 M"
        yield (
            f"{head} Finished flush of dataSize ~{size} MB/{size * 2**20}, heapSize ~128 MB/1, "
            f"currentSize=0 B/0 for {encoded} in {50 + 10 * size}ms, sequenceid=58"
        )
        yield f"{head} Rolled WAL /hbase/WALs/{region.host}/{i} with entries=1204, filesize=121 MB"


WRITERS: dict[str, Callable[[list[Region]], Iterator[str]]] = {
    "status": status,
    "status-later": lambda regions: status(regions, hour=2),
    "meta": meta,
    "list_regions": list_regions,
    "listing": listing,
    "jmx": jmx,
    "log": log,
}
CASES = [
    ("import", ["status"]),
    ("import", ["list_regions"]),
    ("import", ["list_regions", "jmx"]),
    ("calibrate", ["log"]),
    ("import", ["meta", "listing"]),
    ("import", ["status", "status-later", "meta", "listing"]),
    ("run", ["scenario"]),  # the one just imported
]


def run_cases(binary: Path, count: int) -> Iterator[tuple[float, float, float]]:
    """Megabytes of input, seconds and megabytes of memory."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for kind, write in WRITERS.items():
            with (folder / kind).open("w") as file:
                file.writelines(line + "\n" for line in write(make_regions(count)))
        for command, kinds in CASES:
            files = [folder / kind for kind in kinds]
            options = ["--set=duration=0s"] if command == "run" else []
            output = folder / ("scenario" if command == "import" else "output")
            size = sum(file.stat().st_size for file in files) / 2**20
            timing = measure([binary, command, *files, *options], output)
            yield size, timing.seconds, timing.megabytes


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    binary = Path(sys.argv[1], "splitsim").resolve()
    count = int(sys.argv[2]) if sys.argv[2:] else 100_000
    small, large = list(run_cases(binary, count // 10)), list(run_cases(binary, count))
    print(f"| {count:,} regions | Input | Time | MB/s | Memory | Time over that of a tenth |")
    print("|---|---|---|---|---|---|")
    for (command, kinds), tenth, (size, seconds, memory) in zip(CASES, small, large, strict=True):
        print(
            f"| `{command}` {', '.join(kinds)} | {size:.0f} MB | {seconds:.2f} s "
            f"| {size / seconds:.0f} | {memory:.0f} MB | {seconds / tenth[1]:.1f} |"
        )


if __name__ == "__main__":
    main()
