"""Which notes may be suggested."""

from functools import cached_property

from memlint.memory.lifecycle import is_live, is_session_log
from memlint.memory.memory import Memory
from memlint.memory.startup import startup_files
from memlint.storage.facts import Note
from memlint.storage.layout import Role


class Candidates:
    """A memory's notes and pages, without indexes, logs and what the host loads anyway."""

    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.notes: dict[str, Note] = memory.with_role(Role.NOTE)

    def allows(self, path: str) -> bool:
        """Return whether a note may be suggested. Ask of the best few only: it can take history and links to judge."""
        return self.is_in_force(path) and has_a_subject(path, self.notes[path]) and not self.is_loaded(path)

    def is_in_force(self, path: str) -> bool:
        from memlint.memory.freshness import is_expired

        return path in self.memory.notes and is_live(self.memory, path) and not is_expired(self.memory, path)

    def is_loaded(self, path: str) -> bool:
        return path in self._loaded

    @cached_property
    def _loaded(self) -> set[str]:
        return {file.path for file in startup_files(self.memory)}


def has_a_subject(path: str, note: Note) -> bool:
    """Return whether a note is about something, as a session's log and a list of links are not."""
    return not is_session_log(path, note) and (not note.is_listing or note.type == "decision" or "paths" in note.fields)
