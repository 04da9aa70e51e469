#!/usr/bin/env python3
"""Measures what a script costs beyond its app's own start, and fails if the median is above 400 ms.

The whole command is timed: loading, the store, the sandbox, the wait for the app to rest, one step, and the ending.
The app is xmessage, and its own start is not even taken off.
"""

import argparse
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

LIMIT_MS = 400
SCRIPT = "format: 1\napp: [xmessage, -title, Ready, Hello]\nsteps:\n  - expect: {window: Ready}\n"


def timed(command: list[str], folder: str) -> float:
    began = time.perf_counter()
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return (time.perf_counter() - began) * 1000


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", nargs="?", type=Path, default=Path(__file__).parent.parent / "build/stillclick")
    parser.add_argument("--runs", type=int, default=30)
    options = parser.parse_args()
    command = [str(options.program.resolve()), "run", "flow.yaml"]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "flow.yaml").write_text(SCRIPT, encoding="utf-8")
        times = [timed(command, folder) for _ in range(options.runs)]
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        in_suite = timed([*command, "--repeat-each", str(options.runs)], folder) / options.runs
    median = statistics.median(times)
    print(f"one script:  median {median:.0f} ms, from {min(times):.0f} to {max(times):.0f} ms")
    print(f"its CPU time: {(usage.ru_utime + usage.ru_stime) * 1000 / options.runs:.0f} ms")
    print(f"in a suite:  mean {in_suite:.0f} ms")
    return 0 if median <= LIMIT_MS else 1


if __name__ == "__main__":
    sys.exit(main())
