"""Measures what docs/audit.md states: the cost of evidence, and the speed of log and of the report. See bench/audit."""

import argparse
import random
import resource
import shutil
import sqlite3
import statistics
import subprocess
import tempfile
import time
from contextlib import closing
from pathlib import Path

from browser import await_pictures, start_browser

ROOT = Path(__file__).resolve().parent.parent
STILLCLICK = ROOT / "build/stillclick"


def call(folder: Path, *words: str | Path) -> None:
    subprocess.run(words, cwd=folder, check=True, stdout=subprocess.DEVNULL)


def timing(folder: Path, *words: str, repeats: int) -> str:
    walls, processors = [], []
    for _ in range(repeats):
        shutil.rmtree(folder / "report", ignore_errors=True)
        used, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
        call(folder, STILLCLICK, *words, "--store", "store.db")
        walls.append(time.perf_counter() - start)
        now = resource.getrusage(resource.RUSAGE_CHILDREN)
        processors.append(now.ru_utime + now.ru_stime - used.ru_utime - used.ru_stime)
    return f"{statistics.median(walls) * 1000:.0f} ms ({statistics.median(processors) * 1000:.0f} ms of processor time)"


def evidence(folder: Path) -> None:
    """The growth of the store's file in live runs, beyond a store whose runs have been pruned."""
    keys = random.Random(1).choices("0123456789", k=40)
    keys[4::5] = "+" * 8
    clicks = "".join(f"  - click: {{role: button, text: '{key}'}}\n" for key in keys)
    longer = f"format: 1\napp: [galculator]\nsteps:\n{clicks}"
    for name, text in {"example": (ROOT / "examples/calculator.yaml").read_text(), "longer": longer}.items():
        (folder / f"{name}.yaml").write_text(text)
        store = folder / f"{name}.db"
        run = (STILLCLICK, "run", f"{name}.yaml", "--store", store)
        call(folder, *run)
        call(folder, STILLCLICK, "prune", "--keep", "0", "--store", store)
        sizes = [store.stat().st_size]
        for _ in range(11):
            call(folder, *run)
            sizes.append(store.stat().st_size)
        with closing(sqlite3.connect(store)) as database:
            steps = database.execute("SELECT max(number) FROM steps").fetchone()[0]
        first, repeat = (sizes[1] - sizes[0]) / steps / 1000, (sizes[11] - sizes[1]) / 10 / steps / 1000
        print(f"galculator, {steps} steps: {first:.1f} KB a step at first, {repeat:.2f} KB over ten repeats")


def log(folder: Path) -> None:
    for scripts in (1, 500):
        place = folder / str(scripts)
        call(folder, ROOT / "build/fill_store", place / "store.db", str(scripts), "10000", "8")
        print(f"log, 10,000 runs of {scripts} scripts: {timing(place, 'log', repeats=21)}")


def report(folder: Path) -> None:
    call(folder, ROOT / "build/fill_store", folder / "store.db", "1", "1", "1000")
    print(f"report, 1,000 steps: written in {timing(folder, 'report', '-o', 'report', repeats=3)}")
    size = sum(file.stat().st_size for file in (folder / "report").rglob("*"))
    browser = start_browser()
    try:
        times = []
        for _ in range(5):
            browser.get("about:blank")
            browser.get((folder / "report/index.html").as_uri())
            times.append(await_pictures(browser) * 1000)
    finally:
        browser.quit()
    print(f"  opens in {statistics.median(times):.0f} ms (at first in {times[0]:.0f} ms); {size / 1e6:.0f} MB")


def main() -> None:
    parts = {part.__name__: part for part in (evidence, log, report)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=list(parts))
    only = parser.parse_args().only
    for name in [only] if only else parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](Path(folder))


if __name__ == "__main__":
    main()
