"""SpeedCrunch in Chinese: work out a sine in degrees, and export the session as text."""

from pathlib import Path

from field_task import LARGER, WINDOWS_QT, Task, click, key, write


def set_up(folder: Path) -> list[str]:
    # The translations are built into the program, and Qt needs no such locale on the machine.
    # The export dialog opens in HOME.
    return ["env", "--unset=LC_ALL", f"HOME={folder}", "LANGUAGE=zh_CN", "LANG=zh_CN.UTF-8", "speedcrunch"]


def result(folder: Path) -> list[str]:
    return (folder / "sums.txt").read_text().split()


TASK = Task(
    name="speedcrunch_chinese",
    toolkit="Qt 5",
    set_up=set_up,
    gestures=[
        click(511, 189),  # 设置 (Settings)
        click(545, 266),  # 角度单位 (Angle Unit)
        click(680, 292),  # 度数 (Degree)
        write("12*sin(30)"),
        key("Return"),
        click(350, 189),  # 会话 (Session)
        click(374, 294),  # 导出 (Export)
        click(555, 294),  # 纯文本 (Plain text)
        write("sums.txt"),
        click(899, 553),  # Save
    ],
    result=result,
    expected=["12*sin(30)", "=", "6"],
    changes={
        "other-style": WINDOWS_QT,
        "larger": LARGER,
    },
    short=True,
)
