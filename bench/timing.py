"""What the benchmarks share: timing a command, and the rows of the table."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
SHORT_SECONDS = 3
COUNTS = ("flushes", "splits")
HEADER = (
    "| Case | Time | Baseline | Ratio | Memory | Flushes | Splits |\n|---|--:|---|--:|--:|--:|--:|"
)


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float


Baseline = tuple[str, Timing]


@dataclass(frozen=True)
class Row:
    name: str
    timing: Timing
    baselines: Sequence[Baseline]
    summary: dict[str, float]

    def __str__(self) -> str:
        names = "; ".join(f"{name}, {timing.seconds:.2f} s" for name, timing in self.baselines)
        ratios = (f"{self.timing.seconds / timing.seconds:.2f}" for _, timing in self.baselines)
        memory = f"{self.timing.megabytes:.0f} MB" if self.timing.megabytes else ""
        counts = (f"{self.summary[name]:,.0f}" if self.summary else "" for name in COUNTS)
        cells = [self.name, f"{self.timing.seconds:.2f} s", names, "; ".join(ratios), memory]
        return f"| {' | '.join([*cells, *counts])} |"


def measure(command: Sequence[str | Path], output: Path) -> Timing:
    """The best of three by the clock on the wall, or of seven if they are short."""
    os.sync()  # writing the inputs back would take a core
    timings: list[Timing] = []
    while len(timings) < (7 if timings and timings[0].seconds < SHORT_SECONDS else 3):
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

    def baseline(self, name: str, program: str, *files: Path) -> Baseline:
        return name, measure([self.build / program, *files], self.output)

    def run(
        self,
        name: str,
        scenario: Path,
        options: Sequence[str] = (),
        baselines: Sequence[Baseline] = (),
        verb: str = "run",
    ) -> Row:
        command: list[str | Path] = [self.build / "splitsim", verb, scenario, "--json", *options]
        timing = measure(command, self.output)
        with self.output.open() as result:  # whole, it would count in the next child's memory
            head = result.read(4096)
        summary, _ = json.JSONDecoder().raw_decode(head[head.index("{", head.index('"summary"')) :])
        return Row(name, timing, baselines, summary)
