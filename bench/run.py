#!/usr/bin/env python3
"""Times splitsim through `--json`, beside its baselines, and prints a Markdown table.

Usage: run.py BUILD_DIR [WORD...]   Only the cases whose name holds a WORD run, if any is given.

The traces take up to 4.5 GB in the temporary folder. libCacheSim is installed from PyPI into
BUILD_DIR/peer, or into the Python that PEER_PYTHON names.
"""

import sys
import tempfile
from pathlib import Path

import flows
import studies
from replays import Replays
from timing import HEADER, Bench


def main(build: str, *words: str) -> None:
    print(HEADER)
    with tempfile.TemporaryDirectory(prefix="splitsim-bench-") as work:
        bench = Bench(Path(build), Path(work), words)
        for rows in (Replays(bench).rows(), flows.rows(bench), studies.rows(bench)):
            for row in rows:
                print(row, flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(*sys.argv[1:])
