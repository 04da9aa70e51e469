"""Chromium: reject one expense claim in a dialog, approve another, and download the decisions."""

import json
import os
import shutil
from pathlib import Path

from field_task import LARGER, Change, Task, click, replaced, scroll_down, write

FLAGS = [
    "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
    "--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND", "--start-maximized",
]


def set_up(folder: Path) -> list[str]:
    page = Path(shutil.copy(Path(__file__).with_name("expenses.html"), folder))
    profile = folder / "profile"
    (profile / "Default").mkdir(parents=True)
    (profile / "Default/Preferences").write_text(json.dumps({"download": {"default_directory": str(folder)}}))
    as_root = ["--no-sandbox", "--test-type"] if os.geteuid() == 0 else []
    return ["chromium", *FLAGS, *as_root, f"--user-data-dir={profile}", page.as_uri()]


def result(folder: Path) -> list[str]:
    return (folder / "decisions.csv").read_text().splitlines()


TASK = Task(
    name="chromium_expenses",
    toolkit="Chromium",
    set_up=set_up,
    gestures=[
        click(1065, 408),  # the tick of EX-2043
        scroll_down(640, 500, 6),  # to the end
        click(1103, 487),  # the cross of EX-2058
        click(630, 416),  # Reason
        click(512, 470),  # Receipt missing
        click(630, 484),  # Note
        write("Please send a copy"),
        click(768, 531),  # Reject claim
        click(1166, 113),  # Export decisions
    ],
    result=result,
    expected=["EX-2043,Approved", "EX-2058,Rejected,Receipt missing,Please send a copy"],
    changes={
        "larger": LARGER,
        "other-font": Change(edit=replaced("expenses.html", "Liberation Sans", "DejaVu Sans")),
        "claim-gone": Change(edit=replaced("expenses.html", "2041 + n", "2041 + n + (n > 1)"), stops_at="EX-2043"),
        "other-employee": Change(edit=replaced("expenses.html", "Dora Klein", "Dora Kline"), stops_at="EX-2058"),
    },
)
