"""report.html in headless Chromium, with no network."""

import json
import os
import shutil

import pytest

from particlebench import plot
from sample_results import HOSTILE, cell, row, write

webdriver = pytest.importorskip("selenium.webdriver")
Service = pytest.importorskip("selenium.webdriver.chrome.service").Service
By = pytest.importorskip("selenium.webdriver.common.by").By

FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --disable-dev-shm-usage
    --window-size=1300,900""".split()


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    chromedriver = shutil.which("chromedriver")
    if not chromium or not chromedriver:
        pytest.skip("needs chromium and chromedriver on PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    for flag in [*FLAGS, "--host-resolver-rules=MAP * ~NOTFOUND",
                 f"--user-data-dir={tmp_path_factory.mktemp('profile')}"]:
        options.add_argument(flag)
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(service=Service(chromedriver), options=options) as driver:
        yield driver


def make_report(folder, rows, *flags):
    plot.main([write(folder / "results.csv", rows), "--format", "svg", *flags])
    # Away from the charts' files, which it must not need.
    return (folder / "plots" / "report.html").rename(folder / "alone.html").as_uri()


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    return make_report(tmp_path_factory.mktemp("report"),
                       cell(label=HOSTILE) + [row(HOSTILE, 3, label=HOSTILE)])


@pytest.fixture
def page(browser, report):
    browser.get(report)
    return browser


def texts(page, selector):
    return page.execute_script(
        "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)", selector)


def strategies(page):
    return texts(page, "#rows td:nth-child(2)")


def test_winner_failures_and_machine(page):
    assert [name for name, won in zip(strategies(page), texts(page, "#rows td:nth-child(5)"))
            if won] == ["ring"]
    assert texts(page, "#failed td")[1:] == ["broken", "mismatch", "wrong checksum"]
    assert {"Test CPU, 2 CPUs", "-O3", "32 KiB"} <= set(texts(page, "#details td"))


def test_it_is_self_contained(page):
    assert page.execute_script("return [...document.images].map(i => i.naturalWidth > 0)") \
        == [True] * 3
    assert page.execute_script("return performance.getEntriesByType('resource')") == []
    assert page.get_log("browser") == []


def test_a_phone_shows_every_figure_whole(page):
    page.execute_cdp_cmd("Emulation.setDeviceMetricsOverride",
                         {"width": 360, "height": 700, "deviceScaleFactor": 1, "mobile": False})
    edges = page.execute_script("return [...document.images, document.body]"
                                ".map(i => i.getBoundingClientRect().right)")
    page.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
    assert len(edges) == 4 and 300 < min(edges) and max(edges) <= 360


def test_sorting_is_numeric_with_failures_last(page):
    ascending = ["static-array:500", "ring", "swap-vector", HOSTILE, "free-list"]
    button = page.find_element(By.XPATH, "//button[text()='Ratio']")
    button.click()
    assert strategies(page) == [*ascending, "broken"]
    button.click()
    assert strategies(page) == [*reversed(ascending), "broken"]


def test_filter_needs_every_word(page):
    page.find_element(By.ID, "filter").send_keys("LOSSY array")
    assert strategies(page) == ["static-array:500"]
    assert texts(page, "#count") == ["1 of 6 rows"]


def test_labels_stay_text(page):
    assert HOSTILE in strategies(page) and HOSTILE in texts(page, "#details td")
    assert texts(page, "[onerror]") == []


def test_a_direction_override_is_shown_as_an_escape(browser, tmp_path):
    name = "fire\u202e"
    rows = [row(workload=name, label=name), row(name, 0.5, workload=name, label=name),
            row("lost", workload=name, label=name, status="skipped", note=name)]
    browser.get(make_report(tmp_path, rows, "--max-charts", "1"))
    (shown,) = texts(browser, "body")
    assert "fire\\u202e" in shown and "\u202e" not in shown


def test_it_opens_with_the_programs_answer_if_the_rows_are_its_own(browser, tmp_path):
    rows = [row(births_share=0.1, draw_share=0.4), row("ring", 0.5, births_share=0.2, draw_share=0)]
    answer = {"rows": 2, "seconds": 0.0075, "lines": ["Use ring.", "    #include <a.hpp>"]}
    (tmp_path / "results.json").write_text(json.dumps({"answer": answer, "results": []}, indent=2))
    browser.get(make_report(tmp_path, rows))
    assert texts(browser, "h1 + .answer p") == ["Use ring.", "#include <a.hpp>"]
    assert "frame goes" in browser.find_element(By.TAG_NAME, "img").get_attribute("alt")
    browser.get(make_report(tmp_path, rows[:1], "--max-charts", "0"))
    assert texts(browser, ".answer") == []


def test_long_tables_come_in_pages(browser, tmp_path):
    browser.get(make_report(tmp_path, [row(f"s{n}") for n in range(600)], "--max-charts", "0"))
    assert len(strategies(browser)) == 500
    browser.find_element(By.ID, "more").click()
    assert len(strategies(browser)) == 600
