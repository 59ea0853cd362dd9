"""`doctor`: whether commits are really gated, and what to do if not."""

from __future__ import annotations

import re
import shlex
import shutil
import subprocess
from collections.abc import Iterator
from typing import NamedTuple

from memlint.git.repository import Repository
from memlint.lint.engine import Linter
from memlint.memory.config import CONFIG_FILE, ConfigError
from memlint.memory.workspace import Workspace
from memlint.rules.base import plural, some
from memlint.setup import gate

OK, WARN, FAIL = "ok", "warn", "fail"


class Diagnosis(NamedTuple):
    subject: str
    state: str
    message: str


def diagnose(workspace: Workspace) -> list[Diagnosis]:
    if workspace.repository is None:
        return [Diagnosis("git", FAIL, "This folder is not in git, so nothing is gated. Run `memlint init`.")]
    return [*_hooks(workspace.repository), *_program(workspace.repository), *_memory(workspace)]


def _hooks(repository: Repository) -> Iterator[Diagnosis]:
    for name, what, lack in (("pre-commit", "commits", FAIL), ("pre-merge-commit", "merges", WARN)):
        if file := gate.caller(repository, name):
            shown = file.relative_to(repository.root) if file.is_relative_to(repository.root) else file
            yield Diagnosis(what, OK, f"Gated through {shown}.")
        else:
            hook = gate.hooks_folder(repository) / name
            yield Diagnosis(what, lack, f"Not gated: {hook} doesn't run memlint. Run `memlint init`.")


def _program(repository: Repository) -> Iterator[Diagnosis]:
    script = gate.gate_script(repository)
    if not script.exists() or not (line := re.search(r"(?m)^python=(.*)", script.read_text())):
        return
    python = shlex.split(line[1])[0]
    command = [python, "-P", "-m", "memlint"] if shutil.which(python) else ["memlint"]
    done = shutil.which(command[0]) and subprocess.run([*command, "--version"], capture_output=True, check=False)
    if done and done.returncode == 0:
        yield Diagnosis("program", OK, f"The hooks run {done.stdout.decode().strip()}.")
    else:
        yield Diagnosis("program", FAIL, f"The hooks can't start memlint with {python}. Run `memlint init`.")


def _memory(workspace: Workspace) -> Iterator[Diagnosis]:
    try:
        memory = workspace.memory()
        Linter(memory).verdicts(["schema"])
    except ConfigError as error:
        yield Diagnosis("config", FAIL, f"{error} Until then, commits that touch memory are refused.")
        return
    if memory.config.audience:
        yield Diagnosis("config", OK, f"{CONFIG_FILE} is valid; the audience is {memory.config.audience}.")
    else:
        yield Diagnosis("config", WARN, "No audience is set, so private notes are not refused. Run `memlint init`.")
    if memory.stores:
        roots = [store.root or "." for store in memory.stores]
        yield Diagnosis("stores", OK, f"{plural(len(memory.places), 'file')}, with notes in {some(roots)}.")
    else:
        yield Diagnosis("stores", WARN, "None was found. Name one with `memlint init --store DIR`.")
    if gap := workspace.history.gap:
        yield Diagnosis("history", WARN, f"Ages are unknown: {gap}.")
