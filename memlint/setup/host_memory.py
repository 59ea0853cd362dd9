"""The folder in which Claude Code keeps a project's memory by itself, and a ledger of what crossed from and to it."""

from __future__ import annotations

import json
import string
import struct
from ctypes import c_int32
from pathlib import Path
from typing import NamedTuple

from memlint.files import replace_file
from memlint.hosts.claude.settings import AUTO_MEMORY, as_folder, local_settings, main_checkout, read_settings
from memlint.hosts.claude.transcripts import SLUG_LENGTH, host_slug
from memlint.memory.user_files import claude_home
from memlint.memory.workspace import Workspace
from memlint.setup.wiring import load_record
from memlint.storage.settings import settings_file


class Ledger(NamedTuple):
    """It outlives `uninstall`, so that linking again imports nothing twice."""

    memory: str  # the root that was linked
    scope: str | None
    settled: list[str]  # digests of the host's files and index lines that the store has, or had
    known: list[str] | None  # ids of the notes that need no copying back; None until linking ends
    commit: str | None = None  # of that root, after the last import


def ledger_for(workspace: Workspace) -> Ledger:
    """The one that there is, if it is this memory's. A repository is known by its history, since it may have moved."""
    ledger, root, repository = load_ledger(workspace.project), str(workspace.root), workspace.repository
    if ledger and ledger.scope == workspace.scope:
        # The project's own commits may be squashed away, but its ledger goes where it goes.
        if ledger.commit and repository and workspace.project is not workspace:
            is_same = repository.commit_id(ledger.commit) is not None
        else:
            is_same = ledger.memory == root
        if is_same:
            return ledger._replace(memory=root)
    return Ledger(root, workspace.scope, [], None)


def host_folder(project: Workspace) -> Path:
    """Where the host's memory would be without memlint. A folder that all the user's projects share is not it."""
    record = load_record(project)
    chosen = as_folder((record.earlier if record else local_settings(project)).get(AUTO_MEMORY))
    return chosen or claude_home() / "projects" / _folder_name(main_checkout(project)) / "memory"


def load_ledger(project: Workspace) -> Ledger | None:
    fields = read_settings(_ledger_file(project))
    return Ledger(**fields) if fields else None


def save_ledger(project: Workspace, ledger: Ledger) -> None:
    replace_file(_ledger_file(project), json.dumps(ledger._asdict()).encode())


def _ledger_file(project: Workspace) -> Path:
    return settings_file(project.root, project.repository).with_suffix(".ledger.json")


def _folder_name(root: Path) -> str:
    """A long one ends in Java's hash of the path, in base 36."""
    if len(slug := host_slug(root)) <= SLUG_LENGTH:
        return slug
    number, digits = 0, ""
    for (unit,) in struct.iter_unpack("<H", str(root).encode("utf-16-le", "surrogatepass")):
        number = c_int32(31 * number + unit).value
    number = abs(number)
    while number or not digits:
        number, digit = divmod(number, 36)
        digits = (string.digits + string.ascii_lowercase)[digit] + digits
    return f"{slug[:SLUG_LENGTH]}-{digits}"
