"""Installs HBase, and compiles and starts the Java half of the rig."""

import os
import subprocess
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
CACHE = Path(os.environ.get("HBASE_RIG_CACHE", Path.home() / ".cache/hbase-rig")).resolve()
JARS = CACHE / "lib"
PACKAGES_HBASE_REFLECTS_ON = (
    "java.nio",
    "sun.nio.ch",
    "java.lang",
    "java.lang.reflect",
    "java.util",
    "java.util.concurrent",
    "jdk.internal.misc",
    "jdk.internal.ref",
)


def compile_rig(work: Path) -> None:
    if not JARS.exists():
        _install_hbase()
    sources = sorted(HERE.glob("java/*.java"))
    options = ["-nowarn", "-proc:none", "-cp", f"{JARS}/*", "-d", f"{work}/classes"]
    subprocess.run(["javac", *options, *sources], check=True)


def run_rig(work: Path, folders: list[Path], heap: int, timeout: float) -> None:
    """Every server in the JVM takes the JVM's whole heap for its own."""
    options = [
        f"-Xmx{heap}",
        "-XX:TieredStopAtLevel=1",  # the optimising compiler would compete with HBase for cores
        *(f"--add-opens=java.base/{name}=ALL-UNNAMED" for name in PACKAGES_HBASE_REFLECTS_ON),
        "-Dorg.apache.hbase.thirdparty.io.netty.tryReflectionSetAccessible=true",
        "-cp",
        f"{work}:{work}/classes:{JARS}/*",
    ]
    subprocess.run(["java", *options, "Rig", work, *folders], check=True, timeout=timeout)


def _install_hbase() -> None:
    """The jars appear all at once, so an interrupted download is never taken for a whole one."""
    CACHE.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=CACHE) as staging:
        goal = ["dependency:copy-dependencies", f"-DoutputDirectory={staging}/lib"]
        subprocess.run(["mvn", "-q", "-B", "-f", HERE / "pom.xml", *goal], check=True)
        Path(staging, "lib").rename(JARS)
