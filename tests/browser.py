"""Starts a headless Chromium, found on PATH with its driver, for the report's test and benchmark."""

import os
import shutil

from selenium.webdriver.chrome.options import Options
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.chrome.webdriver import WebDriver

QUIET = ["disable-gpu", "disable-quic", "no-first-run", "disable-background-networking", "disable-component-update",
         "disable-sync", "disable-dev-shm-usage"]


def program(name: str) -> str:
    path = shutil.which(name)
    if path is None:
        raise FileNotFoundError(f"{name} is not on PATH; run scripts/install test")
    return path


def start_browser(width: int = 1440, height: int = 900) -> WebDriver:
    options = Options()
    options.binary_location = program("chromium")
    # Chromium's own sandbox refuses to start as root.
    flags = ["headless", f"window-size={width},{height}", *QUIET, *(["no-sandbox"] if os.geteuid() == 0 else [])]
    options.arguments.extend(f"--{flag}" for flag in flags)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    return WebDriver(service=Service(program("chromedriver")), options=options)


def await_pictures(browser: WebDriver) -> float:
    """Waits until the chosen step's pictures have been painted, and gives the seconds since the page was asked for."""
    return float(browser.execute_async_script("""
        const [done] = arguments;
        const look = () => requestAnimationFrame(() =>
            document.querySelector('[aria-busy]') ? look() : requestAnimationFrame(() => done(performance.now())));
        look();""")) / 1000
