"""Judges one set of runs against real runs, figure by figure."""

from collections.abc import Iterator
from dataclasses import dataclass
from statistics import mean, median

from figures import Figures

MB = 2**20
# The scored figures, each with the difference that is too small to matter.
SLACK = {
    "regions": 1,
    "splits": 1,
    "merges": 1,
    "moves": 1,
    "flushes": 1,
    "compactions": 1,
    "writes": 1,
    "flushed_bytes": MB,
    "compacted_bytes": MB,
    "store_bytes": MB,
    "largest_region_bytes": MB,
    "hottest_server_share": 0.05,
    "first_split_time": 2,
    "median_split_time": 2,
    "splits_in_10s": 1,
}


@dataclass(frozen=True)
class Verdict:
    case: str
    figure: str
    value: float | None  # None when most of the judged runs lack the figure
    real: list[float]
    holds: bool
    error: float


def judge(case: str, candidates: list[Figures], references: list[Figures]) -> Iterator[Verdict]:
    """Leaves out a figure that most references lack, or that is zero on both sides."""
    for figure, slack in SLACK.items():
        real = _values_if_most_have(figure, references)
        if not real:
            continue
        found = _values_if_most_have(figure, candidates)
        if not found:
            yield Verdict(case, figure, None, real, holds=False, error=1)
            continue
        value, middle = median(found), median(real)
        if value or middle:
            margin = max(middle / 10, slack)
            holds = min(real) - margin <= value <= max(real) + margin
            error = min(1, abs(value - middle) / max(middle, 10 * slack))
            yield Verdict(case, figure, value, real, holds, error)


def share_holding(verdicts: list[Verdict]) -> float:
    return mean(verdict.holds for verdict in verdicts) if verdicts else 1


def mean_error(verdicts: list[Verdict]) -> float:
    return mean(verdict.error for verdict in verdicts) if verdicts else 0


def _values_if_most_have(figure: str, runs: list[Figures]) -> list[float]:
    values = [run[figure] for run in runs if figure in run]
    return values if 2 * len(values) > len(runs) else []
