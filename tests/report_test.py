"""Opens the store and the script of format 1, and uses the report of that store in Chromium: report_test.py PROGRAM"""

import json
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

from browser import await_pictures, start_browser
from selenium.webdriver.chrome.webdriver import WebDriver
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.remote.webelement import WebElement

PROGRAM = Path(sys.argv.pop(1)).resolve()
FORMAT_1 = Path(__file__).resolve().parent / "format1"

# The runs of that store, which its README describes.
PASSED, REOBSERVED, REFUSED, KILLED, SKIPPING = 2, 3, 4, 5, 7
MARKUP = "</script><img src=x onerror=alert(1)>"


class InCopy(unittest.TestCase):
    folder: Path

    @classmethod
    def setUpClass(cls) -> None:
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.folder = Path(shutil.copytree(FORMAT_1, Path(scratch.name, "a project")))

    @classmethod
    def call(cls, *words: str) -> str:
        return subprocess.check_output([PROGRAM, *words, "--store", "store.db"], cwd=cls.folder, text=True)


class Format1(InCopy):
    def test_the_store_verifies_and_reads(self) -> None:
        self.call("verify", "--head", (FORMAT_1 / "head").read_text().strip())
        self.assertEqual(len(json.loads(self.call("log", "--json"))["runs"]), 6)
        self.assertRegex(self.call("show", str(KILLED)), r"unknown .* interrupted: outcome_unknown")
        self.assertEqual(self.call("show", "flow@2"), (FORMAT_1 / "flow.yaml").read_text())

    def test_the_script_reads_from_its_file_and_from_the_store(self) -> None:
        self.assertEqual(self.call("check", "flow.yaml", "flow@1", "flow@2").count(": ok"), 3)
        self.assertEqual(self.call("diff", "flow@2"), "")


class Report(InCopy):
    browser: WebDriver

    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        cls.call("report", *map(str, (PASSED, REOBSERVED, KILLED, REFUSED, SKIPPING)), "-o", "out")
        cls.browser = start_browser()
        cls.addClassCleanup(cls.browser.quit)

    def tearDown(self) -> None:
        self.assertEqual(self.browser.execute("getLog", {"type": "browser"})["value"], [])

    def open(self, address: str = "") -> None:
        self.browser.get("about:blank")
        self.browser.get((self.folder / "out/index.html").as_uri() + address)
        await_pictures(self.browser)

    def all(self, selector: str) -> list[WebElement]:
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def text(self, selector: str) -> str:
        return "\n".join(str(each.get_property("textContent")) for each in self.all(selector))

    def press(self, *keys: str) -> None:
        chain: Any = ActionChains  # it has no annotations
        chain(self.browser).send_keys(*keys).perform()
        await_pictures(self.browser)

    def test_it_opens_on_why_the_first_failure_failed(self) -> None:
        self.open()
        self.assertEqual([sign.get_attribute("aria-label") for sign in self.all(".run .sign")],
                         ["failed", "interrupted", "passed", "passed", "passed"])
        self.assertRegex(self.text("#verdict"), r"Failed at line \d+: click Ship near Order 103target_missing")
        self.assertIn("No input was sent", self.text(".heading"))
        self.assertEqual(self.text(".guard b").split(), ["account", "revision", "region", "window"])
        self.assertRegex(self.text(".guard:has(.failed)"), "region.*expected.*seen")
        self.assertIn("near: Order 103", self.text(".code .own"))
        self.assertEqual(len(self.all(".mark.miss")), len(self.all(".misses li")))
        self.assertTrue(self.all(".mark.miss") and self.all(".mark.change") and self.all(".log li"))

    def test_tiles_make_up_the_very_pixels_that_were_recorded(self) -> None:
        self.open(f"#run={PASSED}&step=3")
        self.press("2")
        self.assertIn("the same pixels", self.text("figcaption"))
        self.press("n", "j", "j")
        self.assertIn("differs in", self.text("figcaption"))

    def test_the_point_is_drawn_in_the_target(self) -> None:
        self.open(f"#run={PASSED}&step=3")
        step = json.loads(self.call("show", str(PASSED), "--json"))["steps"][2]
        shot, target, point = (self.all(selector)[0].rect for selector in (".shot", ".mark.target", ".mark.point"))
        for axis, (name, extent) in enumerate([("x", "width"), ("y", "height")]):
            self.assertTrue(target[name] < point[name] < target[name] + target[extent])
            place = (point[name] - shot[name]) / shot[extent] * step["window"][axis + 2] + step["window"][axis]
            self.assertAlmostEqual(place, step["point"][axis], delta=2)

    def test_keys_and_links_lead_to_each_step(self) -> None:
        self.open(f"#run={REOBSERVED}&step=2")
        self.press("j", Keys.DOWN, "k")
        self.assertTrue(self.browser.current_url.endswith(f"#run={REOBSERVED}&step=3"))
        self.assertRegex(self.text(".heading"), "Order 103.*Input was sent.*re-observed")
        self.assertIn("Order 103", self.text("nav .step[aria-current]"))
        self.browser.execute_async_script(
            "addEventListener('hashchange', arguments[0].bind(null, 0)); document.querySelector('.frame').click()")
        self.assertIn("Step 1 of", self.text(".heading"))

    def test_the_slider_moves(self) -> None:
        self.open()
        self.press("3")
        middle = self.all(".divider")[0].rect["x"]
        self.all(".shot input")[0].send_keys(Keys.END)
        self.assertGreater(self.all(".divider")[0].rect["x"], middle + 100)

    def test_filters_narrow_the_lists(self) -> None:
        self.open()
        self.press("/", "ORDER 103 re-obs passed")
        self.assertEqual((len(self.all(".run")), len(self.all(".step")), len(self.all(".frame"))), (1, 1, 1))
        self.open()
        self.all("#counts button")[-1].click()
        self.assertEqual(len(self.all(".run")), 3)
        self.assertIn("Passed", self.text("#verdict"))

    def test_a_skipped_step_and_an_unknown_one_are_shown_as_such(self) -> None:
        self.open(f"#run={SKIPPING}&step=3")
        self.assertRegex(self.text(".heading"), "skipped.*No input was sent")
        self.assertIn("1 skipped", self.text("#verdict"))
        self.open(f"#run={KILLED}")
        self.assertRegex(self.text(".heading"), "outcome_unknown.*Input may have been sent")

    def test_text_stays_text(self) -> None:
        self.open(f"#run={SKIPPING}")
        self.assertIn(MARKUP, self.text("#verdict"))
        self.assertEqual(self.all("img"), [])

    def test_light_and_dark(self) -> None:
        self.open()
        body = self.all("body")[0]
        first = body.value_of_css_property("background-color")
        self.press("t")
        self.assertNotEqual(body.value_of_css_property("background-color"), first)


if __name__ == "__main__":
    unittest.main()
