"""The scenarios, the manual's commands and its reference page."""

import re
import subprocess
from pathlib import Path

import pytest

from conftest import PROJECT, long_running

SCENARIOS = sorted((PROJECT / "scenarios").rglob("*.toml"))
PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").glob("*.md"))]
COMMANDS = [
    line
    for page in PAGES
    for block in re.findall(r"```sh\n(.*?)```", page.read_text(), re.DOTALL)
    for line in block.replace("\\\n", "").replace("&&\n", "&&").splitlines()
    if "build/splitsim" in line and "validation/" not in line
]


@long_running
@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda path: str(path.relative_to(PROJECT)))
def test_scenario_shows_what_it_asserts(splitsim, scenario):
    assert scenario.read_text().startswith("# ")
    trace = ""
    if 'trace = "-"' in scenario.read_text():
        trace = subprocess.check_output([PROJECT / "scenarios/make-word-trace"], text=True)
    assert splitsim("check", scenario, input=trace).stdout.endswith(" passed, 0 failed\n")


@long_running
@pytest.mark.parametrize("command", COMMANDS)
def test_command_in_the_manual(splitsim, command):
    Path("scenarios").symlink_to(PROJECT / "scenarios")
    Path("build").mkdir()
    Path("build/splitsim").symlink_to(splitsim.binary)
    done = subprocess.run(["bash", "-o", "pipefail", "-c", command], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_reference_page_is_up_to_date(splitsim):
    assert (PROJECT / "docs/reference.md").read_text() == splitsim("reference").stdout


@pytest.mark.parametrize(
    ("limit", "status"),
    [
        ('metric = "writes"\nmin = 59000\nmax = 60000', 0),
        ('metric = "writes"\nmax = 100', 1),
        ('metric = "first_split_time"\nmin = "9min"', 1),
        ('metric = "store_bytes"\ntable = "events"\nmin = "500MB"', 0),
        ('metric = "splitz"\nmax = 1', 2),
        ('metric = "splits"\nmax = "2h"', 2),
        ('metric = "splits"', 2),
    ],
)
def test_check_exits_by_its_assertions(splitsim, limit, status):
    with open("s.toml", "a") as scenario:
        scenario.write(f"[[assert]]\n{limit}\n")
    done = splitsim("check", "s.toml", "--runs", 3, status=status)
    assert ("FAIL" in done.stdout) == (status == 1)


def test_check_refuses_to_pass_with_nothing_to_check(splitsim):
    assert "no [[assert]]" in splitsim("check", "s.toml", status=2).stderr
