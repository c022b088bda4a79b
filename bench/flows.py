"""The benchmark's cases that key templates and bulk loads feed."""

import random
from collections.abc import Iterator

from timing import HERE, Bench, Row

CASES = HERE / "cases"
UNUSUAL = {
    "Zipf keys": "zipf.toml",
    "ascending keys": "ascending.toml",
    "TTL": "ttl.toml",
    "stalled writes": "stalls.toml",
    "crashes": "crashes.toml",
}


def flows(bench: Bench) -> Iterator[Row]:
    if bench.wants("flow", "flow, one core", "large flow"):
        loop = bench.baseline("heap loop", "heap_loop")
        yield (flow := bench.run("flow", CASES / "flow.toml", baselines=[loop]))
        if bench.wants("flow, one core"):
            yield bench.run("flow, one core", CASES / "flow.toml", ["--jobs=1"], [loop])
        if bench.wants("large flow"):
            yield bench.run(
                "large flow", CASES / "large-flow.toml", baselines=[("flow", flow.timing)]
            )


def many_runs(bench: Bench) -> Iterator[Row]:
    scenario = CASES / "compare.toml"
    if bench.wants("compare"):
        yield bench.run("compare", scenario, ["--runs=20"], verb="compare")
    if bench.wants("many runs"):
        options = ["--runs=10", "--policies=constant,stepping"]
        two = bench.run("many runs", scenario, [*options, "--jobs=2"], verb="compare")
        against = [("two cores", two.timing)]
        yield bench.run("many runs, one core", scenario, [*options, "--jobs=1"], against, "compare")
    if bench.wants("the README's example"):
        yield bench.run("the README's example", HERE.parent / "scenarios/month-of-writes.toml")


def many_tables(tables: int, families: int) -> str:
    """A scenario in which the tables' and the families' rates fall as 1, 1/2, 1/3..."""
    names = [f"f{family}" for family in range(families)]
    text = 'duration = "1d"\ncluster.servers = 50\n'
    for table in range(tables):
        text += f'[[table]]\nname = "t{table}"\nfamilies = {names}\n'
        text += 'presplit = { algorithm = "hex", regions = 25 }\n'
        for rank, name in enumerate(names, start=1):
            text += f'[[workload]]\ntable = "t{table}"\nfamily = "{name}"\nkey = "{{hex:16}}"\n'
            text += f"rate = {10_000 / (table + 1) / rank:.1f}\nvalue_size = 400\n"
    return text


def unusual_flows(bench: Bench) -> Iterator[Row]:
    for name, file in UNUSUAL.items():
        if bench.wants(name):
            yield bench.run(name, CASES / file)
    if bench.wants(name := "200 tables of 3 families"):
        scenario = bench.work / "tables.toml"
        scenario.write_text(many_tables(200, 3))
        yield bench.run(name, scenario)


def loads(bench: Bench) -> Iterator[Row]:
    if bench.wants(name := "bulk load of 10 TB"):
        yield bench.run(name, CASES / "bulk-load.toml")
    if bench.wants(name := "bulk load of 10 million real keys"):
        keys = bench.work / "keys.txt"
        generator = random.Random(1)
        with keys.open("w") as file:
            file.writelines(f"{generator.getrandbits(100):025x}\n" for _ in range(10_000_000))
        yield bench.run(name, CASES / "real-keys-load.toml", [f"--set=bulk_load.keys={keys}"])


def rows(bench: Bench) -> Iterator[Row]:
    for group in (flows, many_runs, unusual_flows, loads):
        yield from group(bench)
