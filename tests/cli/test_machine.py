"""Full disks, interrupts, terminals and files that are in the way."""

import os
import pty
import resource
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from conftest import REPLAY, trace_of

# Far more work than any test waits for.
ENDLESS = ["--runs=100000", "--jobs=1", "--set=duration=6h"]


@contextmanager
def started(splitsim, *words, **options):
    with subprocess.Popen([splitsim.binary, "run", "s.toml", *words], **options) as process:
        try:
            yield process
        finally:
            process.kill()


def limit_files_to(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def test_full_disk_leaves_nothing(splitsim):
    done = splitsim("run", "s.toml", "--out=new/out", status=3, preexec_fn=limit_files_to(100))
    assert "cannot write" in done.stderr
    assert done.stdout == ""
    assert os.listdir() == ["s.toml"]


def test_full_disk_at_the_last_file_keeps_earlier_results(splitsim):
    splitsim("run", "s.toml", "--out=out")
    earlier = contents("out")
    room = limit_files_to(len(earlier["run.h5"]) * 3 // 4)
    done = splitsim("run", "s.toml", "--out=out", "--seed=2", status=3, preexec_fn=room)
    assert "run.h5" in done.stderr
    assert contents("out") == earlier


def test_full_standard_output(splitsim):
    with open("/dev/full", "w") as full:
        assert "No space left" in splitsim("run", "s.toml", status=3, stdout=full).stderr


@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
@pytest.mark.parametrize("runs", [1, 2])
def test_interrupt_leaves_nothing(splitsim, signal_number, runs):
    Path("s.toml").write_text(REPLAY.replace("writes.csv", "-"))
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with started(splitsim, "--out=out", f"--runs={runs}", **pipes) as process:
        # More than a pipe holds, so the run has begun once this returns. It cannot end before us.
        process.stdin.write(trace_of(range(50_000), size=1).encode())
        process.stdin.flush()
        process.send_signal(signal_number)
        assert process.wait(timeout=60) == 3
        assert b"interrupted" in process.stderr.read()
        assert process.stdout.read() == b""
    assert os.listdir() == ["s.toml"]


def test_progress_shows_on_a_terminal_and_is_cleared(splitsim):
    ours, theirs = pty.openpty()
    with started(splitsim, *ENDLESS, stderr=theirs) as process, open(ours, "rb", 0) as terminal:
        os.close(theirs)
        shown = b""
        while b" left" not in shown:
            shown += terminal.read(100)
        assert shown.startswith(b"\rsimulating: ")
        process.send_signal(signal.SIGINT)
        while b"interrupted" not in shown:
            shown += terminal.read(100)
        assert b"\r\x1b[Ksplitsim: interrupted" in shown


@pytest.mark.parametrize("out", [".", "link", "new/.."])
def test_out_never_replaces_an_input(splitsim, out):
    trace = trace_of(range(10))
    Path("s.toml").write_text(REPLAY.replace("writes.csv", "events.csv"))
    Path("events.csv").write_text(trace)
    Path("link").symlink_to(".")
    assert "would replace an input" in splitsim("run", "s.toml", "--out", out, status=2).stderr
    assert Path("events.csv").read_text() == trace


def test_out_must_be_a_folder(splitsim):
    assert "not a folder" in splitsim("run", "s.toml", "--out=s.toml/out", status=2).stderr


def test_out_keeps_other_files(splitsim):
    Path("out").mkdir()
    Path("out/notes.txt").write_text("mine")
    splitsim("run", "s.toml", "--out=out")
    assert contents("out")["notes.txt"] == b"mine"
