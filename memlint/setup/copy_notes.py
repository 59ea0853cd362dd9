"""Copying notes into a store that may have some of the same names. Nothing there is replaced."""

from __future__ import annotations

import posixpath
import re
from bisect import bisect
from collections.abc import Collection, Mapping
from urllib.parse import unquote

from memlint.memory.draft import Draft
from memlint.memory.index_file import add_entry, size_after
from memlint.notes.document import Document
from memlint.notes.edits import Edit
from memlint.notes.fields import HOST_STAMPS
from memlint.notes.limits import Unreadable
from memlint.notes.links import LINK, likely_target, links, retarget
from memlint.storage.facts import Note
from memlint.storage.layout import HOST_INDEX, NOTE, Store
from memlint.storage.tables import open_document

_LINKED_NOTE = r"\]\((?:\./)?([^()]+\.md)\)"
_FULLEST = 0.97  # an index that overflows keeps room for the link to the rest, and for a few new notes
_OVERFLOW = Note("Earlier memory", "what Claude Code remembered before memlint", "", "", {}, 0, True)


def copy_notes(draft: Draft, store: Store, notes: Mapping[str, bytes]) -> dict[str, str]:
    """Returns the name in the store of each note that was not there already."""
    copied = {}
    taken = {path.casefold() for path in draft.base.snapshot.files}  # a file system may ignore case
    for name, data in notes.items():
        path = store.prefix + name
        if _content(path, draft.read(path) or b"") != _content(path, data):
            path = draft.free_path(path[:-3] + ("-imported" if path.casefold() in taken else ""))
            draft.write(path, data)
            copied[name] = path.removeprefix(store.prefix)
    if renamed := {name: copy for name, copy in copied.items() if copy != name}:
        for copy in copied.values():
            _follow_renames(draft, store, copy, renamed)
    return copied


def copy_index(draft: Draft, store: Store, text: str, names: Mapping[str, str], dropped: Collection[str]) -> None:
    """Add the lines of another index that the store's lacks, with their notes' new names.

    They may be facts and not entries, so they are kept word for word; those that don't fit, in a sub-index.
    """
    index = store.index_path or store.prefix + HOST_INDEX
    if draft.read(index) is None:
        draft.write(index, b"")
    document, lines = draft.document(index), []
    present = set(document.text.split("\n"))
    if document.text.strip():
        text = re.sub(r"\A\s*# .*", "", text)  # one title is enough
    for line in text.split("\n"):
        listed = [unquote(name) for name in re.findall(_LINKED_NOTE, line)]
        if listed and all(name in dropped for name in listed):
            continue
        line = re.sub(_LINKED_NOTE, lambda link: f"]({names.get(link[1], link[1])})", line)
        if line not in present or not re.search(r"\w", line):
            lines.append(line)
    added = "\n".join(lines).strip()
    if not has_content(added):
        return
    cut = _room_for(document, added)
    if cut:
        draft.edit(index, [_appended(document, added[:cut])])
    if rest := added[cut:].strip():
        overflow = draft.free_path(f"{store.prefix}MEMORY-earlier")
        draft.write(overflow, f"{rest}\n".encode())
        add_entry(draft, store, overflow, _OVERFLOW)


def has_content(text: str) -> bool:
    """More than headings."""
    return bool(re.search(r"(?m)^(?!#).*\w", text))


def list_unlisted(draft: Draft, store: Store, names: Collection[str]) -> None:
    """Give an index line to each of these notes that nothing links to."""
    memory = draft.memory
    for path in (store.prefix + name for name in names):
        if path in memory.notes and memory.places[path].role == NOTE and not list(memory.graph.inbound(path)):
            add_entry(draft, store, path, memory.notes[path])


def _content(path: str, data: bytes) -> object:
    """What two copies of a note share, though they were saved at other times or on other systems."""
    try:
        document = open_document(path, data)
        header = document.header
    except Unreadable:
        return data
    if header.problems:
        return document.text
    return {key: value for key, value in header.fields.items() if key not in HOST_STAMPS}, document.body


def _follow_renames(draft: Draft, store: Store, name: str, renamed: Mapping[str, str]) -> None:
    """A link would otherwise lead to the stranger that had the name first."""
    document, folder = draft.document(store.prefix + name), posixpath.dirname(f"/{name}")
    edits = (
        retarget(document, link, posixpath.relpath(f"/{copy}", folder))
        for link in links(document)
        if link.kind == LINK and (copy := renamed.get(likely_target(name, link)))
    )
    draft.edit(document.path, filter(None, edits))


def _room_for(index: Document, text: str) -> int:
    """How much of the text the index takes: its start, which is what the host loaded, in whole entries."""
    if size_after(index, [_appended(index, text)]).cut is None:
        return len(text)
    ends = [0, *(line.end() for line in re.finditer(r"(?m)^[^#\n].*$(?!\n+[ \t])", text))]
    fitting = bisect(ends, _FULLEST, lo=1, key=lambda end: size_after(index, [_appended(index, text[:end])]).fullness)
    return ends[fitting - 1]


def _appended(index: Document, text: str) -> Edit:
    end = len(index.text.rstrip())
    continues_list = text.startswith("- ") and index.text[:end].rpartition("\n")[2].startswith("- ")
    gap = "" if not end else "\n" if continues_list else "\n\n"
    return Edit(end, len(index.text), f"{gap}{text}\n")
