from pathlib import Path
from xml.etree import ElementTree

import pytest

from conftest import SCENARIO

# Halving 586 MB until it fits gives 16 regions under a maximum of 64 MB, and about 64 under 16 MB.
GUARDED = SCENARIO + '[[assert]]\nmetric = "regions"\nmax = 20\n'
MASKED = GUARDED.replace('policy = "constant"', 'attributes = { MAX_FILESIZE = "64MB" }')


def check_site(splitsim, scenario, megabytes, *words, status=0):
    Path("s.toml").write_text(scenario)
    Path("site.xml").write_text(
        "<configuration><property><name>hbase.hregion.max.filesize</name>\n"
        f"<value>{megabytes * 2**20}</value></property></configuration>"
    )
    return splitsim("check", "s.toml", "--site", "site.xml", "--runs", 2, *words, status=status)


def test_a_site_file_with_a_planted_regression_fails(splitsim):
    assert "changes no setting" in check_site(splitsim, GUARDED, 64).stdout
    text = check_site(splitsim, GUARDED, 16, status=1).stdout
    assert "events: hbase.hregion.max.filesize 67108864 -> 16777216" in text
    assert "untested" not in text


def test_set_stays_above_the_site_file(splitsim):
    done = check_site(splitsim, GUARDED, 16, "--set", "hbase.hregion.max.filesize=67108864")
    assert "changes no setting" in done.stdout


def test_a_change_that_every_table_masks_is_refused(splitsim):
    message = check_site(splitsim, MASKED, 16, status=2).stderr
    assert "site.xml:2: hbase.hregion.max.filesize is masked on every table" in message
    assert "changes no setting" in check_site(splitsim, MASKED, 64).stdout


def test_a_change_that_one_table_masks_is_named(splitsim):
    text = check_site(splitsim, MASKED + '[[table]]\nname = "idle"\n', 16).stdout
    assert "events: hbase.hregion.max.filesize stays" in text
    assert "idle: no region came near either maximum, 64 MB or 16 MB" in text


def test_a_scenario_without_writes_cannot_test_a_site_file(splitsim):
    done = check_site(splitsim, GUARDED, 16, "--set", "workload.rate=0", status=2)
    assert "no writes" in done.stderr


def test_junit_has_a_case_for_each_assertion_and_keeps_names_as_text(splitsim):
    name = "<a>&'\x01.toml"
    Path(name).write_text(GUARDED + '[[assert]]\nmetric = "splits"\nmax = 0\n')
    splitsim("check", name, "--runs", 1, "--junit", "out/junit.xml", status=1)
    (suite,) = ElementTree.parse("out/junit.xml").getroot()
    assert suite.attrib == {"name": "<a>&'\\x01.toml", "tests": "2", "failures": "1"}
    assert [case.get("name") for case in suite] == ["regions, at most 20", "splits, at most 0"]
    assert suite[0].find("failure") is None
    assert "with seed 1" in suite[1].find("failure").get("message")


@pytest.mark.parametrize("target", ["s.toml", "site.xml"])
def test_junit_never_replaces_an_input(splitsim, target):
    message = check_site(splitsim, GUARDED, 64, "--junit", target, status=2).stderr
    assert "--junit: " in message
    assert "would replace an input" in message
