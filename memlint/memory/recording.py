"""Putting what a layer holds now into its local history. What git has committed needs no copy until it is replaced."""

import os
import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from memlint.git.log import Change
from memlint.git.snapshot import Snapshot
from memlint.hosts import HOST
from memlint.memory.memory import Memory
from memlint.memory.privacy import read_ignored
from memlint.storage.commit_tables import storable
from memlint.storage.layer import Layer
from memlint.storage.layout import INSTRUCTION_FILES, is_markdown, usual_stores
from memlint.storage.local_history import Author, LocalChange, new_step_id
from memlint.storage.watching import markdown_under

if TYPE_CHECKING:
    from memlint.storage.transaction import Write


def watched_places(memory: Memory) -> list[str]:
    """Return the folders and files in which memory is, or would appear, from the root."""
    layer = memory.layer
    usual = [] if layer.stores or layer.only_instructions else [f"{layer.base}{root}/" for root in usual_stores()]
    folders = {*memory.layout.folders, *usual, layer.base + HOST.files.rules}
    files = {
        *(layer.base + name for name in INSTRUCTION_FILES),
        *(path for path in memory.places if not path.startswith(memory.layout.folders)),
    }
    return sorted(place for place in folders | files if not place.startswith(tuple(folders - {place})))


def markdown_on_disk(memory: Memory) -> Iterator[str]:
    """Yield the markdown in those places, whether or not git ignores it."""
    root = f"{memory.layer.root}{os.sep}"
    files = (file for place in watched_places(memory) for file in markdown_under(root + place))
    return filter(memory.layer.sees, (file[len(root) :].replace(os.sep, "/") for file in files))


def record_state(memory: Memory, author: Author) -> list[Change]:
    """Keep each file that has changed since it was last seen, and return those changes. Call it when `locked`."""
    history, snapshot = memory.layer.local_history, memory.snapshot
    committed, current = _against_head(memory)
    known = history.uncommitted()
    changes = [
        Change(path, old, new)
        for path in sorted(known.keys() | current.keys())
        if (old := known.get(path, committed.get(path, ""))) != (new := current.get(path, _on_disk(memory, path)))
    ]
    history.set_uncommitted(
        {path: current.get(path) for path in known.keys() | current.keys() if known.get(path) != current.get(path)}
    )
    if changes:
        ids = {blob for change in changes for blob in (change.old, change.new) if blob}
        texts = {blob: data for blob in ids if (data := memory.blob(blob)) is not None}
        kept = [LocalChange(path, old, new, _saved_at(snapshot.root / path)) for path, old, new, *_ in changes]
        history.add(new_step_id(), author, kept, texts)
    return changes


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


def _against_head(memory: Memory) -> tuple[dict[str, str], dict[str, str]]:
    """Return the committed and the present content id of each file of memory that differs from HEAD."""
    layer, snapshot = memory.layer, memory.snapshot
    pending = memory.only_memory(snapshot.changes_since(layer.repository.head if layer.repository else None))
    committed = {change.old_path: change.old for change in pending}
    current = dict.fromkeys(committed, "") | {change.path: change.new for change in pending}
    current |= {path: _on_disk(memory, path) for path in markdown_on_disk(memory) if path not in snapshot.files}
    return committed, {
        path: blob for path, blob in current.items() if storable(path) == path and path not in snapshot.symlinks
    }


def _on_disk(memory: Memory, path: str) -> str:
    """Return a file's content id, even if git ignores it; or "" if there is none."""
    if path in memory.snapshot.files:
        return memory.snapshot.files[path]
    return memory.snapshot.keep(data) if (data := read_ignored(memory, path)) else ""


def _saved_at(file: Path) -> float:
    return file.stat().st_mtime if file.exists() else time.time()
