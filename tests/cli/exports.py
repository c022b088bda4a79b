"""Real exports of a small cluster, and makers of others in the same shapes."""

import csv
import gzip
import hashlib
import json
from dataclasses import dataclass
from datetime import datetime, timezone
from pathlib import Path

CLUSTER_A = Path(__file__).resolve().parents[1] / "exports/cluster-a"
MB = 2**20
START = 1_800_000_000  # 2027-01-15T08:00:00Z


def real(name):
    """The text of one of the real exports."""
    packed = CLUSTER_A / f"{name}.gz"
    if packed.exists():
        return gzip.decompress(packed.read_bytes()).decode()
    return (CLUSTER_A / name).read_text()


def truth(name="truth.tsv"):
    rows = csv.DictReader(real(name).splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE)
    user = [row for row in rows if not row["table"].startswith("hbase:")]
    return {(row["table"], row["start_key"]): row for row in user}


def save(*texts):
    """Writes each text to a file, and gives their names."""
    names = [f"export-{i}.txt" for i in range(len(texts))]
    for name, text in zip(names, texts, strict=True):
        Path(name).write_bytes(text.encode())
    return names


def import_texts(splitsim, *texts):
    """Imports to s.toml, and gives the finished process."""
    done = splitsim("import", *save(*texts))
    Path("s.toml").write_text(done.stdout)
    return done


def regions_at_start(splitsim):
    result = json.loads(splitsim("run", "s.toml", "--set", "duration=0s", "--json").stdout)
    return {(region["table"], region["start_key"]): region for region in result["regions"]}


@dataclass
class Region:
    start: str
    writes: int = 0
    megabytes: int = 100
    created: int = START - 10**6
    server: int = 0

    @property
    def encoded(self):
        return hashlib.md5(f"{self.start}{self.created}".encode()).hexdigest()

    @property
    def name(self):
        return f"t,{self.start},{self.created * 1000}.{self.encoded}."


def status(regions, seconds=None, version="2.6.4"):
    """`seconds` count from START. Without them it has no stamp."""
    lines = [] if seconds is None else [f"# taken {START + seconds}"]
    lines += [f"version {version}", "0 regionsInTransition", "2 live servers"]
    for server in (0, 1):
        lines += [f"    node{server}:16020 1700000000000", "        requestsPerSecond=0.0"]
        for region in regions:
            if region.server == server:
                lines += [
                    f'        "{region.name}"',
                    "            numberOfStores=1, numberOfStorefiles=1, "
                    f"storefileUncompressedSizeMB={4 * region.megabytes}, "
                    f"storefileSizeMB={region.megabytes}, memstoreSizeMB=0, "
                    f"writeRequestsCount={region.writes}, dataLocality=1.0",
                ]
    return "\n".join([*lines, "0 dead servers", ""])


def log_line(seconds, message):
    date = datetime.fromtimestamp(START + seconds, timezone.utc)
    return f"{date:%Y-%m-%d %H:%M:%S},{date.microsecond // 1000:03} INFO  [t] a.B: {message}\n"
