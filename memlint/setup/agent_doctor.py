"""`doctor`, on the agents' side: whether each calls the hooks, and keeps its memory in the store."""

import shutil
from collections.abc import Callable, Iterator
from functools import cache

from memlint.errors import MemlintError
from memlint.hosts import HOST, HOSTS
from memlint.hosts.base import Host
from memlint.memory.view import View
from memlint.notes.text import join_first, plural
from memlint.setup.diagnosis import FAIL, OK, WARN, Diagnosis, version_of
from memlint.setup.hook_log import RECENT, log_file, recent_failures
from memlint.setup.host_folders import configured_memory_folder, hosts_of, notes_folder
from memlint.setup.project_files import why_not_ours
from memlint.setup.remembered import not_imported
from memlint.setup.user_wiring import user_additions
from memlint.setup.wiring import project_additions, writable
from memlint.setup.wiring_record import NO_WIRING, load_user_wiring, load_wiring
from memlint.setup.wiring_writes import missing, shipped_skills
from memlint.storage.config_file import ConfigError
from memlint.storage.project import Project


def diagnose_agents(view: View) -> Iterator[Diagnosis]:
    project = view.project
    try:
        if hosts := hosts_of(project):
            can_start = cache(lambda *program: bool(program and version_of(list(program))))
            for host in hosts:
                yield Diagnosis("agent" if host is HOST else host.key, *_hooks(view, host, can_start))
            yield _skills(project, hosts)
            if HOST in hosts and project.settings_file.exists():
                yield _host_memory(view)
            yield from _loose_ends(project, hosts)
        else:
            yield Diagnosis("agent", OK, "Not linked. In a project, `memlint link` has your agents use this memory.")
    except ConfigError:
        pass  # it has its own line
    except MemlintError as error:
        yield Diagnosis("agent", FAIL, str(error))
    if failures := recent_failures(project.checkout.root):
        last, count = failures[-1], f"{plural(len(failures), 'hook failure')} in {RECENT.days} days, in {log_file()}"
        yield Diagnosis("failures", WARN, f"{count}. The last, in {last.event} at {last.time}: {last.message}")


def _hooks(view: View, host: Host, can_start: Callable[..., bool]) -> tuple[str, str]:
    project = view.project
    # Only what was recorded is run: a settings file could have come with a clone.
    here, for_user = load_wiring(project), load_user_wiring(project.data_folder)
    at_home = for_user.wirings.get(str(host.home), NO_WIRING)
    own = project_additions(view, host, here.program) if project.settings_file.exists() else {}
    own = writable(project, own) if project.is_guest else own
    users = user_additions(host, for_user, at_home.program)
    try:
        lacking = [str(file) for file in missing(own | users)]
    except MemlintError as error:
        return FAIL, str(error)
    if lacking:
        return FAIL, f"{host.name} lacks what memlint needs in {join_first(lacking)}. {_remedy(project)}"
    for wiring, additions in ((here, own), (at_home, users)):
        if additions and not can_start(*wiring.program):
            return FAIL, f"{host.name} can't start memlint with {wiring.program[0]}. {_remedy(project)}"
    for message, awaits_trust, _ in host.settings.obstacles(project.checkout.root, project.main_checkout):
        return WARN if awaits_trust else FAIL, message
    return OK, f"{host.name} calls memlint through {join_first([str(file) for file in own or users])}."


def _skills(project: Project, hosts: list[Host]) -> Diagnosis:
    everywhere = project.user_settings.agents
    roots = {host: project.main_checkout if host is HOST else project.checkout.root for host in hosts}
    folders = {host.user_skills if host.key in everywhere else root / host.skills for host, root in roots.items()}
    if absent := [str(file) for file in shipped_skills(sorted(folders)) if not file.is_file()]:
        is_a_worktree = project.checkout.root != project.main_checkout
        remedy = "`memlint setup` gives them to every worktree." if is_a_worktree else _remedy(project)
        return Diagnosis("skills", WARN, f"Missing: {join_first(absent)}. {remedy}")
    if not shutil.which("memlint"):
        return Diagnosis("skills", WARN, "They run `memlint`, which is not on PATH. Add its folder to PATH.")
    return Diagnosis("skills", OK, f"In {join_first(sorted(map(str, folders)))}.")


def _host_memory(view: View) -> Diagnosis:
    wanted, actual = notes_folder(view), configured_memory_folder(view.project)
    if not HOST.settings.keeps_memory(view.project.checkout.root, view.project.main_checkout):
        return Diagnosis("notes", WARN, f"{HOST.name}'s auto memory is off, so only the skills write notes.")
    if actual == wanted:
        return Diagnosis("notes", OK, f"{HOST.name} keeps its memory in {wanted}.")
    if view.project.is_guest and why_not_ours(view.project, view.project.main_checkout / HOST.files.local_settings):
        return Diagnosis("notes", OK, f"{HOST.name} keeps its own memory, which is imported as sessions start and end.")
    where = actual or "its own folder"
    return Diagnosis("notes", FAIL, f"{HOST.name} keeps its memory in {where}, not {wanted}. {_remedy(view.project)}")


def _loose_ends(project: Project, hosts: list[Host]) -> Iterator[Diagnosis]:
    if files := not_imported(project):
        yield Diagnosis("import", WARN, f"Not imported: {join_first(list(map(str, files)))}. {_remedy(project)}")
    if others := [host.name for host in HOSTS.values() if host not in hosts and host.is_installed]:
        yield Diagnosis("others", OK, f"Not wired here: {join_first(others)}. {_remedy(project)}")
    for synced in (project.main, project.personal) if project.settings.sync else ():
        if synced.repository and not synced.repository.remotes():
            advice = "Run `git remote add origin URL` there."
            yield Diagnosis("sync", WARN, f"{synced.root} has no remote, so no other machine gets its notes. {advice}")


def _remedy(project: Project) -> str:
    return "Run `memlint setup`." if project.is_guest else "Run `memlint link`."
