"""The cases that replay a trace, beside the bare loops and libCacheSim."""

import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from timing import HERE, Baseline, Bench, Row, Timing

ROWS = 10_000_000
ROWS_A_SECOND = 5000
SMALL_REGIONS = [
    "--set=hbase.hregion.memstore.flush.size=4194304",
    "--set=hbase.hregion.max.filesize=16777216",
]
PEER = "libcachesim==0.3.5"


class Replays:
    def __init__(self, bench: Bench) -> None:
        self.bench = bench
        self.trace, self.splits = bench.work / "trace.csv", bench.work / "splits.txt"
        self.peer_python = Path(os.environ.get("PEER_PYTHON", bench.build / "peer/bin/python"))

    def make_trace(self, keys: str, rows: int) -> None:
        words = [keys, rows, rows // ROWS_A_SECOND, 10_000, self.trace, self.splits]
        subprocess.run([self.bench.build / "make_trace", *map(str, words)], check=True)

    def replay(
        self, name: str, trace: Path, baselines: Sequence[Baseline], options: Sequence[str] = ()
    ) -> Row:
        files = [f"--set=workload.trace={trace}", f"--set=table.events.splits_file={self.splits}"]
        return self.bench.run(name, HERE / "cases/replay.toml", [*files, *options], baselines)

    def peer(self, form: str) -> list[Baseline]:
        """Its time leaves out the start of Python, and any conversion."""
        if not self.peer_python.exists():
            subprocess.run([sys.executable, "-m", "venv", self.peer_python.parents[1]], check=True)
        subprocess.run([self.peer_python, "-m", "pip", "install", "--quiet", PEER], check=True)
        command: list[str | Path] = [self.peer_python, HERE / "peer.py", form, self.trace]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            sys.exit(f"libCacheSim failed: {done.stderr}")
        baselines = []
        for rows, megabytes, seconds in map(str.split, done.stdout.splitlines()):
            if int(rows) != ROWS:
                sys.exit(f"libCacheSim read {rows} rows of {ROWS}")
            baselines.append((f"libCacheSim of {megabytes} MB", Timing(float(seconds), 0)))
        return baselines

    def other_forms(self, name: str, plain: Timing) -> Iterator[Row]:
        other = self.bench.work / "trace.other"
        convert = [self.bench.build / "splitsim", "convert", self.trace, "--out", other]
        subprocess.run(list(map(str, convert)), check=True, stderr=subprocess.DEVNULL)
        yield self.replay(f"{name}, binary", other, self.peer("binary"))
        for packer in ("gzip", "zstd"):
            with other.open("wb") as packed:
                subprocess.run([packer, "--stdout", self.trace], check=True, stdout=packed)
            alone = self.bench.baseline("unpacking alone", "unpack_loop", other)
            slower = max(alone, ("plain replay", plain), key=lambda each: each[1].seconds)
            yield self.replay(f"{name}, {packer}", other, [slower])
        other.unlink()

    def rows(self) -> Iterator[Row]:
        for keys in ("random", "ycsb", "composite", "skewed", "late"):
            name = "replay, late rows" if keys == "late" else f"replay, {keys} keys"
            longer = f"{name}, 100 million rows"
            has_longer = keys == "random" and self.bench.wants(longer)
            if not self.bench.wants(name) and not has_longer:
                continue
            self.make_trace(keys, ROWS)
            loop = self.bench.baseline("route loop", "route_loop", self.trace, self.splits)
            plain = self.replay(name, self.trace, [loop, *self.peer("CSV")])
            yield plain
            if keys != "late":
                yield self.replay(f"{name}, small regions", self.trace, [loop], SMALL_REGIONS)
            if keys == "random":
                yield from self.other_forms(name, plain.timing)
            if has_longer:
                self.make_trace(keys, 10 * ROWS)
                duration = [f"--set=duration={10 * ROWS // ROWS_A_SECOND}"]
                yield self.replay(longer, self.trace, [("10 million", plain.timing)], duration)
            self.trace.unlink()
