"""`uninstall`: undo what `init`, `link` and `setup` did to a project, or to all."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from memlint.files import replace_file, write_json
from memlint.hosts import HOST
from memlint.recall.journal import discard_sessions
from memlint.setup import git_hooks
from memlint.setup.copying_back import copy_back, written_since
from memlint.setup.discovery import known_projects
from memlint.setup.host_folders import own_folders
from memlint.setup.user_wiring import wire_user
from memlint.setup.wiring import unwire
from memlint.setup.wiring_record import load_user_wiring
from memlint.share import driver
from memlint.share.pull_hooks import unguard_pulls
from memlint.storage.config_file import ConfigError
from memlint.storage.project import Project
from memlint.storage.settings import UserSettings, user_settings_file
from memlint.storage.usage import discard_usage


class Removed(NamedTuple):
    project: Path
    undone: list[Path]
    host_memory: Path
    copied: list[str]
    not_copied: int
    still_gated: str | None  # a linked repository, which may serve other projects
    is_everywhere: bool = False


def remove_memlint(project: Project, wants_copies: Callable[[int], bool], keeps_gate: bool = False) -> Removed:
    """Undo it all in one project.

    `wants_copies` is asked, with their number, if notes were written that the host's own memory lacks.
    """
    folder, *_ = own_folders(project, HOST)
    try:
        notes = written_since(project)
    except ConfigError:  # no reason to keep the hooks; the notes can be copied once it is mended
        notes = {}
    is_wanted = bool(notes) and wants_copies(len(notes))
    copied = copy_back(project, notes, folder) if is_wanted else []
    linked, record = project.settings.memory, project.settings_file
    undone = [*unwire(project), *([record] if record.exists() else [])]
    if project.user_settings.agents and (record.exists() or project.may_join):
        replace_file(project.opt_out_file, b"")
    record.unlink(missing_ok=True)
    if (repository := project.checkout.repository) and not keeps_gate:
        undone += [*git_hooks.uninstall(repository), *driver.unregister(repository), *unguard_pulls(repository)]
    discard_sessions(project.checkout.state_folder)
    discard_usage(project.checkout)
    project.checkout.cache.discard()
    project.checkout.worktree_cache.discard()
    return Removed(project.checkout.root, undone, folder, copied, 0 if is_wanted else len(notes), linked)


def remove_everywhere(here: Project, wants_copies: Callable[[int], bool]) -> Removed:
    """Unwire every agent and every project. Commit gates stay, and so does the personal store."""
    data, memory = here.data_folder, here.user_settings.memory
    before = load_user_wiring(data)
    if memory:
        write_json(user_settings_file(data), UserSettings(memory)._asdict())
    # The first release kept no list of the projects that it had linked.
    projects = [project for project in known_projects([HOST], here.options) if project.settings_file.exists()]
    each = [remove_memlint(project, wants_copies, keeps_gate=True) for project in projects]
    wire_user(data, dict.fromkeys(before.projects))
    undone = [*before.paths, *(path for removed in each for path in removed.undone)]
    copied, not_copied = [name for own in each for name in own.copied], sum(own.not_copied for own in each)
    return Removed(Path.home(), list(dict.fromkeys(undone)), HOST.home, copied, not_copied, memory, True)
