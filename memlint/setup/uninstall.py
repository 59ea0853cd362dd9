"""`uninstall`: undo what `init` and `link` did to a project."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from memlint.recall.journal import discard_sessions
from memlint.setup import git_hooks
from memlint.setup.host_folders import host_folder
from memlint.setup.importing import copy_back, written_since
from memlint.setup.wiring import unwire
from memlint.share import driver
from memlint.storage.config_file import ConfigError
from memlint.storage.project import Project
from memlint.storage.usage import discard_usage


class Removed(NamedTuple):
    project: Path
    undone: list[Path]
    host_memory: Path
    copied: list[str]
    not_copied: int
    still_gated: str | None  # a linked repository, which may serve other projects


def remove_memlint(project: Project, wants_copies: Callable[[int], bool]) -> Removed:
    """Undo it all.

    `wants_copies` is asked, with their number, if notes were written that the host's own memory lacks.
    """
    folder = host_folder(project)
    try:
        notes = written_since(project)
    except ConfigError:  # no reason to keep the hooks; the notes can be copied once it is mended
        notes = {}
    is_wanted = bool(notes) and wants_copies(len(notes))
    copied = copy_back(project, notes, folder) if is_wanted else []
    linked, record = project.settings.memory, project.settings_file
    undone = [*unwire(project), *([record] if record.exists() else [])]
    record.unlink(missing_ok=True)
    if repository := project.checkout.repository:
        undone += [*git_hooks.uninstall(repository), *driver.unregister(repository)]
    discard_sessions(project.checkout.state_folder)
    discard_usage(project.checkout)
    project.checkout.cache.discard()
    project.checkout.worktree_cache.discard()
    return Removed(project.checkout.root, undone, folder, copied, 0 if is_wanted else len(notes), linked)
