"""Copying notes into a store that may have some of the same names. Nothing there is replaced."""

import re
from collections.abc import Collection, Mapping
from posixpath import splitext
from urllib.parse import unquote

from memlint.hosts import HOST
from memlint.memory.draft import Draft
from memlint.memory.index_file import EMPTY_INDEX, list_notes
from memlint.memory.relink import follow_renames
from memlint.notes.document import Document
from memlint.notes.edits import appended
from memlint.notes.limits import Unreadable
from memlint.storage.layout import HOST_INDEX, Role, Store

_LINKED_NOTE = r"\]\((?:\./)?([^()]+\.md)\)"


def copy_notes(draft: Draft, store: Store, notes: Mapping[str, bytes]) -> dict[str, str]:
    """Copy the notes that the store lacks, and return the name that each has there."""
    copied = {}
    taken = {path.casefold() for path in draft.base.snapshot.files}  # a file system may ignore case
    for name, data in notes.items():
        path = store.prefix + name
        if _content(path, draft.read(path) or b"") != _content(path, data):
            path = draft.free_path(splitext(path)[0] + ("-imported" if path.casefold() in taken else ""))
            draft.write(path, data)
            copied[name] = path.removeprefix(store.prefix)
    # A link would otherwise lead to the stranger that had the name first.
    renamed = {store.prefix + name: store.prefix + copy for name, copy in copied.items() if copy != name}
    for path in (store.prefix + copy for copy in copied.values()):
        draft.write(path, follow_renames(path, draft.read(path) or b"", renamed))
    return copied


def copy_index(draft: Draft, store: Store, text: str, names: Mapping[str, str], dropped: Collection[str]) -> None:
    """Add the lines of another index that the store's lacks, word for word but for their notes' new names."""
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
    if has_content(added):
        draft.edit(index, [appended(document.text, added)])


def has_content(text: str) -> bool:
    """Return whether a text is more than headings."""
    return bool(re.search(r"(?m)^(?!#).*\w", text))


def list_unlisted(draft: Draft, store: Store, names: Collection[str]) -> list[str]:
    """Give an index line to each of these notes that nothing links to, and return their names."""
    if names and store.index_path and draft.read(store.index_path) is None:  # without one, it is not yet a store
        draft.write(store.index_path, EMPTY_INDEX)
    memory = draft.memory
    linked = set().union(*memory.graph.targets.values())
    notes = (path for name in names if (path := store.prefix + name) in memory.notes)
    unlisted = [path for path in notes if memory.places[path].role == Role.NOTE and path not in linked]
    list_notes(draft, unlisted)
    return [path.removeprefix(store.prefix) for path in unlisted]


def _content(path: str, data: bytes) -> object:
    """Return what two copies of a note share, though they were saved at other times or on other systems."""
    try:
        document = Document(path, data)
        header = document.header
    except Unreadable:
        return data
    if header.problems:
        return document.text
    return {key: value for key, value in header.fields.items() if key not in HOST.files.stamps}, document.body


def has_fields(data: bytes) -> bool:
    """Return whether a note has frontmatter to which a field can be added."""
    header = Document("note.md", data).header
    return bool(header.fields and not header.problems)
