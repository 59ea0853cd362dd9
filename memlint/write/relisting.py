"""Giving a restored note its index line back. History still has the words that someone chose for it."""

from memlint.memory.draft import Draft
from memlint.memory.index_file import add_entry
from memlint.memory.memory import Memory
from memlint.notes.document import Document
from memlint.notes.edits import Edit
from memlint.notes.entries import entries
from memlint.notes.records import is_session_log
from memlint.storage.layout import Role


def relist(draft: Draft, path: str) -> None:
    """Put back the line that a note had, or else write a new one."""
    memory = draft.memory
    (role, store), note = memory.places[path], memory.notes[path]
    indexes = [other for other in memory.notes if memory.places[other].store == store and memory.is_index(other)]
    if any(path in memory.graph.targets[index] for index in indexes):
        return
    for index in indexes:
        if edit := _former_line(memory, index, path):
            draft.edit(index, [edit])
            return
    if store and role == Role.NOTE and not is_session_log(path, note.type):
        add_entry(draft, store, path, note)


def _former_line(memory: Memory, index: str, path: str) -> Edit | None:
    left_in = ("", memory.layer.history.removed.get(path))
    versions = (version for version in memory.past.versions(index) if version.commit in left_in)
    for former in filter(None, (memory.past.document(version.old) for version in versions)):
        for (start, end), links in entries(former):
            if all(memory.graph.resolve(index, link) == path for link in links):
                return _in_its_place(memory.document(index), former.text[:start], former.text[start:end])
    return None


def _in_its_place(index: Document, preceding: str, line: str) -> Edit | None:
    """Put a line under the nearest of those that stood above it."""
    if not preceding:
        return Edit(0, 0, f"{line}\n")
    padded = f"\n{index.text}\n"
    for above in reversed(preceding.split("\n")):
        if above.strip() and (at := padded.find(f"\n{above}\n")) >= 0:
            end = at + len(above)
            if f"{above}\n\n" in preceding and index.text.startswith("\n\n", end):
                return Edit(end + 2, end + 2, f"{line}\n")
            return Edit(end, end, f"\n{line}")
    return None
