"""Input past a stated limit, and the other ways in which people save their files."""

import gzip
import json
from pathlib import Path

import pytest

TABLE = 'duration = 9\ncluster.servers = 2\n[[table]]\nname = "t"\n'
TRACE = '[[workload]]\ntable = "t"\ntrace = "file"\n'
LOAD = '[[bulk_load]]\ntable = "t"\nat = 0\nvalue_size = 1\n'
SITE = 'cluster.site = "file"\n' + TABLE
MANY = 300_000

TOO_MUCH = {
    "dotted key": lambda: (TABLE + ".".join("a" * MANY) + " = 1", "", "s.toml:5: values may nest"),
    "quoted dots": lambda: (TABLE + "[" + '",".' * MANY + "a]", "", "s.toml:5: values may nest"),
    "traces": lambda: (TABLE + TRACE * 501, "", "at most 500 traces"),
    "line": lambda: (TABLE + TRACE, "time,key,size\n1," + "k" * 5_000_000, "file:2: a line"),
    "long number": lambda: (TABLE + TRACE, "time,key,size\n" + "\xa0" * MANY + "1,k,1", "the time"),
    "packing": lambda: (SITE, gzip.compress(bytes(2**20)) * 200, "500 times its size"),
    "JSON's nesting": lambda: (TABLE + TRACE, '{"a":' + "[" * MANY + "}", "nest at most 32"),
    "includes": lambda: (SITE, '<configuration><include href="file"/></configuration>', "itself"),
    "store files": lambda: (
        TABLE + 'regions = "file"',
        "start_key,bytes,files\n,1,1\n" + "".join(f"{i},1TB,100000\n" for i in range(201)),
        "at most 20,000,000 store files",
    ),
}


def save(scenario, content):
    Path("s.toml").write_text(scenario)
    Path("file").write_bytes(content if isinstance(content, bytes) else content.encode())


@pytest.mark.parametrize("name", TOO_MUCH)
def test_too_much(splitsim, name):
    scenario, content, cause = TOO_MUCH[name]()
    save(scenario, content)
    assert cause in splitsim.refusal()


def test_dots_in_strings_and_comments_do_not_nest(splitsim):
    dots = "." * 100
    values = [f'"\\"{dots}"', f"'{dots}\\'", f'"""\n"{dots}""""', f"'''{dots}'''"]
    save(TABLE + f"# {dots}\nsplits = [{', '.join(values)}]".replace("\\'", "\\\\a'"), "")
    assert splitsim.result()["summary"]["regions"] == 5


@pytest.mark.parametrize(
    "text",
    [
        "```csv\ntime,key,size\n1,a,5\n2,b,5\n```\n",
        '// {saved}\n```json\n{"time":1,"key":"a","size":5}\n\n{"time":2,"key":"b","size":5}\n```',
    ],
)
def test_pasted_trace(splitsim, text):
    save(TABLE + TRACE, text)
    assert splitsim.result()["summary"]["writes"] == 2


def test_import_tsv_under_a_title(splitsim):
    def loaded(text):
        save(TABLE + LOAD + 'input = "file"', text)
        return json.dumps(splitsim.result())

    clean = loaded("HBASE_ROW_KEY\td:a\nk\tvalue\n")
    assert loaded("My rows\r\n\r\nhbase_row_key;d:a;\r\nk;value;\r\n") == clean


@pytest.mark.parametrize(
    ("scenario", "content", "doubt"),
    [
        (TABLE + TRACE, "time,key,size\n46459.42,a,1\n", "a spreadsheet's days"),
        (TABLE + LOAD + 'keys = "file"', "a\t980\nb\t1.701\n", "if they mark thousands"),
        (TABLE + 'splits_file = "file"', "", "no split keys"),
    ],
)
def test_doubtful_file(splitsim, scenario, content, doubt):
    save(scenario, content)
    assert any(doubt in text for text in splitsim.result()["warnings"])
