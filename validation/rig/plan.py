"""Writes a scenario in the flat form that Plan.java reads, as the JDK has no TOML parser.

A line of plan.tsv is a step: its kind, then NAME=VALUE fields. Times are seconds.
"""

from collections.abc import Iterable, Mapping
from pathlib import Path
from random import Random
from typing import TypeVar

from scenario import Scenario, ScenarioError, Section, java_text, quantity
from writes import DEFAULT_FAMILY, bulk_rows, live_writes

Step = list[str]
Value = TypeVar("Value")

FOREVER = 2**31 - 1
POLICY_CLASSES = {
    "constant": "ConstantSizeRegionSplitPolicy",
    "increasing": "IncreasingToUpperBoundRegionSplitPolicy",
    "stepping": "SteppingSplitPolicy",
    "disabled": "DisabledRegionSplitPolicy",
}
ALGORITHM_CLASSES = {
    "hex": "HexStringSplit",
    "decimal": "DecimalStringSplit",
    "uniform": "UniformSplit",
}
REQUIRED_ACTION_KEYS = {
    "split": ["table"],
    "flush": ["table"],
    "major_compact": ["table"],
    "merge": ["table", "region"],
    "alter": ["table"],
    "rolling_split": ["table", "algorithm"],
    "split_switch": ["on"],
    "merge_switch": ["on"],
    "balancer_switch": ["on"],
    "normalizer_switch": ["on"],
    "add_server": [],
    "stop_server": ["table", "region"],
    "kill_server": ["table", "region"],
}


def write_plan(scenario: Scenario, work: Path, rng: Random) -> None:
    """Writes plan.tsv, writes.tsv and the rows of each bulk load."""
    steps = [_run_step(scenario)]
    steps += [_table_step(table) for table in scenario.tables]
    steps += [_managed_step(table) for table in scenario.tables if "managed" in table]
    steps += [_action_step(action) for action in scenario.actions]
    for number, load in enumerate(scenario.bulk_loads):
        name = f"load{number}"
        steps.append(_bulk_load_step(load, name))
        _write_rows(work / f"{name}.tsv", bulk_rows(load, scenario, rng))
    _write_rows(work / "plan.tsv", steps)
    _write_rows(work / "writes.tsv", live_writes(scenario, rng))


def _run_step(scenario: Scenario) -> Step:
    return ["run"] + _fields(
        duration=scenario.duration,
        servers=scenario.cluster["servers"],
        balancer=scenario.cluster.get("balancer", True),
        normalizer=scenario.cluster.get("normalizer", True),
    )


def _table_step(table: Section) -> Step:
    step = ["table"] + _fields(table=table["name"]) + _attribute_fields(table)
    for family in table.get("families", [{"name": DEFAULT_FAMILY}]):
        ttl = int(quantity(family.get("ttl", FOREVER)))
        step += _fields(family=f"{family['name']},{family.get('versions', 1)},{ttl}")
    for key in table.get("splits", []):
        step += _fields(split=key)
    if presplit := table.get("presplit"):
        algorithm = _look_up(ALGORITHM_CLASSES, presplit["algorithm"], "algorithm")
        step += _fields(algorithm=algorithm, regions=presplit["regions"])
    return step


def _managed_step(table: Section) -> Step:
    managed = table["managed"]
    return ["managed"] + _fields(
        table=table["name"],
        every=quantity(managed["every"]),
        threshold_mb=quantity(managed["threshold"]) / 2**20,
        budget=managed["budget"],
    )


def _bulk_load_step(load: Section, name: str) -> Step:
    if quantity(load["prepared" if "prepared" in load else "at"]) != 0:
        raise ScenarioError('the rig cuts bulk files before the clock starts: set prepared = "0s"')
    return ["bulk_load"] + _fields(
        at=quantity(load["at"]),
        table=load["table"],
        family=load.get("family", DEFAULT_FAMILY),
        name=name,
    )


def _action_step(action: Section) -> Step:
    """Checks the action here, so that a mistake costs no run."""
    do = action["do"]
    required = _look_up(REQUIRED_ACTION_KEYS, do, "action")
    picks_server_by_number = do in ("stop_server", "kill_server") and "server" in action
    if not picks_server_by_number and not all(key in action for key in required):
        raise ScenarioError(f"{do} needs {' and '.join(required)}")
    if quantity(action.get("detection", 0)) != 0:
        raise ScenarioError('the Master sees a server in its own JVM die: set detection = "0s"')
    plain = ("do", "table", "region", "key", "on", "server", "outstanding")
    step = ["action"] + _fields(at=quantity(action["at"])) + _attribute_fields(action)
    step += _fields(**{key: action[key] for key in plain if key in action})
    if "algorithm" in action:
        step += _fields(algorithm=_look_up(ALGORITHM_CLASSES, action["algorithm"], "algorithm"))
    return step


def _attribute_fields(section: Section) -> list[str]:
    attributes = dict(section.get("attributes", {}))
    if "policy" in section:
        policy = _look_up(POLICY_CLASSES, section["policy"], "policy")
        attributes.setdefault("SPLIT_POLICY", f"org.apache.hadoop.hbase.regionserver.{policy}")
    return [f"attribute={name}={java_text(value)}" for name, value in attributes.items()]


def _fields(**values: object) -> list[str]:
    return [f"{name}={java_text(value)}" for name, value in values.items()]


def _look_up(known: Mapping[str, Value], name: str, what: str) -> Value:
    if name not in known:
        raise ScenarioError(f"unknown {what} '{name}'; the rig knows {', '.join(known)}")
    return known[name]


def _write_rows(path: Path, rows: Iterable[Iterable[object]]) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.writelines("\t".join(map(str, row)) + "\n" for row in rows)
