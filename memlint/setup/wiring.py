"""Wiring agents to a project's memory, through files that git doesn't see: the project's and the user's."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from memlint.errors import MemlintError
from memlint.files import put_block, within
from memlint.git.repository import exclude_line
from memlint.hosts import HOST, HOSTS
from memlint.hosts.base import Host
from memlint.hosts.settings import Additions
from memlint.memory.audience import is_for_a_team
from memlint.memory.view import View
from memlint.setup.host_folders import hosts_of, notes_folder
from memlint.setup.placing import carry_out, plan, shipped_skills
from memlint.setup.wiring_record import (
    NO_WIRING,
    Wiring,
    load_wiring,
    project_record,
    save_wiring,
    this_program,
    user_record,
)
from memlint.storage.layout import SCOPES
from memlint.storage.personal_scope import create_personal_store
from memlint.storage.project import Project
from memlint.storage.settings import load_user_settings
from memlint.storage.transaction import locked


class WiredAgent(NamedTuple):
    name: str
    files: list[Path]
    to_do: list[str]  # before it will run the hooks


class Wired(NamedTuple):
    settings: Path | None  # Claude Code's, if it is wired
    skills: list[str]
    kept_skills: list[str]  # the user's own, of the same names
    agents: list[WiredAgent]


def require_wirable(host: Host, project: Project | None) -> None:
    """Raise MemlintError if a host's settings can't take what memlint would add, for the user or in a project."""
    program = this_program()
    wanted = host.settings.for_user(program, [Path()], project is None)
    if project:
        main = project.main_checkout
        own = host.settings.for_project(program, main, main, [main])
        if problem := next(filter(None, (_problem_with(project, file) for file in own)), None):
            raise MemlintError(problem)
        wanted |= own
    plan(None, NO_WIRING, wanted, {})


def wire(view: View) -> Wired:
    """Wire the project's agents. What is there already and still right is not written again."""
    project, hosts = view.project, hosts_of(view.project)
    main, program = project.main_checkout, this_program()
    own = {host: allowed(project, project_additions(view, host, program)) for host in hosts}
    skills = shipped_skills(main / host.skills for host in hosts if host.key not in project.user_settings.agents)
    skills = {file: data for file, data in skills.items() if _is_in_work_tree(main, file)}
    wanted = {file: values for additions in own.values() for file, values in additions.items()}
    wiring, writes = plan(main, load_wiring(project_record(project)), wanted, skills)
    _exclude(project, [*wiring.merged, *wiring.own, *wiring.skills])
    save_wiring(project_record(project), wiring)
    carry_out(writes)
    if any(host.has_sandbox for host in hosts) and is_for_a_team(view.main) and not project.personal_root.exists():
        create_personal_store(project.personal_root)  # for private notes, since it can't be made from in there
    needs = {"agents": [host.key for host in hosts], "stores": list(map(str, _outside_stores(view)))}
    for_user = wire_user(project.data_folder, {str(main): needs})
    agents = [
        WiredAgent(
            host.name,
            [*own[host], *user_additions(host, for_user, project.data_folder)],
            [obstacle.message for obstacle in host.settings.obstacles(project.checkout.root, main)],
        )
        for host in hosts
    ]
    kept = {file.parent.name for file in skills if within(file, main) not in wiring.skills}
    written = {Path(path).parent.name for path in wiring.skills}
    return Wired(next(iter(own.get(HOST, ())), None), sorted(written), sorted(kept), agents)


def unwire(project: Project) -> list[Path]:
    """Undo `wire`, and return the files that were restored or removed."""
    main, before = project.main_checkout, load_wiring(project_record(project))
    wiring, writes = plan(main, before, {}, {})
    carry_out(writes)
    if before.program:
        # Settings that the host wrote in the meantime are no more fit for git than ours were.
        grown = [path for path, (original, _) in before.merged.items() if original is None and (main / path).exists()]
        _exclude(project, grown)
    save_wiring(project_record(project), wiring)
    for_user = load_wiring(user_record(project.data_folder))
    gone = {folder: None for folder in for_user.projects if Path(folder) == main or not Path(folder).is_dir()}
    after = wire_user(project.data_folder, gone) if gone else for_user
    return [
        *(main / path for path in wired_paths(before) if (main / path) in writes.files),
        *(Path(path) for path in wired_paths(for_user) if path not in wired_paths(after)),
    ]


def wire_user(data_folder: Path, changes: Mapping[str, dict[str, list[str]] | None]) -> Wiring:
    """Give the user's own settings what all their projects need, with these projects added or (None) dropped."""
    with locked(data_folder):
        before, chosen = load_wiring(user_record(data_folder)), load_user_settings(data_folder)
        projects = {folder: needs for folder, needs in {**before.projects, **changes}.items() if needs}
        before = before._replace(program=this_program(), projects=projects)
        keys = {*chosen.agents, *(key for needs in projects.values() for key in needs["agents"])}
        additions = (user_additions(host, before, data_folder) for key, host in HOSTS.items() if key in keys)
        wanted = {file: values for each in additions for file, values in each.items()}
        wiring, writes = plan(None, before, wanted, shipped_skills(HOSTS[key].user_skills for key in chosen.agents))
        # The record is written first, so that a failure leaves nothing that it doesn't know of.
        save_wiring(user_record(data_folder), wiring if wanted else before)
        carry_out(writes)
        save_wiring(user_record(data_folder), wiring)
    return wiring


def user_additions(host: Host, wiring: Wiring, data_folder: Path) -> Additions:
    chosen = load_user_settings(data_folder)
    everywhere = host.key in chosen.agents
    stores = [store for needs in wiring.projects.values() if host.key in needs["agents"] for store in needs["stores"]]
    stores += [chosen.memory] if everywhere and chosen.memory else []
    return host.settings.for_user(wiring.program, sorted(filter(Path.is_dir, map(Path, set(stores)))), everywhere)


def project_additions(view: View, host: Host, program: list[str]) -> Additions:
    return host.settings.for_project(program, view.project.main_checkout, notes_folder(view), _outside_folders(view))


def allowed(project: Project, additions: Additions) -> Additions:
    """A project that joined by itself does without a file that can't be written. The user's hooks still serve it."""
    return {file: values for file, values in additions.items() if not _problem_with(project, file)}


def _problem_with(project: Project, file: Path) -> str | None:
    main, repository = project.main_checkout, project.checkout.repository
    if not _is_in_work_tree(main, file.resolve()):
        return f"{file} is behind a symlink that leaves the project, so others may share it. Make it a plain file."
    if repository and repository.is_tracked(path := file.resolve().relative_to(main).as_posix()):
        return (
            f"{path} is tracked, and would carry this machine's paths to others. "
            f"Run `git rm --cached {path}`, and link again."
        )
    return None


def _is_in_work_tree(main: Path, file: Path) -> bool:
    return file.is_relative_to(main) and ".git" not in file.relative_to(main).parts


def _outside_stores(view: View) -> list[Path]:
    """Return the repositories, other than the project's, that its agents write to."""
    return [layer.root for layer in view.note_layers if layer.is_elsewhere]


def _outside_folders(view: View) -> list[Path]:
    """Return where the notes are that hooks will point to: never a folder that holds another scope."""
    layer, personal, folders = view.layer, view.project.personal, []
    if layer.is_elsewhere:
        common = [store.root for store in view.main.stores if not store.scope and store.root not in ("", SCOPES)]
        folders += [layer.root / folder for folder in ([layer.base, *common] if layer.scope else [""])]
    if personal.root != layer.root and (is_for_a_team(view.main) or (personal.root / personal.base).is_dir()):
        folders.append(personal.root / personal.base)
    if view.personal and view.personal.home(common=True) in view.personal.stores:
        folders.append(personal.root / view.personal.home(common=True).root)
    return folders


def wired_paths(wiring: Wiring) -> list[str]:
    return [*wiring.merged, *wiring.own, *wiring.skills]


def _exclude(project: Project, paths: Iterable[str]) -> None:
    if repository := project.checkout.repository:
        put_block(repository.exclude_file, "".join(map(exclude_line, paths)))
