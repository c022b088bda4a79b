"""Runs the binary that the environment variable SPLITSIM names, in a folder of each test's own."""

import json
import os
import subprocess
from pathlib import Path

import pytest

PROJECT = Path(__file__).resolve().parents[2]
long_running = pytest.mark.skipif("SPLITSIM_QUICK" in os.environ, reason="too slow when sanitized")

# One region takes 100 writes of 10 KB a second, and splits several times.
SCENARIO = """\
duration = "10min"

[cluster]
servers = 3
balancer = false

[hbase]
"hbase.hregion.memstore.flush.size" = 8388608
"hbase.hregion.max.filesize" = 67108864

[[table]]
name = "events"
policy = "constant"

[[workload]]
table = "events"
key = "{hex:16}"
rate = 100
value_size = "10KB"
"""

REPLAY = SCENARIO.split("key = ")[0] + 'trace = "writes.csv"\n'


def trace_of(keys, size=10240):
    """A trace with one row for each key, a hundred a second."""
    return "time,key,size\n" + "".join(f"{i / 100},{key},{size}\n" for i, key in enumerate(keys))


class Splitsim:
    def __init__(self, binary):
        self.binary = binary

    def __call__(self, *words, status=0, **options):
        """Runs to the end and checks the exit status. `options` are those of subprocess.run."""
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        done = subprocess.run([self.binary, *map(str, words)], text=True, timeout=300, **options)
        assert done.returncode == status, done.stderr
        return done

    def result(self, *words, **options):
        """The JSON of a run of s.toml."""
        return json.loads(self("run", "s.toml", "--json", *words, **options).stdout)

    def refusal(self, *words):
        """The message for a run of s.toml with bad input, which must leave nothing behind."""
        before = sorted(os.listdir())
        done = self("run", "s.toml", "--out", "out", *words, status=2)
        assert done.stdout == ""
        assert sorted(os.listdir()) == before
        return done.stderr


@pytest.fixture
def splitsim(tmp_path, monkeypatch):
    """Calls splitsim in a folder that holds only SCENARIO, as s.toml."""
    binary = Path(os.environ["SPLITSIM"]).resolve()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    Path("s.toml").write_text(SCENARIO)
    return Splitsim(binary)
