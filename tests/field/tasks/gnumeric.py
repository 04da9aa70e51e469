"""Gnumeric: correct a count, sort the table, sum a column, and save."""

import gzip
import os
import subprocess
from pathlib import Path
from xml.etree import ElementTree

from field_task import DARK_GTK, LARGER, Change, Task, click, drag, key, write

NAMESPACE = "http://www.gnumeric.org/v10.dtd"
STOCK = "Washers,340\nBolts,120\nRivets,75\nHinges,18\n"


def write_book(folder: Path, rows: str) -> None:
    (folder / "stock.csv").write_text(rows)
    environment = os.environ | {"GSETTINGS_BACKEND": "memory"}
    subprocess.run(["ssconvert", "stock.csv", "stock.gnumeric"], cwd=folder, env=environment, check=True)


def set_up(folder: Path) -> list[str]:
    write_book(folder, STOCK)
    return ["gnumeric", "--no-splash", str(folder / "stock.gnumeric")]


def result(folder: Path) -> list[str | None]:
    book = ElementTree.fromstring(gzip.decompress((folder / "stock.gnumeric").read_bytes()))
    return [cell.text for cell in book.iter(f"{{{NAMESPACE}}}Cell")]


TASK = Task(
    name="gnumeric_stock",
    toolkit="GTK 3",
    set_up=set_up,
    gestures=[
        click(344, 352),  # B3
        write("90"),
        key("Return"),
        drag((254, 312), (344, 372)),  # A1 to B4
        click(533, 120),  # Data
        click(560, 147),  # Sort...
        click(794, 655),  # OK
        click(344, 392),  # B5
        write("=sum(B1:B4)"),
        key("Return"),
        click(256, 151),  # the Save icon
    ],
    result=result,
    expected=["Bolts", "120", "Hinges", "18", "Rivets", "90", "Washers", "340", "=sum(B1:B4)"],
    changes={
        "dark": DARK_GTK,
        "larger": LARGER,
        "row-gone": Change(
            edit=lambda folder: write_book(folder, STOCK.replace("Rivets", "Screws")), stops_at="Rivets"),
    },
)
