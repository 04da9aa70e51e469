"""Logisim: add a circuit, place a gate from the library and a pin in it, wire them, and save."""

from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile

from field_task import Change, Task, click, double_click, drag, scroll_down, write

JAR = "/usr/share/logisim/logisim.jar"


def set_up(folder: Path) -> list[str]:
    with ZipFile(JAR) as jar:
        (folder / "alarm.circ").write_bytes(jar.read("resources/logisim/default.templ"))
    # Java takes no notice of HOME.
    settings = [f"-Duser.home={folder}", f"-Djava.util.prefs.userRoot={folder}"]
    return ["java", *settings, "-jar", JAR, "-nosplash", str(folder / "alarm.circ")]


def result(folder: Path) -> list[str]:
    [circuit] = ElementTree.parse(folder / "alarm.circ").iterfind("circuit[@name='siren']")
    wires = [f"wire {wire.get('from')} {wire.get('to')}" for wire in circuit.iter("wire")]
    parts = [f"{part.get('name')} {part.get('loc')}" for part in circuit.iter("comp")]
    return sorted(wires + parts)


TASK = Task(
    name="logisim_gate",
    toolkit="Swing",
    set_up=set_up,
    gestures=[
        click(11, 102),  # the Add Circuit icon
        write("siren"),
        click(281, 273),  # OK
        double_click(58, 197),  # Gates
        scroll_down(80, 220, 1),
        click(95, 204),  # XOR Gate
        click(402, 200),  # the canvas
        click(135, 55),  # the output pin icon
        click(502, 200),  # the canvas
        drag((402, 200), (502, 200)),  # from the gate to the pin
        click(18, 28),  # File
        click(24, 140),  # Save
    ],
    result=result,
    expected=["Pin (340,130)", "XOR Gate (240,130)", "wire (240,130) (340,130)"],
    changes={
        "other-look": Change({"_JAVA_OPTIONS": "-Dswing.boldMetal=false"}),
    },
)
