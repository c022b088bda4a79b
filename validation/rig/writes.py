"""Turns a scenario's workloads and bulk loads into single rows."""

import csv
import heapq
import itertools
from collections.abc import Iterable, Iterator
from random import Random
from typing import NamedTuple

from key_template import keys
from scenario import Scenario, Section, open_text, quantity

DEFAULT_FAMILY = "d"


class Write(NamedTuple):
    time: float
    table: str
    family: str
    hex_key: str
    value_size: int


def live_writes(scenario: Scenario, rng: Random) -> Iterable[Write]:
    """Returns the writes of all workloads in order of time."""
    return heapq.merge(*(_workload(workload, scenario, rng) for workload in scenario.workloads))


def bulk_rows(load: Section, scenario: Scenario, rng: Random) -> list[tuple[str, int]]:
    """Returns (key in hex, value size), sorted and distinct as an HFile needs them."""
    drawn = itertools.islice(keys(load["key"], scenario.folder, rng), load["rows"])
    value_size = int(quantity(load["value_size"]))
    return [(key.hex(), value_size) for key in sorted(set(drawn))]


def _workload(workload: Section, scenario: Scenario, rng: Random) -> Iterator[Write]:
    table, family = workload["table"], workload.get("family", DEFAULT_FAMILY)
    if "trace" in workload:
        with open_text(scenario.folder / workload["trace"]) as trace:
            for row in csv.DictReader(trace):
                hex_key = row["key"].encode().hex()
                yield Write(float(row["time"]), table, family, hex_key, int(row["size"]))
        return
    start = quantity(workload.get("start", 0))
    stop = quantity(workload.get("stop", scenario.duration))
    value_size = int(quantity(workload["value_size"]))
    for number, key in enumerate(keys(workload["key"], scenario.folder, rng)):
        time = start + number / workload["rate"]
        if time >= stop:
            return
        yield Write(time, table, family, key.hex(), value_size)
