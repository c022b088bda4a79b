"""The benchmark's cases of tune, explain, shards and the report."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from timing import HERE, Bench, Row, Timing, measure

WEEK = HERE / "cases/compare.toml"
FLOW = HERE / "cases/flow.toml"


def timed(bench: Bench, name: str, *words: str | Path) -> Row:
    return Row(name, measure([bench.build / "splitsim", *words], bench.output), [], {})


def drawing_time(browser: str, page: Path, profile: Path) -> Timing:
    """From the start of loading until every chart is drawn, as the page itself notes it."""
    command = [browser, "--headless", "--disable-gpu", "--disable-quic", "--no-first-run"]
    command += ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    command += [f"--user-data-dir={profile}", "--window-size=1280,900", "--dump-dom", page.as_uri()]
    command += ["--no-sandbox"] if os.geteuid() == 0 else []
    pages = [subprocess.run(command, capture_output=True, text=True, check=True) for _ in range(3)]
    times = [int(re.findall(r'data-drawn-after-ms="(\d+)"', done.stdout)[0]) for done in pages]
    return Timing(min(times) / 1000, 0)


def report(bench: Bench) -> Iterator[Row]:
    out = bench.work / "out"
    yield bench.run("report: flow with --out", FLOW, [f"--out={out}"])
    page = out / "report.html"
    if browser := shutil.which("chromium"):
        name = f"report: drawing its {page.stat().st_size / 1e6:.1f} MB"
        yield Row(name, drawing_time(browser, page, bench.work / "profile"), [], {})


def shards(bench: Bench) -> Iterator[Row]:
    """Short runs, as what a run leaves does not depend on its length."""
    study: list[str | Path] = ["compare", WEEK, "--set=duration=5min", "--runs=25000"]
    store = bench.work / "shards"
    for index in range(1, 101):
        command = [bench.build / "splitsim", *study, f"--shard={index}/100", f"--store={store}"]
        subprocess.run(command, check=True, capture_output=True)
    megabytes = sum(path.stat().st_size for path in store.iterdir()) / 2**20
    yield timed(bench, f"gather 100,000 runs, {megabytes:.0f} MB", "gather", store, *study)


def rows(bench: Bench) -> Iterator[Row]:
    if bench.wants("tune"):
        yield bench.run("tune", WEEK, verb="tune")
    if bench.wants("explain"):
        yield timed(bench, "explain", "explain", WEEK, "--key=8")
    if bench.wants("report"):
        yield from report(bench)
    if bench.wants("gather"):
        yield from shards(bench)
