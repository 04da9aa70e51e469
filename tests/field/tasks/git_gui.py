"""Git Gui: make a branch, stage two of three changed files, and commit them with a sign-off."""

import os
import subprocess
from pathlib import Path

from field_task import Change, Task, click, write

FILES = ["bread.txt", "pancakes.txt", "soup.txt"]


def git(folder: Path, *words: str) -> str:
    environment = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
    return subprocess.check_output(["git", *words], cwd=folder, env=environment, text=True)


def set_up(folder: Path) -> list[str]:
    git(folder, "init", "--quiet", "--initial-branch=main")
    git(folder, "config", "user.name", "Mira Holt")
    git(folder, "config", "user.email", "mira@example.org")
    git(folder, "config", "gui.spellingdictionary", "none")
    for name in FILES:
        (folder / name).write_text("Serves two.\n")
    git(folder, "add", *FILES)
    git(folder, "commit", "--quiet", "--message=Add recipes")
    for name in FILES:
        (folder / name).write_text("Serves four.\n")
    return ["git", "-C", str(folder), "gui"]


def result(folder: Path) -> list[str]:
    return [line for line in git(folder, "show", "--name-only", "--format=%D%n%B").splitlines() if line]


TASK = Task(
    name="git_gui_commit",
    toolkit="Tk",
    set_up=set_up,
    gestures=[
        click(324, 149),  # Branch
        click(327, 197),  # Create...
        write("portions"),
        click(700, 674),  # Create
        click(195, 261),  # the icon of soup.txt, which stages it
        click(195, 223),  # the icon of bread.txt
        click(780, 560),  # the message
        write("Cook for four"),
        click(424, 557),  # Sign Off
        click(424, 587),  # Commit
    ],
    result=result,
    expected=[
        "HEAD -> portions", "Cook for four", "Signed-off-by: Mira Holt <mira@example.org>",
        "bread.txt", "soup.txt",
    ],
    changes={
        "one-more-file": Change(edit=lambda folder: (folder / "cake.txt").write_text("Serves six.\n")),
        "file-unchanged": Change(
            edit=lambda folder: git(folder, "checkout", "--quiet", "soup.txt"), stops_at="soup.txt"),
    },
    short=True,
)
