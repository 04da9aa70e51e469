"""The field tasks, one a module."""

from . import chromium, geany, ghex, git_gui, gnumeric, kolourpaint, linguist, logisim, speedcrunch

TASKS = [
    module.TASK for module in (geany, gnumeric, ghex, kolourpaint, speedcrunch, linguist, logisim, git_gui, chromium)
]
