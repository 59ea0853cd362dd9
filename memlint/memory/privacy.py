"""Which files are private: by their own fields, or by what they belong to."""

import os
import posixpath

from memlint.hosts import HOST
from memlint.hosts.agents import is_about_the_user
from memlint.memory.memory import Memory, once_per_memory
from memlint.notes.document import Document
from memlint.notes.limits import MAX_BYTES, Unreadable
from memlint.notes.links import imports
from memlint.storage.conflicts import original_of
from memlint.storage.layout import Role, is_markdown

_PRIVATE_STEM = HOST.files.private_instructions.removesuffix(".md")


@once_per_memory
def private_files(memory: Memory) -> set[str]:
    """Return the private notes, one person's instructions, the files that only those import, and copies of any."""
    host = memory.host
    own = {*memory.file_lists.private, *filter(is_private_instructions, memory.layout.places)}
    if loaded := [*own.intersection([*host.entries, *host.importers]), *imported_by_ignored_instructions(memory)]:
        public = host.reached_from((entry for entry in host.entries if entry not in own), avoiding=own)
        own |= host.reached_from(loaded).keys() - public.keys()
    return own | {copy for copy in memory.with_role(Role.CONFLICT) if original_of(copy) in own}


def unshareable(memory: Memory) -> list[str]:
    """Return the private files that a team must not get. One that it has already is not made so by an import."""
    notes = memory.notes
    return [
        path
        for path in sorted(private_files(memory))
        if path in memory.added or (path in notes and (notes[path].is_private or is_private_instructions(path)))
    ]


def is_private_instructions(path: str) -> bool:
    name = HOST.files.private_instructions
    return _PRIVATE_STEM in path and posixpath.basename(original_of(path)) == name


def is_private_version(path: str, data: bytes) -> bool:
    """Return whether a version from history is a private note. Of an unreadable one no one can tell, so it is."""
    if is_about_the_user(path):
        return True
    if b"user" not in data.lower() and b"private" not in data.lower():
        return False
    try:
        return Document("", data).header.is_private
    except Unreadable:
        return True


def ignored_notes(memory: Memory) -> set[str]:
    """Return the notes that memory points at and git ignores. People keep a private one so, and still list it."""
    named = {target for references in memory.references.values() for target in references.likely_targets}
    for index in filter(memory.is_index, memory.notes):
        named.update(posixpath.join(posixpath.dirname(index), name) for name in memory.references[index].mentions)
    absent = (path for path in named - memory.snapshot.files.keys() if not path.startswith(("/", "../")))
    return memory.ignored(path for path in absent if is_markdown(path) and memory.layer.sees(path))


def read_ignored(memory: Memory, path: str) -> bytes:
    """Return a file that is on disk but in no snapshot, or nothing."""
    file = memory.layer.root / path
    is_safe = os.path.isfile(file) and file.resolve().is_relative_to(memory.layer.root)
    return file.read_bytes() if is_safe and file.stat().st_size <= MAX_BYTES else b""


def imported_by(memory: Memory, path: str, data: bytes) -> list[str]:
    """Return what a version of an instruction file imports, whether or not those files exist."""
    try:
        return list(filter(None, (memory.host.import_target(path, k.target) for k in imports(Document(path, data)))))
    except Unreadable:
        return []


def imported_by_ignored_instructions(memory: Memory) -> dict[str, str]:
    """Return each file that one person's git-ignored instructions import, and those instructions."""
    ignored = {base + HOST.files.private_instructions for base in ("", memory.layer.base)} - memory.places.keys()
    found = ((path, read_ignored(memory, path)) for path in ignored)
    return {target: path for path, data in found if b"@" in data for target in imported_by(memory, path, data)}
