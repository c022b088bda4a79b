"""Writes the settings files of a cluster that lives in one folder and listens only on loopback."""

from pathlib import Path
from xml.sax.saxutils import escape

from scenario import Scenario, java_text

LOG_NAME = "hbase.log"
# Their DEBUG lines give the reasons and timings that the recorded tables lack.
DEBUG_LOGGERS = (
    "regionserver.ConstantSizeRegionSplitPolicy",
    "master.normalizer",
    "tool",
    "util.RegionSplitter",
)


def write_settings(scenario: Scenario, work: Path) -> None:
    (work / "hbase-site.xml").write_text(_site(scenario, work), encoding="utf-8")
    (work / "log4j.properties").write_text(_logging(work), encoding="utf-8")


def _site(scenario: Scenario, work: Path) -> str:
    settings = {
        "hbase.rootdir": f"file://{work}/hbase",
        "hbase.tmp.dir": f"{work}/tmp",
        "hbase.fs.tmp.dir": f"{work}/staging",
        "fs.file.impl": "org.apache.hadoop.fs.RawLocalFileSystem",
        "hbase.unsafe.stream.capability.enforce": False,
        "hbase.wal.provider": "filesystem",
        "hbase.regionserver.hlog.blocksize": 256 * 2**20,  # what a default HDFS gives
        "hbase.zookeeper.quorum": "127.0.0.1",
        "hbase.master.hostname": "localhost",
        "hbase.unsafe.regionserver.hostname": "localhost",
        "hbase.master.ipc.address": "127.0.0.1",
        "hbase.regionserver.ipc.address": "127.0.0.1",
        "hbase.master.init.timeout.localHBaseCluster": 40000,
        "hbase.master.port": 0,
        "hbase.regionserver.port": 0,
        "hbase.master.info.port": -1,
        "hbase.regionserver.info.port": -1,
        "hbase.coprocessor.region.classes": "RegionRecorder",
        "hbase.coprocessor.master.classes": "MasterRecorder",
        **scenario.hbase,
    }
    body = "".join(
        f"<property><name>{name}</name><value>{escape(java_text(value))}</value></property>\n"
        for name, value in settings.items()
    )
    return f"<configuration>\n{body}</configuration>\n"


def _logging(work: Path) -> str:
    lines = [
        "rootLogger=WARN,file",
        "logger.org.apache.hadoop.hbase=INFO",
        *(f"logger.org.apache.hadoop.hbase.{name}=DEBUG" for name in DEBUG_LOGGERS),
        "appender.file=org.apache.log4j.FileAppender",
        f"appender.file.File={work / LOG_NAME}",
        "appender.file.layout=org.apache.log4j.PatternLayout",
        "appender.file.layout.ConversionPattern=%d{ISO8601} %-5p [%t] %c{2}: %.1000m%n",
    ]
    return "".join(f"log4j.{line}\n" for line in lines)
