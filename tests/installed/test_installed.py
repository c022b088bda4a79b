"""Installs the finished build that SPLITSIM_BUILD names, and uses it away from the checkout."""

import gzip
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

PROJECT = Path(__file__).resolve().parents[2]
SCENARIO = "share/splitsim/scenarios/equal-regions/problem.toml"


def call(*words, **options):
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def build():
    return Path(os.environ["SPLITSIM_BUILD"]).resolve()


@pytest.fixture(scope="module")
def prefix(build, tmp_path_factory):
    """It is moved after installing, so that no absolute path in it can work."""
    folder = tmp_path_factory.mktemp("installed")
    call("cmake", "--install", build, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "a prefix")


def build_example(name, prefix, folder):
    source = prefix / "share/splitsim/examples" / name
    call("cmake", "-S", source, "-B", folder, f"-DCMAKE_PREFIX_PATH={prefix}")
    call("cmake", "--build", folder)


def test_nothing_installed_points_into_the_checkout(prefix, build):
    for file in prefix.rglob("*.cmake"):
        assert str(PROJECT) not in file.read_text()
        assert str(build) not in file.read_text()
    assert "libsplitsim" not in call("ldd", prefix / "bin/splitsim")


def test_the_manual_page_and_completion_are_the_programs_own(prefix):
    program = prefix / "bin/splitsim"
    page = gzip.decompress((prefix / "share/man/man1/splitsim.1.gz").read_bytes()).decode()
    assert page == call(program, "--manual-page")
    completion = prefix / "share/bash-completion/completions/splitsim"
    assert completion.read_text() == call(program, "--bash-completion")


def test_a_program_finds_the_library_and_gets_the_command_lines_result(prefix, tmp_path):
    build_example("library", prefix, tmp_path)
    answer, _, report = call(tmp_path / "servers_needed", prefix / SCENARIO).partition("\n\n")
    servers = int(answer.split()[0])

    def run(count, *words):
        options = ["--runs=3", f"--set=cluster.servers={count}", *words]
        return call(prefix / "bin/splitsim", "run", prefix / SCENARIO, *options)

    def most_regions(count):
        return json.loads(run(count, "--json"))["summary"]["most_regions_per_server"]

    assert report == run(servers)
    assert most_regions(servers) <= 20 < most_regions(servers - 1)


def test_a_policy_built_outside_the_tree_is_compared(prefix, tmp_path):
    build_example("policy", prefix, tmp_path)
    options = ["--plugin=libscatter.so", "--runs=1", "--json"]
    result = call(prefix / "bin/splitsim", "compare", prefix / SCENARIO, *options, cwd=tmp_path)
    assert json.loads(result)["variants"][-1]["name"] == "scatter"


@pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="not a system with .deb packages")
def test_the_package_runs_and_depends_on_every_library_that_it_needs(build, tmp_path):
    call("cpack", "--config", build / "CPackConfig.cmake", "-B", tmp_path)
    (package,) = tmp_path.glob("splitsim_*.deb")
    call("dpkg-deb", "--extract", package, tmp_path / "root")
    usr = tmp_path / "root/usr"
    version = call("dpkg-deb", "--field", package, "Version")
    assert call(usr / "bin/splitsim", "--version") == f"splitsim {version}"
    assert call(usr / "bin/splitsim", "check", usr / SCENARIO).endswith(" passed, 0 failed\n")

    depends = set(re.findall(r"[\w.+-]+", call("dpkg-deb", "--field", package, "Depends")))
    needed = re.findall(r"NEEDED +(\S+)", call("objdump", "-p", usr / "bin/splitsim"))
    assert needed
    for library in needed:
        owners = re.findall(r"^[^:]+", call("dpkg", "--search", f"*/{library}"), re.MULTILINE)
        assert depends & set(owners), library


def test_fetch_content_takes_the_project_and_leaves_the_parent_alone(tmp_path):
    repository, folder = tmp_path / "repository", tmp_path / "build"
    shutil.copytree(
        PROJECT, repository, ignore=shutil.ignore_patterns(".*", "build*", "validation")
    )
    git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@localhost"]
    for words in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "--message=All"]):
        call(*git, *words)
    url = f"-DSPLITSIM_URL={repository.as_uri()}"
    call("cmake", "-G", "Ninja", "-S", PROJECT / "examples/library", "-B", folder, url)
    # Its own file compiles with the headers that it is given; all the rest would take minutes.
    commands = call("ninja", "-C", folder, "-t", "commands", "servers_needed").splitlines()
    (own,) = [line for line in commands if line.endswith("servers_needed.cpp")]
    assert "-Wall" not in own
    call("sh", "-c", own, cwd=folder)
    assert "libsplitsim.so" in commands[-1]
    assert "CMAKE_BUILD_TYPE:STRING=\n" in (folder / "CMakeCache.txt").read_text()
    call("cmake", "--install", folder, "--prefix", tmp_path / "prefix")
    assert not (tmp_path / "prefix").exists()
