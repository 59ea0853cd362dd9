"""Copying notes into a store that may have some of the same names. Nothing there is replaced."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from urllib.parse import unquote

from memlint.memory.draft import Draft
from memlint.memory.facts import Note
from memlint.memory.indexing import add_entry, size_after
from memlint.memory.layout import HOST_INDEX, NOTE, Store
from memlint.notes.edits import Edit

_LINKED_NOTE = r"\]\((?:\./)?([^()]+\.md)\)"
_OVERFLOW = Note("Earlier memory", "what Claude Code remembered before memlint", "", "", {}, 0, True)


def copy_notes(draft: Draft, store: Store, notes: Mapping[str, bytes]) -> dict[str, str]:
    """Returns the name in the store of each note that was not there already."""
    copied = {}
    taken = {path.casefold() for path in draft.base.snapshot.files}  # a file system may ignore case
    for name, data in notes.items():
        path = store.prefix + name
        if (draft.read(path) or b"").replace(b"\r", b"") != data.replace(b"\r", b""):
            path = draft.free_path(path[:-3] + ("-imported" if path.casefold() in taken else ""))
            draft.write(path, data)
            copied[name] = path.removeprefix(store.prefix)
    return copied


def copy_index(draft: Draft, store: Store, text: str, names: Mapping[str, str], dropped: Collection[str]) -> None:
    """Add the lines of another index that the store's lacks, with their notes' new names.

    They may be facts and not entries, so they are kept word for word; in a sub-index, if they don't fit.
    """
    index = store.index_path or store.prefix + HOST_INDEX
    if draft.read(index) is None:
        draft.write(index, b"")
    document, lines = draft.document(index), []
    present = set(document.text.split("\n"))
    for line in text.split("\n"):
        listed = [unquote(name) for name in re.findall(_LINKED_NOTE, line)]
        if listed and all(name in dropped for name in listed):
            continue
        line = re.sub(_LINKED_NOTE, lambda link: f"]({names.get(link[1], link[1])})", line)
        if line not in present or not re.search(r"\w", line):
            lines.append(line)
    added = "\n".join(lines).strip()
    if not re.search(r"(?m)^(?!#).*\w", added):  # only headings are left
        return
    end = len(document.text.rstrip())
    edit = Edit(end, len(document.text), ("\n\n" if end else "") + added + "\n")
    if size_after(document, [edit]).cut is None:
        draft.edit(index, [edit])
    else:
        overflow = draft.free_path(f"{store.prefix}MEMORY-earlier")
        draft.write(overflow, f"{added}\n".encode())
        add_entry(draft, store, overflow, _OVERFLOW)


def list_unlisted(draft: Draft, store: Store, names: Collection[str]) -> None:
    """Give an index line to each of these notes that nothing links to."""
    memory = draft.memory
    for path in (store.prefix + name for name in names):
        if path in memory.notes and memory.places[path].role == NOTE and not list(memory.graph.inbound(path)):
            add_entry(draft, store, path, memory.notes[path])
