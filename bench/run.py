#!/usr/bin/env python3
"""Times splitsim through `--json`, beside its baselines, and prints a Markdown table.

Usage: run.py BUILD_DIR [WORD...]   Only the cases whose name holds a WORD run, if any is given.

Each time is the best of three. The traces take up to 4.5 GB in the temporary folder. libCacheSim is
installed from PyPI into BUILD_DIR/peer, or into the Python that PEER_PYTHON names.
"""

import random
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from replays import Replays
from timing import HEADER, HERE, Bench, Row


def loads(bench: Bench) -> Iterator[Row]:
    if bench.wants("bulk load of 10 TB"):
        yield bench.run("bulk load of 10 TB", HERE / "cases/bulk-load.toml")
    name = "bulk load of 10 million real keys"
    if bench.wants(name):
        keys = bench.work / "keys.txt"
        generator = random.Random(1)
        with keys.open("w") as file:
            file.writelines(f"{generator.getrandbits(100):025x}\n" for _ in range(10_000_000))
        yield bench.run(name, HERE / "cases/real-keys-load.toml", [f"--set=bulk_load.keys={keys}"])


def flows(bench: Bench) -> Iterator[Row]:
    if bench.wants("flow"):
        loop = bench.baseline("heap loop", "heap_loop")
        yield bench.run("flow", HERE / "cases/flow.toml", baselines=[loop])
        yield bench.run("flow, one core", HERE / "cases/flow.toml", ["--jobs=1"], [loop])
    if bench.wants("compare"):
        yield bench.run("compare", HERE / "cases/compare.toml", ["--runs=20"], verb="compare")
    if bench.wants("example"):
        yield bench.run("the README's example", HERE.parent / "scenarios/month-of-writes.toml")


def main(build: str, *words: str) -> None:
    print(HEADER)
    with tempfile.TemporaryDirectory(prefix="splitsim-bench-") as work:
        bench = Bench(Path(build), Path(work), words)
        for rows in (Replays(bench).rows(), flows(bench), loads(bench)):
            for row in rows:
                print(row, flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(*sys.argv[1:])
