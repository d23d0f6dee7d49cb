"""Uses the HTML report in headless Chromium, by pointer and by keyboard."""
import os
import pathlib
import shutil
import subprocess
import unittest

from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By

INPUTS = pathlib.Path(__file__).resolve().parent
SOURCES = INPUTS.parent.parent / "annotate" / "Inputs"
VIEW = ".view:not([hidden]) "


def start_browser():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in ("--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
                 "--disable-background-networking", "--disable-component-update",
                 "--disable-sync", "--window-size=1400,900"):
        options.add_argument(flag)
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "WARNING"})
    return webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)


class Report(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.browser = start_browser()
        cls.addClassCleanup(cls.browser.quit)

    def tearDown(self):
        # This also catches any load from the network, which the page's policy refuses aloud.
        self.assertEqual(self.browser.get_log("browser"), [])

    def open(self, *arguments):
        page = pathlib.Path(self.id() + ".html").resolve()
        subprocess.run(["tally", "export", "--format", "html", "-o", page, *arguments], check=True)
        self.browser.get(page.as_uri())

    def texts(self, selector):
        return self.browser.execute_script(
            "return [...document.querySelectorAll(arguments[0])]"
            ".map((element) => (element.innerText ?? '')"
            ".replace(/\\s+/g, ' ').replace(/ (:\\d)/, '$1').trim())", selector)

    def names(self):
        return self.texts(VIEW + ".row .name")

    def details(self):
        return self.texts(VIEW + ".details")[0]

    def find(self, selector, text):
        index = [found.startswith(text) for found in self.texts(selector)].index(True)
        return self.browser.find_elements(By.CSS_SELECTOR, selector)[index]

    def click(self, selector, text=""):
        self.find(selector, text).click()

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def test_counters_sort_and_collapse(self):
        self.open(INPUTS / "kinds.tally")
        self.assertEqual(self.texts(".row"), [
            "entry 5,000",
            "parse_term 3,600 72.00% parse.c:12",
            "parse_expr 1,200 24.00% parse.c:3",
            "helper 200 4.00%",
            "in parse.c 150 75.00% parse.c:24",
            "in print.c 50 25.00% print.c:7",
            "call 310",
            "malloc 310 100.00%",
            ":#bytes 9,007,199,254,740,993 29,055,481,466,906.43×",
        ])
        self.click(".head button", "Name")
        self.assertEqual(self.names()[:5], ["call", "malloc", ":#bytes", "entry", "helper"])
        self.click(".twisty")
        self.assertEqual(self.names()[:2], ["call", "entry"])
        self.click(".toolbar label", "Zeros")
        self.assertIn("parse_error", self.names())
        self.click(".toolbar button", "Close all")
        self.assertEqual(self.names(), ["call", "entry"])

    def test_keyboard_alone(self):
        self.open(INPUTS / "kinds.tally")
        self.press(Keys.DOWN, Keys.DOWN)
        self.assertIn("entry/parse_expr parse.c:3 Count 1,200 Per second 600", self.details())
        self.press(Keys.LEFT, Keys.LEFT)
        self.assertEqual(self.names()[:2], ["entry", "call"])
        self.press("/", "ENTRY*_e")
        self.assertEqual(self.names(), ["entry", "parse_expr", "parse_error"])
        self.assertEqual(self.texts("[role=status]"), ["2 of 10 counters match"])
        self.press(Keys.ENTER, Keys.ESCAPE)
        self.assertIn("malloc", self.names())
        self.assertEqual(self.texts(".row[aria-selected=true] .name"), ["parse_expr"])
        self.press("3")
        self.assertEqual(self.texts(VIEW + ".row"), ["core/queue 4.50 8 8 100.00% full"])
        self.press("5")
        self.assertIn("spills fn=main › phase=opt 2 7 3.50", self.texts(VIEW + ".row"))

    def test_themes(self):
        def background():
            return self.browser.find_element(By.TAG_NAME, "body").value_of_css_property(
                "background-color")

        self.open(INPUTS / "kinds.tally")
        light = background()
        self.press("t")
        dark = background()
        self.assertNotEqual(dark, light)
        self.click("#theme")
        self.assertEqual(background(), light)
        self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {
            "features": [{"name": "prefers-color-scheme", "value": "dark"}]})
        self.browser.refresh()
        self.assertEqual(background(), dark)
        self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": []})

    def test_histograms(self):
        self.open(INPUTS / "kinds.tally")
        self.click("[role=tab]", "Histograms")
        self.assertIn("Mean 11.61 Least 8 p50 ≤ 11 p90 ≤ 11 p99 ≤ 100 Greatest 100", self.details())
        heights = [float(column.get_attribute("height"))
                   for column in self.browser.find_elements(By.CSS_SELECTOR, VIEW + ".column")]
        self.assertAlmostEqual(heights[0] / heights[-1], 300 / 10)
        self.find(VIEW + ".chart", "").send_keys(Keys.RIGHT, Keys.RIGHT)
        self.assertEqual(self.texts(VIEW + ".readout"), ["96..127: 10 (3.23%)"])

    def test_flame_graph_zooms(self):
        def share(name):
            return self.find(".frame", name).rect["width"] / self.find(".flame", "").rect["width"]

        self.open(INPUTS / "kinds.tally")
        self.click("[role=tab]", "Timers")
        self.assertAlmostEqual(share("lex"), 250 / 1000, places=2)
        self.click(".frame", "parse")
        self.assertAlmostEqual(share("lex"), 250 / 600, places=2)
        self.assertNotIn("emit", self.texts(".frame"))
        self.assertEqual(self.texts(VIEW + ".row[aria-selected=true]"),
                         ["time/parse 10 350.00 ms 600.00 ms 60.00%"])
        self.press(Keys.ESCAPE, Keys.RIGHT, Keys.ENTER)
        self.assertEqual(self.texts(".frame"), ["main", "emit"])
        self.press(Keys.ESCAPE, "/", "lex")
        self.assertEqual(self.texts(".frame:not(.dimmed)"), ["lex"])

    def test_stacks(self):
        self.open(INPUTS / "stacks.tally")
        self.click("[role=tab]", "Stacks")
        self.assertEqual(self.texts(VIEW + ".frame")[:2], ["call:#arg0:by-stack", "main"])
        self.click(VIEW + ".frame", "parse")
        self.assertIn("parse: 700 (70.00%)", self.texts(VIEW + ".toolbar")[0])
        self.click(VIEW + ".row .name", "entry:by-stack")
        self.assertEqual(self.texts(VIEW + ".frame"), ["entry:by-stack", "main", "emit"])

    def test_source(self):
        self.open(SOURCES / "sieve.tally", f"--prefix-map=/builds/app={SOURCES}")
        self.click(".row a", "sieve.txt:4")
        self.assertEqual(self.texts(VIEW + ".code.chosen"),
                         ["250 4 if (n % d == 0 && n != d) 30.00% true of 250 100.00% true of 75"])
        self.assertIn('/* "</script>" */', self.texts(VIEW + ".code")[11])

    def test_source_left_out(self):
        self.open(SOURCES / "sieve.tally", f"--prefix-map=/builds/app={SOURCES}", "--no-source")
        self.assertNotIn("Counts primes", self.browser.page_source)
        self.click("[role=tab]", "Source")
        self.assertEqual(self.texts(VIEW + ".problem"), ["the source text was left out"])

    def test_timeline(self):
        self.open(INPUTS / "windows.tally")
        self.click("[role=tab]", "Timeline")
        self.assertEqual(self.texts(VIEW + ".readout"), ["1 s to 2 s: 300 (300 a second)"])
        self.find(VIEW + ".chart", "").send_keys(Keys.RIGHT)
        self.assertEqual(self.texts(VIEW + ".readout"), ["2 s to 4 s: 200 (100 a second)"])
        self.click(VIEW + ".row", "sessions")
        self.assertEqual(self.texts(VIEW + ".readout"), ["1 s to 2 s: 9"])

    def test_names_stay_text(self):
        self.open(INPUTS / "hostile.tally")
        self.assertIn("count <i>\\x1b[2J</i>", self.texts("#notes li")[0])
        for key in "123456":
            self.press(key, *[Keys.DOWN] * 10)
            self.assertTrue(any("<!--<script><img src=x" in name for name in self.names()), key)
        self.assertEqual(self.texts("img, b"), [])
        self.assertIsNone(self.browser.execute_script("return window.broken"))

    def test_only_rows_in_sight_are_drawn(self):
        lines = (f"count\tentry/f{n}\t{n}\n" for n in range(1, 100_001))
        pathlib.Path("big.tally").write_text(f"tally-dump\t1\nruns\t1\n{''.join(lines)}end\n")
        self.open("big.tally")
        self.assertEqual(self.names()[:2], ["entry", "f100000"])
        self.press(Keys.END)
        self.assertEqual(self.names()[-1], "f1")
        self.assertLess(len(self.names()), 50)
        self.press("/", "f7777")
        self.assertEqual(self.texts("[role=status]"), ["11 of 100,001 counters match"])
        self.assertEqual(self.names()[-1], "f7777")

    def test_empty_profile(self):
        pathlib.Path("empty.tally").write_text("tally-dump\t1\nruns\t1\nend\n")
        self.open("empty.tally")
        self.assertEqual(self.texts("main"), ["This profile has no records."])


if __name__ == "__main__":
    unittest.main()
