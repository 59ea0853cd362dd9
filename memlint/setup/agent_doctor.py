"""`doctor`, on the host's side: whether it calls the hooks, and keeps its memory in the store."""

import shlex
import shutil
from collections.abc import Iterator

from memlint.errors import MemlintError
from memlint.hosts import HOST
from memlint.memory.view import View
from memlint.notes.text import join_first, plural
from memlint.setup import skills
from memlint.setup.diagnosis import FAIL, OK, WARN, Diagnosis, version_of
from memlint.setup.hook_log import RECENT, log_file, recent_failures
from memlint.setup.host_folders import host_folder, load_wiring, notes_folder, told_folder
from memlint.setup.importing import not_imported
from memlint.storage.config_file import ConfigError
from memlint.storage.project import Project

_RELINK = "Run `memlint link`."


def diagnose_agent(view: View) -> Iterator[Diagnosis]:
    project = view.project
    try:
        hooks = HOST.settings.our_hooks(project.main_checkout)
        if wiring := load_wiring(project):
            yield _hooks(project, hooks, wiring.program)
            yield _skills(project)
            yield _host_memory(view)
            yield from _loose_ends(project)
        else:
            yield Diagnosis("agent", OK, f"Not linked. In a project, `memlint link` has {HOST.name} use this memory.")
    except ConfigError:
        pass  # it has its own line
    except MemlintError as error:
        yield Diagnosis("agent", FAIL, str(error))
    if failures := recent_failures(project.checkout.root):
        last, count = failures[-1], f"{plural(len(failures), 'hook failure')} in {RECENT.days} days, in {log_file()}"
        yield Diagnosis("failures", WARN, f"{count}. The last, in {last.event} at {last.time}: {last.message}")


def _hooks(project: Project, hooks: dict[str, str], program: list[str]) -> Diagnosis:
    if problem := HOST.settings.hook_problem(project.checkout.root, project.main_checkout):
        return Diagnosis("agent", FAIL, problem)
    # Only what `link` recorded is run: the settings file could have come with a clone.
    if not all(command.startswith(shlex.join(program)) for command in hooks.values()) or not version_of(program):
        return Diagnosis("agent", FAIL, f"The agent's hooks can't start memlint with {program[0]}. {_RELINK}")
    syncing = "It syncs as a session starts and ends." if project.settings.sync else "Syncing by itself is off."
    return Diagnosis("agent", OK, f"{HOST.name} calls memlint through {HOST.files.local_settings}. {syncing}")


def _skills(project: Project) -> Diagnosis:
    if missing := [path for path in skills.shipped() if not (project.main_checkout / path).is_file()]:
        return Diagnosis("skills", WARN, f"Missing: {join_first(missing)}. {_RELINK}")
    if not shutil.which("memlint"):
        return Diagnosis("skills", WARN, "They run `memlint`, which is not on PATH. Add its folder to PATH.")
    return Diagnosis("skills", OK, f"{plural(len(skills.shipped()), 'skill')} in {HOST.files.skills}.")


def _host_memory(view: View) -> Diagnosis:
    wanted, actual = notes_folder(view), told_folder(view.project)
    if not HOST.settings.keeps_memory(view.project.checkout.root, view.project.main_checkout):
        return Diagnosis("notes", WARN, f"{HOST.name}'s auto memory is off, so only the skills write notes.")
    if actual == wanted:
        return Diagnosis("notes", OK, f"{HOST.name} keeps its memory in {wanted}.")
    where = actual or "its own folder"
    return Diagnosis("notes", FAIL, f"{HOST.name} keeps its memory in {where}, not {wanted}. {_RELINK}")


def _loose_ends(project: Project) -> Iterator[Diagnosis]:
    if names := not_imported(project):
        yield Diagnosis(
            "import", WARN, f"The agent no longer sees {join_first(names)} in {host_folder(project)}. {_RELINK}"
        )
    for synced in (project.main, project.personal) if project.settings.sync else ():
        if synced.repository and not synced.repository.remotes():
            advice = "Run `git remote add origin URL` there."
            yield Diagnosis("sync", WARN, f"{synced.root} has no remote, so no other machine gets its notes. {advice}")
