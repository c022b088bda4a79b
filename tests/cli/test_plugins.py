"""--plugin, with the example policy that the environment variable SPLITSIM_PLUGIN names."""

import json
import os
import re
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif("SPLITSIM_PLUGIN" not in os.environ, reason="ctest builds one")
MEGABYTE = 1024 * 1024


@pytest.fixture
def plugin(splitsim):
    """The plugin's bytes, which are in the current folder as p.so."""
    content = Path(os.environ["SPLITSIM_PLUGIN"]).read_bytes()
    Path("p.so").write_bytes(content)
    return content


def use_policy(name, share):
    attributes = f'attributes = {{ "scatter.least.share" = {share} }}'
    text = Path("s.toml").read_text()
    Path("s.toml").write_text(
        text.replace('policy = "constant"', f'policy = "{name}"\n{attributes}')
    )


@pytest.mark.parametrize("name", ["scatter", "com.example.ScatterSplitPolicy"])
@pytest.mark.parametrize("share", [0.1, 1])
def test_the_policy_decides_by_its_own_setting(splitsim, plugin, name, share):
    use_policy(name, share)
    result = splitsim.result("--plugin", "p.so")
    thresholds = [split["threshold"] / MEGABYTE for split in result["splits"]]
    assert 64 * share <= min(thresholds) <= max(thresholds) <= 64
    assert (min(thresholds) < 32) == (share < 1)
    assert "the scatter policy drew" in result["splits"][0]["reason"]
    assert not any("scatter" in warning for warning in result["warnings"])


def test_a_bad_value_of_its_setting_is_bad_input(splitsim, plugin):
    use_policy("scatter", 0)
    assert re.search(r"s\.toml:\d+: .*scatter\.least\.share", splitsim.refusal("--plugin", "p.so"))


def test_compare_sets_it_beside_the_built_in_policies(splitsim, plugin):
    def names(*words):
        done = splitsim("compare", "s.toml", "--runs=1", "--json", "--plugin=p.so", *words)
        return [variant["name"] for variant in json.loads(done.stdout)["variants"]]

    assert names() == ["constant", "increasing", "stepping", "managed", "scatter"]
    assert names("--policies=scatter,busy", "--plugin=./p.so") == ["scatter", "busy"]


def test_the_reference_lists_it_and_its_setting(splitsim, plugin):
    page = splitsim("reference", "--plugin", "p.so").stdout
    assert "| `scatter` | `ScatterSplitPolicy` |" in page
    assert "| `scatter.least.share` | `0.5` |" in page


@pytest.mark.parametrize(
    ("place", "cause"), [('"10min"', '"plugin"'), ("[hbase]", "needs --plugin")]
)
def test_a_scenario_cannot_load_one(splitsim, plugin, place, cause):
    use_policy("scatter", 1)
    text = Path("s.toml").read_text()
    Path("s.toml").write_text(text.replace(place, f'{place}\nplugin = "p.so"'))
    assert cause in splitsim.refusal()


def test_a_policy_without_its_plugin_points_to_the_option(splitsim):
    use_policy("scatter", 1)
    assert "needs --plugin" in splitsim.refusal()


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda good: b"", "not a shared library"),
        (lambda good: b"class Scatter {};\n" * 10, "not a shared library"),
        (lambda good: good[: len(good) // 2], "cut short"),
        (lambda good: good.replace(b"splitsim plugin", b"something  else"), "no splitsim plugin"),
        (lambda good: re.sub(rb"(built for )\d", rb"\g<1>9", good), "built for splitsim 9."),
        (
            lambda good: re.sub(rb"(plugin interface )\w{8}", rb"\g<1>00000000", good),
            "build it again",
        ),
        (lambda good: good.replace(b"libsplitsim.so", b"libnotthere.so"), "libnotthere.so"),
        (lambda good: good.replace(b"scatter\0", b"managed\0"), "name that is taken"),
        (lambda good: good.replace(b"scatter\0", b"Sca,ter\0"), "lower-case letters"),
    ],
)
def test_a_file_that_does_not_fit_is_refused_with_the_cause(splitsim, plugin, spoil, cause):
    Path("bad.so").write_bytes(spoil(plugin))
    message = splitsim.refusal("--plugin", "bad.so")
    assert message.startswith("splitsim: bad.so: ")
    assert cause in message


@pytest.mark.parametrize("path", ["missing.so", ".", "-", "/dev/zero"])
def test_what_is_no_file_is_refused(splitsim, path):
    assert path in splitsim.refusal("--plugin", path)


def test_the_program_itself_is_no_plugin(splitsim):
    assert "no splitsim plugin" in splitsim.refusal("--plugin", splitsim.binary)
