"""Bringing in what the host already remembered, and giving back what was written since. Originals always stay."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from memlint.git.repository import GitError, literal
from memlint.git.snapshot import folder_snapshot
from memlint.lint.check import check_all
from memlint.memory.draft import Draft, drafting
from memlint.memory.memory import Memory
from memlint.memory.personal import personal_draft
from memlint.memory.workspace import Workspace
from memlint.notes.edits import decode
from memlint.notes.header_edits import with_fields
from memlint.notes.limits import Unreadable
from memlint.notes.secrets import find_secrets, mask
from memlint.recall.routing.candidates import with_personal
from memlint.setup.copy_notes import copy_index, copy_notes, has_content, list_unlisted
from memlint.setup.host_memory import Ledger, host_folder, ledger_for, load_ledger, save_ledger
from memlint.setup.init import is_for_a_team
from memlint.storage.layout import HOST_INDEX, MEMORY, NOTE, Store, is_markdown
from memlint.storage.tables import open_document


class Imported(NamedTuple):
    source: Path
    destination: Path
    is_personal: bool
    files: list[str]  # that were written, from the destination's repository
    notes: int
    renamed: dict[str, str]  # those whose names were taken
    held: dict[str, str]  # and why
    commit_problem: str | None
    left: list[str]  # symlinks, and files that aren't markdown
    findings: dict[str, int]  # in the files that were written, by severity
    uncommitted: list[str]  # indexes that held changes of the user's


class _HostFiles(NamedTuple):
    new: dict[str, bytes]
    names: set[str]  # of the old ones too
    index_lines: list[str]  # that are new
    left: list[str]


def import_host_memory(workspace: Workspace) -> Imported | None:
    """None if the host has nothing new."""
    project, source = workspace.project, host_folder(workspace.project)
    ledger = ledger_for(workspace)
    found = _host_files(workspace, ledger)
    imported, settled = None, list[bytes]()
    if found.new or (found.left and ledger.known is None):
        imported, settled = _import(workspace, source, found)
    if workspace.repository and workspace.project is not workspace and (settled or not ledger.commit):
        ledger = ledger._replace(commit=workspace.repository.commit_id("HEAD"))
    if ledger.known is None:
        ledger = ledger._replace(known=[memory.snapshot.files[path] for memory, _, path in _home_notes(workspace)])
    save_ledger(project, ledger._replace(settled=[*ledger.settled, *map(_digest, settled)]))
    return imported if imported and (imported.files or imported.held or imported.left) else None


def not_imported(workspace: Workspace) -> list[str]:
    """The host's files that were held back, or written by a session that was open when the project was linked."""
    ledger = load_ledger(workspace.project)
    return list(_host_files(workspace, ledger).new) if ledger else []


def written_since(project: Workspace) -> dict[str, bytes]:
    """The notes that are new or changed since the project was linked, by their names in the store."""
    ledger = load_ledger(project)
    if ledger is None or not Path(ledger.memory).is_dir():
        return {}
    known, settled, notes = set(ledger.known or ()), set(ledger.settled), {}
    for memory, store, path in _home_notes(project.linked_to(Path(ledger.memory), ledger.scope)):
        if memory.snapshot.files[path] not in known and _digest(data := memory.document(path).data) not in settled:
            name = path.removeprefix(store.prefix)
            notes[f"{name[:-3]}-personal.md" if name in notes else name] = data
    return notes


def copy_back(project: Workspace, notes: dict[str, bytes], folder: Path) -> list[str]:
    """Returns their names in the host's folder."""
    folder.mkdir(parents=True, exist_ok=True)
    store = Store("", MEMORY, HOST_INDEX)
    with drafting(Workspace(folder.resolve(), None, stores=[""], cached=False)) as draft:
        copied = list(copy_notes(draft, store, notes).values())
        list_unlisted(draft, store, copied)
        draft.save()
    if ledger := load_ledger(project):
        settled = [*notes.values(), *(write.new or b"" for write in draft.writes())]
        save_ledger(project, ledger._replace(settled=[*ledger.settled, *map(_digest, settled)]))
    return copied


def _host_files(workspace: Workspace, ledger: Ledger) -> _HostFiles:
    source, settled = host_folder(workspace.project), set(ledger.settled)
    if source.resolve().is_relative_to(workspace.root):
        return _HostFiles({}, set(), [], [])
    snapshot = folder_snapshot(source)
    names = [name for name in snapshot.files if is_markdown(name) and name not in snapshot.symlinks]
    files = {name: data for name, data in zip(names, snapshot.read_many(names), strict=True) if data}
    new = {name: data for name, data in files.items() if _digest(data) not in settled}
    lines = [
        line for line in _lines_without_secrets(files.get(HOST_INDEX, b"")) if _digest(line.encode()) not in settled
    ]
    left = sorted(name for name in snapshot.files.keys() - names if not Path(name).name.startswith("."))
    return _HostFiles(new, set(files), lines, left)


def _import(workspace: Workspace, source: Path, found: _HostFiles) -> tuple[Imported, list[bytes]]:
    """Also returns the files and index lines that need never cross again, in either direction."""
    held = {name: why for name, data in found.new.items() if (why := _objection(name, data))}
    passed = {name: data for name, data in found.new.items() if name not in held}
    notes = {name: _dated(source / name, data, workspace.today) for name, data in passed.items() if name != HOST_INDEX}
    with drafting(workspace) as draft:
        is_team = is_for_a_team(draft.base)
        owner = personal_draft(draft) if is_team else draft
        store = owner.base.home()
        names = copy_notes(owner, store, notes)
        renamed = {name: copy for name, copy in names.items() if copy != name}
        if found.index_lines:
            copy_index(owner, store, "\n".join(found.index_lines), renamed, found.names - names.keys())
        list_unlisted(owner, store, names.values())
        unsaved = _with_unsaved_work(owner)
        draft.save()
    files, root = [owner.label(write.location) for write in owner.writes()], owner.base.workspace.root
    ours = [file for file in files if file not in unsaved]
    problem = _commit(root, ours) if ours else None
    findings = _findings(root, set(files))
    imported = Imported(
        source, root / store.root, is_team, files, len(names), renamed, held, problem, found.left, findings, unsaved
    )
    # A note that is held back finds its line waiting.
    lines = [line.encode() for line in found.index_lines if not any(name in unquote(line) for name in held)]
    return imported, [*passed.values(), *(write.new or b"" for write in owner.writes()), *lines]


def _dated(file: Path, data: bytes, today: date) -> bytes:
    """The host tells a note's age by its file's time, which git drops. Its own stamp keeps an old note old."""
    document, written = open_document(file.name, data), date.fromtimestamp(file.stat().st_mtime)
    header = document.header
    if written >= today or not header.fields or header.problems or "modified" in header.fields:
        return data
    return with_fields(document, {"modified": written})


def _with_unsaved_work(draft: Draft) -> list[str]:
    """The import passes the gate unchecked, so nobody's uncommitted lines may go with it. A bare title is no work."""
    pending = {change.path for change in draft.base.pending} if draft.base.workspace.repository else set()
    earlier = {draft.label(write.location): write.old for write in draft.writes() if write.old}
    return [path for path, data in earlier.items() if path in pending and has_content(decode(data))]


def _findings(root: Path, files: set[str]) -> dict[str, int]:
    findings = check_all(Workspace.here(root).memory()).findings if files else []
    return Counter(finding.severity for finding in findings if finding.path in files)


def _commit(root: Path, files: list[str]) -> str | None:
    """Only these files, and past memlint's own gate: their findings are old. Returns why it failed, if it did."""
    if (repository := Workspace.here(root).repository) is None:
        return "the store is not in git"
    listed = ("--pathspec-from-file=-", "--pathspec-file-nul")
    stdin = "\0".join(literal(files))
    try:
        repository.run("add", *listed, stdin=stdin)
        message = ("--message", "Import what Claude Code remembered")
        repository.run("commit", "--quiet", "--only", *message, *listed, stdin=stdin, env={"SKIP": "memlint"})
    except GitError as error:
        return "git doesn't know your name and email" if "user.email" in str(error) else mask(str(error))
    return None


def _objection(name: str, data: bytes) -> str | None:
    try:
        document = open_document(name, data)
        document.header, document.markdown  # noqa: B018 - either may be past a limit
    except Unreadable as error:
        return str(error)
    secret = next(find_secrets(document.text), None)
    return secret and f"{'a line of it' if name == HOST_INDEX else 'it'} holds a secret ({secret.kind})"


def _lines_without_secrets(data: bytes) -> list[str]:
    try:
        document = open_document(HOST_INDEX, data)
        body = document.body
    except Unreadable:
        return []
    pairs = zip(body.split("\n"), mask(body).split("\n"), strict=True)
    return [line for line, masked in pairs if line == masked] if body.strip() else []


def _home_notes(workspace: Workspace) -> Iterator[tuple[Memory, Store, str]]:
    """The notes in the stores that the agent writes to, without its session logs."""
    for memory in with_personal(workspace.memory()):
        store = memory.home()
        for path, note in memory.with_role(NOTE).items():
            if memory.places[path].store == store and note.type != "session":
                yield memory, store, path


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]
