"""`uninstall`: undo what `init` and `link` did to a project."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from memlint.memory.workspace import Workspace
from memlint.setup import gate
from memlint.setup.host_memory import host_folder
from memlint.setup.importing import copy_back, written_since
from memlint.setup.wiring import unwire
from memlint.share import driver
from memlint.storage.config import ConfigError
from memlint.storage.settings import save_settings, settings_file


class Removed(NamedTuple):
    undone: list[Path]
    host_memory: Path
    copied: list[str]
    not_copied: int
    still_gated: str | None  # a linked repository, which may serve other projects


def remove(project: Workspace, wants_copies: Callable[[int], bool]) -> Removed:
    """`wants_copies` is asked, with their number, if notes were written that the host's own memory lacks."""
    folder = host_folder(project)
    try:
        notes = written_since(project)
    except ConfigError:  # no reason to keep the hooks; the notes can be copied once it is mended
        notes = {}
    is_wanted = bool(notes) and wants_copies(len(notes))
    copied = copy_back(project, notes, folder) if is_wanted else []
    linked, record = project.settings.memory, settings_file(project.root, project.repository)
    undone = [*unwire(project), *([record] if record.exists() else [])]
    save_settings(project.root, project.repository, None)
    if project.repository:
        undone += [*gate.uninstall(project.repository), *driver.unregister(project.repository)]
    project.cache.discard()
    project.worktree_cache.discard()
    return Removed(undone, folder, copied, 0 if is_wanted else len(notes), linked)
