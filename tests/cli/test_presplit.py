import random
import string
from bisect import bisect_right
from collections import Counter
from pathlib import Path

import pytest

BASE64 = sorted(string.ascii_letters + string.digits + "+/")

LOADED = """\
duration = "3d"
cluster.servers = 4

[[table]]
name = "events"
regions = [{ start_key = "", bytes = "4GB" }, { start_key = "8", bytes = "4GB" }]

[[bulk_load]]
at = "2d"
table = "events"
key = "c{hex:15}"
bytes = "100GB"
file_size = "4GB"
"""


def cuts(splitsim, *words):
    return splitsim("presplit", *words).stdout.splitlines()


@pytest.mark.parametrize(("regions", "keys"), [(2, "T"), (3, "I d"), (10, "3 9 F L R X d j p")])
def test_base64_up_to_ten_regions(splitsim, regions, keys):
    assert cuts(splitsim, "--algorithm", "base64", "--regions", regions) == keys.split()


@pytest.mark.parametrize("regions", [11, 16, 63, 64, 65, 500, 5000])
def test_base64_beyond_is_within_five_percent_of_even(splitsim, regions):
    keys = cuts(splitsim, "--algorithm", "base64", "--regions", regions)
    places = [sum(BASE64.index(c) / 64 ** (i + 1) for i, c in enumerate(key)) for key in keys]
    shares = [b - a for a, b in zip([0, *places], [*places, 1], strict=True)]
    assert len(shares) == regions
    assert all(abs(share * regions - 1) <= 0.05 for share in shares)


def test_quantiles_follow_the_weights(splitsim):
    draw = random.Random(1)
    weights = {f"k{draw.paretovariate(1):.6f}": draw.randint(1, 9) for _ in range(20000)}
    Path("keys.tsv").write_text("".join(f"{key}\t{n}\n" for key, n in weights.items()))
    keys = cuts(splitsim, "--algorithm", "quantile", "--regions", 50, "--keys", "keys.tsv")
    assert keys == sorted(set(keys))
    loads = Counter()
    for key, weight in weights.items():
        loads[bisect_right(keys, key)] += weight
    assert len(loads) == 50
    assert all(abs(load * 50 / loads.total() - 1) <= 0.05 for load in loads.values())


def test_a_heavy_key_gets_a_warning_and_the_rest_stay_even(splitsim):
    Path("keys").write_text("".join(f"{i:03}\n" for i in range(901)) + "300\t5000\n")
    done = splitsim("presplit", "--algorithm", "quantile", "--regions", 4, "--keys", "keys")
    assert done.stdout.split() == ["300", "301", "601"]
    assert "'300' alone has 85%" in done.stderr


def test_binary_keys_load_as_a_splits_file(splitsim):
    done = splitsim("presplit", "--algorithm", "uniform", "--regions", 256, "--servers", 200)
    assert "SPLITS_FILE => 'splits.txt'" in done.stderr
    assert "below two a server" in done.stderr
    Path("splits.txt").write_text(done.stdout)
    result = splitsim.result("--set", "table.events.splits_file=splits.txt", "--set", "duration=0")
    starts = [region["start_key"] for region in result["regions"]]
    assert starts == ["", *done.stdout.replace("\\x20", " ").splitlines()]
    assert starts[10] == "\\x0A" + 7 * "\\x00"


def test_no_line_has_a_blank_that_a_shell_would_strip(splitsim):
    words = ["--algorithm", "range", "--regions", 3, "--first", " a", "--last", "z "]
    assert cuts(splitsim, *words) == ["\\x20a", "z\\x20"]


@pytest.mark.parametrize(
    "words",
    [
        ["--algorithm", "hexx", "--regions", 4],
        ["--algorithm", "hex"],
        ["--algorithm", "quantile", "--regions", 4],
        ["--algorithm", "range", "--regions", 4, "--first", "z", "--last", "a"],
        ["--algorithm", "hex", "--regions", 1_000_000_000],
        ["s.toml"],
    ],
)
def test_bad_requests_print_nothing(splitsim, words):
    assert splitsim("presplit", *words, status=2).stdout == ""


def test_extra_cuts_keep_a_load_from_splitting_anything(splitsim):
    Path("s.toml").write_text(LOADED)
    assert splitsim.result()["bulk_loads"][0]["splits"] > 0
    done = splitsim("presplit", "s.toml", "--table", "events")
    # 104 GB in pieces of at most nine tenths of 8.75 GB.
    assert len(done.stdout.splitlines()) == 13
    Path("cuts.txt").write_text(done.stdout)
    Path("s.toml").write_text(LOADED + done.stderr[done.stderr.index("[[action]]") :])
    result = splitsim.result()
    assert result["summary"]["splits"] == 13
    assert result["bulk_loads"][0]["splits"] == 0
    assert result["summary"]["oversized_regions"] == 0
