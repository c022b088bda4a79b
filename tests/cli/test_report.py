"""report.html in headless Chromium. Without one, only its markup is tested."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest

from conftest import REPLAY, SCENARIO, long_running, trace_of

HOSTILE = "</script><img src=x onerror=alert(1)><!--"
FLAGS = [
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update", "--window-size=1280,900"),
]
COLOURS_IN_CHARTS = """return [...document.querySelectorAll('.plot')].map((plot) => {
  const canvas = plot.querySelector('canvas');
  const pixels = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data;
  return new Set(new Uint32Array(pixels.buffer)).size;
})"""
TIMES_SHOWN = "return timeAxis.charts.map(({graph}) => graph.xAxisRange())"


@pytest.fixture(scope="module")
def browser():
    webdriver = pytest.importorskip("selenium.webdriver", reason="the page needs python3-selenium")
    driver = shutil.which("chromedriver")
    if driver is None:
        pytest.skip("the page needs chromium and chromium-driver")
    options = webdriver.ChromeOptions()
    for flag in FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else []):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(
        service=webdriver.chrome.service.Service(driver), options=options
    ) as made:
        yield made


def assert_quiet(browser):
    """Nothing is in the console, and nothing but the page itself was asked for."""
    assert browser.get_log("browser") == []
    for entry in browser.get_log("performance"):
        message = json.loads(entry["message"])["message"]
        if message["method"] == "Network.requestWillBeSent":
            assert re.match(r"data:|file:.*/report\.html$", message["params"]["request"]["url"])


def open_report(browser, splitsim, *words, scheme="light"):
    splitsim(*words, "--out", "out")
    features = [{"name": "prefers-color-scheme", "value": scheme}]
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
    browser.get_log("performance")
    browser.get(Path("out/report.html").resolve().as_uri())
    assert_quiet(browser)


def mouse(browser, element):
    from selenium.webdriver import ActionChains

    browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
    return ActionChains(browser, duration=0)


def plots(browser):
    return browser.find_elements("css selector", ".plot")


def data_of(splitsim, *words):
    splitsim("run", "s.toml", "--out", "out", *words)
    page = Path("out/report.html").read_text()
    return json.loads(re.search(r'type="application/json">(.*?)</script>', page, re.DOTALL)[1])


def hottest_rows(data):
    """For each column of the key map, the place of its hottest row from 0 to 1."""
    key_map = data["runs"][0]["tables"][0]["map"]
    columns = zip(*key_map["rows"], strict=True)
    return [key_map["edges"][c.index(max(c))] / key_map["edges"][-1] for c in columns]


def test_the_page_opens_with_the_findings_and_changes_no_result(splitsim):
    result = splitsim.result()
    assert splitsim.result("--out", "out") == result
    findings = Path("out/report.html").read_text().split("<script")[0]
    assert f"<dt>Splits</dt><dd>{result['summary']['splits']}, at " in findings


def test_the_key_map_shows_ascending_keys_as_a_diagonal(splitsim):
    places = hottest_rows(data_of(splitsim, "--set", "workload.key={seq:10}"))
    assert places == sorted(places)
    assert places[0] == 0
    assert places[-1] > 0.9


def test_the_key_map_of_a_trace_follows_its_rows(splitsim):
    Path("s.toml").write_text(REPLAY.replace("10min", "100s"))
    Path("writes.csv").write_text(trace_of(f"{10_000 - i:05}" for i in range(10_000)))
    places = hottest_rows(data_of(splitsim))
    assert places == sorted(places, reverse=True)
    assert places[0] > 0.8 > 0.1 > places[-1]


def test_even_keys_give_each_row_its_share_of_the_rate(splitsim):
    words = ["--set", 'table.presplit={algorithm="hex",regions=160}']
    assert data_of(splitsim, *words)["runs"][0]["tables"][0]["map"]["top"] == pytest.approx(
        100 / 160, 0.01
    )


@long_running
def test_the_page_of_20000_regions_is_under_3_mb(splitsim):
    data = data_of(
        splitsim,
        *("--set", 'table.presplit={algorithm="hex",regions=10000}', "--set", "duration=5h"),
        *("--set", "cluster.servers=100", "--set", "workload.rate=5000"),
    )
    assert data["runs"][0]["tables"][0]["sizes"]["regions"] >= 20_000
    assert Path("out/report.html").stat().st_size < 3_000_000


@long_running
@pytest.mark.parametrize(
    ("words", "scheme", "charts"),
    [
        (["run", "s.toml"], "light", 7),
        (["run", "s.toml", "--runs", 3], "dark", 7 + 4),
        (["run", "s.toml", "--set", "duration=0"], "light", 1),
        (["compare", "s.toml", "--runs", 2], "light", 7 + 4 * 4),
        (["tune", "s.toml", "--runs", 1, "--policies", "constant"], "dark", None),
    ],
)
def test_every_chart_draws(browser, splitsim, words, scheme, charts):
    open_report(browser, splitsim, *words, scheme=scheme)
    colours = browser.execute_script(COLOURS_IN_CHARTS)
    assert len(colours) == charts if charts else len(colours) > 7
    assert min(colours) >= 3
    paper = browser.execute_script("return getComputedStyle(document.body).backgroundColor")
    assert (paper == "rgb(255, 255, 255)") == (scheme == "light")


@long_running
def test_a_drag_zooms_every_chart_and_a_button_undoes_it(browser, splitsim):
    open_report(browser, splitsim, "compare", "s.toml", "--runs", 2)
    plot = plots(browser)[1]
    drag = mouse(browser, plot).move_to_element(plot).click_and_hold()
    drag.move_by_offset(100, 0).move_by_offset(100, 0).release().perform()
    (shown,) = {tuple(times) for times in browser.execute_script(TIMES_SHOWN)}
    assert 200 < shown[0] < shown[1] < 450
    browser.find_element("id", "run-choice").send_keys("managed")
    assert "managed, with seed 1" in browser.find_element("id", "run").text
    assert {tuple(times) for times in browser.execute_script(TIMES_SHOWN)} == {shown}
    browser.find_element("xpath", "//button[.='Whole run']").click()
    assert {tuple(times) for times in browser.execute_script(TIMES_SHOWN)} == {(0, 600)}
    assert_quiet(browser)


@long_running
def test_a_split_shows_its_reason_on_focus_and_on_hover(browser, splitsim):
    open_report(browser, splitsim, "run", "s.toml")
    splits = json.loads(Path("out/summary.json").read_text())["splits"]
    tip = browser.find_element("id", "tip")
    browser.execute_async_script(
        "arguments[0].focus(); requestAnimationFrame(arguments[1])", plots(browser)[1]
    )
    assert splits[0]["reason"] in tip.text
    plots(browser)[1].send_keys("\ue014")
    assert splits[1]["reason"] in tip.text

    ring = browser.find_element("css selector", ".ring")
    pointer = mouse(browser, ring)
    pointer.move_to_element(ring).perform()
    browser.execute_script("document.activeElement.blur()")
    assert tip.text == ""
    pointer.move_by_offset(1, 1).perform()
    assert splits[1]["reason"] in tip.text


@long_running
def test_names_and_keys_stay_text(browser, splitsim):
    scenario = SCENARIO.replace('"events"', f'"{HOSTILE}"').replace("{hex", "<img src=y>{hex")
    Path("<b>.toml").write_text(scenario)
    open_report(browser, splitsim, "run", "<b>.toml")
    mouse(browser, plots(browser)[1]).move_to_element(plots(browser)[1]).perform()
    assert browser.find_elements("css selector", "img, b") == []
    assert browser.title == "<b>.toml"
    text = browser.find_element("tag name", "body").text
    assert f"Writes to {HOSTILE}," in text
    assert "<img src=y>" in browser.find_element("id", "tip").text
    assert_quiet(browser)
