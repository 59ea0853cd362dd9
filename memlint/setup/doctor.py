"""`doctor`: whether commits are really gated and the agent is wired, and what to do if not."""

import re
import shlex
import shutil
from collections.abc import Iterator
from pathlib import Path

from memlint.files import within
from memlint.git.repository import Repository
from memlint.lint.engine import Linter
from memlint.memory.unchecked import ignored_store_notices
from memlint.memory.view import View
from memlint.notes.text import join_first, plural
from memlint.setup import git_hooks
from memlint.setup.agent_doctor import diagnose_agents
from memlint.setup.diagnosis import FAIL, OK, WARN, Diagnosis, version_of
from memlint.setup.team_notices import shared_layer_notices
from memlint.storage.config_file import CONFIG_FILE, ConfigError
from memlint.storage.project import Project


def diagnose(view: View) -> list[Diagnosis]:
    """Examine the repository that holds a project's memory, and then the agent's wiring in that project."""
    if view.layer.stores:  # what is wired is the memory that would be found
        view = View(Project.find(view.project.at(view.project.checkout.root)))
    if (repository := view.layer.repository) is None:
        return [Diagnosis("git", FAIL, "This folder is not in git, so nothing is gated. Run `memlint init`.")]
    remedy = "Run `memlint link`." if view.project.is_linked else "Run `memlint init`."
    if view.project.is_guest and not (view.project.is_linked or (repository.root / CONFIG_FILE).is_file()):
        return list(diagnose_agents(view))  # its memory is only read
    return [
        *_hooks(repository, view.project.checkout.root, remedy),
        *_program(repository, remedy),
        *_memory(view),
        *diagnose_agents(view),
    ]


def _hooks(repository: Repository, here: Path, remedy: str) -> Iterator[Diagnosis]:
    for name, what, lack in (("pre-commit", "commits", FAIL), ("pre-merge-commit", "merges", WARN)):
        if file := git_hooks.gating_file(repository, name):
            shown = within(file, here) or file
            yield Diagnosis(what, OK, f"Gated through {shown}.")
        else:
            hook = repository.hooks_folder() / name
            yield Diagnosis(what, lack, f"Not gated: {hook} doesn't run memlint. {remedy}")


def _program(repository: Repository, remedy: str) -> Iterator[Diagnosis]:
    script = git_hooks.gate_script(repository)
    if not script.exists() or not (line := re.search(r"(?m)^python=(.*)", script.read_text(encoding="utf-8"))):
        return
    python = shlex.split(line[1])[0]
    command = [python, "-P", "-m", "memlint"] if shutil.which(python) else ["memlint"]
    if version := version_of(command):
        yield Diagnosis("program", OK, f"The hooks run {version}.")
    else:
        yield Diagnosis("program", FAIL, f"The hooks can't start memlint with {python}. {remedy}")


def _memory(view: View) -> Iterator[Diagnosis]:
    try:
        memory = view.main
        Linter(memory).faults(["schema"])
    except ConfigError as error:
        yield Diagnosis("config", FAIL, f"{error} Until then, commits that touch memory are refused.")
        return
    if memory.config.audience:
        yield Diagnosis("config", OK, f"{CONFIG_FILE} is valid; the audience is {memory.config.audience}.")
    else:
        yield Diagnosis("config", WARN, "No audience is set, so private notes are not refused. Run `memlint init`.")
    if memory.stores:
        roots = [store.root or "." for store in memory.stores]
        yield Diagnosis("stores", OK, f"{plural(len(memory.places), 'file')}, with notes in {join_first(roots)}.")
    else:
        yield Diagnosis("stores", WARN, "None was found. Name one with `memlint init --store DIR`.")
    yield from (Diagnosis("stores", WARN, notice) for notice in ignored_store_notices(memory))
    yield from (Diagnosis("shared", OK, f"{each.shared_as} is in {each.root}.") for each in view.project.shared)
    yield from (Diagnosis("shared", WARN, notice) for notice in shared_layer_notices(view))
    if memory.config.missing_base:
        yield Diagnosis("config", FAIL, memory.config.missing_base)
    if gap := view.layer.history.gap:
        yield Diagnosis("history", WARN, f"Ages are unknown: {gap}.")
