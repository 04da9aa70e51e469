"""Keeps the layers apart: a folder includes only those below it, and only back ends include OS headers."""

import re
import tempfile
import unittest
from pathlib import Path
from typing import Iterator

SOURCES = Path(__file__).resolve().parent.parent

# A folder may include those named here, and what they may include.
BELOW: dict[str, list[str]] = {
    "base": [],
    "schema": ["base"],
    "platform": ["schema"],
    "perception": ["platform"],
    "recorder": ["perception"],
    "player": ["perception"],
    "evidence": ["perception"],
    "app": ["player", "recorder", "evidence"],
}
NOT_PRODUCT = re.compile(r"bench|fixtures|tests|build.*|\..*")

# The C++ standard library, and libraries that are the same on every system. Any other header counts as the OS's.
PORTABLE = re.compile(
    r"[a-z_]+|pugixml\.hpp"
    r"|(CLI|fmt|fontconfig|freetype|leptonica|nlohmann|opencv2|openssl|spdlog|tesseract|yaml-cpp)/.+"
    r"|(csv|ft2build|hb|hb-ft|hb-ot|libdeflate|omp|spng|sqlite3|utf8proc|xxhash|zstd)\.h"
)

INCLUDE = re.compile(r'\s*#\s*include\s*([<"])(.+?)[>"]')


def reach(layer: str) -> set[str]:
    return {layer}.union(*(reach(lower) for lower in BELOW[layer]))


def is_back_end(file: Path) -> bool:
    """Whether the file is one system's own, as opposed to an interface that other layers see."""
    if file.parts[0] == "base":
        return file.parts[1] in ("posix", "win32")
    return file.parts[0] == "platform" and (len(file.parts) > 2 or file.suffix == ".cpp")


def objection(file: Path, header: str, quoted: bool) -> str | None:
    path = Path(header)
    if not quoted and path.parts[0] not in BELOW:
        return None if is_back_end(file) or PORTABLE.fullmatch(header) else "is an OS header"
    if ".." in path.parts or path.parts[0] not in BELOW:
        return "is not named by its path from the top"
    if path.parts[0] not in reach(file.parts[0]):
        return f"is not below {file.parts[0]}"
    return "belongs to a back end" if is_back_end(path) and not is_back_end(file) else None


def violations(root: Path) -> Iterator[str]:
    folders = [folder for folder in root.iterdir() if not NOT_PRODUCT.fullmatch(folder.name)]
    for source in sorted(source for folder in folders for source in folder.rglob("*.[ch]pp")):
        file = source.relative_to(root)
        if file.parts[0] not in BELOW:
            yield f"{file} is in no layer"
            continue
        for number, line in enumerate(source.read_text(encoding="utf-8").splitlines(), 1):
            if (include := INCLUDE.match(line)) and (why := objection(file, include[2], include[1] == '"')):
                yield f"{file}:{number}: {include[2]} {why}"


class Layout(unittest.TestCase):
    maxDiff = None

    def test_the_sources_keep_to_their_layers(self) -> None:
        self.assertTrue(any(SOURCES.rglob("*.cpp")))
        self.assertEqual(list(violations(SOURCES)), [])

    def test_each_kind_of_violation_is_found(self) -> None:
        for name, header in [
            ("schema/a.cpp", '"evidence/store/store.hpp"'),
            ("player/a.cpp", "<recorder/record.hpp>"),
            ("evidence/a.cpp", '"evidence/../app/cli/run.hpp"'),
            ("evidence/a.cpp", "<unistd.h>"),
            ("evidence/a.cpp", '"unistd.h"'),
            ("platform/desktop.hpp", "<xcb/xcb.h>"),
            ("player/a.cpp", '"platform/x11/connection.hpp"'),
            ("misc/a.cpp", "<string>"),
        ]:
            with self.subTest(name=name, header=header), tempfile.TemporaryDirectory() as root:
                source = Path(root, name)
                source.parent.mkdir()
                source.write_text(f"#include {header}\n")
                self.assertEqual(len(list(violations(Path(root)))), 1)


if __name__ == "__main__":
    unittest.main()
