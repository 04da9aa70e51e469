"""What a field task is made of, and its gestures as words for xdotool."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Callable, Mapping, Sequence

Point = tuple[int, int]

AIM_SECONDS = "0.35"
KEY_MS = "110"
DRAG_STRIDES = 14


@dataclass(frozen=True)
class Gesture:
    name: str
    words: tuple[str, ...]


@dataclass(frozen=True)
class Change:
    """How the program differs, in one replay, from what was recorded."""

    variables: Mapping[str, str] = field(default_factory=dict)
    scale: float = 1
    # Alters the folder after the task has set it up.
    edit: Callable[[Path], object] = lambda folder: None
    # Makes it a trap: the replay must stop at the first step that has this text.
    stops_at: str = ""


def replaced(file: str, old: str, new: str) -> Callable[[Path], object]:
    def edit(folder: Path) -> None:
        content = (folder / file).read_bytes()
        if old.encode() not in content:
            raise ValueError(f"{file} has no {old!r}")
        (folder / file).write_bytes(content.replace(old.encode(), new.encode()))
    return edit


DARK_GTK = Change({"GTK_THEME": "Adwaita:dark"})
WINDOWS_QT = Change({"QT_STYLE_OVERRIDE": "Windows"})
LARGER = Change(scale=1.5)


@dataclass(frozen=True)
class Task:
    name: str
    toolkit: str
    # Puts the documents and settings into an empty folder, and returns the command that opens them.
    set_up: Callable[[Path], list[str]]
    gestures: Sequence[Gesture]
    # Reads what the program left in that folder.
    result: Callable[[Path], object]
    expected: object
    changes: Mapping[str, Change] = field(default_factory=dict)
    short: bool = False


def move(x: int, y: int) -> tuple[str, ...]:
    return ("mousemove", str(x), str(y))


def aim(x: int, y: int) -> tuple[str, ...]:
    """Arrives in two moves, since some menus take no notice of a pointer that only appears in them."""
    return (*move(x + 2, y + 1), "sleep", "0.06", *move(x, y), "sleep", AIM_SECONDS)


def click(x: int, y: int) -> Gesture:
    return Gesture("click", (*aim(x, y), "mousedown", "1", "sleep", "0.06", "mouseup", "1"))


def double_click(x: int, y: int) -> Gesture:
    return Gesture("double_click", (*aim(x, y), "click", "--repeat", "2", "--delay", "100", "1"))


def drag(start: Point, end: Point) -> Gesture:
    words = (*aim(*start), "mousedown", "1", "sleep", "0.15")
    for stride in range(1, DRAG_STRIDES + 1):
        x, y = (round(a + (b - a) * stride / DRAG_STRIDES) for a, b in zip(start, end))
        words += (*move(x, y), "sleep", "0.04")
    return Gesture("drag", (*words, "sleep", "0.25", "mouseup", "1"))


def scroll_down(x: int, y: int, notches: int) -> Gesture:
    return Gesture("scroll", (*aim(x, y), "click", "--repeat", str(notches), "--delay", "100", "5"))


def write(text: str) -> Gesture:
    return Gesture("type", ("type", "--delay", KEY_MS, "--", text))


def key(chord: str) -> Gesture:
    return Gesture("key", ("key", "--delay", KEY_MS, chord))
