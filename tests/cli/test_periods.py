"""Limits over a period of the run, and the time at which a limit broke."""

import re
from pathlib import Path

import pytest

from conftest import SCENARIO, long_running


def check(splitsim, limits, scenario=SCENARIO, status=0):
    Path("s.toml").write_text(scenario + "".join(f"[[assert]]\n{limit}\n" for limit in limits))
    return splitsim("check", "s.toml", "--runs", 1, status=status)


def exactly(metric, value, period):
    return f'metric = "{metric}"\nmin = {value}\nmax = {value}\n{period}'


def test_counts_are_those_of_the_period(splitsim):
    middle = 'from = "100s"\nto = "400s"'
    limits = [f'metric = "writes"\nmin = 29800\nmax = 30200\n{middle}']
    check(splitsim, limits)
    times = [split["time"] for split in splitsim.result()["splits"]]
    inside = [time for time in times if 100 <= time < 400]
    assert 0 < len(inside) < len(times)
    limits += [exactly("splits", len(inside), middle), exactly("simulated_seconds", 300, middle)]
    limits += [exactly("regions", 1 + sum(time < 400 for time in times), middle)]
    check(splitsim, limits)


def test_a_peak_before_the_period_does_not_count_in_it(splitsim):
    """A region of 1 GB is halved until it fits, which is long done after eight minutes."""
    scenario = SCENARIO.replace("policy", 'regions = [{ start_key = "", bytes = "1GB" }]\npolicy')
    scenario = scenario.replace('"10min"', '"1h"')
    peak = 'metric = "largest_region_bytes"\n'
    check(
        splitsim,
        [peak + 'max = "100MB"\nmin = "50MB"\nfrom = "50min"', peak + 'min = "1GB"'],
        scenario,
    )


def test_a_period_starts_from_the_state_that_it_finds(splitsim):
    idle = SCENARIO.replace("policy", 'regions = [{ start_key = "", bytes = "30MB" }]\npolicy')
    limit = exactly(
        "largest_region_bytes", '"30MB"', 'from = "1min"\nto = "2min"\ntable = "events"'
    )
    check(splitsim, [limit], idle.replace("rate = 100", "rate = 0"))


def test_a_failure_says_when(splitsim):
    """The 6,001st write comes after 60 s, and samples are 1.2 s apart."""
    text = check(splitsim, ['metric = "writes"\nmax = 6000'], status=1).stdout
    found = re.search(r"at most 6,000: 60,000 with seed 1, broken at about ([\d.]+)s", text)
    assert 60 < float(found[1]) <= 61.3
    assert (
        "broken at about 10min" in check(splitsim, ['metric = "splits"\nmin = 99'], status=1).stdout
    )


@pytest.mark.parametrize(
    ("period", "message"),
    [('from = "10min"', "would test nothing"), ('from = "2min"\nto = "1min"', "must come after")],
)
def test_an_empty_period_is_refused(splitsim, period, message):
    assert message in check(splitsim, [exactly("splits", 0, period)], status=2).stderr


@long_running
def test_a_run_that_was_stopped_for_overload_keeps_no_upper_limit(splitsim):
    hopeless = SCENARIO.replace('"10min"', '"30d"').replace("rate = 100", "rate = 10000000")
    limits = ['metric = "storms"\nmax = 1000000', 'metric = "failed_writes"\nmin = 1']
    text = check(splitsim, limits, hopeless.replace("8388608", "1048576"), status=1).stdout
    assert "FAIL  storms, at most 1,000,000: the run was stopped for overload" in text
    assert "ok    failed_writes" in text


def test_a_share_above_one_is_refused(splitsim):
    done = check(splitsim, ['metric = "hottest_server_share"\nmax = 20'], status=2)
    assert "s.toml:22: a share is at most 1" in done.stderr
