#!/usr/bin/env python3
"""Times splitsim through `--json`, beside the bare loops, and prints a Markdown table.

Usage: run.py BUILD_DIR [WORD...]   Only the cases whose name holds a WORD run, if any is given.

Each time is the best of three. The traces take 450 MB at a time in the temporary folder.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
SMALL_REGIONS = [
    "--set=hbase.hregion.memstore.flush.size=4194304",
    "--set=hbase.hregion.max.filesize=16777216",
]


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float


@dataclass(frozen=True)
class Row:
    name: str
    timing: Timing
    baseline: tuple[str, Timing] | None
    summary: dict[str, float]


def measure(command: Sequence[str | Path], output: Path) -> Timing:
    timings = []
    for _ in range(3):
        with output.open("wb") as stdout:
            began = time.perf_counter()
            process = subprocess.Popen(command, stdout=stdout, stderr=subprocess.DEVNULL)
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = status
        if status != 0:
            sys.exit(f"failed: {' '.join(map(str, command))}")
        timings.append(Timing(time.perf_counter() - began, usage.ru_maxrss / 1024))
    return min(timings, key=lambda timing: timing.seconds)


class Bench:
    def __init__(self, build: Path, work: Path, words: Sequence[str]) -> None:
        self.build, self.work, self.words = build, work, words
        self.output = work / "output"

    def wants(self, *names: str) -> bool:
        return not self.words or any(word in name for word in self.words for name in names)

    def run(
        self,
        name: str,
        scenario: Path,
        options: Sequence[str] = (),
        baseline: tuple[str, Timing] | None = None,
        verb: str = "run",
    ) -> Row:
        command: list[str | Path] = [self.build / "splitsim", verb, scenario, "--json", *options]
        timing = measure(command, self.output)
        with self.output.open() as result:  # whole, it would count in the next child's memory
            head = result.read(4096)
        summary, _ = json.JSONDecoder().raw_decode(head[head.index("{", head.index('"summary"')) :])
        return Row(name, timing, baseline, summary)

    def replays(self) -> Iterator[Row]:
        trace, splits = self.work / "trace.csv", self.work / "splits.txt"
        files = [f"--set=workload.trace={trace}", f"--set=table.events.splits_file={splits}"]
        for keys in ("random", "ycsb", "composite", "skewed"):
            name = f"replay, {keys} keys"
            if not self.wants(name):
                continue
            make = [self.build / "make_trace", keys, "10000000", "2000", "10000", trace, splits]
            subprocess.run(list(map(str, make)), check=True)
            loop = "route loop", measure([self.build / "route_loop", trace, splits], self.output)
            scenario = HERE / "cases/replay.toml"
            yield self.run(name, scenario, files, loop)
            yield self.run(f"{name}, small regions", scenario, files + SMALL_REGIONS, loop)

    def loads(self) -> Iterator[Row]:
        if self.wants("bulk load of 10 TB"):
            yield self.run("bulk load of 10 TB", HERE / "cases/bulk-load.toml")
        name = "bulk load of 10 million real keys"
        if self.wants(name):
            keys = self.work / "keys.txt"
            generator = random.Random(1)
            with keys.open("w") as file:
                file.writelines(f"{generator.getrandbits(100):025x}\n" for _ in range(10_000_000))
            yield self.run(
                name, HERE / "cases/real-keys-load.toml", [f"--set=bulk_load.keys={keys}"]
            )

    def flows(self) -> Iterator[Row]:
        if self.wants("flow"):
            loop = "heap loop", measure([self.build / "heap_loop"], self.output)
            yield self.run("flow", HERE / "cases/flow.toml", baseline=loop)
            yield self.run("flow, one core", HERE / "cases/flow.toml", ["--jobs=1"], loop)
        if self.wants("compare"):
            yield self.run("compare", HERE / "cases/compare.toml", ["--runs=20"], verb="compare")
        if self.wants("example"):
            yield self.run("the README's example", HERE.parent / "scenarios/month-of-writes.toml")


def main(build: str, *words: str) -> None:
    print("| Case | Time | Baseline | Ratio | Memory | Flushes | Splits |")
    print("|---|--:|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory(prefix="splitsim-bench-") as work:
        bench = Bench(Path(build), Path(work), words)
        for rows in (bench.replays(), bench.flows(), bench.loads()):
            for row in rows:
                against = "|"
                if row.baseline:
                    name, loop = row.baseline
                    ratio = row.timing.seconds / loop.seconds
                    against = f"{name}, {loop.seconds:.2f} s | {ratio:.2f}"
                print(
                    f"| {row.name} | {row.timing.seconds:.2f} s | {against} "
                    f"| {row.timing.megabytes:.0f} MB "
                    f"| {row.summary['flushes']:,} | {row.summary['splits']:,} |",
                    flush=True,
                )


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(*sys.argv[1:])
