"""`link`: say which memory serves this project, and wire its agents to it."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from memlint.errors import MemlintError, Refused
from memlint.files import write_json
from memlint.git.repository import discover
from memlint.hosts import HOST, HOSTS
from memlint.hosts.base import Host
from memlint.memory.draft import Draft
from memlint.memory.view import View
from memlint.notes.shapes import INSTRUCTION_PARTS
from memlint.notes.words import fold, slugify
from memlint.setup import git_hooks
from memlint.setup.host_folders import configured_memory_folder, notes_folder, own_folders
from memlint.setup.importing import Imported, import_own_memory
from memlint.setup.team_notices import shared_layer_notices
from memlint.setup.wiring import Wired, wirable, wire
from memlint.setup.wiring_record import load_wiring
from memlint.share import driver
from memlint.storage.config_file import CONFIG_FILE
from memlint.storage.layer import Layer
from memlint.storage.layout import HOST_INDEX, SCOPE_NAME
from memlint.storage.project import Project
from memlint.storage.settings import LocalSettings
from memlint.write.apply import apply
from memlint.write.gate import Gate

_NEW_SCOPE = {
    HOST.files.instructions: "\n\n".join(["# {scope}", *(f"## {section}" for section in INSTRUCTION_PARTS)]) + "\n",
    f"memory/{HOST_INDEX}": "# Memory of {scope}\n",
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
    gate: git_hooks.Installed | None  # None for a store outside git
    imported: Imported | None  # from Claude Code
    wired: Wired
    sync: bool
    shared_folder: Path | None  # the host's memory for several projects, which this one no longer loads
    doubled_in: Path | None  # the personal store, if an earlier import put the same notes there
    other_imports: list[Imported]  # from the other agents
    skipped: dict[str, str]  # agents that were found and could not be wired, and why
    shared: dict[str, Path]  # the shared layers, by name
    notices: list[str]  # of those that it lacks


def link_project(
    project: Project, memory_folder: Path | None, scope: str | None, sync: bool | None, agents: Sequence[str]
) -> Linked:
    """Link a project. What is not given stays as it was. The record is local, so a clone can't bring one."""
    settings = project.settings
    linked_root = Path(settings.memory or project.checkout.root)
    root = _memory_root(project, memory_folder) if memory_folder else linked_root
    if scope is None and root == linked_root:
        scope = settings.scope
    whole = View(project.linked_to(root, None)).main
    is_served = settings.shared and root == project.checkout.root
    if not (whole.stores or CONFIG_FILE in whole.snapshot.files or is_served):
        raise MemlintError(f"{root} holds no memory. Run `memlint init` there, or name a memory repository.")
    scopes = sorted({store.scope for store in whole.stores if store.scope})
    if scope is None and settings.scope in scopes and not linked_root.is_dir():  # the repository has moved
        scope = settings.scope
    if scope is None and scopes:
        raise MemlintError(f"{root} serves several projects. Add `--scope NAME`: {', '.join(scopes)}, or a new name.")
    if (
        settings.scope not in (None, scope)
        and (project.options.folder or Path.cwd()).resolve() != project.checkout.root
    ):
        raise Refused(
            f"all of {project.checkout.root}, and its sessions, are linked to the scope {settings.scope!r}. Give "
            "each client a repository or folder of its own, or run `link` there to change the scope of the whole."
        )
    hosts, skipped = _chosen_hosts(project, agents)
    loaded = configured_memory_folder(project) if HOST in hosts and not load_wiring(project).merged else None
    layer, own_root = project.linked_to(root, scope).main, project.checkout.root
    created = _create_scope(layer, scope, scopes) if scope is not None and scope not in scopes else []
    sync = settings.sync if sync is None else sync
    settings = LocalSettings(
        str(root) if layer.is_elsewhere else None, scope, sync, [host.key for host in hosts], shared=settings.shared
    )
    project.opt_out_file.unlink(missing_ok=True)
    write_json(project.settings_file, settings._asdict())
    installed = None
    if layer.repository:
        installed = git_hooks.install(layer.repository)
        driver.register(layer.repository)
    # A worktree may be removed, so what the host remembered goes where the host will look for it.
    imports = import_own_memory(Project.find(project.at(project.main_checkout)))
    imported = next((each for each in imports if each.agent == HOST.name), None)
    view = View(Project.find(project.at(own_root)))
    return Linked(
        project=own_root,
        memory=root,
        scope=scope,
        store=view.main.home().root,
        created=created,
        unused=[store.root or "." for store in View(project).main.stores] if layer.is_elsewhere else [],
        gate=installed,
        imported=imported,
        wired=wire(view),
        sync=settings.sync,
        shared_folder=None if loaded in (*own_folders(project, HOST), notes_folder(view)) else loaded,
        doubled_in=_personal_twin(view.project.personal, imported),
        other_imports=[each for each in imports if each is not imported],
        skipped=skipped,
        shared={layer.shared_as: layer.root / layer.base for layer in view.project.shared},
        notices=list(shared_layer_notices(view)),
    )


def _chosen_hosts(project: Project, keys: Sequence[str]) -> tuple[list[Host], dict[str, str]]:
    """Return the agents that are wired already, with those named or else those found; and any that can't be."""
    required = {*keys, *(project.settings.agents if project.settings_file.exists() else ())}
    found = set() if keys else {key for key, host in HOSTS.items() if host.is_installed}
    chosen = required | found or {HOST.key}
    hosts, skipped = wirable([host for key, host in HOSTS.items() if key in chosen], project)
    if refusal := next((skipped[HOSTS[key].name] for key in required if HOSTS[key] not in hosts), None):
        raise MemlintError(refusal)
    if not hosts:
        raise MemlintError(" ".join(skipped.values()))
    return hosts, skipped


def _personal_twin(personal: Layer, imported: Imported | None) -> Path | None:
    if imported is None or imported.destination.is_relative_to(personal.root):
        return None
    folder = personal.root / personal.base
    names = {Path(file).name for file in imported.files} - {HOST_INDEX}
    return folder if any(file.name in names for file in folder.rglob("*.md")) else None


def _memory_root(project: Project, folder: Path) -> Path:
    root = ((project.options.folder or Path.cwd()) / folder.expanduser()).resolve()
    if not root.is_dir():
        raise MemlintError(
            f"{folder} is not a folder. Clone the memory repository first, or start one: `memlint init`."
        )
    if root == project.checkout.root:
        return root
    repository = discover(root)
    if repository is None:
        raise MemlintError(f"{folder} is not a git repository. Run `memlint init` there first.")
    if repository.root != root:
        raise MemlintError(f"{folder} is inside {repository.root}. Link that, and name a scope with `--scope`.")
    return root


def _create_scope(layer: Layer, scope: str, others: list[str]) -> list[str]:
    if not re.fullmatch(SCOPE_NAME, scope):
        raise MemlintError(f"{scope!r} can't name a scope's folder. Try `--scope {slugify(scope) or 'my-project'}`.")
    # On a file system that ignores case, the two would be one folder.
    if twin := next((other for other in others if fold(other) == fold(scope)), None):
        raise MemlintError(f"the scope {twin!r} already exists. Use `--scope {twin}`, or a name less like it.")

    def create(draft: Draft) -> None:
        for path, text in _NEW_SCOPE.items():
            if draft.read(layer.base + path) is None:
                draft.write(layer.base + path, text.format(scope=scope).encode())

    return apply(View(Project(layer)), "link", create, Gate.SAFETY).files
