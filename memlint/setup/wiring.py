"""Wiring agents to a project's memory, through files that git doesn't see: the project's and the user's."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from memlint.errors import MemlintError, explain
from memlint.files import is_in_work_tree, put_block, within
from memlint.git.repository import exclude_line
from memlint.hosts import HOST
from memlint.hosts.base import Host
from memlint.hosts.settings import Additions
from memlint.memory.audience import is_for_a_team
from memlint.memory.view import View
from memlint.setup.host_folders import hosts_of, notes_folder
from memlint.setup.project_files import why_not_ours
from memlint.setup.user_wiring import user_additions, wire_user
from memlint.setup.wiring_record import (
    EVERY_PROJECT,
    NO_WIRING,
    load_user_wiring,
    load_wiring,
    save_wiring,
    this_program,
)
from memlint.setup.wiring_writes import carry_out, plan_writes, shipped_skills
from memlint.storage.layout import SCOPES
from memlint.storage.personal_scope import create_personal_store
from memlint.storage.project import Project
from memlint.storage.stand_in import is_writable


class WiredAgent(NamedTuple):
    name: str
    files: list[Path]
    to_do: list[str]  # before it will run the hooks


class Wired(NamedTuple):
    settings: Path | None  # Claude Code's, if it is wired
    skills: list[str]
    kept_skills: list[str]  # the user's own, of the same names
    agents: list[WiredAgent]


def wirable(hosts: Iterable[Host], project: Project | None) -> tuple[list[Host], dict[str, str]]:
    """Return the hosts whose settings can take memlint's, for the user or in a project; and why others can't."""
    problems = {host: _problem_with(host, project) for host in hosts}
    usable = [host for host, problem in problems.items() if not problem]
    return usable, {host.name: problem for host, problem in problems.items() if problem}


def wire(view: View) -> Wired:
    """Wire the project's agents. What is there already and still right is not written again."""
    project, hosts = view.project, hosts_of(view.project)
    main, program = project.main_checkout, this_program()
    own = {host: writable(project, project_additions(view, host, program)) for host in hosts}
    skills = shipped_skills(main / host.skills for host in hosts if host.key not in project.user_settings.agents)
    skills = {file: data for file, data in skills.items() if is_in_work_tree(main, file) and not file.is_symlink()}
    wanted = {file: values for additions in own.values() for file, values in additions.items()}
    wiring, writes = plan_writes(main, load_wiring(project), wanted, skills)
    _exclude(project, wiring.paths)
    save_wiring(project, wiring)
    carry_out(writes)
    if any(host.has_sandbox for host in hosts) and is_for_a_team(view.main) and not project.personal_root.exists():
        create_personal_store(project.personal_root)  # for private notes, since it can't be made from in there
    linked = [host for host in hosts if host.key in project.settings.agents]  # `setup` has seen to the others
    for_user = wire_user(project.data_folder, {str(main): (linked, _outside_stores(view))})
    agents = [
        WiredAgent(
            host.name,
            [*own[host], *user_additions(host, for_user)],
            [obstacle.message for obstacle in host.settings.obstacles(project.checkout.root, main)],
        )
        for host in hosts
    ]
    kept = {file.parent.name for file in skills if within(file, main) not in wiring.skills}
    written = {Path(path).parent.name for path in wiring.skills}
    return Wired(next(iter(own.get(HOST, ())), None), sorted(written), sorted(kept), agents)


def unwire(project: Project) -> list[Path]:
    """Undo `wire`, and return the files that were restored or removed."""
    main, before = project.main_checkout, load_wiring(project)
    wiring, writes = plan_writes(main, before, {}, {})
    carry_out(writes)
    if before.program:
        # Settings that the host wrote in the meantime are no more fit for git than ours were.
        grown = [path for path, (original, _) in before.merged.items() if original is None and (main / path).exists()]
        _exclude(project, grown)
    save_wiring(project, wiring)
    for_user = load_user_wiring(project.data_folder)
    folders = (folder for folder in for_user.projects if folder != EVERY_PROJECT)
    gone = dict.fromkeys(folder for folder in folders if Path(folder) == main or not Path(folder).is_dir())
    after = wire_user(project.data_folder, gone) if gone else for_user
    own = [main / path for path in before.paths if (main / path) in writes.files]
    return own + [path for path in for_user.paths if path not in after.paths]


def project_additions(view: View, host: Host, program: list[str]) -> Additions:
    return host.settings.for_project(program, view.project.main_checkout, notes_folder(view), _outside_folders(view))


def writable(project: Project, additions: Additions) -> Additions:
    """Return the additions whose files may be written. Without the rest, the user's own hooks still serve a project."""
    return {file: values for file, values in additions.items() if not why_not_ours(project, file)}


def _problem_with(host: Host, project: Project | None) -> str | None:
    wanted = host.settings.for_user(this_program(), [Path()], project is None)
    if project:
        main = project.main_checkout
        own = host.settings.for_project(this_program(), main, main, [main])
        if problem := next(filter(None, (why_not_ours(project, file) for file in own)), None):
            return problem
        wanted |= own
    try:
        plan_writes(None, NO_WIRING, wanted, {})
    except (MemlintError, OSError) as error:
        return explain(error)
    locked_out = (file for file in wanted if not is_writable(file.resolve().parent))
    return next((f"{file} can't be written. Check its folder's permissions." for file in locked_out), None)


def _outside_stores(view: View) -> list[Path]:
    """Return the repositories, other than the project's, that its agents write to."""
    return [layer.root for layer in view.own_layers if layer.is_elsewhere]


def _outside_folders(view: View) -> list[Path]:
    """Return where the notes are that hooks will point to: never a folder that holds another scope."""
    personal, folders = view.project.personal, []
    for memory in (memory for memory in (view.main, *view.shared) if memory.layer.is_elsewhere):
        layer = memory.layer
        common = [store.root for store in memory.stores if not store.scope and store.root not in ("", SCOPES)]
        has_scopes = layer.scope and (layer.base or (layer.root / SCOPES).exists())
        folders += [layer.root / folder for folder in (filter(None, [layer.base, *common]) if has_scopes else [""])]
    if personal.root != view.layer.root and (is_for_a_team(view.main) or (personal.root / personal.base).is_dir()):
        folders.append(personal.root / personal.base)
    if view.personal and view.personal.home(common=True) in view.personal.stores:
        folders.append(personal.root / view.personal.home(common=True).root)
    return folders


def _exclude(project: Project, paths: Iterable[str]) -> None:
    if repository := project.checkout.repository:
        put_block(repository.exclude_file, "".join(map(exclude_line, paths)))
