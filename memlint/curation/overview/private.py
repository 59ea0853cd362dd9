"""Which notes are private, or were: under every path and name that they have had."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import NamedTuple

from memlint.audit.events import Event
from memlint.git.blobs import MAX_BYTES
from memlint.memory.memory import Memory
from memlint.storage.facts import Note, read_note
from memlint.storage.layout import SCOPES, is_markdown, scope_of

_PERSONAL_INSTRUCTIONS = "CLAUDE.local.md"


class Private(NamedTuple):
    paths: set[str]  # present and former
    labels: set[str]  # names, titles and descriptions; and the folders of other scopes
    commits: set[str]  # those that touched one, and so may speak of it


class _Version(NamedTuple):
    path: str
    commit: str  # empty for a file that git ignores
    is_private: bool
    labels: tuple[str, ...]


def find_private(memory: Memory, events: list[Event]) -> Private:
    """A file that can't be read counts as private, since no one can tell."""
    notes, present = memory.notes, memory.places
    moves = [(event.old_path, event.path) for event in events if event.old_path]
    moves += [(change.source, change.path) for change in memory.pending if change.source]
    uncommitted = [change.old_path for change in memory.pending if is_markdown(change.old_path)]
    versions = list(_versions(memory, {event.path for event in events}.union(present, uncommitted, *moves)))
    versions += _ignored(memory)

    paths = {path for path in present if path not in notes or notes[path].is_private}
    paths |= {path for path in present if path.endswith(_PERSONAL_INSTRUCTIONS)}
    paths |= {version.path for version in versions if version.is_private and version.path not in present}
    while joined := {end for move in moves if not paths.isdisjoint(move) for end in move if end not in present} - paths:
        paths |= joined

    hidden = [version for version in versions if version.is_private or version.path in paths]
    labels = {label for path in paths & notes.keys() for label in labels_of(notes[path])}
    labels |= {label for version in hidden for label in version.labels}
    commits = {version.commit for version in hidden}
    for path, commit in _out_of_sight(memory):
        labels.add(f"{SCOPES}/{scope_of(path)}")
        commits.add(commit)
    return Private(paths, labels, commits)


def labels_of(note: Note) -> tuple[str, ...]:
    # A heading of one word, such as "Background", names nothing.
    return note.name, note.description, note.title if " " in note.title else "", *note.listed("aliases")


def _out_of_sight(memory: Memory) -> list[tuple[str, str]]:
    """Each file of another scope, with a commit that touched it. Shared notes may name its folder."""
    workspace = memory.workspace
    if workspace.scope is None:
        return []
    changes = workspace.history.database.execute("select path, commit_id from changes").fetchall()
    present = [(path, "") for path in workspace.snapshot().files]
    return [(path, commit) for path, commit in (*changes, *present) if not workspace.sees(path)]


def _versions(memory: Memory, paths: set[str]) -> Iterator[_Version]:
    """Each committed version of these files, for the commit that wrote it and for the one that replaced it."""
    history = memory.workspace.history
    if history.blobs is None:
        return
    query = "select path, commit_id, old from changes union select path, commit_id, new from changes"
    rows = [(path, commit, blob) for path, commit, blob in history.database.execute(query) if blob and path in paths]
    blobs = {blob for *_, blob in rows}
    known = memory.workspace.cache.table("privacy")
    missing = sorted(blobs - known.rows.keys())
    contents = zip(missing, history.blobs.read(missing), strict=True)
    known.add({blob: _judge(data) for blob, data in contents if data is not None}, blobs)
    for path, commit, blob in rows:
        # What a partial clone lacks is taken to have been as the note is now, if there still is one.
        yield _Version(path, commit, *known.rows.get(blob, (path not in memory.places, ())))


def _ignored(memory: Memory) -> Iterator[_Version]:
    """Linked notes that git ignores. People keep a private one so, while the index still lists it."""
    root = memory.workspace.root
    linked = {target for references in memory.references.values() for target in references.likely_targets}
    for path in filter(is_markdown, linked - memory.snapshot.files.keys()):
        file = root / path
        if memory.workspace.sees(path) and os.path.isfile(file) and file.resolve().is_relative_to(root):
            with file.open("rb") as opened:
                yield _Version(path, "", *_judge(opened.read(MAX_BYTES + 1)))


def _judge(data: bytes) -> tuple[bool, tuple[str, ...]]:
    note = read_note(data)
    return (note.is_private, labels_of(note)) if note else (True, ())
