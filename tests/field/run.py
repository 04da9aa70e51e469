#!/usr/bin/python3
"""Demonstrates everyday tasks in real programs to the recorder, replays them, and checks what the programs saved."""

import argparse
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Iterator, Mapping

import yaml  # type: ignore[import]

from field_screen import HEIGHT, WIDTH, Screen, open_screen
from field_task import Change, Task
from tasks import TASKS

START_LIMIT, GESTURE_LIMIT, END_LIMIT, REPLAY_LIMIT = 120, 60, 180, 400
START_REST, GESTURE_REST = 2.0, 0.8
POINTER_ACTIONS = ("click", "double_click", "triple_click", "right_click", "middle_click", "hover")


class Failure(Exception):
    def __init__(self, verdict: str, why: object) -> None:
        super().__init__(f"{verdict}: {' '.join(str(why).split())}")


def has_work_below(root: int) -> bool:
    """Whether a thread of one of the process's descendants runs, or waits for a core or a disk."""
    def fields(stat: Path) -> list[str]:
        return stat.read_text(errors="replace").rpartition(")")[2].split()

    children = defaultdict(list)
    for pid in filter(str.isdigit, os.listdir("/proc")):
        with suppress(OSError, IndexError):
            children[fields(Path("/proc", pid, "stat"))[1]].append(pid)
    family = children[str(root)]
    for pid in family:
        family += children[pid]
        with suppress(OSError, IndexError):
            if any(fields(thread / "stat")[0] in "RD" for thread in Path("/proc", pid, "task").iterdir()):
                return True
    return False


def pointer_targets(script: Path) -> Iterator[object]:
    for step in yaml.load(script.read_text(encoding="utf-8"), yaml.BaseLoader)["steps"]:
        yield from (step[action] for action in POINTER_ACTIONS if action in step)
        for action, end in ("drag", "from"), ("drag", "to"), ("scroll", "over"):
            if isinstance(step.get(action), dict) and end in step[action]:
                yield step[action][end]


def picture_count(script: Path) -> str:
    if not script.exists():
        return "no script"
    pictures = [isinstance(target, dict) and "image" in target for target in pointer_targets(script)]
    return f"pictures {sum(pictures)}/{len(pictures)}"


class Attempt:
    """One recording of a task and its replays, in a folder of their own."""

    def __init__(self, program: Path, task: Task, folder: Path) -> None:
        self.program = program
        self.task = task
        self.folder = folder
        self.documents = folder / "documents"
        self.script = folder / "flow.yaml"

    def reset(self) -> list[str]:
        """Gives the app its first state again, under the same path, which the script holds."""
        self.documents.mkdir()
        return self.task.set_up(self.documents)

    def fault(self, name: str) -> str | None:
        """What is wrong with the app's documents, which are then put aside."""
        try:
            found = self.task.result(self.documents)
        except Exception as error:  # A wrong input can leave anything, or nothing.
            found = error
        self.documents.rename(self.folder / f"{name}.documents")
        return None if found == self.task.expected else f"found {found!r:.300}, expected {self.task.expected!r:.300}"

    @contextmanager
    def stillclick(self, log: Path, words: list[str], more: Mapping[str, str]) -> Iterator["subprocess.Popen[bytes]"]:
        environment = {name: value for name, value in os.environ.items() if not name.endswith("DISPLAY")}
        environment |= more
        with log.open("wb") as output, subprocess.Popen(
            [str(self.program), *words], cwd=self.folder, env=environment,
            stdin=subprocess.DEVNULL, stdout=output, stderr=output,
        ) as process:
            try:
                yield process
            finally:
                process.kill()  # Its helpers end the app and the sandbox.

    def demonstrate(self, screen: Screen, recorder: "subprocess.Popen[bytes]", log: Path) -> None:
        def check_recorder() -> None:
            if recorder.poll() is not None:
                last_words = log.read_text(errors="replace")[-300:]
                raise Failure("RECORDING FAILED", f"it ended early with status {recorder.returncode}: {last_words}")

        def look(name: str, rest: float, limit: float) -> None:
            try:
                screen.wait_for_rest(rest, lambda: has_work_below(recorder.pid), limit)
            finally:
                screen.save(self.folder / f"{name}.png")
            check_recorder()

        deadline = time.monotonic() + START_LIMIT
        while b"Recording" not in log.read_bytes() or not screen.shows_a_window():
            check_recorder()
            if time.monotonic() > deadline:
                raise TimeoutError(f"the app showed no window in {START_LIMIT} s")
            time.sleep(0.2)
        look("00-start", START_REST, START_LIMIT)
        environment = os.environ | {"DISPLAY": screen.display}
        for number, gesture in enumerate(self.task.gestures, 1):
            subprocess.run(["xdotool", *gesture.words], env=environment, check=True, timeout=GESTURE_LIMIT)
            look(f"{number:02}-{gesture.name}", GESTURE_REST, GESTURE_LIMIT)

    def record(self) -> None:
        log = self.folder / "record.log"
        try:
            words = ["record", self.script.name, "--screen", f"{WIDTH}x{HEIGHT}", "--", *self.reset()]
            with (open_screen(self.folder) as screen,
                  self.stillclick(log, words, {"DISPLAY": screen.display}) as recorder):
                self.demonstrate(screen, recorder, log)
                recorder.send_signal(signal.SIGINT)
                with suppress(subprocess.TimeoutExpired):
                    recorder.wait(END_LIMIT)
                status = recorder.returncode
        except (OSError, subprocess.SubprocessError) as error:
            raise Failure("DEMONSTRATION FAILED", error) from error
        if fault := self.fault("record"):
            raise Failure("DEMONSTRATION FAILED", fault)
        if status is None:
            raise Failure("RECORDING FAILED", f"it had not ended {END_LIMIT} s after Ctrl+C")
        if status != 0 or not self.script.exists():
            raise Failure("RECORDING FAILED", f"status {status}: {log.read_text(errors='replace')[-300:]}")

    def run_script(self, name: str, change: Change) -> int:
        self.reset()
        change.edit(self.documents)
        recorded = self.script.read_text(encoding="utf-8")
        size = f"{round(WIDTH * change.scale)}x{round(HEIGHT * change.scale)}"
        screen = f"screen: {{size: {size}, scale: {change.scale}}}"
        self.script.write_text(re.sub("^screen: .*", screen, recorded, count=1, flags=re.M), encoding="utf-8")
        words = ["run", self.script.name, "--json", f"{name}.json"]
        with self.stillclick(self.folder / f"{name}.log", words, change.variables) as player:
            try:
                return player.wait(REPLAY_LIMIT)
            except subprocess.TimeoutExpired as error:
                raise Failure("REPLAY FAILED", f"{name} had not ended after {REPLAY_LIMIT} s") from error
            finally:
                self.script.write_text(recorded, encoding="utf-8")

    def replay(self, name: str, change: Change) -> None:
        status = self.run_script(name, change)
        fault = self.fault(name)
        why, steps = f"status {status}", []
        with suppress(OSError, ValueError, LookupError):
            run = json.loads((self.folder / f"{name}.json").read_bytes())["runs"][0]
            steps = [step["description"] for step in run["steps"]]
            why = f"{run['reason']}: {run['message']:.300}"
        if change.stops_at:
            if status == 0:
                raise Failure("FALSE PASS", name)
            if status != 1 or [step for step in steps if change.stops_at in step][:1] != steps[-1:]:
                raise Failure("STOPPED ELSEWHERE", f"{name}, {why}")
        elif status != 0:
            raise Failure("REPLAY FAILED", f"{name}, {why}")
        elif fault:
            raise Failure("WRONG RESULT", f"{name} passed, but {fault}")


def try_change(attempt: Attempt, name: str) -> bool:
    failure = None
    change = attempt.task.changes[name]
    try:
        attempt.replay(name, change)
    except Failure as error:
        failure = error
    print(f"  {name:44}{failure or ('stopped' if change.stops_at else 'passed')}", flush=True)
    return failure is None


def try_task(program: Path, task: Task, replays: int, changed: bool, keep: Path | None) -> list[bool]:
    # Not under --keep: programs show the path, and one of another length could move their widgets.
    with tempfile.TemporaryDirectory(prefix="field-", dir="/tmp", ignore_cleanup_errors=True) as folder:
        attempt = Attempt(program, task, Path(folder))
        failure = None
        try:
            attempt.record()
            for number in range(1, replays + 1):
                attempt.replay(f"replay-{number}", Change())
        except Failure as error:
            failure = error
        print(f"{task.name:20}{task.toolkit:10}{picture_count(attempt.script):16}{failure or 'passed'}", flush=True)
        passes = [failure is None] + [try_change(attempt, name) for name in task.changes if changed and not failure]
        if keep:
            shutil.rmtree(keep / task.name, ignore_errors=True)
            shutil.copytree(folder, keep / task.name, symlinks=True)
    return passes


def main() -> int:
    by_name = {task.name: task for task in TASKS}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", metavar="PROGRAM", type=Path, help="the stillclick to test")
    parser.add_argument("tasks", metavar="TASK", nargs="*", help=f"of {', '.join(by_name)}; all by default")
    parser.add_argument("--short", action="store_true", help="only the tasks of the short form")
    parser.add_argument("--replays", metavar="N", type=int, default=1, help="replays of each recording; 1 by default")
    parser.add_argument("--changed", action="store_true", help="also replay under each of the task's changes")
    parser.add_argument("--keep", metavar="DIR", type=Path, help="keep each task's files in DIR/TASK")
    options = parser.parse_intermixed_args()
    if unknown := [name for name in options.tasks if name not in by_name]:
        parser.error(f"no such task: {', '.join(unknown)}")
    if options.replays < 0:
        parser.error("--replays cannot be negative")
    if not (program := shutil.which(options.program.absolute())):
        parser.error(f"{options.program} is not a program")
    chosen = [by_name[name] for name in options.tasks or by_name if by_name[name].short or not options.short]
    if not chosen:
        parser.error("none of these tasks is in the short form")

    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    passes = [each for task in chosen
              for each in try_task(Path(program), task, options.replays, options.changed, options.keep)]
    print(f"{passes.count(True)} passed, {passes.count(False)} failed")
    return 0 if all(passes) else 1


if __name__ == "__main__":
    sys.exit(main())
