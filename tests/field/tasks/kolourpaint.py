"""KolourPaint: draw a box, fill it, flip the picture, and save it."""

import struct
from pathlib import Path

from field_task import LARGER, WINDOWS_QT, Task, click, drag

WIDTH, HEIGHT = 400, 300


def set_up(folder: Path) -> list[str]:
    pixels = b"\xff" * (WIDTH * HEIGHT * 3)
    header = struct.pack("<2sI4xIIiiHH24x", b"BM", 54 + len(pixels), 54, 40, WIDTH, HEIGHT, 1, 24)
    (folder / "badge.bmp").write_bytes(header + pixels)
    return ["kolourpaint", str(folder / "badge.bmp")]


def result(folder: Path) -> list[tuple[int, int]]:
    """The first and the last red pixel, from the top left."""
    pixels = (folder / "badge.bmp").read_bytes()[-WIDTH * HEIGHT * 3:]
    red = [n for n in range(WIDTH * HEIGHT) if pixels[n * 3:n * 3 + 3] == b"\0\0\xff"]
    points = sorted((n % WIDTH, HEIGHT - 1 - n // WIDTH) for n in red)
    return points[:1] + points[-1:]


TASK = Task(
    name="kolourpaint_badge",
    toolkit="Qt 5",
    set_up=set_up,
    gestures=[
        click(369, 417),  # the rectangle tool
        drag((430, 260), (600, 350)),
        click(581, 568),  # red
        click(339, 359),  # the bucket
        click(500, 300),  # inside the box
        click(461, 177),  # Image
        click(517, 278),  # Flip (upside down)
        click(494, 206),  # Save
    ],
    result=result,
    expected=[(43, 177), (209, 263)],
    changes={
        "other-style": WINDOWS_QT,
        "larger": LARGER,
    },
)
