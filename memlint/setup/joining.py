"""Making a project part of the user's set-up. Nothing that git would commit is put in it."""

from contextlib import suppress

from memlint.errors import MemlintError
from memlint.files import write_json
from memlint.memory.view import View
from memlint.setup.importing import Imported, import_own_memory
from memlint.setup.personal_repository import sync_personal
from memlint.setup.scopes import scope_has_another_remote, start_scope
from memlint.setup.wiring import wire
from memlint.storage.config_file import CONFIG_FILE
from memlint.storage.personal_scope import personal_scope, pin_scope
from memlint.storage.project import Project
from memlint.storage.settings import LocalSettings, load_settings, settings_file
from memlint.storage.transaction import locked

_SYNC_SECONDS = 15


def join(project: Project, former_root: str | None = None, unasked: bool = False) -> list[Imported]:
    """Give a project a scope in the personal store, wire its agents, and import what they remembered.

    One that has memory of its own keeps it in view. One that is linked stays so, unless to the store's `former_root`.
    """
    options, root = project.at(project.main_checkout), str(project.personal_root)
    settings = project.settings if project.settings_file.exists() else _first_settings(project)
    if settings.memory and (settings.is_guest or settings.memory == former_root):
        settings = settings._replace(memory=root)
        write_json(project.settings_file, settings._asdict())
    if settings.is_guest and scope_has_another_remote(Project.find(options)):
        settings = settings._replace(scope=None)
        pin_scope(project.checkout, None)
    own = personal_scope(project.checkout.repository, project.main_checkout, None, project.personal_root)
    if settings.memory == root:  # without a scope it would see every project's notes
        settings = settings._replace(scope=settings.scope or own)
    if settings.is_guest:
        pin_scope(project.checkout, settings.scope or own)
    write_json(project.settings_file, settings._asdict())
    start_scope(Project.find(options))
    wire(View(Project.find(options)))
    return import_own_memory(Project.find(options), unasked)


def join_unasked(project: Project) -> None:
    """Join as a session starts, or follow a new remote. Hooks run side by side, and wait for the first."""
    with locked(project.checkout.state_folder / "joining"):
        project = Project.here(project.at(project.main_checkout))
        if not (project.may_join or project.has_new_remote):
            return
        if project.user_settings.sync:  # another machine may have given it a scope
            with suppress(MemlintError):  # the session's own sync tells of it
                sync_personal(project.at(project.personal_root), _SYNC_SECONDS)
        join(project, unasked=True)


def _first_settings(project: Project) -> LocalSettings:
    root, repository = project.checkout.root, project.checkout.repository
    before_git = settings_file(root, None)
    if (settings := load_settings(before_git)).is_guest:
        before_git.unlink()
        return settings
    has_its_own = (root / CONFIG_FILE).is_file() or bool(repository and View(project).main.stores)
    return LocalSettings(None if has_its_own else str(project.personal_root), agents=[], is_guest=True)
