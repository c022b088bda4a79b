"""Puts verdicts into words and Markdown tables."""

from collections.abc import Iterator

from verdicts import MB, SLACK, Verdict, mean_error, share_holding

MISSES_SHOWN = 10


def miss_line(miss: Verdict) -> str:
    real = sorted(round(value, 2) for value in miss.real)
    return f"  {miss.case}: {miss.figure} is {miss.value}; HBase gave {real}"


def case_line(case: str, verdicts: list[Verdict]) -> str:
    holding = sum(verdict.holds for verdict in verdicts)
    return f"{case:24} {holding:3}/{len(verdicts):<3} hold, mean error {mean_error(verdicts):.1%}"


def total_line(verdicts: list[Verdict], worst_case_share: float) -> str:
    return (
        f"{share_holding(verdicts):.1%} of {len(verdicts)} figures hold, "
        f"{worst_case_share:.0%} in the worst case; mean error {mean_error(verdicts):.1%}"
    )


def by_figure(verdicts: list[Verdict]) -> str:
    """Returns a table of the figures, then one of the worst misses if there are any."""
    tables = ["\n".join(_figure_table(verdicts))]
    if misses := [verdict for verdict in verdicts if not verdict.holds]:
        tables.append("\n".join(_miss_table(misses)))
    return "".join(f"{table}\n\n" for table in tables)


def _figure_table(verdicts: list[Verdict]) -> Iterator[str]:
    yield "| Figure | Judged | Holding | Mean error |"
    yield "|---|---:|---:|---:|"
    for figure in SLACK:
        if own := [verdict for verdict in verdicts if verdict.figure == figure]:
            yield f"| `{figure}` | {len(own)} | {share_holding(own):.0%} | {mean_error(own):.1%} |"


def _miss_table(misses: list[Verdict]) -> Iterator[str]:
    yield "| Case | Figure missed | Value | HBase gave | Error |"
    yield "|---|---|---:|---|---:|"
    for miss in sorted(misses, key=lambda miss: -miss.error)[:MISSES_SHOWN]:
        value = _readable(miss.figure, miss.value)
        real = ", ".join(_readable(miss.figure, each) for each in sorted(miss.real))
        yield f"| {miss.case} | `{miss.figure}` | {value} | {real} | {miss.error:.0%} |"


def _readable(figure: str, value: float | None) -> str:
    if value is None:
        return "none"
    if figure.endswith("_bytes"):
        return f"{value / MB:.1f} MB"
    if figure.endswith("_time"):
        return f"{value:.1f} s"
    return f"{value:.2f}".removesuffix(".00")
