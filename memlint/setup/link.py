"""`link`: say which memory serves this project, and wire the agent to it."""

from __future__ import annotations

import re
from pathlib import Path
from typing import NamedTuple

from memlint.errors import MemlintError, Refused
from memlint.git.repository import discover
from memlint.hosts.claude.settings import auto_memory_folder, main_checkout, notes_folder
from memlint.memory.draft import drafting
from memlint.memory.personal import personal_workspace
from memlint.memory.workspace import Workspace
from memlint.notes.words import fold, slugify
from memlint.setup import gate
from memlint.setup.host_memory import host_folder
from memlint.setup.importing import Imported, import_host_memory
from memlint.setup.wiring import Wired, load_record, require_wirable, wire
from memlint.share import driver
from memlint.storage.config import CONFIG_FILE
from memlint.storage.layout import HOST_INDEX
from memlint.storage.settings import LocalSettings, save_settings

_SCOPE_NAME = r"\w(?:[\w.-]{0,98}\w)?"
_SECTIONS = ("Stack", "Commands", "Conventions", "Architecture", "DO NOT")
_NEW_SCOPE = {
    "CLAUDE.md": "\n\n".join(["# {scope}", *(f"## {section}" for section in _SECTIONS)]) + "\n",
    "memory/MEMORY.md": "# Memory of {scope}\n",
    "wiki/index.md": "# Wiki of {scope}\n\n- [Inbox](inbox.md)\n",
    "wiki/inbox.md": "# Inbox\n",
    "sources/.gitkeep": "",
}


class Linked(NamedTuple):
    project: Path
    memory: Path  # the root of its repository
    scope: str | None
    store: str  # where new notes go, from that root
    created: list[str]  # the files of a new scope, which are not committed
    unused: list[str]  # the project's own stores, when another repository takes their place
    gate: gate.Installed | None  # None for a store outside git
    imported: Imported | None
    wired: Wired
    sync: bool
    shared_folder: Path | None  # the host's memory for several projects, which this one no longer loads
    doubled_in: Path | None  # the personal store, if an earlier import put the same notes there


def link(
    project: Workspace, memory_folder: Path | None = None, scope: str | None = None, sync: bool | None = None
) -> Linked:
    """What is not given stays as it was linked before. The record is local, so a clone can't bring one."""
    settings = project.settings
    linked_root = Path(settings.memory or project.root)
    root = _memory_root(project, memory_folder) if memory_folder else linked_root
    if scope is None and root == linked_root:
        scope = settings.scope
    whole = project.linked_to(root, None).memory()
    if not whole.stores and CONFIG_FILE not in whole.snapshot.files:
        raise MemlintError(f"{root} holds no memory. Run `memlint init` there, or name a memory repository.")
    scopes = sorted({store.scope for store in whole.stores if store.scope})
    if scope is None and settings.scope in scopes and not linked_root.is_dir():  # the repository has moved
        scope = settings.scope
    if scope is None and scopes:
        raise MemlintError(f"{root} serves several projects. Add `--scope NAME`: {', '.join(scopes)}, or a new name.")
    if settings.scope not in (None, scope) and Path.cwd().resolve() != project.root:
        raise Refused(
            f"all of {project.root}, and its sessions, are linked to the scope {settings.scope!r}. Give each client a "
            "repository or folder of its own, or run `link` there to change the scope of the whole."
        )
    require_wirable(project)
    loaded = None if load_record(project) else auto_memory_folder(project)

    workspace = project.linked_to(root, scope)
    created = _create_scope(workspace, scope, scopes) if scope is not None and scope not in scopes else []
    is_own = root == project.root
    settings = LocalSettings(None if is_own else str(root), scope, settings.sync if sync is None else sync)
    save_settings(project.root, project.repository, settings)
    installed = None
    if workspace.repository:
        installed = gate.install(workspace.repository)
        driver.register(workspace.repository)
    # A worktree may be removed, so what the host remembered goes where the host will look for it.
    imported = import_host_memory(Workspace.find(main_checkout(project)))
    memory = Workspace.find(project.root).memory()
    unused = [] if is_own else [store.root or "." for store in project.memory().stores]
    shared = None if loaded in (host_folder(project), notes_folder(memory)) else loaded
    store, wired, twin = memory.home().root, wire(memory), _personal_twin(workspace, imported)
    return Linked(
        project.root, root, scope, store, created, unused, installed, imported, wired, settings.sync, shared, twin
    )


def _personal_twin(workspace: Workspace, imported: Imported | None) -> Path | None:
    if imported is None or imported.is_personal:
        return None
    personal = personal_workspace(workspace)
    folder = personal.root / personal.base
    names = {Path(file).name for file in imported.files} - {HOST_INDEX}
    return folder if any(file.name in names for file in folder.rglob("*.md")) else None


def _memory_root(project: Workspace, folder: Path) -> Path:
    root = folder.expanduser().resolve()
    if not root.is_dir():
        raise MemlintError(
            f"{folder} is not a folder. Clone the memory repository first, or start one: `memlint init`."
        )
    if root == project.root:
        return root
    repository = discover(root)
    if repository is None:
        raise MemlintError(f"{folder} is not a git repository. Run `memlint init` there first.")
    if repository.root != root:
        raise MemlintError(f"{folder} is inside {repository.root}. Link that, and name a scope with `--scope`.")
    return root


def _create_scope(workspace: Workspace, scope: str, others: list[str]) -> list[str]:
    if not re.fullmatch(_SCOPE_NAME, scope):
        raise MemlintError(f"{scope!r} can't name a scope's folder. Try `--scope {slugify(scope) or 'my-project'}`.")
    # On a file system that ignores case, the two would be one folder.
    if twin := next((other for other in others if fold(other) == fold(scope)), None):
        raise MemlintError(f"the scope {twin!r} already exists. Use `--scope {twin}`, or a name less like it.")
    with drafting(workspace) as draft:
        for path, text in _NEW_SCOPE.items():
            if draft.read(workspace.base + path) is None:
                draft.write(workspace.base + path, text.format(scope=scope).encode())
        draft.save()
    return [draft.label(write.location) for write in draft.writes()]
