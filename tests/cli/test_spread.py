"""Shards, stores and MPI give the bytes of one process."""

import os
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

from conftest import PROJECT, SCENARIO, long_running

TUNABLE = (
    SCENARIO
    + '[[assert]]\nmetric = "splits"\nmax = 20\n'
    + '[tune]\npolicies = ["constant"]\nmax_sizes = ["32MB", "256MB"]\nregions = [0, 8]\n'
)
COMMANDS = {
    "run": ["run", "s.toml", "--runs", 5, "--json"],
    "compare": ["compare", "s.toml", "--runs", 5, "--policies", "constant,managed"],
    "check": ["check", "s.toml", "--runs", 5],
    "tune": ["tune", "s.toml", "--runs", 2],
}
LONG = ["run", "s.toml", "--runs", 300, "--jobs", 1, "--set", "duration=1h"]
MPI_LIBRARY = Path(os.environ["SPLITSIM"]).resolve().with_name("libsplitsim_mpi.so")
needs_mpi = pytest.mark.skipif(not MPI_LIBRARY.exists(), reason="built without -DSPLITSIM_MPI=ON")


def with_files(name):
    Path("s.toml").write_text(TUNABLE)
    return COMMANDS[name] + (["--junit", "out/j.xml"] if name == "check" else ["--out", "out"])


def take_files():
    files = {path.name: path.read_bytes() for path in Path("out").iterdir()}
    shutil.rmtree("out")
    return files


def make_shards(splitsim, words, count, indexes=None):
    for index in indexes or range(1, count + 1):
        done = splitsim(*words, "--shard", f"{index}/{count}", "--store", f"shards/{index}")
        assert done.stdout == ""


def mpirun(splitsim, processes, words):
    """The processes talk through shared memory, and mpirun listens on loopback only."""
    command = ["mpirun", "--oversubscribe", "-n", processes, "--mca", "btl", "self,vader"]
    command += ["--mca", "oob_tcp_if_include", "lo", "--mca", "pml", "ob1"]
    command += ["--allow-run-as-root"] if os.geteuid() == 0 else []
    return list(map(str, [*command, splitsim.binary, *words]))


def stored_and_missing(message):
    return tuple(map(int, re.search(r"(\d+) runs? stored, (\d+) to make", message).groups()))


def wait_for_runs(path):
    deadline = time.monotonic() + 60
    while not path.exists() or path.stat().st_size < 40_000:
        assert time.monotonic() < deadline
        time.sleep(0.005)


@pytest.mark.parametrize("name", COMMANDS)
def test_gathered_shards_give_the_same_bytes(splitsim, name):
    words = with_files(name)
    alone = splitsim(*words).stdout, take_files()
    make_shards(splitsim, words, 3)
    assert not Path("out").exists()
    assert (splitsim("gather", "shards", *words).stdout, take_files()) == alone


def test_gather_names_what_is_missing_doubled_or_of_another_study(splitsim):
    words = COMMANDS["compare"]

    def refusal(*more):
        return splitsim("gather", "shards", "--", *words, *more, status=2).stderr

    make_shards(splitsim, words, 4, [1, 3])
    assert "missing: 2/4, 4/4" in refusal()
    make_shards(splitsim, words, 4, [2, 4])
    shutil.copytree("shards/2", "shards/copy")
    assert re.search(r"shards/copy/.*shard 2/4 is doubled: it is in shards/2/", refusal())
    shutil.rmtree("shards/copy")
    assert "differs in the option --seed" in refusal("--seed", 9)
    assert "differs in whether --json or --out is given" in refusal("--out", "out")
    make_shards(splitsim, words, 5, [5])
    assert "this is shard 5/5" in refusal()
    shutil.rmtree("shards/5")
    Path("s.toml").write_text(SCENARIO.replace("rate = 100", "rate = 99"))
    assert "shard 1/4 is of another study, which differs in the file s.toml" in refusal()


@pytest.mark.parametrize("harm", [lambda data: data[:-9], lambda data: data[:-9] + b"x" * 9])
def test_a_damaged_last_run_is_made_again(splitsim, harm):
    words = COMMANDS["run"]
    make_shards(splitsim, words, 1)
    path = Path("shards/1/shard-1-of-1.runs")
    path.write_bytes(harm(path.read_bytes()))
    assert "lacks 1 run" in splitsim("gather", path, "--", *words, status=2).stderr
    again = splitsim(*words, "--store", "shards/1")
    assert stored_and_missing(again.stderr) == (4, 1)
    assert splitsim("gather", path, "--", *words).stdout == again.stdout == splitsim(*words).stdout


@long_running
def test_finished_runs_survive_a_kill(splitsim):
    with subprocess.Popen([splitsim.binary, *map(str, LONG), "--store", "kept"]) as process:
        wait_for_runs(Path("kept/shard-1-of-1.runs"))
        process.kill()
    again = splitsim(*LONG, "--store", "kept")
    stored, missing = stored_and_missing(again.stderr)
    assert stored > 0 < missing == 300 - stored
    assert again.stdout == splitsim(*LONG, "--jobs", 2).stdout


def test_the_slurm_job_makes_and_gathers_shards(splitsim):
    job = ["bash", PROJECT / "examples/slurm/study.sbatch"]
    path = f"{splitsim.binary.parent}:{os.environ['PATH']}"
    env = {**os.environ, "PATH": path, "SCENARIO": "s.toml", "RUNS": "2", "SHARDS": "2"}
    for task in "12":
        subprocess.run(job, env={**env, "SLURM_ARRAY_TASK_ID": task}, check=True)
    gathered = subprocess.check_output(job, env=env, text=True)
    assert gathered == splitsim("compare", "s.toml", "--runs", 2).stdout


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--shard", "1/2"], "needs --store"),
        (["--shard", "0/2", "--store", "d"], "from 1 to N"),
        (["--store", "s.toml"], "cannot write"),
    ],
)
def test_bad_usage(splitsim, words, message):
    assert message in splitsim("run", "s.toml", *words, status=2).stderr


@needs_mpi
@pytest.mark.parametrize("name", COMMANDS)
def test_mpi_gives_the_same_bytes(splitsim, name):
    words = with_files(name)
    alone = splitsim(*words).stdout, take_files()
    spread = subprocess.check_output(mpirun(splitsim, 3, words), text=True, timeout=120)
    assert (spread, take_files()) == alone


@needs_mpi
def test_finished_runs_survive_killed_mpi_workers(splitsim):
    words = [*LONG, "--store", "kept"]
    with subprocess.Popen(mpirun(splitsim, 3, words), stderr=subprocess.DEVNULL) as job:
        wait_for_runs(Path("kept/shard-1-of-1.runs"))
        workers = Path(f"/proc/{job.pid}/task/{job.pid}/children").read_text().split()
        # mpirun would leave the others a second, in which they could finish so short a study.
        for worker in reversed(workers):
            os.kill(int(worker), signal.SIGKILL)
    assert job.returncode != 0
    again = subprocess.run(mpirun(splitsim, 2, words), capture_output=True, text=True, check=True)
    stored, missing = stored_and_missing(again.stderr)
    assert stored > 0 < missing == 300 - stored
    assert again.stdout == splitsim(*LONG, "--jobs", 2).stdout
