"""`doctor`, on Claude Code's side: whether it calls the hooks, and keeps its memory in the store."""

from __future__ import annotations

import shlex
import shutil
from collections.abc import Iterator

from memlint.errors import MemlintError
from memlint.hosts.claude.settings import (
    LOCAL_SETTINGS,
    auto_memory_folder,
    local_settings,
    main_checkout,
    notes_folder,
    our_hooks,
    setting,
)
from memlint.memory.personal import personal_workspace
from memlint.memory.workspace import Workspace
from memlint.notes.text import join_first, plural
from memlint.setup import skills
from memlint.setup.diagnosis import FAIL, OK, WARN, Diagnosis, version_of
from memlint.setup.hook_log import RECENT, log_file, recent_failures
from memlint.setup.host_memory import host_folder
from memlint.setup.importing import not_imported
from memlint.setup.wiring import load_record, shipped_hooks
from memlint.storage.config import ConfigError

_RELINK = "Run `memlint link`."


def diagnose_agent(workspace: Workspace) -> Iterator[Diagnosis]:
    try:
        hooks = our_hooks(local_settings(workspace))
        if record := load_record(workspace):
            yield _hooks(workspace, hooks, record.program)
            yield _skills(workspace)
            yield _auto_memory(workspace)
            yield from _loose_ends(workspace)
        else:
            yield Diagnosis("agent", OK, "Not linked. In a project, `memlint link` has Claude Code use this memory.")
    except ConfigError:
        pass  # it has its own line
    except MemlintError as error:
        yield Diagnosis("agent", FAIL, str(error))
    if failures := recent_failures(workspace.project.root):
        last, count = failures[-1], f"{plural(len(failures), 'hook failure')} in {RECENT.days} days, in {log_file()}"
        yield Diagnosis("failures", WARN, f"{count}. The last, in {last.event} at {last.time}: {last.message}")


def _hooks(workspace: Workspace, hooks: dict[str, str], program: list[str]) -> Diagnosis:
    if missing := [event for event in shipped_hooks() if event not in hooks]:
        return Diagnosis("agent", FAIL, f"{LOCAL_SETTINGS} has no hook for {join_first(missing)}. {_RELINK}")
    if setting(workspace, "disableAllHooks") is True:
        return Diagnosis("agent", FAIL, "Claude Code runs no hooks. Remove `disableAllHooks` from its settings.")
    # Only what `link` recorded is run: the settings file could have come with a clone.
    if not all(command.startswith(shlex.join(program)) for command in hooks.values()) or not version_of(program):
        return Diagnosis("agent", FAIL, f"The agent's hooks can't start memlint with {program[0]}. {_RELINK}")
    syncing = "It syncs as a session starts and ends." if workspace.settings.sync else "Syncing by itself is off."
    return Diagnosis("agent", OK, f"Claude Code calls memlint through {LOCAL_SETTINGS}. {syncing}")


def _skills(workspace: Workspace) -> Diagnosis:
    root = main_checkout(workspace)
    if missing := [path for path in skills.shipped() if not (root / path).is_file()]:
        return Diagnosis("skills", WARN, f"Missing: {join_first(missing)}. {_RELINK}")
    if not shutil.which("memlint"):
        return Diagnosis("skills", WARN, "They run `memlint`, which is not on PATH. Add its folder to PATH.")
    return Diagnosis("skills", OK, f"{plural(len(skills.shipped()), 'skill')} in {skills.FOLDER}.")


def _auto_memory(workspace: Workspace) -> Diagnosis:
    wanted, actual = notes_folder(workspace.memory()), auto_memory_folder(workspace)
    if actual == wanted:
        return Diagnosis("notes", OK, f"Claude Code keeps its memory in {wanted}.")
    if actual is None and "autoMemoryDirectory" in local_settings(workspace):
        return Diagnosis("notes", WARN, "Claude Code's auto memory is off, so only the skills write notes.")
    return Diagnosis(
        "notes", FAIL, f"Claude Code keeps its memory in {actual or 'its own folder'}, not {wanted}. {_RELINK}"
    )


def _loose_ends(workspace: Workspace) -> Iterator[Diagnosis]:
    if names := not_imported(workspace):
        folder = host_folder(workspace.project)
        yield Diagnosis("import", WARN, f"The agent no longer sees {join_first(names)} in {folder}. {_RELINK}")
    if not workspace.settings.sync:
        return
    for synced in (workspace, personal_workspace(workspace)):
        if synced.repository and not synced.repository.run("remote"):
            advice = "Run `git remote add origin URL` there."
            yield Diagnosis("sync", WARN, f"{synced.root} has no remote, so no other machine gets its notes. {advice}")
