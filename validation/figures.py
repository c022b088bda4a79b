"""Reduces a real run and a simulated run to the same named figures."""

import csv
import json
import subprocess
from bisect import bisect_right
from pathlib import Path
from statistics import median

# A figure of something that never happened is left out.
Figures = dict[str, float]
Row = dict[str, str]


class RunError(Exception):
    """A case has no recording, or the simulator did not run it."""


def real_runs(case: Path) -> list[Figures]:
    runs = [_real_figures(run) for run in sorted(case.glob("run-*"))]
    if not runs:
        raise RunError(f"{case.name}: no recorded runs")
    return runs


def simulated_run(binary: str, case: Path, seed: int) -> Figures:
    command = [binary, "run", str(case / "scenario.toml"), "--seed", str(seed), "--json"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        message = " ".join(done.stderr.split())[:200]
        raise RunError(f"{case.name}: exit {done.returncode}: {message}")
    result = json.loads(done.stdout)
    figures = result["summary"] | _split_figures([split["time"] for split in result["splits"]])
    return {name: value for name, value in figures.items() if value is not None}


def _real_figures(run: Path) -> Figures:
    events, timeline = _rows(run / "events.tsv"), _rows(run / "timeline.tsv")

    def of(*kinds: str) -> list[Row]:
        return [event for event in events if event["event"] in kinds]

    # Counted from events, as final-regions.tsv lacks a region that is offline at the end.
    merged_away = sum(int(merge["detail"].removeprefix("parents=")) - 1 for merge in of("merge"))
    regions = len(_user_regions(run / "initial-regions.tsv")) + len(of("split")) - merged_away
    flushes = [size for size in _column(of("flush"), "bytes") if size]
    sizes = _column(timeline, "largest_region_bytes") + _column(of("open", "close"), "bytes")
    return {
        "regions": regions,
        "splits": len(of("split")),
        "merges": len(of("merge")),
        "moves": _moves(of("open", "close")),
        "flushes": len(flushes),
        "compactions": len(of("compaction")),
        "writes": int(timeline[-1]["acknowledged"]),
        "flushed_bytes": sum(flushes),
        "compacted_bytes": sum(_column(of("compaction"), "bytes")),
        "store_bytes": sum(_column(_user_regions(run / "final-regions.tsv"), "bytes")),
        "largest_region_bytes": max(sizes),
        **_heat_figures([int(count) for count in timeline[-1]["writes_by_server"].split(",")]),
        **_split_figures([float(split["time"]) for split in of("split")]),
    }


def _moves(opens_and_closes: list[Row]) -> int:
    """A move is an open on another server than the region closed on, whatever closed it."""
    closed_on: dict[str, str] = {}
    moves = 0
    for event in opens_and_closes:
        region, server = event["detail"], event["server"]
        if event["event"] == "close":
            closed_on[region] = server
        elif closed_on.pop(region, server) != server:
            moves += 1
    return moves


def _heat_figures(writes_by_server: list[int]) -> Figures:
    total = sum(writes_by_server)
    return {"hottest_server_share": max(writes_by_server) / total} if total else {}


def _split_figures(times: list[float]) -> Figures:
    if not times:
        return {}
    times = sorted(times)
    return {
        "first_split_time": times[0],
        "median_split_time": median(times),
        "splits_in_10s": max(bisect_right(times, time + 10) - i for i, time in enumerate(times)),
    }


def _user_regions(path: Path) -> list[Row]:
    return [region for region in _rows(path) if not region["table"].startswith("hbase:")]


def _column(rows: list[Row], name: str) -> list[int]:
    return [int(row[name]) for row in rows]


def _rows(path: Path) -> list[Row]:
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
