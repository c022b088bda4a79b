#!/usr/bin/env python3
"""Scores the simulator against recordings of real HBase.

Usage: score.py SPLITSIM [CASE_DIR...]   the median of nine simulated runs against the real runs
       score.py --self [CASE_DIR...]     each real run against the others: the noise in HBase itself

With --by-figure it prints Markdown tables of the figures and the worst misses, in place of a line
for each case.

A figure holds when it lies within the range of the real runs, widened by a tenth of their median or
by the figure's slack, whichever is more. Its error is its distance from their median, over that
median or over ten times the slack, whichever is more. Exits 0 when at least 97% hold, 75% in every
case, and the mean error is at most 3%. One real run is noisier than a median of nine, so --self
need not pass. median_split_time jumps when splits come in waves.
"""

import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import report
from figures import RunError, real_runs, simulated_run
from verdicts import Verdict, judge, mean_error, share_holding

RECORDINGS = Path(__file__).resolve().parent / "recordings"
SEEDS = range(1, 10)
SIMULATORS_AT_ONCE = 2
LEAST_SHARE_HOLDING = 0.97
LEAST_SHARE_HOLDING_IN_A_CASE = 0.75
MOST_MEAN_ERROR = 0.03


def judge_simulator(binary: str, case: Path) -> list[Verdict]:
    real = real_runs(case)
    with ThreadPoolExecutor(SIMULATORS_AT_ONCE) as pool:
        simulated = list(pool.map(partial(simulated_run, binary, case), SEEDS))
    return list(judge(case.name, simulated, real))


def judge_hbase_itself(case: Path) -> list[Verdict]:
    real = real_runs(case)
    return [
        verdict
        for i, run in enumerate(real)
        for verdict in judge(case.name, [run], real[:i] + real[i + 1 :])
    ]


def score(binary: str, cases: list[Path], by_figure: bool) -> bool:
    """Prints the report, and returns whether the limits are met."""
    verdicts: list[Verdict] = []
    worst_case_share = 1.0
    for case in cases:
        found = judge_hbase_itself(case) if binary == "--self" else judge_simulator(binary, case)
        verdicts += found
        worst_case_share = min(worst_case_share, share_holding(found))
        if by_figure:
            continue
        for verdict in found:
            if not verdict.holds and binary != "--self":
                print(report.miss_line(verdict))
        print(report.case_line(case.name, found))
    if not verdicts:
        raise RunError("nothing to judge: give a case's folder; --self needs two runs of it")
    if by_figure:
        print(report.by_figure(verdicts), end="")
    print(report.total_line(verdicts, worst_case_share))
    return (
        share_holding(verdicts) >= LEAST_SHARE_HOLDING
        and worst_case_share >= LEAST_SHARE_HOLDING_IN_A_CASE
        and mean_error(verdicts) <= MOST_MEAN_ERROR
    )


def main(arguments: list[str]) -> int:
    operands = [argument for argument in arguments if argument != "--by-figure"]
    if not operands or operands[0] in ("-h", "--help"):
        sys.exit(__doc__)
    binary, *folders = operands
    # Files are passed over, so that recordings/* is a valid list of cases.
    paths = [Path(folder) for folder in folders] or sorted(RECORDINGS.iterdir())
    cases = [path for path in paths if not path.is_file()]
    try:
        return 0 if score(binary, cases, "--by-figure" in arguments) else 1
    except (RunError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
