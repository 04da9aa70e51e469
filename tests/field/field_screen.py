"""The X server on which the recorder shows its sandbox, watched as a person watches a monitor."""

import struct
import subprocess
import time
import zlib
from contextlib import contextmanager
from pathlib import Path
from typing import Callable, Iterator

WIDTH, HEIGHT = 1280, 800
ROW_BYTES = WIDTH * 4
CARET_WIDTH, CARET_HEIGHT = 14, 40
LOOK_SECONDS = 0.12


def rows(frame: bytes) -> Iterator[bytes]:
    return (frame[start:start + ROW_BYTES] for start in range(0, len(frame), ROW_BYTES))


def differ(before: bytes, after: bytes) -> bool:
    """Whether more has changed than a blinking caret accounts for."""
    if before == after:
        return False
    changed = [(y, old, new) for y, (old, new) in enumerate(zip(rows(before), rows(after))) if old != new]
    if changed[-1][0] - changed[0][0] >= CARET_HEIGHT:
        return True
    bits = 0
    for _, old, new in changed:
        bits |= int.from_bytes(old, "little") ^ int.from_bytes(new, "little")
    return bits.bit_length() - (bits & -bits).bit_length() >= CARET_WIDTH * 32


class Screen:
    def __init__(self, display: str, framebuffer: Path) -> None:
        self.display = display
        self.framebuffer = framebuffer

    def frame(self) -> bytes:
        """The pixels as BGRX, which are the end of the server's XWD file."""
        with self.framebuffer.open("rb") as file:
            file.seek(-ROW_BYTES * HEIGHT, 2)
            return file.read()

    def shows_a_window(self) -> bool:
        return len(set(rows(self.frame()))) > 60

    def wait_for_rest(self, seconds: float, busy: Callable[[], bool], limit: float) -> None:
        """Returns once the picture has stood, and the app has had nothing to do, for that many seconds."""
        since = began = time.monotonic()
        picture, was_busy = self.frame(), False
        while time.monotonic() - since < seconds:
            if time.monotonic() - began > limit:
                raise TimeoutError(f"the app did not come to rest in {limit:.0f} s")
            time.sleep(LOOK_SECONDS)
            latest, is_busy = self.frame(), busy()
            # One busy moment is a timer; two in a row are work.
            if differ(picture, latest) or (was_busy and is_busy):
                since = time.monotonic()
            picture, was_busy = latest, is_busy

    def save(self, file: Path) -> None:
        def chunk(body: bytes) -> bytes:
            return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

        frame, rgb, stride = self.frame(), bytearray(WIDTH * HEIGHT * 3), WIDTH * 3
        rgb[0::3], rgb[1::3], rgb[2::3] = frame[2::4], frame[1::4], frame[0::4]
        lines = b"".join(b"\0" + rgb[y * stride:(y + 1) * stride] for y in range(HEIGHT))
        header = struct.pack(">IIBBBBB", WIDTH, HEIGHT, 8, 2, 0, 0, 0)
        chunks = [b"IHDR" + header, b"IDAT" + zlib.compress(lines, 1), b"IEND"]
        file.write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, chunks)))


@contextmanager
def open_screen(folder: Path) -> Iterator[Screen]:
    command = ["Xvfb", "-screen", "0", f"{WIDTH}x{HEIGHT}x24", "-fbdir", str(folder)]
    command += ["-displayfd", "1", "-noreset", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            assert server.stdout
            if not (number := server.stdout.readline().strip()):
                raise OSError("Xvfb did not start")
            yield Screen(f":{number}", folder / "Xvfb_screen0")
        finally:
            server.terminate()
