"""The report, in headless Chromium."""

import json
import shutil

import pytest
from planted import HOSTILE, case, crossover_cases, hostile_run, run_of

webdriver = pytest.importorskip("selenium.webdriver")
if not shutil.which("chromedriver"):
    pytest.skip("chromium-driver is not installed", allow_module_level=True)


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    for flag in ("headless", "no-sandbox", "disable-dev-shm-usage", "window-size=1400,1000"):
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    service = webdriver.chrome.service.Service(shutil.which("chromedriver"))
    with webdriver.Chrome(service=service, options=options) as driver:
        yield driver


class Page:
    def __init__(self, browser, twinbench, run):
        twinbench.on(run, "report", "-o", "report.html")
        self.browser = browser
        self.address = (twinbench.folder / "report.html").as_uri()
        browser.get_log("performance")
        browser.get(self.address)

    def all(self, selector):
        return self.browser.find_elements("css selector", selector)

    def one(self, selector):
        return self.browser.find_element("css selector", selector)

    def shown(self, table, column):
        """The column's text in the rows that are laid out."""
        return self.browser.execute_script(
            "const [table, name] = arguments;"
            "const at = [...table.rows[0].cells].findIndex((cell) => cell.textContent === name);"
            "return [...table.tBodies[0].rows].filter((row) => row.offsetHeight > 0)"
            ".map((row) => row.cells[at].textContent);",
            self.one(f"#{table}-table"),
            column,
        )

    def assert_quiet(self):
        assert self.browser.get_log("browser") == []
        events = [
            json.loads(entry["message"])["message"] for entry in self.browser.get_log("performance")
        ]
        asked = {
            event["params"]["request"]["url"]
            for event in events
            if event["method"] == "Network.requestWillBeSent"
        }
        assert {url for url in asked if not url.startswith("data:")} == {self.address}


def study():
    wrong = case("cuda_flawed", {"size": 1000}, 1e-6, status="wrong", reason="its mean is off")
    return run_of([*crossover_cases(), wrong])


def test_findings_come_first_and_charts_are_drawn_without_the_network(browser, twinbench):
    page = Page(browser, twinbench, study())
    assert [section.get_attribute("id") for section in page.all("section")] == [
        "findings",
        "charts",
        "threads",
        "split",
        "checks",
        "cases",
        "provenance",
    ]
    assert "the GPU takes the lead between size=10000 and 100000" in page.one("#findings").text
    charts = page.all("svg")
    assert len(charts) == 3 + 5 + 1
    assert all(chart.size["width"] > 300 and chart.size["height"] > 100 for chart in charts)
    assert all(len(chart.find_elements("css selector", "path, rect")) > 2 for chart in charts)
    assert [band.size["width"] > 20 for band in page.all("#charts .band")] == [True, True]
    page.assert_quiet()


def test_a_wrong_case_is_on_the_first_screen_and_heads_the_checks(browser, twinbench):
    page = Page(browser, twinbench, study())
    alarm = page.one("[role=alert]")
    assert "cuda_flawed" in alarm.text
    assert "its mean is off" in alarm.text
    assert alarm.location["y"] < 300
    assert page.shown("checks", "Verdict")[0] == "wrong"
    assert "did not pass" in page.one("#charts svg").text
    assert not Page(browser, twinbench, run_of(crossover_cases())).all("[role=alert]")


def test_tables_filter_by_words_and_verdict_and_sort_by_value(browser, twinbench):
    page = Page(browser, twinbench, study())
    search = page.one("#cases input")
    search.send_keys("THREADS=4 size=100")
    assert page.shown("cases", "Implementation") == ["cpu threads=4"] * 5
    heading = next(one for one in page.all("#cases th button") if one.text == "Compute")
    heading.click()
    heading.click()
    assert page.shown("cases", "Point") == [
        f"planted size={10**power}" for power in (6, 5, 4, 3, 2)
    ]
    assert page.one("#cases output").text == "5 of 21 rows"
    page.one("#checks select").send_keys("wrong")
    assert page.shown("checks", "Implementation") == ["cuda_flawed"]
    page.assert_quiet()


def test_names_stay_text(browser, twinbench):
    page = Page(browser, twinbench, hostile_run())
    assert len(page.all("script")) == 1
    assert not page.all("h1 *, td *, dd *, dt *, pre *, text *, b b")
    assert all(name in page.one("h1").text and name in browser.title for name in HOSTILE[:3])
    assert set(HOSTILE[:3]) <= set(page.shown("checks", "Reason"))
    page.assert_quiet()


def test_a_long_table_shows_a_page_until_it_is_asked_or_printed(browser, twinbench):
    page = Page(browser, twinbench, run_of(crossover_cases(range(1, 41))))
    assert len(page.shown("cases", "Point")) == 100
    page.one("#cases .controls button").click()
    assert len(page.shown("cases", "Point")) == 160
    page.one("#checks input").send_keys("size=40")
    assert len(page.shown("checks", "Point")) == 4
    page = Page(browser, twinbench, run_of(crossover_cases(range(1, 41))))
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": "print"})
    try:
        assert len(page.shown("cases", "Point")) == 160
    finally:
        browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": ""})
