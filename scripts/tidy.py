#!/usr/bin/env python3
"""Runs clang-tidy on files, several in one pass.

Usage: tidy.py CLANG_TIDY BUILD_DIR FILE...

Most of a file's time goes to the library headers, which files in one pass share. A pass with a
finding, or whose files do not compile together, is halved until a single file gives the verdict.
"""

import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

MOST_FILES_IN_A_PASS = 12
# What a line outside any function or class declares, unless it defines a class's member.
DECLARED_NAME = re.compile(
    r"^(?!namespace |TEST|RC_|template )\w[^(={\n]*?(?<![:\w])(\w+)(?:\(| =| ?\{| final| :)", re.M
)


@dataclass
class Pass:
    flags: str
    files: list[Path] = field(default_factory=list)
    names: set[str] = field(default_factory=set)


def plan(files: list[Path], build: Path) -> list[Pass]:
    """Joins files that have the same compiler flags and seem to declare different names."""
    commands = json.loads((build / "compile_commands.json").read_text())
    flags_of = {Path(each["file"]).resolve(): each["command"].split(" -o ")[0] for each in commands}
    passes: list[Pass] = []
    for file in files:
        flags, names = flags_of.get(file, str(file)), set(DECLARED_NAME.findall(file.read_text()))
        for each in passes:
            has_room = len(each.files) < MOST_FILES_IN_A_PASS
            if each.flags == flags and has_room and not each.names & names:
                break
        else:
            passes.append(each := Pass(flags))
        each.files.append(file)
        each.names |= names
    return sorted(passes, key=lambda each: -len(each.files))


def findings(tidy: list[str], files: list[Path]) -> str:
    others = [f"--extra-arg=-include{file}" for file in files[1:]]
    done = subprocess.run([*tidy, *others, str(files[0])], capture_output=True, text=True)
    if done.returncode == 0:
        return ""
    if len(files) == 1:
        return done.stdout + done.stderr or f"{files[0]}: clang-tidy failed\n"
    half = len(files) // 2
    return findings(tidy, files[:half]) + findings(tidy, files[half:])


def main(program: str, build: str, *files: str) -> int:
    tidy = [program, "-p", build, "--quiet", r"--header-filter=\.(h|cpp)$"]
    tidy += ["--extra-arg=-Wno-unknown-warning-option", "--extra-arg=-fno-caret-diagnostics"]
    passes = plan([Path(file).resolve() for file in files], Path(build))
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as threads:
        report = "".join(threads.map(lambda each: findings(tidy, each.files), passes))
    print(report, end="")
    return 1 if report else 0


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    sys.exit(main(*sys.argv[1:]))
