"""Geany: rename a host throughout a settings file, and save it."""

from pathlib import Path

from field_task import DARK_GTK, LARGER, Change, Task, click, double_click, replaced, write

SETTINGS = "[mail]\nhost = staging\nport = 25\n\n[database]\nhost = staging\nport = 5432\n"


def set_up(folder: Path) -> list[str]:
    (folder / "servers.ini").write_text(SETTINGS)
    return ["geany", "--new-instance", "--no-terminal", str(folder / "servers.ini")]


def result(folder: Path) -> str:
    return (folder / "servers.ini").read_text()


TASK = Task(
    name="geany_replace",
    toolkit="GTK 3",
    set_up=set_up,
    gestures=[
        double_click(478, 255),  # the first "staging"
        click(294, 120),  # Search
        click(326, 256),  # Replace...
        click(640, 372),  # Replace with
        write("live"),
        click(656, 417),  # Case sensitive
        click(394, 517),  # Replace All, which unfolds
        click(741, 543),  # In Document
        click(373, 162),  # the Save icon
    ],
    result=result,
    expected=SETTINGS.replace("staging", "live"),
    changes={
        "dark": DARK_GTK,
        "larger": LARGER,
        "one-match-less": Change(
            edit=replaced("servers.ini", "staging\nport = 5432", "local\nport = 5432"), stops_at="In Document"),
    },
    short=True,
)
