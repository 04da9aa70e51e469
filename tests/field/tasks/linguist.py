"""Qt Linguist: translate two messages, mark them as done, and save."""

from pathlib import Path
from xml.etree import ElementTree

from field_task import LARGER, WINDOWS_QT, Change, Task, click, drag, replaced, write

MESSAGES = {"Basket": ["Add item", "Remove item", "Total"], "Checkout": ["Address", "Pay now", "Receipt"]}


def set_up(folder: Path) -> list[str]:
    contexts = "".join(
        f"<context><name>{name}</name>"
        + "".join(f'<message><source>{text}</source><translation type="unfinished"/></message>' for text in texts)
        + "</context>"
        for name, texts in MESSAGES.items()
    )
    (folder / "shop_de.ts").write_text(f'<TS version="2.1" language="de_DE" sourcelanguage="en">{contexts}</TS>')
    return ["/usr/lib/qt6/bin/linguist", str(folder / "shop_de.ts")]


def result(folder: Path) -> dict[str | None, str | None]:
    """The finished translations."""
    return {
        message.findtext("source"): message.findtext("translation")
        for message in ElementTree.parse(folder / "shop_de.ts").iter("message")
        if message.find("translation[@type='unfinished']") is None
    }


TASK = Task(
    name="linguist_translate",
    toolkit="Qt 6",
    set_up=set_up,
    gestures=[
        drag((771, 557), (771, 300)),  # the splitter above the editor
        click(210, 148),  # Checkout
        click(470, 150),  # Pay now
        click(700, 408),  # the translation
        write("Jetzt zahlen"),
        click(488, 62),  # the Done and Next icon
        write("Quittung"),
        click(252, 31),  # Translation
        click(260, 156),  # Done
        click(202, 62),  # the Save icon
    ],
    result=result,
    expected={"Pay now": "Jetzt zahlen", "Receipt": "Quittung"},
    changes={
        "other-style": WINDOWS_QT,
        "larger": LARGER,
        "other-message": Change(edit=replaced("shop_de.ts", "Pay now", "Pay later"), stops_at="Checkout"),
    },
)
