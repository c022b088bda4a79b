#!/usr/bin/env python3
"""Runs a scenario on real HBase 2.6.4, on loopback, and records what happened.

Usage: record.py [--exports] SCENARIO OUT_DIR [SEED]

With --exports, OUT_DIR/half and OUT_DIR/end get what an operator would export at those times.

Needs Java 17 and Maven. The first call installs HBase under ~/.cache/hbase-rig, or under
$HBASE_RIG_CACHE. README.md, beside this file, lists the scenario keys that the rig understands.
"""

import gzip
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import jvm
from hbase_site import LOG_NAME, write_settings
from plan import write_plan
from scenario import Scenario, ScenarioError, quantity

START_UP_ALLOWANCE_SECONDS = 240


def record(scenario: Scenario, out: Path, seed: int, exports: bool) -> None:
    """Leaves HBase's log in `out` even when the run fails."""
    with tempfile.TemporaryDirectory(prefix="hbase-rig-") as name:
        work = Path(name)
        write_plan(scenario, work, random.Random(seed))
        write_settings(scenario, work)
        heap = int(quantity(scenario.cluster["heap"]))
        jvm.compile_rig(work)
        out.mkdir(parents=True, exist_ok=True)
        folders = [out, out] if exports else [out]
        try:
            jvm.run_rig(work, folders, heap, scenario.duration + START_UP_ALLOWANCE_SECONDS)
        finally:
            log = work / LOG_NAME
            if log.exists():
                (out / f"{LOG_NAME}.gz").write_bytes(gzip.compress(log.read_bytes()))


def main(arguments: list[str]) -> int:
    exports = arguments[:1] == ["--exports"]
    arguments = arguments[1:] if exports else arguments
    if len(arguments) not in (2, 3) or not all(seed.isdecimal() for seed in arguments[2:]):
        print(__doc__, file=sys.stderr)
        return 2
    path, out = Path(arguments[0]), Path(arguments[1])
    try:
        record(Scenario.read(path), out, int(arguments[2]) if arguments[2:] else 1, exports)
    except ScenarioError as error:
        print(f"{path}: {error}", file=sys.stderr)
        return 2
    except KeyError as key:
        print(f"{path}: missing key {key}", file=sys.stderr)
        return 2
    except (OSError, subprocess.SubprocessError) as error:
        print(f"record.py: {error}", file=sys.stderr)
        return 3
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
