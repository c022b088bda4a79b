"""Replays a trace through libCacheSim's own reader and its LRU cache, which is another job at a
like cost for each row. Prints the rows, the cache's megabytes and the best time of seven.

Usage: peer.py CSV|binary TRACE.csv
"""

import importlib
import os
import struct
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

peer = importlib.import_module("libcachesim")  # only the benchmark's own Python has it
# Its speed depends on how much of its cache fits in the processor's. Each size in megabytes has a
# hash table to match, which is faster than its default.
HASH_POWERS = {64: 14, 1024: 17}


def open_csv(path: str) -> Any:
    layout = peer.ReaderInitParam(
        has_header=True, has_header_set=True, obj_id_is_num=False, obj_id_is_num_set=True
    )
    layout.time_field, layout.obj_id_field, layout.obj_size_field = 1, 2, 3
    return peer.TraceReader(path, peer.TraceType.CSV_TRACE, layout)


def convert(path: str, binary: str) -> None:
    """To oracleGeneral, without the next access, which LRU ignores and which takes minutes."""
    record = struct.Struct("<IqIq")
    with open(path, "rb") as rows, open(binary, "wb") as records:
        next(rows)
        for seconds, key, size in (row.split(b",") for row in rows):
            records.write(record.pack(int(float(seconds)), hash(key), int(size), -1))


def time_replay(reader: Any, megabytes: int) -> float:
    began = time.perf_counter()
    peer.LRU(megabytes << 20, hashpower=HASH_POWERS[megabytes]).process_trace(reader)
    return time.perf_counter() - began


def main(form: str, path: str) -> None:
    with tempfile.TemporaryDirectory(dir=Path(path).parent) as folder:
        binary = f"{folder}/trace.oracleGeneral"
        if form == "binary":
            convert(path, binary)

        def open_trace() -> Any:
            if form == "binary":
                return peer.TraceReader(binary, peer.TraceType.ORACLE_GENERAL_TRACE)
            return open_csv(path)

        os.sync()
        rows = open_trace().get_num_of_req()
        for megabytes in HASH_POWERS:
            print(rows, megabytes, min(time_replay(open_trace(), megabytes) for _ in range(7)))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
