"""Putting what a layer holds now into its local history. What git has committed needs no copy until it is replaced."""

import os
import time
from collections.abc import Container, Mapping
from itertools import filterfalse
from operator import methodcaller
from pathlib import Path
from typing import TYPE_CHECKING

from memlint.files import saved_at
from memlint.git.log import Change, abandoned_commits, latest_elsewhere, written_in
from memlint.git.snapshot import Snapshot
from memlint.hosts import HOST
from memlint.hosts.agents import INSTRUCTION_FILES
from memlint.memory.memory import Memory
from memlint.memory.privacy import read_ignored
from memlint.storage.commit_tables import storable
from memlint.storage.layer import Layer
from memlint.storage.layout import is_markdown
from memlint.storage.local_history import Author, LocalChange, new_step_id
from memlint.storage.stores import usual_stores
from memlint.storage.watching import FileStamps

if TYPE_CHECKING:
    from memlint.storage.transaction import Write

_LATEST = 20  # commits elsewhere, among which a stash or a switch of branches has just put some notes


def watched_places(memory: Memory) -> list[str]:
    """Return the folders and files in which memory is, or would appear, from the root."""
    layer = memory.layer
    usual = [] if layer.stores or layer.only_instructions else [f"{layer.base}{root}/" for root in usual_stores()]
    folders = {*memory.layout.folders, *usual, layer.base + HOST.files.rules}
    elsewhere = filterfalse(methodcaller("startswith", memory.layout.folders), memory.places)
    files = {*(layer.base + name for name in INSTRUCTION_FILES), *elsewhere}
    return sorted(place for place in folders | files if not place.startswith(tuple(folders - {place})))


def ignored_markdown(memory: Memory, stamps: FileStamps | None = None) -> list[str]:
    """Return the markdown in those places that is on disk, and not in the snapshot."""
    root, stamps = memory.layer.root, stamps or FileStamps()
    on_disk = (file for place in watched_places(memory) for file in stamps.files(str(root / place)))
    files = map(methodcaller("removeprefix", f"{root}{os.sep}"), on_disk)
    paths = (file.replace(os.sep, "/") for file in filterfalse(memory.snapshot.files.__contains__, files))
    return [path for path in paths if path not in memory.snapshot.files and memory.layer.sees(path)]


def record_state(memory: Memory, author: Author, started: float = 0, stamps: FileStamps | None = None) -> list[Change]:
    """Keep each file that has changed since it was last seen. Call it when `locked`.

    Return the author's changes. A file that was saved before the author `started` was saved by someone else.
    """
    history, root = memory.layer.local_history, memory.snapshot.root
    committed, current = _against_head(memory, stamps)
    known = history.uncommitted()
    before = committed | _abandoned(memory) | known
    changes = [
        Change(path, old, new)
        for path in sorted(before.keys() | current.keys())
        if storable(path) == path
        if (old := before.get(path, "")) != (new := current[path] if path in current else _on_disk(memory, path))
    ]
    changes = _without_shelved(memory, changes, current)
    history.set_uncommitted(
        {path: current.get(path) for path in known.keys() | current.keys() if known.get(path) != current.get(path)}
    )
    history.set_head(memory.layer.repository.head if memory.layer.repository else None)
    earlier = [change for change in changes if started and change.new and _changed_at(root / change.path) < started]
    own = [change for change in changes if change not in earlier] if earlier else changes
    _add_step(memory, Author(), earlier)
    _add_step(memory, author, own)
    return own


def _add_step(memory: Memory, author: Author, changes: list[Change]) -> None:
    if changes:
        ids = {blob for change in changes for blob in (change.old, change.new) if blob}
        texts = {blob: data for blob in ids if (data := memory.blob(blob)) is not None}
        kept = [LocalChange(path, old, new, saved_at(memory.snapshot.root / path)) for path, old, new, *_ in changes]
        memory.layer.local_history.add(new_step_id(), author, kept, texts)


def _abandoned(memory: Memory) -> dict[str, str]:
    """Return the content id that each file had in commits that were checked out, and that no ref holds now."""
    repository, last = memory.layer.repository, memory.layer.local_history.last_head()
    if not (repository and last and last != repository.head and (commits := abandoned_commits(repository, last))):
        return {}
    written = written_in(repository, commits[::-1])
    return {path: blob for _, path, blob in written if _is_memory(memory, path) and memory.layer.sees(path)}


def _without_shelved(memory: Memory, changes: list[Change], uncommitted: Container[str]) -> list[Change]:
    """Return the changes, less those that only put a text on another branch or in the stash."""
    repository = memory.layer.repository
    if not (repository and any(change.old and change.path not in uncommitted for change in changes)):
        return changes
    shelved = {(path, blob) for _, path, blob in written_in(repository, latest_elsewhere(repository, _LATEST)) if blob}
    return [change for change in changes if change.path in uncommitted or (change.path, change.old) not in shelved]


def _is_memory(memory: Memory, path: str) -> bool:
    """Return whether a file is memory, or is where new notes go, though there may be no index yet."""
    if not is_markdown(path):
        return False
    home = "" if memory.layer.only_instructions else memory.home().prefix
    return memory.could_hold(path) or bool(home and path.startswith(home))


def record_writes(
    layer: Layer, snapshot: Snapshot, writes: Mapping[str, "Write"], step_id: str, author: Author
) -> None:
    """Keep what a verb has just saved, byte for byte. Call it when `locked`."""
    ids = {data: snapshot.keep(data) for write in writes.values() for data in write[1:] if data is not None}

    def id_of(data: bytes | None) -> str:
        return "" if data is None else ids[data]

    changes = [
        LocalChange(storable(path), id_of(write.old), id_of(write.new), time.time()) for path, write in writes.items()
    ]
    layer.local_history.set_uncommitted({change.path: change.new for change in changes if is_markdown(change.path)})
    layer.local_history.add(step_id, author, changes, {blob: data for data, blob in ids.items()})


def _against_head(memory: Memory, stamps: FileStamps | None) -> tuple[dict[str, str], dict[str, str]]:
    """Return the committed and the present content id of each file of memory that differs from HEAD."""
    layer, snapshot = memory.layer, memory.snapshot
    changes = snapshot.changes_since(layer.repository.head if layer.repository else None)
    pending = {*memory.only_memory(changes), *(change for change in changes if _is_memory(memory, change.path))}
    committed = {change.old_path: change.old for change in pending}
    current = dict.fromkeys(committed, "") | {change.path: change.new for change in pending}
    current |= {path: _on_disk(memory, path) for path in ignored_markdown(memory, stamps)}
    return committed, {
        path: blob for path, blob in current.items() if storable(path) == path and path not in snapshot.symlinks
    }


def _on_disk(memory: Memory, path: str) -> str:
    """Return a file's content id, even if git ignores it; or "" if there is none."""
    if path in memory.snapshot.files:
        return memory.snapshot.files[path]
    return memory.snapshot.keep(data) if (data := read_ignored(memory, path)) else ""


def _changed_at(file: Path) -> float:
    """Return when a file was last saved or moved."""
    return max(saved_at(file), file.stat().st_ctime if file.exists() else 0)
