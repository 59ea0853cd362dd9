"""Where the host keeps its memory, and where it should. Hooks ask too, so nothing slow is imported."""

from pathlib import Path

from memlint.files import read_json
from memlint.hosts import HOST
from memlint.hosts.settings import Wiring
from memlint.memory.view import View
from memlint.storage.project import Project


def notes_folder(view: View) -> Path:
    """Return where the host should keep its memory. Worktrees share the main checkout's settings, and so its store."""
    return (view.layer.root if view.layer.is_elsewhere else view.project.main_checkout) / view.main.home().root


def told_folder(project: Project) -> Path | None:
    """Return where the host was told to keep its memory. None if it wasn't, or keeps none."""
    return HOST.settings.memory_folder(project.checkout.root, project.main_checkout)


def host_folder(project: Project) -> Path:
    """Return where the host's memory would be without memlint."""
    return HOST.settings.own_memory_folder(project.main_checkout, load_wiring(project))


def load_wiring(project: Project) -> Wiring | None:
    fields = read_json(wiring_file(project))
    return Wiring(**fields) if fields else None


def wiring_file(project: Project) -> Path:
    return project.settings_file.with_suffix(".wiring.json")
