"""`setup`: one person's whole start, on a first or a later machine."""

import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from memlint.errors import MemlintError, explain
from memlint.files import write_json
from memlint.git.repository import without_credentials
from memlint.hosts import HOSTS
from memlint.memory.view import View
from memlint.progress import Progress, with_progress
from memlint.recall.searching.indexing import index_project
from memlint.setup.carrying_over import CarriedOver, carry_over
from memlint.setup.discovery import find_projects, left_out
from memlint.setup.first_look import FirstLook, count_notes, first_look
from memlint.setup.importing import Imported, import_common
from memlint.setup.init import is_empty
from memlint.setup.joining import join
from memlint.setup.personal_repository import prepare_repository, require_usable, sync_personal
from memlint.setup.remembered import count_new
from memlint.setup.user_wiring import wire_user
from memlint.setup.wiring import WiredAgent, wirable
from memlint.setup.wiring_record import EVERY_PROJECT, this_program
from memlint.share.outcome import SyncResult
from memlint.storage.layer import ProjectOptions
from memlint.storage.project import Project
from memlint.storage.settings import UserSettings, data_folder, load_user_settings, user_settings_file


class PlannedProject(NamedTuple):
    root: Path
    notes: int  # that its agents remembered, and that are not yet imported
    is_linked: bool  # already


class Plan(NamedTuple):
    memory: Path
    is_new: bool
    remote: str | None
    earlier_store: Path | None  # the personal store, whose notes are copied
    agents: list[WiredAgent]
    skipped: dict[str, str]  # agents, and why
    projects: list[PlannedProject]
    common_notes: int  # about no one project
    left_out: dict[str, int]  # the notes in each folder of an agent's whose project is gone, or can't be served


class SetUpProject(NamedTuple):
    root: Path
    imports: list[Imported]
    sessions: int = 0  # archived
    look: FirstLook | None = None
    problem: str | None = None  # that stopped it


class SetUp(NamedTuple):
    plan: Plan
    is_done: bool  # False for a preview, and if the plan was declined
    projects: Sequence[SetUpProject] = ()
    imports: Sequence[Imported] = ()  # about no one project
    notes: int = 0  # in the repository
    common_notes: int = 0
    carried_over: CarriedOver | None = None
    sync: SyncResult | None = None
    to_do: Sequence[str] = ()

    @property
    def fails(self) -> bool:
        problems = (imported.commit_problem for project in self.projects for imported in project.imports)
        is_unfinished = any(problems) or any(project.problem for project in self.projects)
        return is_unfinished or bool(self.sync and self.sync.is_unfinished)


def set_up_machine(
    folder: Path | None, remote: str | None, agrees: Callable[[Plan], bool], progress: Progress | None
) -> SetUp:
    """Make the plan, which changes nothing, and carry it out if `agrees` says so."""
    data, options = data_folder(), ProjectOptions(reader="owner")
    before = load_user_settings(data)
    root = (folder or Path(before.memory or "~/memory")).expanduser().resolve()
    remote = str(Path(remote).resolve()) if remote and Path(remote).exists() else remote
    require_usable(root, remote)
    hosts, skipped = wirable([host for key, host in HOSTS.items() if host.is_installed or key in before.agents], None)
    projects = find_projects(hosts, root, options)
    home = Project.here(options._replace(folder=root if root.is_dir() else Path.home()))
    earlier = home.personal_root
    plan = Plan(
        memory=root,
        is_new=is_empty(root),
        remote=remote and without_credentials(remote),
        earlier_store=earlier if earlier != root and earlier.is_dir() else None,
        agents=[WiredAgent(host.name, list(host.settings.for_user(this_program(), [], True)), []) for host in hosts],
        skipped=skipped,
        projects=[PlannedProject(p.main_checkout, count_new(p, hosts), p.settings_file.exists()) for p in projects],
        common_notes=count_new(home, hosts, common=True),
        left_out=left_out(hosts, projects),
    )
    if not agrees(plan):
        return SetUp(plan, is_done=False)
    here, new_scopes = options._replace(folder=root), _new_scopes(projects, root)
    to_do = []
    if problem := prepare_repository(root, remote):
        to_do.append(f"Nothing in {root} is committed: {problem}. Mend that, and run `memlint setup` again.")
    syncs = bool(remote) or (before.sync and plan.earlier_store is None)
    if syncs and not plan.is_new and not problem:  # first, since another machine may have named the scopes
        sync_personal(here)
    carried = carry_over(earlier, root, new_scopes) if plan.earlier_store else None
    chosen = UserSettings(
        str(root), syncs, [key for key, host in HOSTS.items() if host in hosts or key in before.agents]
    )
    write_json(user_settings_file(data), chosen._asdict())
    wire_user(data, {EVERY_PROJECT: ([HOSTS[key] for key in chosen.agents], [root])})
    imports = import_common(Project.here(here), hosts)
    counted = with_progress(projects, progress, "Setting up projects", len(projects))
    done = [_set_up_project(Project.here(project.options), before.memory) for project in counted]
    # An agent that has yet to run in a folder asks for trust by itself.
    to_do += (each.message for host in hosts for each in host.settings.obstacles(root, root) if not each.is_per_folder)
    if not hosts:
        to_do.append("No agent was found on this machine. Run `memlint setup` again once you have one.")
    elif not shutil.which("memlint"):
        to_do.append("The skills run `memlint`, which is not on PATH. Add its folder, as `pipx ensurepath` does.")
    synced = sync_personal(here) if syncs and not problem else None
    memory = View(Project.here(here)).main
    if not syncs and memory.layer.require_git("setup").remotes():
        to_do.append(f"{root} has a remote, to which nothing is pushed by itself. `--remote URL` keeps them in step.")
    notes = count_notes(memory)
    return SetUp(plan, True, done, imports, notes.total(), notes[None], carried, synced, to_do)


def _new_scopes(projects: list[Project], root: Path) -> dict[str, str]:
    """Return, by its scope in the personal store, that of each project which is linked to the new one already."""
    linked = (project for project in projects if project.settings.memory == str(root))
    return {own: project.settings.scope or "" for project in linked if (own := project.personal.scope)}


def _set_up_project(project: Project, former_root: str | None) -> SetUpProject:
    """Join a project, archive its sessions and look at its notes. Its trouble is returned, and stops no other."""
    done = SetUpProject(project.main_checkout, [])
    try:
        done = done._replace(imports=join(project, former_root))
        view = View(Project.find(project.options))
        done = done._replace(sessions=index_project(view).sessions)
        return done._replace(look=first_look(view))
    except (MemlintError, OSError) as error:
        return done._replace(problem=explain(error))
