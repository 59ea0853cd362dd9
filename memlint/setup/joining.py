"""Making a project part of the user's set-up. Nothing that git would commit is put in it."""

from contextlib import suppress

from memlint.errors import MemlintError
from memlint.files import write_json
from memlint.git.timed import TimedGit
from memlint.memory.view import View
from memlint.setup.importing import Imported, import_own_memory
from memlint.setup.scopes import start_scope
from memlint.setup.wiring import wire
from memlint.share.sync import sync_repository
from memlint.storage.config_file import CONFIG_FILE
from memlint.storage.personal_scope import settle_personal_store
from memlint.storage.project import Project
from memlint.storage.settings import LocalSettings
from memlint.storage.transaction import locked

_SYNC_SECONDS = 15


def join(project: Project, former_root: str | None = None, unasked: bool = False) -> list[Imported]:
    """Give a project a scope in the personal store, import what its agents remembered, and wire them.

    One that has memory of its own keeps it in view. One that is linked stays so, unless to the store's `former_root`.
    """
    options, personal, settings = project.at(project.main_checkout), project.personal, project.settings
    root = str(personal.root)
    if not project.settings_file.exists():
        has_its_own = (project.checkout.root / CONFIG_FILE).is_file() or bool(View(project).main.stores)
        settings = LocalSettings(None if has_its_own else root, agents=[], is_guest=True)
        settle_personal_store(personal)
    elif settings.memory and (settings.is_guest or settings.memory == former_root):
        settings = settings._replace(memory=root)
    if settings.memory == root:  # without a scope it would see every project's notes
        settings = settings._replace(scope=settings.scope or personal.scope)
    write_json(project.settings_file, settings._asdict())
    start_scope(Project.find(options))
    imports = import_own_memory(Project.find(options), unasked)
    wire(View(Project.find(options)))
    return imports


def join_unasked(project: Project) -> None:
    """Join as a session starts. Hooks run side by side, and those that come second wait for the first."""
    with locked(project.checkout.state_folder / "joining"):
        if (project := Project.here(project.at(project.main_checkout))).may_join:
            _catch_up(project)
            join(Project.here(project.options), unasked=True)


def _catch_up(project: Project) -> None:
    """Fetch first, since another machine may have given this project a scope."""
    view = View(Project.here(project.at(project.personal_root)))
    if project.user_settings.sync and view.layer.repository:
        with suppress(MemlintError):  # the session's own sync tells of it
            sync_repository(view, TimedGit(view.layer.repository, True, _SYNC_SECONDS), False, False, None, None)
