"""GHex: replace a sequence of bytes in a file, and save it."""

from pathlib import Path

from field_task import DARK_GTK, LARGER, Change, Task, click, replaced, write

FIRMWARE = b"\x7fFW1\0\0\0\x02model=AX200\0region=EU\0debug=0\0" + bytes(range(32))


def set_up(folder: Path) -> list[str]:
    (folder / "firmware.bin").write_bytes(FIRMWARE)
    return ["ghex", str(folder / "firmware.bin")]


def result(folder: Path) -> bytes:
    return (folder / "firmware.bin").read_bytes()


TASK = Task(
    name="ghex_patch",
    toolkit="GTK 4",
    set_up=set_up,
    gestures=[
        click(897, 128),  # the main menu
        click(876, 365),  # Find and Replace
        write("4555"),
        click(500, 270),  # Replace With
        write("5553"),
        click(628, 330),  # Replace All
        click(639, 434),  # Close, under the number of replacements
        click(1011, 330),  # the cross that closes the pane
        click(818, 128),  # the Save icon
    ],
    result=result,
    expected=FIRMWARE.replace(b"EU", b"US"),
    changes={
        "dark": DARK_GTK,
        "larger": LARGER,
        "two-matches": Change(edit=replaced("firmware.bin", "AX200", "EU200"), stops_at="Close"),
    },
    short=True,
)
