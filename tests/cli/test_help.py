"""The manual page and the completion say what each command's --help says."""

import re
import shlex
import subprocess
from pathlib import Path

import pytest


def options_by_command(splitsim):
    commands = re.findall(r"^  ([a-z]+) ", splitsim("--help").stdout, re.MULTILINE)
    assert {"run", "compare", "reference"} <= set(commands)
    return {
        name: set(re.findall(r"^  (--[a-z-]+)", splitsim(name, "--help").stdout, re.MULTILINE))
        for name in commands
    }


@pytest.fixture
def complete(splitsim):
    """The words that bash is offered, or the kind of file that it is told to look for."""
    Path("completion").write_text(splitsim("--bash-completion").stdout)

    def offers(*words):
        script = f"""source ./completion; compopt() {{ echo "<$2>"; }}
            COMP_WORDS=(splitsim {shlex.join(words)}); COMP_CWORD={len(words)}
            _splitsim; echo "${{COMPREPLY[@]}}" """
        return set(subprocess.check_output(["bash", "-uc", script], text=True).split())

    return offers


def test_the_manual_page_renders_cleanly_with_every_option(splitsim):
    page = splitsim("--manual-page").stdout
    groff = ["groff", "-man", "-ww", "-Tascii", "-P-cbou"]
    done = subprocess.run(groff, input=page, capture_output=True, text=True, check=True)
    assert done.stderr == ""
    assert "\\xHH" in done.stdout
    parts = re.split(r"^(?:   )?(\S+).*\n", done.stdout, flags=re.MULTILINE)
    sections = dict(zip(parts[1::2], parts[2::2], strict=True))
    for command, options in options_by_command(splitsim).items():
        assert set(re.findall(r"^ {7}(--[a-z-]+)", sections[command], re.MULTILINE)) == options


def test_every_command_and_option_is_completed(splitsim, complete):
    for command, options in options_by_command(splitsim).items():
        assert command in complete(command[:2])
        assert complete(command, "--") == options | {"--help"}


def test_every_command_that_reads_a_scenario_takes_plugins(splitsim):
    takers = {name for name, own in options_by_command(splitsim).items() if "--plugin" in own}
    assert takers >= {"run", "compare", "check", "explain", "tune", "presplit", "reference"}
    assert "convert" not in takers


@pytest.mark.parametrize(
    ("words", "offered"),
    [
        (["--ver"], {"--version"}),
        (["run", "sc"], {"<default>"}),
        (["run", "--json", ""], {"<default>"}),
        (["run", "--out", ""], {"<dirnames>"}),
        (["run", "--out", "="], {"<dirnames>"}),
        (["run", "--plugin", "=", "li"], {"<default>"}),
        (["run", "--runs", ""], set()),
        (["nonsense", "--"], set()),
        (["run", "--no]such$(option)", ""], {"<default>"}),
    ],
)
def test_values_are_completed_by_their_kind(complete, words, offered):
    assert complete(*words) == offered
