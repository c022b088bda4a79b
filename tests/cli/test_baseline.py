from pathlib import Path

import pytest

from conftest import SCENARIO

SMALLER = ["--set", "hbase.hregion.max.filesize=16777216"]
LARGER = ["--set", "hbase.hregion.max.filesize=268435456"]


def check(splitsim, *words, status=0):
    return splitsim("check", "s.toml", "--baseline", "b.toml", "--runs", 5, *words, status=status)


def test_other_seeds_pass_and_a_planted_regression_fails(splitsim):
    check(splitsim, "--update")
    stored = Path("b.toml").read_text()
    assert "writes = { mean = 60000, deviation = 0 }\n" in stored
    check(splitsim, "--seed", 50)
    assert "FAIL  regions was " in check(splitsim, *SMALLER, status=1).stdout
    assert Path("b.toml").read_text() == stored


def test_a_change_for_the_better_fails_only_on_request(splitsim):
    check(splitsim, "--update")
    lines = Path("b.toml").read_text().splitlines(keepends=True)
    kept = [line for line in lines if "mean =" not in line or line.startswith("splits =")]
    Path("b.toml").write_text("".join(kept))
    check(splitsim, *LARGER)
    assert "FAIL  splits was " in check(splitsim, *LARGER, "--any-change", status=1).stdout


@pytest.mark.parametrize(("mean", "status"), [(60000 + 3100, 0), (60000 + 3200, 1)])
def test_the_tolerance_is_five_standard_errors(splitsim, mean, status):
    """5 * 1000 * sqrt(1/5 + 1/5) is 3162, and fewer writes are worse."""
    Path("b.toml").write_text(
        'baseline_version = 1\n[[baseline]]\nscenario = "s.toml"\nruns = 5\n'
        f"figures = {{ writes = {{ mean = {mean}, deviation = 1000 }} }}\n"
    )
    check(splitsim, status=status)


def test_an_update_keeps_other_scenarios(splitsim):
    Path("t.toml").write_text(SCENARIO.replace("rate = 100", "rate = 50"))
    check(splitsim, "--update")
    assert 'no figures of "t.toml"' in check(splitsim, "t.toml", status=2).stderr
    splitsim("check", "t.toml", "--baseline", "b.toml", "--update", "--runs", 5)
    check(splitsim, "t.toml")


@pytest.mark.parametrize(
    ("text", "words", "message"),
    [
        (None, [], "--update writes it"),
        (SCENARIO, ["--update"], "not a baseline"),
        ("baseline_version = 2\n", [], "b.toml:1: baseline_version is 2: this needs a later"),
        ("baseline_version = 1\n", [], "no figures"),
    ],
)
def test_a_file_that_cannot_serve_is_refused_and_kept(splitsim, text, words, message):
    if text is not None:
        Path("b.toml").write_text(text)
    assert message in check(splitsim, *words, status=2).stderr
    assert text is None or Path("b.toml").read_text() == text
